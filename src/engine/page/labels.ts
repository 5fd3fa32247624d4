import { Element, Text } from 'domhandler';
import { entryOf } from '../../contracts/entry-of.js';
import { cellsUnder, headedCells, isCell, isHeaderRow } from './columns.js';
import { type ChildNode, isElement, isText, memoize, type ParentNode } from './dom.js';
import { BLOCKS, isUnseen, textOf } from './text.js';
import { boxCaptioned } from './ticks.js';
import { rememberedByText } from './values/plain.js';

export const LONGEST_LABEL = 48;
/** How many elements may wrap a label and nothing else. */
const WRAPPERS = 5;
const INLINE_LABEL = /^\s*([^:：]{1,48}?)\s*(?::(?!\/\/)|：)\s*(\S.*)$/s;
const CALLED_LABEL = /(?:^|\s)(?:[a-z]+[_-]*)?(?:label|lbl)$/i;
const FILLER = /^[\s:：=|·•–—-]*$/;

const DASH = /^[–—-]+$/;

/** A text that may name a value. `rest` is what follows the colon in "Label: value". */
interface Mention {
  node: Text;
  rest?: string;
}

/** Labels are compared without their case, spacing and closing colon. */
export function labelKey(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/^ | ?\*?[:：]? ?$/g, '')
    .toLowerCase();
}

const keyOfLabel = rememberedByText(labelKey);
export const keyOfHeader = memoize((header: Element) => labelKey(textOf(header)));

/**
 * The values beside or under a label, in document order: the next cell, a column's cells, a `dt`'s `dd`s, or what
 * follows "Label:". When `root` is a table row, its table's column headers count too. A value that has no element of
 * its own comes in a `span` that is not part of the tree.
 */
export function labelled(root: ParentNode, label: string, onlyMarked = false): Element[] {
  const key = keyOfLabel(label);
  if (isElement(root) && root.name === 'tr') {
    const headed = headedCells(root).filter(({ header }) => keyOfHeader(header) === key);
    if (headed.length) return headed.map(({ cell }) => cell);
  }
  const mentions = mentionsOf(key, root);
  // "Author" in a menu is not a label when "Author:" or a header cell says the same.
  const marked = mentions.filter(isMarked);
  return (marked.length || onlyMarked ? marked : mentions).flatMap((mention) => valuesOf(mention, root));
}

/** The keys of all that could be a label within `root`. With `marked`, only those that the markup says are labels. */
export function labelsIn(root: ParentNode, marked = false): string[] {
  return [...mentionsIn(root)].filter(([, mentions]) => !marked || mentions.some(isMarked)).map(([key]) => key);
}

/** A root's texts. A few labels are quicker to scan for than to index, and induction asks for hundreds. */
interface Texts {
  nodes: Text[];
  byInitial?: Map<number, Text[]>;
  scans: number;
  index?: Map<string, Mention[]>;
}

const SCANS_BEFORE_INDEX = 100;
const textsIn = memoize((root: ParentNode): Texts => ({ nodes: collect(root, []), scans: 0 }));

function collect(parent: ParentNode, nodes: Text[]): Text[] {
  for (const node of parent.children) {
    if (isText(node)) nodes.push(node);
    else if (isElement(node) && !isUnseen(node) && node.name !== 'select') collect(node, nodes);
  }
  return nodes;
}

function mentionsOf(key: string, root: ParentNode): Mention[] {
  const texts = textsIn(root);
  if (texts.index || ++texts.scans > SCANS_BEFORE_INDEX) return mentionsIn(root).get(key) ?? [];
  const start = /^[a-z\d]{1,8}/.exec(key)?.[0];
  if (!start) return mentionsIn(root).get(key) ?? [];
  texts.byInitial ??= byInitial(texts.nodes);
  const opening = openingOf(start);
  const likely = texts.byInitial.get(initialOf(key))?.filter(({ data }) => opening.test(data));
  return (likely?.length && indexOf(likely).get(key)) || [];
}

const openingOf = rememberedByText((start) => new RegExp(`^\\s*${start}`, 'i'));

/** The code of a text's first character that is not white space, the same for either case of an ASCII letter. */
function initialOf(text: string): number {
  return text.trimStart().charCodeAt(0) | 32;
}

function byInitial(nodes: Text[]): Map<number, Text[]> {
  const groups = new Map<number, Text[]>();
  for (const node of nodes) entryOf(groups, initialOf(node.data), () => []).push(node);
  return groups;
}

function mentionsIn(root: ParentNode): Map<string, Mention[]> {
  const texts = textsIn(root);
  texts.index ??= indexOf(texts.nodes);
  return texts.index;
}

function indexOf(nodes: Text[]): Map<string, Mention[]> {
  const index = new Map<string, Mention[]>();
  const add = (text: string, mention: Mention): void => {
    const key = labelKey(text);
    if (!key || key.length > LONGEST_LABEL) return;
    if (index.has(key)) index.get(key)?.push(mention);
    else index.set(key, [mention]);
  };
  for (const node of nodes) {
    const text = node.data.trim();
    if (text && text.length <= LONGEST_LABEL * 2) add(text, { node });
    const [, label, value = ''] = (/[:：]/.test(text) && INLINE_LABEL.exec(text)) || [];
    if (label) add(label, { node, rest: node.data.slice(node.data.lastIndexOf(value)) });
  }
  return index;
}

function isMarked({ node, rest }: Mention): boolean {
  if (rest !== undefined || /[:：]\s*$/.test(node.data)) return true;
  const after = node.parent?.next;
  if (after && isText(after) && /^\s*[:：]/.test(after.data)) return true;
  return [node.parent, node.parent?.parent].some(
    (holder) =>
      holder &&
      isElement(holder) &&
      (/^(th|dt|label)$/.test(holder.name) || isFirstOfPair(holder) || CALLED_LABEL.test(holder.attribs.class ?? '')),
  );
}

function isFirstOfPair(element: Element): boolean {
  const cells = element.name === 'td' ? element.parent?.children.filter(isElement) : undefined;
  return cells?.length === 2 && cells[0] === element;
}

function valuesOf({ node, rest }: Mention, root: ParentNode): Element[] {
  if (rest !== undefined) return [wrap([new Text(rest), ...lineFrom(node.next, node)], node.parent)];
  let label: ChildNode = node;
  for (let depth = 0; depth <= WRAPPERS && label !== root; depth++) {
    const box = isElement(label) && boxCaptioned(label);
    if (box && box.attribs.type?.toLowerCase() === 'checkbox') return [box];
    if (isElement(label) && isCell(label)) return cellsFor(label);
    if (isElement(label) && label.name === 'dt') return definitionsOf(label);
    const next = nextShown(label);
    const dash = dashAfter(label, next);
    if (dash) return [dash];
    if (next) return repeatsLabel(next, label, node) ? [] : [valueFrom(next, label)];
    if (!label.parent || !isElement(label.parent) || hasTextBefore(label)) break;
    label = label.parent;
  }
  return [];
}

/** A dash that has a box of its own, or ends its label's, stands for no value. Any other only leads to the value. */
function dashAfter(label: ChildNode, next: ChildNode | undefined): Element | undefined {
  for (let node = label.next; node && node !== next; node = node.next) {
    if (isElement(node) && DASH.test(textOf(node)) && (!next || BLOCKS.has(node.name))) return node;
  }
  return undefined;
}

function cellsFor(label: Element): Element[] {
  if (isHeaderRow(label.parent as Element)) {
    const under = cellsUnder(label);
    if (under.length) return under;
  }
  const cells = elementsAfter(label).filter(isCell);
  if (!cells.length) return cellBelow(label);
  const isSpacer = (cell: Element, index: number): boolean =>
    cells[index + 1]?.name === 'td' && !textOf(cells[index + 1] as Element).endsWith(':') && FILLER.test(textOf(cell));
  const cell = cells.find((candidate, index) => !isSpacer(candidate, index));
  return cell ? [cell] : [];
}

/** In a table of one column, labels and values take turns. */
function cellBelow(label: Element): Element[] {
  const row = label.parent as Element;
  const [cell, ...more] = elementsAfter(row)[0]?.children.filter(isElement) ?? [];
  const isAlone = row.children.filter(isElement).length === 1;
  const isSetApart = (value: Element): boolean =>
    !isAlike(value, label) || !isAlike(value.parent, row) || firstText(label)?.parent !== label;
  return isAlone &&
    cell &&
    !more.length &&
    !/[:：]$/.test(textOf(cell)) &&
    (isSetApart(cell) || /[:：]$/.test(textOf(label)))
    ? [cell]
    : [];
}

function definitionsOf(term: Element): Element[] {
  const after = elementsAfter(term);
  const end = after.findIndex((element) => element.name !== 'dd');
  return end < 0 ? after : after.slice(0, end);
}

function elementsAfter(node: ChildNode): Element[] {
  const siblings = node.parent?.children ?? [];
  return siblings.slice(siblings.indexOf(node) + 1).filter(isElement);
}

function isShown(node: ChildNode): boolean {
  if (isText(node)) return !FILLER.test(node.data);
  if (!isElement(node) || isUnseen(node)) return false;
  return 'datetime' in node.attribs || node.children.some(isShown);
}

function nextShown(node: ChildNode): ChildNode | undefined {
  let next = node.next;
  while (next && !isShown(next)) next = next.next;
  return next ?? undefined;
}

function hasTextBefore(node: ChildNode): boolean {
  for (let before = node.prev; before; before = before.prev) if (isShown(before)) return true;
  return false;
}

function firstText(node: ChildNode): Text | undefined {
  if (isText(node)) return node;
  const child = isElement(node) ? node.children.find(isShown) : undefined;
  return child && firstText(child);
}

function isAlike(a: ChildNode | ParentNode | null, b: ChildNode | ParentNode | null): boolean {
  return !!a && !!b && isElement(a) && isElement(b) && a.name === b.name && a.attribs.class === b.attribs.class;
}

/** After a label with no value comes the next label, which is not its value. */
function repeatsLabel(next: ChildNode, label: ChildNode, text: Text): boolean {
  const start = firstText(next);
  if (!start || !isAlike(next, label) || !isAlike(start.parent, text.parent)) return false;
  return /[:：]/.test(text.data)
    ? /[:：](\s|$)/.test(start.data)
    : text.parent !== label && !!nextShown(start.parent as Element);
}

function valueFrom(start: ChildNode, label: ChildNode): Element {
  if (isElement(start) && BLOCKS.has(start.name)) return start;
  const head = isText(start) ? new Text(start.data.replace(/^\s*[:：]/, '')) : start;
  const line = [head, ...lineFrom(start.next, label)];
  return isElement(start) && line.filter(isShown).length === 1 ? start : wrap(line, start.parent);
}

/** The nodes up to the end of the line, or to the next label. */
function lineFrom(start: ChildNode | null, label: ChildNode): ChildNode[] {
  const line: ChildNode[] = [];
  for (let node = start; node; node = node.next) {
    if (isElement(node) && (node.name === 'br' || BLOCKS.has(node.name))) break;
    const isEmphasis = isElement(node) && (/^(b|strong|label)$/.test(node.name) || 'class' in node.attribs);
    if ((isEmphasis && isAlike(node, label)) || (isElement(node) && /[:：]$/.test(textOf(node)))) break;
    line.push(node);
  }
  while (line.length && !isShown(line.at(-1) as ChildNode)) line.pop();
  return line;
}

function wrap(nodes: ChildNode[], parent: ParentNode | null): Element {
  const last = nodes.at(-1);
  const ending = last && isText(last) ? [new Text(last.data.replace(/\s[|·•]\s*$/, ''))] : nodes.slice(-1);
  const span = new Element('span', {}, [...nodes.slice(0, -1), ...ending]);
  span.parent = parent;
  return span;
}

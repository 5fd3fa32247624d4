import type { Text } from 'domhandler';
import { headedCells, isCell } from '../../page/columns.js';
import { all } from '../../page/css/select.js';
import { type AnyNode, type Element, isElement, isText, type ParentNode } from '../../page/dom.js';
import { LONGEST_LABEL, labelKey, labelled } from '../../page/labels.js';
import { isFrame, isUnseen, lineOf, textOf } from '../../page/text.js';
import { boxCaptioned, isTickable } from '../../page/ticks.js';

/** How many texts back a label may stand: a value may be the third link after it. */
const TEXTS_BACK = 4;

function* textsUpTo(node: AnyNode): Generator<Text> {
  if (isText(node)) {
    if (/[\p{L}\p{N}]/u.test(node.data)) yield node;
  } else if (isElement(node) && !isUnseen(node)) {
    for (const child of node.children.toReversed()) yield* textsUpTo(child);
  }
}

function* textsBefore(element: Element, root: ParentNode): Generator<Text> {
  for (const holder of lineOf(element).slice(0, 6)) {
    if (holder === root) return;
    for (let before = holder.prev; before; before = before.prev) yield* textsUpTo(before);
  }
}

/** Whether `element` is `holder` or within it. The holder may be a wrapper that is not part of the tree. */
export function isWithin(element: Element, holder: Element): boolean {
  return lineOf(element).some((at) => at === holder || holder.children.includes(at));
}

/** A page's title, a menu, a link or one of a control's choices may stand before a value, but does not name it. */
function mayLabel(text: Text, value: Element): boolean {
  const around = lineOf(value);
  const own = lineOf(text.parent as Element).filter((at) => !around.includes(at));
  if (own.some((at) => boxCaptioned(at))) return false;
  const isMarked = /[:：]\s*$/.test(text.data) || own.some(({ name }) => name === 'th' || name === 'dt');
  return isMarked || !own.some((at) => at.name === 'a' || at.name === 'h1' || isFrame(at));
}

/** The cell that an element is in or nearly is, if that has a header. */
export function headedCellOf(element: Element): { cell: Element; header: Element } | undefined {
  const cell = lineOf(element).slice(0, 4).find(isCell);
  return cell && headedCells(cell.parent as Element).find((headed) => headed.cell === cell);
}

/** The keys of the labels whose value is this element or holds it, the nearest first. */
export function labelsOf(element: Element, root: ParentNode): string[] {
  const nodes: Text[] = [];
  for (const node of textsBefore(element, root)) if (nodes.push(node) >= TEXTS_BACK) break;

  const { cell, header } = headedCellOf(element) ?? {};
  // Under a header, the cells before a value are other columns.
  const near = nodes.filter((node) => mayLabel(node, element) && (!cell || isWithin(node.parent as Element, cell)));
  const captions = isTickable(element)
    ? all(lineOf(element).slice(0, 3).at(-1) as Element, 'label').filter((label) => boxCaptioned(label) === element)
    : [];
  const texts = [...captions.map(textOf), ...(header ? [textOf(header)] : []), ...near.map(({ data }) => data)];
  const keys = texts.map((text) => labelKey(text.split(/[:：]/)[0] as string));
  return [...new Set(keys)].filter(
    (key) =>
      /\p{L}/u.test(key) &&
      key.length <= LONGEST_LABEL &&
      labelled(root, key).some((value) => isWithin(element, value)),
  );
}

import { headedCells, isCell } from '../../page/columns.js';
import { type AnyNode, type Element, isElement, isText, type ParentNode } from '../../page/dom.js';
import { LONGEST_LABEL, labelKey, labelled } from '../../page/labels.js';
import { isUnseen, lineOf, textOf } from '../../page/text.js';

/** How many texts back a label may stand: a value may be the third link after it. */
const TEXTS_BACK = 4;

function* textsUpTo(node: AnyNode): Generator<string> {
  if (isText(node)) {
    if (/[\p{L}\p{N}]/u.test(node.data)) yield node.data;
  } else if (isElement(node) && !isUnseen(node)) {
    for (const child of node.children.toReversed()) yield* textsUpTo(child);
  }
}

function* textsBefore(element: Element, root: ParentNode): Generator<string> {
  for (const holder of lineOf(element).slice(0, 6)) {
    if (holder === root) return;
    for (let before = holder.prev; before; before = before.prev) yield* textsUpTo(before);
  }
}

/** Whether `element` is `holder` or within it. The holder may be a wrapper that is not part of the tree. */
export function isWithin(element: Element, holder: Element): boolean {
  return lineOf(element).some((at) => at === holder || holder.children.includes(at));
}

/** The keys of the labels whose value is this element or holds it, the nearest first. */
export function labelsOf(element: Element, root: ParentNode): string[] {
  const texts: string[] = [];
  for (const text of textsBefore(element, root)) if (texts.push(text) >= TEXTS_BACK) break;
  const cell = lineOf(element).slice(0, 4).find(isCell);
  const header = cell && headedCells(cell.parent as Element).find((headed) => headed.cell === cell)?.header;
  if (header) texts.unshift(textOf(header));
  const keys = texts.map((text) => labelKey(text.split(/[:：]/)[0] as string));
  return [...new Set(keys)].filter(
    (key) =>
      /\p{L}/u.test(key) &&
      key.length <= LONGEST_LABEL &&
      labelled(root, key).some((value) => isWithin(element, value)),
  );
}

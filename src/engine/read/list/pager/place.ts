import type { Snapshot } from '../../../../contracts/snapshot.js';
import { type AnyNode, documentOf, type Element, isElement, isText, memoize } from '../../../page/dom.js';
import { elementsIn, isFrame, isHidden, lineOf, UNSEEN } from '../../../page/text.js';
import { ANOTHER_LIST, PAGER_NAME, WIDGET_NAME } from '../paging-words.js';
import { plainNames } from './wording.js';

/** Where a control stands: what speaks for its being the list's own, and against it. */
export interface Place {
  near: Record<'inPager' | 'afterRows' | 'closeAfter' | 'closeBefore' | 'closeInTree', number | boolean>;
  apart: Record<'inRow' | 'inFrame' | 'inWidget' | 'inAnotherList' | 'inForm' | 'hidden', boolean>;
}

/** So many characters between the rows and a control halve its closeness. */
const HALF_CLOSE = 150;
const NAMED_LEVELS = 5;

/** For each element, how many characters of text come before its start and before its end. */
export const spansOf = memoize((snapshot: Snapshot): Map<Element, [number, number]> => {
  const spans = new Map<Element, [number, number]>();
  let length = 0;
  const visit = (node: AnyNode): void => {
    if (isText(node)) length += node.data.trim().length;
    if (!isElement(node) || UNSEEN.has(node.name)) return;
    const start = length;
    node.children.forEach(visit);
    spans.set(node, [start, length]);
  };
  documentOf(snapshot).children.forEach(visit);
  return spans;
});

export function isJustAfter(snapshot: Snapshot, element: Element, row?: Element): boolean {
  const spans = spansOf(snapshot);
  const gap = (spans.get(element)?.[0] ?? -1) - ((row && spans.get(row)?.[1]) ?? Number.NaN);
  return gap >= 0 && gap < HALF_CLOSE;
}

export function isInPager(element: Element): boolean {
  return lineOf(element).slice(0, NAMED_LEVELS).some(isPager);
}

const isPager = memoize(
  (element: Element): boolean =>
    element.name !== 'body' &&
    PAGER_NAME.test(`${plainNames(element)} ${element.attribs['aria-label']?.toLowerCase()}`),
);

export function placesAmong(snapshot: Snapshot, rows: Element[]): (control: Element) => Place {
  const [first, last] = [rows[0], rows.at(-1)];
  const boxes = first && last ? lineOf(last).filter((at) => at !== last && lineOf(first).includes(at)) : [];
  const levels = boxes.filter((at) => elementsIn(at).length > 1);
  const closeness = (gap: number): number => (gap >= 0 ? HALF_CLOSE / (HALF_CLOSE + gap) : 0);
  return (control) => {
    const spans = spansOf(snapshot);
    const [own, head, tail] = [control, first, last].map((element) => element && spans.get(element));
    const line = lineOf(control);
    // What holds the rows too says nothing against the control.
    const outside = line.filter((at) => !boxes.includes(at) && at.name !== 'body' && at.name !== 'html');
    const names = outside.slice(0, NAMED_LEVELS).map(plainNames).join(' ');
    const level = levels.findIndex((box) => line.includes(box));
    return {
      near: {
        inPager: isInPager(control),
        afterRows: !!own && !!tail && own[0] >= tail[1],
        closeAfter: own && tail ? closeness(own[0] - tail[1]) : 0,
        closeBefore: own && head ? closeness(head[0] - own[1]) : 0,
        closeInTree: level < 0 || !own ? 0 : 1 / (1 + level),
      },
      apart: {
        inRow: line.some((at) => at === first || at === last),
        inFrame: outside.some((at) => at.name !== 'nav' && at.name !== 'select' && !isPager(at) && isFrame(at)),
        inWidget: WIDGET_NAME.test(names),
        inAnotherList: ANOTHER_LIST.test(names),
        inForm: outside.some(({ name }) => name === 'form'),
        hidden: outside.some(isHidden),
      },
    };
  };
}

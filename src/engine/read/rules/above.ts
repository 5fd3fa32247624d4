import { entryOf } from '../../../contracts/entry-of.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Element } from '../../page/dom.js';
import { all, documentOf, memoize } from '../../page/dom.js';
import { lineOf } from '../../page/text.js';
import type { Scope } from './scope.js';

/** How many like elements may stand between a row and the one that has its value. */
const MOST_BETWEEN = 8;

const placesOn = memoize(
  (snapshot: Snapshot) => new Map(all(documentOf(snapshot), '*').map((element, place) => [element, place])),
);
const matchesOn = memoize((_: Snapshot) => new Map<string, Element[]>());

/** How many elements of the page open before this one. */
export function placeOn(snapshot: Snapshot, element: Element): number {
  return placesOn(snapshot).get(element) ?? -1;
}

/** A row's last element on its page. A heading may be among the earlier ones, if the row is the first under it. */
export function lastOf({ original, nodes = [] }: Scope): Element | undefined {
  return nodes.length > 1 ? nodes.at(-1) : (original ?? nodes[0]);
}

/** The elements that match and that end before the row's last one begins, the nearest first. */
export function elementsAbove(css: string, scope: Scope): Element[] {
  const [{ snapshot }, row] = [scope, lastOf(scope)];
  if (!row) return [];
  const found = entryOf(matchesOn(snapshot), css, () => all(documentOf(snapshot), css));
  const start = placeOn(snapshot, row);
  let [low, high] = [0, found.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (placeOn(snapshot, found[middle] as Element) < start) low = middle + 1;
    else high = middle;
  }
  const around = lineOf(row);
  return found
    .slice(Math.max(0, low - MOST_BETWEEN), low)
    .filter((element) => !around.includes(element))
    .reverse();
}

import { isObject, type Json } from '../../../contracts/json.js';
import type { ElementRows, JsonRows } from '../../../contracts/list-rule.js';
import type { Element, ParentNode } from '../html.js';
import { all } from '../select.js';
import { advertMarks } from './adverts.js';
import { elementsIn } from './regions.js';

/** Each row's elements, without the adverts among them. */
export function elementRows(root: ParentNode, rule: ElementRows, css: string = rule.css): Element[][] {
  const heads = all(root, css);
  const isHead = new Set(heads);
  return heads
    .filter((head) => !isAdvert(head, rule.ordinary))
    .map((head) => (rule.before || rule.after ? withSiblings(head, rule, isHead) : [head]));
}

export function isAdvert(element: Element, ordinary: string[] = []): boolean {
  return advertMarks(element).some((mark) => !ordinary.includes(mark));
}

function withSiblings(head: Element, rule: ElementRows, heads: Set<Element>): Element[] {
  const siblings = head.parent ? elementsIn(head.parent) : [head];
  const at = siblings.indexOf(head);
  const runFrom = (direction: number): Element[] => {
    const run: Element[] = [];
    for (let index = at + direction; siblings[index]; index += direction) {
      if (heads.has(siblings[index] as Element)) return run;
      run.push(siblings[index] as Element);
    }
    return run;
  };
  const following = runFrom(1);
  const isLast = at + following.length === siblings.length - 1;
  // What leads up to the next row is not part of this one.
  const own = isLast ? following : following.slice(0, Math.max(0, following.length - (rule.before ?? 0)));
  const before = runFrom(-1).slice(0, rule.before ?? 0);
  return [...before.reverse(), head, ...own.slice(0, rule.after ?? 0)].filter(
    (element) => element === head || !isAdvert(element, rule.ordinary),
  );
}

/** Every value at a path in which `*` stands for each item or member. */
export function valuesAt(root: Json, path: string[]): Json[] {
  return path.reduce<Json[]>((values, key) => values.flatMap((value) => step(value, key)), [root]);
}

function step(value: Json, key: string): Json[] {
  if (typeof value !== 'object' || value === null) return [];
  if (key === '*') return Object.values(value);
  return Object.hasOwn(value, key) ? [(value as Record<string, Json>)[key] as Json] : [];
}

const ADVERT_FLAG = /^(is_?)?(ad|advert|advertisement|sponsored|promoted)$/i;

export function jsonRows(root: Json, { path, where = {} }: JsonRows): Json[] {
  return valuesAt(root, path).filter((item) => {
    if (!isObject(item)) return item !== null;
    if (Object.entries(item).some(([key, value]) => value === true && ADVERT_FLAG.test(key))) return false;
    return Object.entries(where).every(([key, value]) => item[key] === value);
  });
}

/** Whether the place of the rows is there, and holds nothing. */
export function holdsNoRows(root: Json, { path }: JsonRows): boolean {
  const holders = valuesAt(root, path.slice(0, path.lastIndexOf('*')));
  return (
    holders.length > 0 && holders.every((holder) => typeof holder === 'object' && holder && !Object.keys(holder).length)
  );
}

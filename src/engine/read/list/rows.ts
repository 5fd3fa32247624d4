import { digest, isObject, type Json } from '../../../contracts/json.js';
import type { ElementRows, JsonRows } from '../../../contracts/list-rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { all, type Element, first, matches, type ParentNode } from '../../page/dom.js';
import { elementsIn, isHidden, lineOf, textOf } from '../../page/text.js';
import { valuesAt } from '../json-path.js';
import { advertMarks } from './adverts.js';
import { likeness, makeupOf } from './repeats.js';

/** How many parts a row must have for its make to be telling, and the share of them that a sibling must have too. */
const ALIKE = { parts: 3, share: 0.6 } as const;

/** Each row's elements, without the adverts among them. */
export function elementRows(root: ParentNode, rule: ElementRows, css: string = rule.css): Element[][] {
  const heads = rule.alike ? withAlike(all(root, css)) : all(root, css);
  const isHead = new Set(heads);
  return heads
    .filter((head) => !isAdvert(head, rule.ordinary) && !isDisowned(head, rule))
    .map((head) => (rule.before || rule.after ? withSiblings(head, rule, isHead) : [head]));
}

/** An example showed that this, or its kind, is no row. */
export function isDisowned(element: Element, { not, notTexts }: ElementRows): boolean {
  return !!not?.some((css) => matches(element, css)) || !!notTexts?.includes(digestOfRow(element));
}

export function digestOfRow(element: Element): string {
  return digest(textOf(element), 12);
}

/** The heads and their siblings of the same make, in order. */
export function withAlike(heads: Element[]): Element[] {
  const isHead = new Set(heads);
  const isAlike = (head: Element, other: Element): boolean =>
    head.name === other.name &&
    makeupOf(head).size >= ALIKE.parts &&
    likeness(makeupOf(head), makeupOf(other)) >= ALIKE.share &&
    folderOf(head) === folderOf(other) &&
    !isHidden(other);
  const firsts = new Map(heads.toReversed().map((head) => [head.parent, head]));
  const added = [...firsts].flatMap(([parent, head]) =>
    (parent ? elementsIn(parent) : []).filter((other) => !isHead.has(other) && isAlike(head, other)),
  );
  if (!added.length) return heads;
  const wanted = new Set([...heads, ...added]);
  return all(lineOf(heads[0] as Element).at(-1) as Element, '*').filter((element) => wanted.has(element));
}

/** A row that was taken for its make, dressed as the learned rules expect their rows to be. */
export function dressed(row: Element, css: string): Element {
  const model = matches(row, css) ? undefined : elementsIn(row.parent as ParentNode).find((each) => matches(each, css));
  if (!model) return row;
  const copy = row.cloneNode(true);
  copy.attribs.class = `${model.attribs.class ?? ''} ${row.attribs.class ?? ''}`.trim();
  copy.parent = row.parent;
  return copy;
}

/** Where a row's first link leads, without what is the row's own. */
export function folderOf(row: Element): string | undefined {
  return folderOfAddress((row.name === 'a' ? row : first(row, 'a[href]'))?.attribs.href);
}

export function folderOfAddress(href: string | undefined): string | undefined {
  return href?.replace(/\d+/g, '0').replace(/[^/=]+\/?$/, '');
}

export function isAdvert(element: Element, ordinary: string[] = []): boolean {
  return advertMarks(element).some((mark) => !ordinary.includes(mark));
}

export function withSiblings(head: Element, rule: ElementRows, heads: Set<Element>): Element[] {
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

const ADVERT_FLAG = /^(is_?)?(ad|advert|advertisement|sponsored|promoted)$/i;

export function jsonRows(root: Json, { path, where = {} }: JsonRows): Json[] {
  return valuesAt(root, path).filter((item) => {
    if (!isObject(item)) return item !== null;
    if (Object.entries(item).some(([key, value]) => value === true && ADVERT_FLAG.test(key))) return false;
    return Object.entries(where).every(([key, value]) => item[key] === value);
  });
}

/** The object that has the rows as one of its members. */
export function holderOf(root: Json, { path }: JsonRows): Json | undefined {
  return valuesAt(root, path.slice(0, Math.max(0, path.lastIndexOf('*') - 1)))[0];
}

/** Whether the place of the rows is there, and holds nothing. */
export function holdsNoRows(root: Json, { path }: JsonRows): boolean {
  const holders = valuesAt(root, path.slice(0, path.lastIndexOf('*')));
  return (
    holders.length > 0 && holders.every((holder) => typeof holder === 'object' && holder && !Object.keys(holder).length)
  );
}

/** A page of a list, with its rows already found. */
export interface ListPage {
  snapshot: Snapshot;
  count: number;
  /** The rows' elements, whose own links never turn the page. */
  elements: Element[];
  /** The document that holds the rows, when they are JSON. */
  json?: Json;
  /** The way to them in it, and the part of it that speaks of them. */
  path?: string[];
  around?: Json;
}

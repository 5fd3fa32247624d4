import { contextOf } from '../../page/context.js';
import { all, documentOf, type Element } from '../../page/dom.js';
import { isFrame, isHidden, lineOf, namesOf, textOf } from '../../page/text.js';
import { isDisabled } from './controls.js';
import { turnOf, withParameter } from './page-numbers.js';
import { lettersAndSpaces, MORE, NEXT, NOT_A_PAGER } from './paging-words.js';
import type { ListPage } from './rows.js';

/** Where a page keeps an address for a script to GET. */
const ATTRIBUTES = 'data-next data-next-url data-next-page data-next-href hx-get data-hx-get data-url data-href'.split(
  ' ',
);
const HOLDERS = ATTRIBUTES.map((name) => `[${name}]`).join(', ');
const ANOTHER_LIST = /comment|review|repl(?:y|ies)/i;

/** The next page's address, where it is in an attribute in place of a link. */
export function scriptedLink({ snapshot, elements }: ListPage): string | undefined {
  if (snapshot.kind !== 'html') return undefined;
  const rows = new Set(elements);
  const { baseUrl } = contextOf(snapshot);
  for (const element of all(documentOf(snapshot), HOLDERS)) {
    const name = ATTRIBUTES.find((each) => each in element.attribs) as string;
    const value = element.attribs[name]?.trim() ?? '';
    const isNumber = name === 'data-next-page' && /^\d+$/.test(value);
    if (!isNumber && (!/[/?]/.test(value) || !URL.canParse(value, baseUrl))) continue;
    const url = isNumber ? withParameter(snapshot.url, 'page', value) : new URL(value, baseUrl).href;
    if (new URL(url).origin !== new URL(snapshot.url).origin || isDisabled(element) || isHidden(element)) continue;
    const line = lineOf(element);
    const own = line.filter((at) => !elements[0] || !lineOf(elements[0]).includes(at));
    if (own.some((at) => isAside(at, rows))) continue;
    const turn = turnOf(snapshot.url, url);
    const isOneOn = turn.kind === 'number' && turn.named && turn.by === 1;
    const isOnward = turn.kind === 'number' ? turn.by > 0 : turn.kind !== 'same';
    // A row's own "more" opens that row, but the last row may ask for the next page as it comes into view.
    const isInRow = line.some((at) => rows.has(at));
    const isWatched = /revealed|intersect/.test(element.attribs['hx-trigger'] ?? '');
    if (
      isOneOn ||
      (isOnward && (isInRow ? isWatched && element === elements.at(-1) : isWatched || saysSo(element, name)))
    )
      return url;
  }
  return undefined;
}

function isAside(element: Element, rows: Set<Element>): boolean {
  if (rows.has(element)) return false;
  const names = namesOf(element);
  return (element.name !== 'nav' && isFrame(element)) || NOT_A_PAGER.test(names) || ANOTHER_LIST.test(names);
}

function saysSo(element: Element, attribute: string): boolean {
  const words = lettersAndSpaces(textOf(element));
  return attribute.includes('next') || NEXT.test(words) || MORE.test(words);
}

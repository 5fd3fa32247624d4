import { all, documentOf, type Element } from '../../page/dom.js';
import { lineOf, namesOf, textOf } from '../../page/text.js';
import { addressOf, isDisabled } from './controls.js';
import { turnOf } from './page-numbers.js';
import { lettersAndSpaces, NEXT } from './paging-words.js';
import type { ListPage } from './rows.js';

// An archive that keeps its pages' addresses gives the oldest page the number 1, so its pages count down.

interface PageLink {
  element: Element;
  url: string;
  to: number;
  by: number;
}

/** The next page of a list whose pages count down. */
export function pageBelow(page: ListPage): string | undefined {
  const links = pageLinks(page);
  if (!isFront(page, links)) return links.find(({ by }) => by === -1)?.url;
  const others = links.filter(({ element }) => !isCurrent(element));
  return (others.find(saysNext) ?? others.sort((a, b) => b.to - a.to)[0])?.url;
}

/** Whether "next" leads to the number below this page's, or the pager's numbers fall. */
export function countsDown(page: ListPage): boolean {
  const links = pageLinks(page);
  if (links.some((link) => link.by === -1 && saysNext(link))) return true;
  const numbers = [...new Set(links.filter(({ element, to }) => textOf(element) === String(to)).map(({ to }) => to))];
  return numbers.length > 1 && numbers.every((number, at) => !at || number < (numbers[at - 1] as number));
}

function pageLinks({ snapshot, elements }: ListPage): PageLink[] {
  if (snapshot.kind !== 'html') return [];
  const rows = new Set(elements);
  return all(documentOf(snapshot), 'a[href], link[rel~=next]').flatMap((element) => {
    const url = /\d/.test(element.attribs.href ?? '') && addressOf(snapshot, element);
    const turn = url ? turnOf(snapshot.url, url) : undefined;
    if (!url || turn?.kind !== 'number' || !turn.named || !hasNumber(url, turn.to)) return [];
    return isDisabled(element) || lineOf(element).some((at) => rows.has(at)) ? [] : { element, url, ...turn };
  });
}

/** The newest page has no number in its address. */
function isFront({ snapshot }: ListPage, [link]: PageLink[]): boolean {
  return !!link && !hasNumber(snapshot.url, link.to - link.by);
}

function hasNumber(url: string, number: number): boolean {
  const { pathname, search } = new URL(url);
  return (pathname + search).match(/\d+/g)?.some((digits) => Number(digits) === number) ?? false;
}

function saysNext({ element }: PageLink): boolean {
  return /\bnext\b/.test(element.attribs.rel ?? '') || NEXT.test(lettersAndSpaces(textOf(element)));
}

function isCurrent(link: Element): boolean {
  return lineOf(link)
    .slice(0, 2)
    .some((at) => 'aria-current' in at.attribs || /current|active|selected/.test(namesOf(at)));
}

import { isObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { documentOf } from '../../page/dom.js';
import { textOf } from '../../page/text.js';
import { type Member, membersOf, PAGES, saysLast, TOTAL } from './json-paging.js';
import type { ListPage } from './rows.js';

const OF = '(?:of|von|sur|de|di|van|av|af|z|из|/)';
const NUMBER = String.raw`(\d{1,3}(?:[.,]\d{3})+|\d+)`;
const PAGE_OF = new RegExp(
  String.raw`(?:\bpage|\bseite|\bp[aá]gina|\bsida|\bside|\bstrona|страница) (\d+) ${OF} (\d+)`,
  'giu',
);
const RANGE_OF = new RegExp(`${NUMBER} ?(?:[-–—]|to|bis|à|a) ?${NUMBER} ${OF} ${NUMBER}`, 'giu');
const COUNT_OF = new RegExp(String.raw`\b(?:showing|displaying|viewing) (\d+) of ${NUMBER}`, 'giu');
const HAS_MORE = /hasnext(page)?$|hasmore\w*$/;
const NEXT = /(^|\.)next(page|cursor|token|pagetoken|url|link|offset)?$/;
const PAGE_NOW = /(^|\.)(page|currentpage|pagenumber)$/;
const PAGE_SIZE = /(limit|perpage|pagesize|size)$/;

/**
 * The words by which a page says that its list goes on beyond it. `seen` is how many rows the list has given, this
 * page's included, where that is known.
 */
export function statedMore(page: ListPage, seen?: number): string | undefined {
  if (page.around !== undefined) return inMembers(page, seen);
  return page.snapshot.kind === 'html' ? inText(page.snapshot, page.count, seen) : undefined;
}

function inText(snapshot: Snapshot, count: number, seen = count): string | undefined {
  const text = textOf(documentOf(snapshot));
  const numbersIn = (match: RegExpMatchArray): number[] =>
    match.slice(1).map((digits) => Number(digits.replace(/\D/g, '')));
  const saying = (pattern: RegExp, isMore: (numbers: number[]) => boolean): string | undefined =>
    [...text.matchAll(pattern)].find((match) => isMore(numbersIn(match)))?.[0];
  // Rows and side boxes count things too, so the numbers must be this list's own.
  const [pageOf, ...others] = new Set([...text.matchAll(PAGE_OF)].map(([words]) => words));
  return (
    saying(RANGE_OF, ([from = 0, to = 0, total = 0]) => to - from + 1 === count && total > Math.max(to, seen)) ??
    saying(COUNT_OF, ([shown, total = 0]) => shown === count && total > seen && seen === count) ??
    (pageOf && !others.length && seen === count ? saying(PAGE_OF, ([now = 0, last = 0]) => now < last) : undefined)
  );
}

function inMembers({ around = null, count }: ListPage, seen?: number): string | undefined {
  if (!isObject(around) || saysLast(around)) return undefined;
  const members = membersOf(around);
  const numberOf = (name: RegExp): number =>
    Number(members.find((member) => name.test(member.name) && typeof member.value === 'number')?.value);
  // A `total` can be a sum of money, and is taken for a count of rows only beside a full page of them.
  const isFull = count === numberOf(PAGE_SIZE) || count % 5 === 0 || count % 12 === 0;
  const saysMore = ({ name, value }: Member): boolean => {
    if (HAS_MORE.test(name)) return value === true;
    if (NEXT.test(name)) return !!value;
    if (!Number.isInteger(value)) return false;
    if (PAGES.test(name)) return numberOf(PAGE_NOW) + 1 < Number(value) || (seen === count && Number(value) > 1);
    return (TOTAL.test(name) || name === 'count') && isFull && seen !== undefined && Number(value) > seen;
  };
  const member = members.find(saysMore);
  return member && `${member.path.join('.')}: ${member.value}`;
}

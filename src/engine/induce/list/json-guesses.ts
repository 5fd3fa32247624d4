import type { Paging } from '../../../contracts/list-rule.js';
import { type Member, membersOf, saysLast } from '../../read/list/json-paging.js';
import { OFFSET_PARAMETER, PAGE_PARAMETER } from '../../read/list/page-numbers.js';
import type { ListPage } from '../../read/list/rows.js';
import { statedMore } from '../../read/list/stated-more.js';

const NEXT_MEMBER = /next|cursor|after$|continu|scrollid/;
const NOT_NEXT_MEMBER = /prev|before|start|current|has|count|total/;
const CURSORS = 3;
/** A reply with this many rows may be one page of more, though nothing in it says so. */
const FULL_PAGE = 5;

const byPage = (parameter: string): Paging[] => [1, 0].map((first) => ({ kind: 'page', parameter, first }));
const byOffset = (parameter: string): Paging => ({ kind: 'offset', parameter });

/** How a list whose rows are JSON may go on, the likeliest way first. */
export function jsonGuesses(page: ListPage): PagingGuess[] {
  const cursors = cursorGuesses(page.snapshot.url, membersOf(page.json ?? null));
  const counts = statedCounts(page) ?? usualWays(page);
  return [
    ...cursors.map(({ paging, sure }) => ({ paging, sure: sure && page.snapshot.kind === 'json' })),
    ...counts.map((paging) => ({ paging, sure: false })),
  ];
}

function cursorGuesses(url: string, members: Member[]): PagingGuess[] {
  return members
    .filter(
      ({ name, value }) =>
        NEXT_MEMBER.test(name) && !NOT_NEXT_MEMBER.test(name) && ['string', 'number'].includes(typeof value),
    )
    .slice(0, CURSORS)
    .flatMap(({ path, value }): PagingGuess[] => {
      if (/^(https?:\/\/|[/?])/.test(String(value))) return [{ paging: { kind: 'cursor', path }, sure: true }];
      return parametersFor(path, value, url).map((parameter) => ({
        paging: { kind: 'cursor', path, parameter },
        sure: false,
      }));
    });
}

/** `next_cursor` is sent back as `cursor`, `nextPageToken` as `pageToken`, `endCursor` as `after`. */
function parametersFor(path: string[], value: unknown, url: string): string[] {
  const key = path.at(-1) ?? '';
  const bare = key.replace(/^(next|end)[-_]?/i, '').replace(/^[A-Z]/, (letter) => letter.toLowerCase());
  const known = [...new URL(url).searchParams.keys()].filter((name) => /cursor|after|token|continu/i.test(name));
  const usual = typeof value === 'number' ? ['page', 'offset', 'cursor'] : ['cursor', 'after'];
  return [...new Set([...known, bare, ...usual, key])].filter(Boolean).slice(0, 4);
}

/** A page number or an offset that the address has, or that the reply states. */
function statedCounts({ snapshot, around }: ListPage): Paging[] | undefined {
  const counter = (parameter: string, value: number): Paging[] => {
    if (PAGE_PARAMETER.test(parameter)) return [{ kind: 'page', parameter, first: Math.min(1, value) }];
    return OFFSET_PARAMETER.test(parameter) ? [byOffset(parameter)] : [];
  };
  const inAddress = [...new URL(snapshot.url).searchParams].flatMap(([name, value]) =>
    /^\d+$/.test(value) ? counter(name, Number(value)) : [],
  );
  if (inAddress.length) return inAddress;
  const [stated] = membersOf(around ?? null).flatMap(({ path, value }) =>
    value === 0 || value === 1 ? counter(path.at(-1) ?? '', value) : [],
  );
  // `current_page` is asked for as `page`.
  return stated && (stated.kind === 'page' && stated.parameter !== 'page' ? [stated, ...byPage('page')] : [stated]);
}

/** The parameters that APIs usually take. Each costs a fetch, so most are tried only on a reply that says it has more. */
function usualWays(page: ListPage): Paging[] {
  const { snapshot, count, around = null, path } = page;
  if (/\brel="?next/.test(snapshot.headers.link ?? '') || saysLast(around, { page: 1, rows: count })) return [];
  const likeliest = [...byPage('page'), byOffset('offset')];
  if (!statedMore(page, count)) return snapshot.kind === 'json' && count >= FULL_PAGE ? likeliest : [];
  const afterLastRow = ['after', 'starting_after'].flatMap((parameter): Paging[] =>
    path ? [{ kind: 'cursor', path: [...path, 'id'], parameter }] : [],
  );
  return [...likeliest, ...['skip', 'start'].map(byOffset), ...byPage('p'), ...afterLastRow];
}

/** A way in which a list may go on. One that is not `sure` counts only once it has led to more rows. */
export interface PagingGuess {
  paging: Paging;
  sure: boolean;
  /** So unlikely that it is dropped if it cannot be tried. */
  isLongShot?: boolean;
}

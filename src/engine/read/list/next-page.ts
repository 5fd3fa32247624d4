import { isObject } from '../../../contracts/json.js';
import type { Paging } from '../../../contracts/list-rule.js';
import type { NextPage } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { all, documentOf, type Element } from '../../page/dom.js';
import { isHidden, lineOf } from '../../page/text.js';
import { valuesAt } from '../json-path.js';
import { addressOf, isDisabled } from './controls.js';
import { pageBelow } from './count-down.js';
import { saysLast } from './json-paging.js';
import { goesOn, turnOf, withParameter } from './page-numbers.js';
import { CHANCE, type Control, pagingControls } from './pager/judged.js';
import { saysBack } from './pager/wording.js';
import type { ListPage } from './rows.js';

/** How the list goes on, or nothing at its end. */
export function nextPageOf(page: ListPage, paging?: Paging): NextPage | undefined {
  if (!page.count) return undefined;
  if (paging?.kind === 'scroll') return paging;
  if (paging?.kind === 'click') return canClick(page.snapshot, paging.css) ? paging : linkOn(page);
  if (!paging || paging.kind === 'link') return linkOn(page, paging?.css);
  if (paging.kind === 'countdown' || paging.kind === 'attribute') {
    const address = paging.kind === 'countdown' ? pageBelow(page) : keptLink(page);
    return address ? { kind: 'url', url: address } : undefined;
  }
  const url = paging.kind === 'cursor' ? afterCursor(page, paging) : afterCount(page, paging);
  return url && goesOn(turnOf(page.snapshot.url, url)) ? { kind: 'url', url } : undefined;
}

function keptLink({ snapshot, elements }: ListPage): string | undefined {
  return pagingControls(snapshot, elements).find(({ by }) => by === 'attribute')?.url;
}

function canClick(snapshot: Snapshot, css: string): boolean {
  return all(documentOf(snapshot), css).some((control) => !isDisabled(control) && !lineOf(control).some(isHidden));
}

/**
 * A pager's links change places from page to page, so a link that the judge is sure of comes first. The learned
 * selector, which has led to other rows before, settles what the judge leaves in doubt.
 */
function linkOn({ snapshot, elements }: ListPage, css?: string): NextPage | undefined {
  if (snapshot.kind === 'json') return headerLink(snapshot);
  const links = pagingControls(snapshot, elements).filter(({ by }) => by === 'link');
  const sure = links.filter(({ chance }) => chance >= CHANCE.sure);
  const learned = css ? all(documentOf(snapshot), css).filter((element) => !isDisabled(element)) : [];
  const isLearned = (link: Control): boolean => link.elements.some((element) => learned.includes(element));
  const control = sure.find(isLearned) ?? sure[0] ?? links.find(isLearned);
  const rows = new Set(elements);
  const outside = learned.filter((element) => !saysBack(element) && !lineOf(element).some((at) => rows.has(at)));
  const url = control?.url ?? nearestAddress(snapshot, outside);
  return url ? { kind: 'url', url } : undefined;
}

/** Of several, the one that goes on by the least; or, as cursors cannot be compared, the last. */
function nearestAddress(snapshot: Snapshot, links: Element[]): string | undefined {
  const stepTo = (url: string): number => {
    const turn = turnOf(snapshot.url, url);
    return turn.kind === 'number' ? turn.by : Number.MAX_SAFE_INTEGER;
  };
  const urls = links
    .flatMap((link) => addressOf(snapshot, link, true) ?? [])
    .filter((url) => goesOn(turnOf(snapshot.url, url)));
  // An address with no number may be page 1 already, where "first" and "previous" lead.
  const numbers = urls.map((url) => turnOf(snapshot.url, url)).flatMap((turn) => (turn.kind === 'number' ? turn : []));
  const isFirst =
    numbers.length > 1 && numbers.every(({ by, to }) => by === to && to > 0) && numbers.some(({ to }) => to === 2);
  return urls
    .filter((url) => !isFirst || stepTo(url) !== 1)
    .reverse()
    .filter((url) => !numbers.length || turnOf(snapshot.url, url).kind !== 'elsewhere')
    .filter((url) => stepTo(url) > 0 || (urls.length === 1 && stepTo(url) !== -1))
    .sort((a, b) => stepTo(a) - stepTo(b))[0];
}

function headerLink(snapshot: Snapshot): NextPage | undefined {
  const href = /<([^>]+)>[^,<]*\brel="?next\b/.exec(snapshot.headers.link ?? '')?.[1];
  const url = href && URL.canParse(href, snapshot.url) ? new URL(href, snapshot.url).href : undefined;
  return url && goesOn(turnOf(snapshot.url, url)) ? { kind: 'url', url } : undefined;
}

function afterCursor({ snapshot, json = null }: ListPage, paging: Paging & { kind: 'cursor' }): string | undefined {
  const value = valuesAt(json, paging.path).at(-1);
  if ((typeof value !== 'string' && typeof value !== 'number') || value === '' || saysLast(json)) return undefined;
  if (paging.parameter) return withParameter(snapshot.url, paging.parameter, value);
  return URL.canParse(String(value), snapshot.url) ? new URL(String(value), snapshot.url).href : undefined;
}

function afterCount(page: ListPage, paging: Paging & { kind: 'page' | 'offset' }): string | undefined {
  const { snapshot, count, json } = page;
  const start = paging.kind === 'page' ? paging.first : 0;
  const now = Number(new URL(snapshot.url).searchParams.get(paging.parameter) || start);
  if (!Number.isInteger(now)) return undefined;
  // Earlier pages were at least as full as this one.
  const reached =
    paging.kind === 'page' ? { page: now - start + 1, rows: (now - start + 1) * count } : { rows: now + count };
  if (isObject(json) && saysLast(json, reached)) return undefined;
  return withParameter(snapshot.url, paging.parameter, paging.kind === 'page' ? now + 1 : now + count);
}

import type { ApiCall, RequestTemplate } from '../../../contracts/api-recipe.js';
import { isObject, type Json, type JsonObject, stableJson } from '../../../contracts/json.js';
import type { Paging } from '../../../contracts/list-rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { valuesAt } from '../../read/json-path.js';
import { membersOf, saysLast } from '../../read/list/json-paging.js';
import { nextPageOf } from '../../read/list/next-page.js';
import { OFFSET_PARAMETER, PAGE_PARAMETER } from '../../read/list/page-numbers.js';
import { findRows } from '../../read/list/read-list.js';
import { guessPaging } from '../list/learn-paging.js';
import { leavesOf, partsOf, withLeaf } from './parts.js';
import { differences, isSameEndpoint } from './template.js';

/** One page of a list, as its API gave it. */
export interface Reply {
  /** Filled in. */
  request: RequestTemplate;
  snapshot: Snapshot;
}

/** How a later page's request differs from the first: the leaves to set. */
export type Turn = JsonObject;

const MORE = /(hasnext(page)?|hasmore\w*|(^|\.)more)$/;
const NEXT = /(^|\.)next\w*$/;
const TOTAL = /(^|\.)(total\w*|count|nbhits|numfound)$/;

export function turned(request: RequestTemplate, turn: Turn): RequestTemplate {
  return Object.entries(turn).reduce((changed, [name, value]) => withLeaf(changed, name, value), request);
}

/** What to change in the first request to get the page after this one; nothing at the end. */
export function turnAfter({ rows, paging }: ApiCall, { request, snapshot }: Reply): Turn | undefined {
  if (!rows) return undefined;
  const page = findRows(rows, snapshot);
  const parameter = paging && 'parameter' in paging ? paging.parameter : undefined;
  const leaves = leavesOf(request);
  if (!paging || !parameter) {
    // An address that the reply gives is followed by its parameters alone, so it can lead nowhere else.
    const next = nextPageOf(page, paging);
    if (next?.kind !== 'url' || new URL(next.url).pathname !== new URL(snapshot.url).pathname) return undefined;
    const given = [...leavesOf(partsOf({ url: next.url, requestHeaders: {} }))];
    return Object.fromEntries(given.filter(([name]) => !String(leaves.get(name)).startsWith('{{token:')));
  }
  if (paging.kind === 'cursor') {
    const value = valuesAt(page.json ?? null, paging.path).at(-1) ?? '';
    const isNew = value !== '' && value !== false && String(value) !== String(leaves.get(parameter));
    return page.count && isNew && !saysLast(page.json ?? null) ? { [parameter]: value } : undefined;
  }
  // The counting is the same as on a page whose address has the parameter.
  const now = leaves.get(parameter);
  const url = `${new URL(snapshot.url).origin}/?${new URLSearchParams(now === undefined ? {} : { n: String(now) })}`;
  const next = nextPageOf({ ...page, snapshot: { ...snapshot, url } }, { ...paging, parameter: 'n' } as Paging);
  const value = next?.kind === 'url' ? new URL(next.url).searchParams.get('n') : null;
  return value === null ? undefined : { [parameter]: typeof now === 'string' ? value : Number(value) };
}

/** How the list may go on, the likeliest way first. `later` are the requests that the page went on to make. */
export function pagingsOf(call: ApiCall, { request, snapshot }: Reply, later: RequestTemplate[]): Paging[] {
  const page = findRows(call.rows ?? { path: [] }, snapshot);
  const seen = later.flatMap((other): Paging[] => {
    const [parameter, more] = isSameEndpoint(other, request) ? differences(request, other) : [];
    if (parameter === undefined || more !== undefined) return [];
    const [before, value = null] = [leavesOf(request).get(parameter), leavesOf(other).get(parameter)];
    if (Number(value) === Number(before ?? 0) + page.count && page.count > 2) return [{ kind: 'offset', parameter }];
    const first = Number(before ?? Number(value) - 1);
    if (Number(value) === first + 1 && first <= 1) return [{ kind: 'page', parameter, first }];
    const path = pathTo(page.json ?? null, value, call);
    return path ? [{ kind: 'cursor', parameter, path }] : [];
  });
  const hinted = snapshot.kind === 'json' ? guessPaging(page).map(({ paging }) => intoRequest(paging, request)) : [];
  const all = [...seen, ...countersIn(request), ...hinted];
  return all.filter((paging, index) => all.findIndex((other) => stableJson(other) === stableJson(paging)) === index);
}

/** The page numbers and offsets that a request has already. */
export function countersIn(request: RequestTemplate): Paging[] {
  return [...leavesOf(request)].flatMap(([parameter, value]): Paging[] => {
    const name = parameter.split('.').at(-1) ?? '';
    if (!/^[01]$/.test(String(value))) return [];
    if (PAGE_PARAMETER.test(name)) return [{ kind: 'page', parameter, first: Number(value) }];
    return OFFSET_PARAMETER.test(name) ? [{ kind: 'offset', parameter }] : [];
  });
}

/** A guessed parameter goes where the request has its others. */
function intoRequest(paging: Paging, { json, form, query }: RequestTemplate): Paging {
  if (!('parameter' in paging) || !paging.parameter) return paging;
  const hasVariables = isObject(json) ? 'variables' in json : query.some(([name]) => name === 'variables');
  const place = [json !== undefined && 'json', form && 'form', hasVariables && 'variables', paging.parameter];
  return { ...paging, parameter: place.filter(Boolean).join('.') };
}

/** Where a reply has a value: beside the rows, or in the last of them. */
function pathTo(reply: Json, value: Json, { rows }: ApiCall): string[] | undefined {
  const find = (root: Json): string[] | undefined =>
    membersOf(root).find((member) => String(member.value) === String(value))?.path;
  const path = rows && 'path' in rows ? rows.path.slice(0, rows.path.lastIndexOf('*') + 1) : [];
  const inRow = find(valuesAt(reply, path).at(-1) ?? null);
  return find(reply) ?? (inRow && [...path, ...inRow]);
}

/** What a first reply says of rows beyond its own. */
export function saysOfMore(snapshot: Snapshot, count: number): 'more' | 'none' | undefined {
  if (snapshot.kind !== 'json') return undefined;
  const json = JSON.parse(snapshot.body) as Json;
  if (saysLast(json, { rows: count, page: 1 })) return 'none';
  const isMore = membersOf(json).some(
    ({ name, value }) =>
      (MORE.test(name) && value === true) ||
      (NEXT.test(name) && !!value) ||
      (TOTAL.test(name) && typeof value === 'number' && value > count),
  );
  return isMore || Number(snapshot.headers['x-total-count']) > count ? 'more' : undefined;
}

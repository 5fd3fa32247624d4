import type { ApiCall, RequestTemplate } from '../../../contracts/api-recipe.js';
import { type JsonObject, stableJson } from '../../../contracts/json.js';
import { mediaTypeOf } from '../../../contracts/media-type.js';
import type { Exchange, Snapshot } from '../../../contracts/snapshot.js';
import { snapshotOf } from '../../page/decode.js';
import { memoize } from '../../page/dom.js';
import { filled, type Inputs, slotsIn } from './fill.js';
import { differences, isSameEndpoint, onlyReads, plainTemplate, type Setting, templatesOf } from './template.js';

/** What a browser showed for one input, and what its scripts fetched to show it. */
export interface Visit {
  url: string;
  inputs: Inputs;
  /** One record, or a list's rows from its first on. */
  records: JsonObject[];
  traffic: readonly Exchange[];
  /** The list had no further rows. */
  isWhole?: boolean;
}

/** A request that every one of some visits made, each with its own inputs. */
export interface Candidate extends Pick<ApiCall, 'request' | 'inputs' | 'formats'> {
  replies: { visit: Visit; snapshot: Snapshot }[];
}

const MOST_EXCHANGES = 40;

/** Rules read plain text as the one member of an object. */
export function readable(snapshot: Snapshot): Snapshot {
  return snapshot.kind === 'text'
    ? { ...snapshot, kind: 'json', body: JSON.stringify({ text: snapshot.body }) }
    : snapshot;
}

const replyOf = memoize(({ url, status, responseHeaders, responseBody = '' }: Exchange): Snapshot => {
  const headers = {
    ...responseHeaders,
    'content-type': `${mediaTypeOf(responseHeaders['content-type']).type}; charset=utf-8`,
  };
  return readable(snapshotOf({ url, status, headers, bytes: Buffer.from(responseBody), fetchedAt: Date.now() }));
});

export function repeatableIn({ traffic }: Pick<Visit, 'traffic'>): Exchange[] {
  return traffic.filter(
    (exchange) => exchange.status >= 200 && exchange.status < 300 && exchange.responseBody && onlyReads(exchange),
  );
}

/**
 * The requests that could stand in for the first of these visits. With several, a template counts only if another
 * visit made the very request that it predicts, so nothing is ever sent that the site's own pages do not send.
 */
export function candidatesIn(visits: Visit[], setting: Setting): Candidate[] {
  const made = visits.map((visit) => ({
    visit,
    requests: repeatableIn(visit)
      .slice(0, MOST_EXCHANGES)
      .map((exchange) => ({ exchange, plain: plainTemplate(exchange, setting) })),
  }));
  const repliesTo = (request: RequestTemplate): Candidate['replies'] =>
    made.flatMap(({ visit, requests }) => {
      const wanted = filled(request, visit.inputs);
      const match =
        wanted && requests.findLast(({ plain }) => isSameEndpoint(plain, wanted) && !differences(plain, wanted).length);
      return match ? { visit, snapshot: replyOf(match.exchange) } : [];
    });
  const candidates = new Map<string, Candidate>();
  for (const { visit, requests } of made) {
    for (const { plain } of requests) {
      const [best] = templatesOf(plain, visit.inputs, setting)
        .map((request) => ({ request, replies: repliesTo(request) }))
        .sort((a, b) => b.replies.length - a.replies.length);
      if (!best || best.replies[0]?.visit !== visits[0] || best.replies.length < Math.min(2, visits.length)) continue;
      const inputs = knownInputs(
        best.request,
        best.replies.map((reply) => reply.visit.inputs),
      );
      if (inputs) candidates.set(stableJson({ ...best.request, headers: {} }), { ...best, inputs });
    }
  }
  return [...candidates.values()];
}

/** Nothing, if the pages differ by an input that the request does not carry: their scripts then pick or filter. */
function knownInputs(request: RequestTemplate, seen: Inputs[]): ApiCall['inputs'] | undefined {
  const slots = slotsIn(request);
  const names = [...new Set(seen.flatMap(Object.keys))];
  const varying = names.filter((name) => seen.some((inputs) => inputs[name] !== seen[0]?.[name]));
  const isCarried = (name: string): boolean =>
    slots.includes(name) || (name.startsWith('url.') && varying.some((each) => slots.includes(each)));
  if (!varying.every(isCarried)) return undefined;
  return Object.fromEntries(
    names.map((name) => [name, slots.includes(name) || varying.includes(name) ? null : (seen[0]?.[name] as string)]),
  );
}

import type { RequestTemplate } from '../../../contracts/api-recipe.js';
import { entryOf } from '../../../contracts/entry-of.js';
import { isObject, type Json, parsedStructure, stableJson } from '../../../contracts/json.js';
import type { Exchange } from '../../../contracts/snapshot.js';
import { escapeRegExp, percentDecoded } from '../../../contracts/url-template.js';
import { OFFSET_PARAMETER, PAGE_PARAMETER } from '../../read/list/page-numbers.js';
import { nameFrom, unusedName } from '../draft/guess.js';
import { repeatableIn, type Visit } from './candidates.js';
import type { Inputs } from './fill.js';
import { leavesOf } from './parts.js';
import { plainTemplate, type Setting } from './template.js';

// A recording has no inputs. They are what differs between requests to one endpoint, or what looks like a key or a search.

const CURSOR = /cursor|after$|page_?token|continu/i;
const SEARCH = /^(q|s|search|keywords?|term|text|query)$/i;
const KEY = /^(id|slug|sku|handle|code|name)$|[a-z](Id|_id)$/;
const TAKEN = ['first', 'after', 'profile', 'policy'].map((name) => ({ name }));

interface Call {
  exchange: Exchange;
  plain: RequestTemplate;
  segments: string[];
  reply: Json;
}

/** The requests to one endpoint, as one visit for each input that they show. */
export interface RecordedEndpoint {
  /** Its last word that is no input. */
  name: string;
  visits: Visit[];
}

/** The JSON endpoints that a recording reads from. `page` stands in for a request's own page where that is not known. */
export function recordedEndpoints(traffic: Exchange[], page: string, setting: Setting): RecordedEndpoint[] {
  const groups: Call[][] = [];
  for (const exchange of repeatableIn({ traffic })) {
    const reply = parsedStructure(exchange.responseBody);
    if (reply === undefined) continue;
    const call = {
      exchange,
      reply,
      plain: plainTemplate(exchange, setting),
      segments: new URL(exchange.url).pathname.split('/').map(percentDecoded),
    };
    const group = groups.find(([other]) => isSameKind(other as Call, call));
    if (group) group.push(call);
    else groups.push([call]);
  }
  return groups.map((calls) => endpointOf(calls, page, setting));
}

function documentOf({ plain }: Call): Json | undefined {
  const leaves = leavesOf(plain);
  return [leaves.get('json.query'), leaves.get('query'), leaves.get('operationName')].find(
    (leaf, index) => typeof leaf === 'string' && (index === 2 || leaf.includes('{')),
  );
}

function isSameKind(a: Call, b: Call): boolean {
  const isNear = a.plain.method === b.plain.method && new URL(a.exchange.url).origin === new URL(b.exchange.url).origin;
  if (!isNear || a.segments.length !== b.segments.length || documentOf(a) !== documentOf(b)) return false;
  const [at, other] = a.segments.flatMap((segment, index) => (segment === b.segments[index] ? [] : index));
  return at === undefined || (other === undefined && isKeyAt(a, at) && isKeyAt(b, at));
}

/** A segment names a record if it is a number, or the reply gives it back as a value. */
function isKeyAt({ segments, exchange }: Call, at: number): boolean {
  const segment = (segments[at] ?? '').replace(/\.json$/, '');
  const isEchoed = new RegExp(
    `"\\w*(id|slug|sku|handle|code|name|key)"\\s*:\\s*${escapeRegExp(JSON.stringify(segment))}`,
    'i',
  );
  return /^(?!v\d+$).*\d/.test(segment) || (segment !== '' && isEchoed.test(exchange.responseBody ?? ''));
}

function endpointOf(calls: Call[], page: string, { origin }: Setting): RecordedEndpoint {
  const [first] = calls as [Call];
  const keyAt = first.segments.findLastIndex((_, index) => calls.every((call) => isKeyAt(call, index)));
  const leaves = calls.map(({ plain }) => leavesOf(plain));
  const names: { name: string; leaf?: string }[] = [...TAKEN, ...(keyAt < 0 ? [] : [{ name: 'id' }])];
  for (const leaf of new Set(leaves.flatMap((each) => [...each.keys()]))) {
    const word = leaf.split('.').at(-1) ?? '';
    const values = leaves.flatMap((each) => each.get(leaf) ?? []).filter((value) => value !== '');
    const isPlain =
      values.length > 0 &&
      values.every((value) => typeof value === 'number' || (typeof value === 'string' && !value.includes('{')));
    if (!isPlain || [PAGE_PARAMETER, OFFSET_PARAMETER, CURSOR].some((paging) => paging.test(word))) continue;
    if (new Set(values).size > 1 || SEARCH.test(word) || KEY.test(word))
      names.push({ leaf, name: unusedName(SEARCH.test(word) ? 'text' : (nameFrom(word) ?? 'value'), names) });
  }

  const visits = new Map<string, Visit>();
  for (const [index, { exchange, segments }] of calls.entries()) {
    const given = names.flatMap(({ name, leaf }) => (leaf ? [[name, String(leaves[index]?.get(leaf) ?? '')]] : []));
    const inputs: Inputs = {
      ...(keyAt >= 0 && { id: (segments[keyAt] as string).replace(/\.json$/, '') }),
      ...Object.fromEntries(given),
    };
    const { referer = '' } = exchange.requestHeaders;
    const url = referer.startsWith(`${origin}/`) ? referer : page;
    if (Object.values(inputs).includes('')) continue;
    const visit = entryOf(visits, stableJson(inputs), (): Visit => ({ url, inputs, records: [], traffic: [] }));
    visit.traffic = [...visit.traffic, exchange];
  }
  const data =
    isObject(first.reply) && documentOf(first) && isObject(first.reply.data) ? Object.keys(first.reply.data) : [];
  const words = [...first.segments.filter((_, index) => index !== keyAt), ...data.slice(0, 1)];
  return {
    name: words.map((word) => nameFrom(word.replace(/\.\w+$/, ''))).findLast(Boolean) ?? 'data',
    visits: [...visits.values()],
  };
}

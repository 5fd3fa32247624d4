// A page may show a value of its API in another form: a time cut short, or a state by another name.
import type { ApiCall, ApiFormat } from '../../../contracts/api-recipe.js';
import { entryOf } from '../../../contracts/entry-of.js';
import type { Field } from '../../../contracts/field.js';
import { isObject, type Json, parsedJson } from '../../../contracts/json.js';
import type { Exchange, Snapshot } from '../../../contracts/snapshot.js';
import { type Candidate, repeatableIn } from './candidates.js';

const INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)$/;
const UNITS_MS = [10, 100, 1000, 60_000];
/** A member with more values than this is no state. */
const MOST_STATES = 20;
const ROWS_A_CODE = 3;
const STATE = /(status|state)(_?(id|code))?$/i;

type Leaf = string | number;
type Reply = Candidate['replies'][number];
/** A row's member, and what the page showed for that row. */
type Pair = [code: string, name: Json | undefined];

function mapLeaves(value: Json, change: (key: string, leaf: Leaf) => Json, key = ''): Json {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change, key));
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mapLeaves(item, change, name)]));
  return typeof value === 'string' || typeof value === 'number' ? change(key, value) : value;
}

function cut(leaf: Leaf, unitMs: number): Leaf {
  return INSTANT.test(String(leaf))
    ? new Date(Math.floor(Date.parse(String(leaf)) / unitMs) * unitMs).toISOString()
    : leaf;
}

/** The reply with its values as the page would show them. `unseen` is a state that the page was never seen to name. */
export function formatted(snapshot: Snapshot, formats: ApiFormat[] = []): { snapshot: Snapshot; unseen?: string } {
  const json = formats.length && snapshot.kind === 'json' ? parsedJson(snapshot.body) : undefined;
  if (json === undefined) return { snapshot };
  let unseen: string | undefined;
  const shown = mapLeaves(json, (key, leaf) => {
    const format = formats.find((each) => each.key === key);
    if (!format) return leaf;
    if ('unitMs' in format) return cut(leaf, format.unitMs);
    if (Object.hasOwn(format.names, leaf)) return format.names[leaf] as string;
    unseen ??= `${key} "${leaf}"`;
    return leaf;
  });
  return { snapshot: { ...snapshot, body: JSON.stringify(shown) }, unseen };
}

/** The same candidate with its replies formatted, by the formats that turn their members into what the pages showed. */
export function withFormats(candidate: Candidate, fields: Field[]): Candidate {
  const formats = formatsOf(candidate.replies, fields);
  if (!formats) return candidate;
  const replies = candidate.replies.map((reply) => ({
    ...reply,
    snapshot: formatted(reply.snapshot, formats).snapshot,
  }));
  return { ...candidate, formats, replies };
}

/** The same call, which also knows the states that a visit named further down its list. */
export function withLaterNames(call: ApiCall, reply: Reply, fields: Field[]): ApiCall {
  const later = formatsOf([reply], fields);
  const formats = call.formats?.map((format) => {
    const more = later?.find(({ key }) => key === format.key);
    return 'names' in format && more && 'names' in more
      ? { ...format, names: { ...more.names, ...format.names } }
      : format;
  });
  return formats ? { ...call, formats } : call;
}

/** By name. A visit's later replies from the same path count too, since a state may first come on a list's second page. */
function membersOf({ snapshot, visit }: Reply): Map<string, Leaf[]> {
  const members = new Map<string, Leaf[]>();
  const isAlike = ({ url }: Exchange): boolean => url.split('?')[0] === snapshot.url.split('?')[0];
  const later = repeatableIn(visit).flatMap((exchange) => (isAlike(exchange) ? exchange.responseBody : []));
  for (const body of new Set([snapshot.body, ...later])) {
    mapLeaves(parsedJson(body) ?? null, (key, leaf) => {
      entryOf(members, key, () => []).push(leaf);
      return leaf;
    });
  }
  return members;
}

function formatsOf(replies: Reply[], fields: Field[]): ApiFormat[] | undefined {
  const members = replies.map(membersOf);
  const keys = [...new Set(members.flatMap((each) => [...each.keys()]))];
  const leavesAt = (key: string): Leaf[] => members.flatMap((each) => each.get(key) ?? []);
  const literal = new Set(keys.flatMap(leavesAt).map(String));
  const formats = fields.flatMap(({ name, type: { kind } }) => {
    const values = replies.map(({ visit }) => visit.records.map((record) => record[name]));
    const shown = values.flat().filter((value) => typeof value === 'string');
    if (shown.every((value) => literal.has(value))) return [];
    if (kind === 'datetime') return keys.flatMap((key) => cutOf(key, leavesAt(key), shown) ?? []);
    if (kind !== 'string' && kind !== 'enum') return [];
    const named = keys.flatMap((key) => namesOf(key, leavesAt(key), shown) ?? []);
    const pairsAt = (key: string): Pair[] =>
      members.flatMap((each, at) =>
        (each.get(key) ?? []).slice(0, values[at]?.length).map((leaf, row): Pair => [String(leaf), values[at]?.[row]]),
      );
    const likely = named.length
      ? []
      : keys.filter((key) => key.toLowerCase() === name.toLowerCase() || STATE.test(key));
    const coded = likely.flatMap((key) => codesOf(key, pairsAt(key)) ?? []);
    // Where two members go with the names, either may part from them in a state that has not been seen.
    return coded.length === 1 ? coded : named;
  });
  return formats.length ? formats : undefined;
}

/** A code says nothing of its name, so several rows must show that each goes with one name, and each name with one code. */
function codesOf(key: string, pairs: Pair[]): ApiFormat | undefined {
  const names = new Map(pairs);
  const isTelling = names.size > 1 && pairs.length >= names.size * ROWS_A_CODE;
  const isOneToOne =
    new Set(names.values()).size === names.size &&
    pairs.every(([code, name]) => typeof name === 'string' && names.get(code) === name);
  return isTelling && isOneToOne ? { key, names: Object.fromEntries(names) as Record<string, string> } : undefined;
}

function cutOf(key: string, leaves: Leaf[], shown: string[]): ApiFormat | undefined {
  const instants = leaves.filter((leaf) => INSTANT.test(String(leaf)));
  // Later rows of a page may have come in later replies.
  const times = shown.slice(0, instants.length).map((value) => Date.parse(value));
  const gives = (unitMs: number): boolean => {
    const cuts = new Set(instants.map((leaf) => Date.parse(String(cut(leaf, unitMs)))));
    return times.every((time) => cuts.has(time));
  };
  const unitMs = times.length && !gives(1) ? UNITS_MS.find(gives) : undefined;
  return unitMs ? { key, unitMs } : undefined;
}

/** `ORDER_STATE_ON_HOLD` is named by "On hold", and the longest such name is its own. Every name must have a state. */
function namesOf(key: string, leaves: Leaf[], shown: string[]): ApiFormat | undefined {
  const states = [...new Set(leaves.map(String))];
  const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const words = [...new Set(shown)].sort((a, b) => b.length - a.length);
  if (states.length > MOST_STATES || words.length > MOST_STATES) return undefined;
  const endings = (state: string): string[] =>
    state.split(/[_.:\s-]+/).map((_, index, parts) => bare(parts.slice(index).join('')));
  const named = states.flatMap((state) => {
    const word = words.find((each) => bare(each) && endings(state).includes(bare(each)));
    return word === undefined ? [] : [[state, word] as const];
  });
  // Two states of one name would be a guess: NOT_PAID ends as PAID does.
  const isWhole = named.length === words.length && words.every((word) => named.some(([, each]) => each === word));
  return isWhole ? { key, names: Object.fromEntries(named) } : undefined;
}

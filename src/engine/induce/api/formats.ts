// A page may show a value of its API in another form: a time cut short, or a state by another name.
import type { ApiFormat } from '../../../contracts/api-recipe.js';
import type { Field } from '../../../contracts/field.js';
import { isObject, type Json, parsedJson } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Candidate } from './candidates.js';

const INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)$/;
const UNITS_MS = [10, 100, 1000, 60_000];
/** A member with more values than this is no state. */
const MOST_STATES = 20;

type Leaf = string | number;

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
  const members = new Map<string, Leaf[]>();
  for (const { snapshot } of candidate.replies) {
    mapLeaves((snapshot.kind === 'json' && parsedJson(snapshot.body)) || null, (key, leaf) => {
      if (!members.get(key)?.push(leaf)) members.set(key, [leaf]);
      return leaf;
    });
  }
  const literal = new Set([...members.values()].flat().map(String));
  const formats = fields.flatMap(({ name, type }) => {
    const values = candidate.replies.flatMap(({ visit }) => visit.records.map((record) => record[name]));
    const shown = values.filter((value) => typeof value === 'string');
    if (shown.every((value) => literal.has(value))) return [];
    const find =
      type.kind === 'datetime' ? cutOf : type.kind === 'string' || type.kind === 'enum' ? namesOf : undefined;
    return [...members].flatMap(([key, leaves]) => find?.(key, leaves, shown) ?? []);
  });
  if (!formats.length) return candidate;
  const replies = candidate.replies.map((reply) => ({
    ...reply,
    snapshot: formatted(reply.snapshot, formats).snapshot,
  }));
  return { ...candidate, formats, replies };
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

// One walk through JSON, for a rule's path, the keys to a list's rows, and a hand-written selector's path.
import { isObject, type Json, type JsonObject } from '../../contracts/json.js';

const DEEPEST = 24;

/** A value in JSON, and the object that holds it. */
export interface JsonMatch {
  value: Json;
  holder?: JsonObject;
}

/** A key as a step of a path, so that it cannot be taken for anything else. */
export function escapeKey(key: string): string {
  return key.replace(/[\\.=*|]/g, '\\$&');
}

function unescaped(step: string): string {
  return step.replace(/\\(.)/gs, '$1');
}

/** What a locator's path leads to. Arrays on the way and at the end are opened, unless `whole`. */
export function follow(roots: Json[], path: string, whole = false): JsonMatch[] {
  let matches: JsonMatch[] = roots.map((value) => ({ value }));
  for (const step of path.match(/(?:\\.|[^\\.])+/gs) ?? []) matches = matches.flatMap((match) => take(match, step));
  return whole ? matches : matches.flatMap(opened);
}

/**
 * The values that these keys lead to, or a written path such as `items[0].id`. `*` stands for each item or member, and a
 * name applies to each item of an array.
 */
export function valuesAt(root: Json, path: string[] | string): Json[] {
  const keys = typeof path === 'string' ? (path.replace(/^\$/, '').match(/[^.[\]]+/g) ?? []) : path;
  const each = ({ value }: JsonMatch): JsonMatch[] =>
    typeof value === 'object' ? Object.values(value ?? {}).map((item) => ({ value: item })) : [];
  let matches: JsonMatch[] = [{ value: root }];
  for (const key of keys)
    matches = matches.flatMap((match) => (key === '*' ? each(match) : take(match, escapeKey(key))));
  return matches.map(({ value }) => value);
}

function opened(match: JsonMatch): JsonMatch[] {
  return Array.isArray(match.value) ? match.value.flatMap((value) => opened({ ...match, value })) : [match];
}

function take(match: JsonMatch, step: string): JsonMatch[] {
  const { value } = match;
  if (step === '**') return objectsIn(value, 0).map((object) => ({ value: object }));
  if (Array.isArray(value)) {
    if (!/^\d+$/.test(step)) return value.flatMap((item) => take({ value: item }, step));
    return Number(step) < value.length ? [{ ...match, value: value[Number(step)] as Json }] : [];
  }
  if (!isObject(value)) return [];
  const [, name, wanted] = /^((?:\\.|[^\\=])+)=(.*)$/s.exec(step) ?? [];
  if (name) return value[unescaped(name)] === unescaped(wanted as string) ? [match] : [];
  const prefix = /^((?:\\.|[^\\])*)\*$/s.exec(step)?.[1];
  const keys =
    prefix === undefined
      ? (step.match(/(?:\\.|[^\\|])+/gs) ?? []).map(unescaped)
      : Object.keys(value).filter((key) => key.startsWith(unescaped(prefix)));
  return keys.filter((key) => Object.hasOwn(value, key)).map((key) => ({ value: value[key] as Json, holder: value }));
}

function objectsIn(value: Json, depth: number, seen = new Set<object>()): JsonObject[] {
  if (typeof value !== 'object' || value === null || depth > DEEPEST || seen.has(value)) return [];
  seen.add(value);
  const inner = Object.values(value).flatMap((item) => objectsIn(item, depth + 1, seen));
  return Array.isArray(value) ? inner : [value, ...inner];
}

import { isObject, type Json, type JsonObject, mapValues, parsedJson } from '../../../contracts/json.js';
import { literalAt, setKey } from '../script-literal.js';

/** Shared parts are written once but walked many times, so a small page could unfold without end. */
const MOST_NODES = 200_000;
const DEEPEST = 64;

/** Nuxt 3 writes its state as one flat array, in which every member is the index of its value. */
export function unflattened(table: Json[]): Json {
  let left = MOST_NODES;
  const path = new Set<number>();
  const at = (index: Json): Json => {
    if (typeof index !== 'number' || path.has(index) || path.size > DEEPEST || left-- < 0) return null;
    path.add(index);
    const value = unfolded(table[index] ?? null);
    path.delete(index);
    return value;
  };
  const unfolded = (entry: Json): Json => {
    if (isObject(entry)) return mapValues(entry, (index) => at(index));
    if (!Array.isArray(entry)) return entry;
    const [tag, ...rest] = entry;
    if (typeof tag !== 'string') return entry.map(at);
    // An object with no prototype is written as its keys and their indexes in turn.
    if (tag === 'null')
      return Object.fromEntries(rest.flatMap((key, place) => (place % 2 ? [] : [[key, at(rest[place + 1] ?? null)]])));
    if (tag === 'EmptyRef' || tag === 'EmptyShallowRef') return parsedJson(String(at(rest[0] ?? null))) ?? null;
    if (tag === 'Set' || tag === 'Map') return rest.map(at);
    return typeof rest[0] === 'string' ? rest[0] : at(rest[0] ?? null);
  };
  return at(0);
}

/** Nuxt 2 writes `(function(a,b){return {x:a}}(1,2))`: a literal whose repeated values are parameters. */
export function appliedLiteral(script: string, start: number): Json | undefined {
  const head = /^\(function\(([\w$,\s]*)\)\s*\{/.exec(script.slice(start, start + 20_000));
  const body = head ? script.slice(start).search(/[{;]\s*return\s*\{/) : -1;
  if (!head || body < 0) return undefined;
  const literalStart = script.indexOf('{', start + body + 1);
  const end = literalAt(script, literalStart)?.end;
  const call = end && /^;?\s*\}\)?\((.*?)\){1,2};?\s*$/s.exec(script.slice(end))?.[1];
  const values =
    typeof call === 'string'
      ? literalAt(`[${call.replace(/(?<=^|,)Array\(\d+\)(?=,|$)/g, '[]')}]`, 0)?.value
      : undefined;
  if (!Array.isArray(values)) return undefined;
  const names = new Map(
    (head[1] ?? '').split(',').map((name, index): [string, Json] => [name.trim(), values[index] ?? null]),
  );
  assign(script.slice(start + head[0].length, start + body + 1), names);
  const state = literalAt(script, literalStart, { names })?.value;
  return state === undefined ? undefined : copyOf(state);
}

const ASSIGNMENT = /\s*([\w$]+)(?:\.([\w$]+)|\[(\d{1,5})\]|\["([^"\\]*)"\])\s*=\s*/y;

/** An object that is used twice is passed in empty, and filled before the `return`: `a.id=1;b[0]=a;`. */
function assign(statements: string, names: Map<string, Json>): void {
  for (let at = 0; ; ) {
    ASSIGNMENT.lastIndex = at;
    const [written, name = '', ...keys] = ASSIGNMENT.exec(statements) ?? [];
    if (!written) return;
    const literal = literalAt(statements, at + written.length, { names });
    const target = names.get(name);
    const isFit = Array.isArray(target) ? keys[1] !== undefined : isObject(target);
    if (literal && isFit) setKey(target as JsonObject, keys.find((key) => key !== undefined) ?? '', literal.value);
    at = statements.indexOf(';', literal?.end ?? at) + 1;
    if (!at) return;
  }
}

/** A tree, though the objects may refer to each other. */
function copyOf(state: Json): Json {
  let left = MOST_NODES;
  const path = new Set<Json>();
  const copy = (value: Json): Json => {
    if (value === null || typeof value !== 'object') return value;
    if (path.has(value) || path.size > DEEPEST || left-- < 0) return null;
    path.add(value);
    const own = Array.isArray(value) ? Array.from(value, (item) => copy(item ?? null)) : mapValues(value, copy);
    path.delete(value);
    return own;
  };
  return copy(state);
}

import { Buffer } from 'node:buffer';
import { isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import { literalAt, parsedJson, setKey } from './literal.js';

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
    if (isObject(entry)) return Object.fromEntries(Object.entries(entry).map(([key, index]) => [key, at(index)]));
    if (!Array.isArray(entry)) return entry;
    const [tag, ...rest] = entry;
    if (typeof tag !== 'string') return entry.map(at);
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
  const values = typeof call === 'string' ? literalAt(`[${call}]`, 0)?.value : undefined;
  if (!Array.isArray(values)) return undefined;
  const names = new Map(
    (head[1] ?? '').split(',').map((name, index): [string, Json] => [name.trim(), values[index] ?? null]),
  );
  return literalAt(script, literalStart, { names })?.value;
}

/**
 * React server components stream rows of `id:payload`. Their ids and order change from page to page, so the props of
 * the components are gathered by name instead: a name that several have keeps each value, in order.
 */
export function flightProps(stream: string): JsonObject {
  const props = new Map<string, Json[]>();
  const gather = (node: Json | undefined, depth: number): void => {
    if (!Array.isArray(node) || depth > DEEPEST * 4) return;
    const [mark, tag, , own] = node;
    if (mark !== '$' || !isObject(own)) {
      for (const child of node) gather(child, depth + 1);
      return;
    }
    for (const [name, value] of Object.entries(own)) {
      if (name === 'children' || (Array.isArray(value) && value[0] === '$')) gather(value, depth + 1);
      else if (String(tag).startsWith('$') && !(typeof value === 'string' && /^\$(?!\$)/.test(value))) {
        if (!props.has(name)) props.set(name, []);
        props.get(name)?.push(value);
      }
    }
  };
  for (const row of flightRows(stream)) gather(row, 0);
  const gathered: JsonObject = {};
  for (const [name, values] of props) setKey(gathered, name, values.length === 1 ? (values[0] as Json) : values);
  return gathered;
}

function* flightRows(stream: string): Generator<Json | undefined> {
  const bytes = Buffer.from(stream);
  for (let at = 0; at < bytes.length; ) {
    // A text row gives its length in bytes, and ends with no line break.
    const text = /^[\da-f]+:T([\da-f]+),/.exec(bytes.toString('latin1', at, at + 24));
    const lineEnd = text ? at + text[0].length + Number.parseInt(text[1] ?? '', 16) : bytes.indexOf(10, at) + 1;
    const end = lineEnd || bytes.length;
    if (!text) yield parsedJson(bytes.toString('utf8', at, end).replace(/^[\da-f]*:/, ''));
    at = end;
  }
}

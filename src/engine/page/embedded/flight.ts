import { Buffer } from 'node:buffer';
import { isObject, type Json, type JsonObject, mapValues, parsedJson } from '../../../contracts/json.js';
import { setKey } from '../script-literal.js';

/** A row is written once but may be referred to many times, so a small page could unfold without end. */
const MOST_NODES = 200_000;
const DEEPEST = 256;
/** Another row, at once or as a promise, and perhaps a path in it. */
const REFERENCE = /^\$[@QW]?([\da-f]+)((?::[^:]+)*)$/;

/** A text row is kept apart from JSON, since a `$` in it is no reference. */
type Rows = Map<string, { text: string } | { json: Json | undefined }>;
type Component = ['$', Json, Json, JsonObject];

function isComponent(node: Json | undefined): node is Component {
  return Array.isArray(node) && node[0] === '$' && isObject(node[3]);
}

function nameIn(written: Json | undefined): string {
  return typeof written === 'string' ? written : '';
}

/**
 * React server components stream rows of `id:payload`. Their ids and order change from page to page, so the props of
 * the components are gathered by name instead, and the text of plain elements by tag and first class. A name that
 * several have keeps each value, in order.
 */
export function flightProps(stream: string): JsonObject {
  const rows = rowsIn(stream);
  const resolve = resolverOf(rows);
  const props = new Map<string, Json[]>();
  const keep = (name: string, value: Json): void => {
    if (!props.has(name)) props.set(name, []);
    props.get(name)?.push(value);
  };
  const gather = (node: Json | undefined, depth: number): void => {
    if (typeof node !== 'object' || node === null || depth > DEEPEST) return;
    if (isComponent(node)) {
      const [, tag, , { children = null, ...own }] = node;
      const parts = [children].flat();
      if (nameIn(tag).startsWith('$')) {
        for (const [name, written] of Object.entries(own)) {
          const value = resolve(written);
          if (value !== null || written === null) keep(name, value);
        }
      } else if (parts.every((part) => typeof part !== 'object')) {
        const texts = parts.map(resolve).filter((part) => typeof part === 'string' || typeof part === 'number');
        const [name] = nameIn(own.className).split(' ');
        if (texts.length) keep(`<${nameIn(tag)}${name && ` ${name}`}>`, texts.join(''));
      }
    }
    for (const child of Object.values(node)) gather(child, depth + 1);
  };
  for (const row of rows.values()) if ('json' in row) gather(row.json, 0);
  const gathered: JsonObject = {};
  for (const [name, values] of props) setKey(gathered, name, values.length === 1 ? (values[0] as Json) : values);
  return gathered;
}

/** Turns what is written into data: references are followed, and components, which are gathered apart, are null. */
function resolverOf(rows: Rows): (written: Json) => Json {
  let left = MOST_NODES;
  const open = new Set<string>();
  const resolve = (node: Json | undefined, depth: number): Json => {
    if (node === undefined || depth > DEEPEST || left-- < 0 || isComponent(node)) return null;
    if (Array.isArray(node)) return node.map((item) => resolve(item, depth + 1));
    if (isObject(node)) return mapValues(node, (item) => resolve(item, depth + 1));
    if (typeof node !== 'string' || node[0] !== '$') return node;
    if (node[1] === '$') return node.slice(1);
    if (node[1] === 'D' || node[1] === 'n') return node.slice(2);
    const [, id = '', path = ''] = REFERENCE.exec(node) ?? [];
    const row = rows.get(id);
    if (!row || open.has(node)) return null;
    if ('text' in row) return row.text;
    open.add(node);
    const value = resolve(path.split(':').slice(1).reduce(memberOf, row.json), depth + 1);
    open.delete(node);
    return value;
  };
  return (written) => resolve(written, 0);
}

function memberOf(node: Json | undefined, key: string): Json | undefined {
  if (isComponent(node) && key === 'props') return node[3];
  if (Array.isArray(node)) return node[Number(key)];
  return isObject(node) && Object.hasOwn(node, key) ? node[key] : undefined;
}

function rowsIn(stream: string): Rows {
  const rows: Rows = new Map();
  const bytes = Buffer.from(stream);
  for (let at = 0; at < bytes.length; ) {
    // A text row gives its length in bytes, and ends with no line break.
    const [head = '', id = '', length] =
      /^([\da-f]*):(?:T([\da-f]+),)?/.exec(bytes.toString('latin1', at, at + 24)) ?? [];
    const start = at + head.length;
    const end = length ? start + Number.parseInt(length, 16) : bytes.indexOf(10, at) + 1 || bytes.length;
    const text = bytes.toString('utf8', start, end);
    rows.set(id, length ? { text } : { json: parsedJson(text) });
    at = end;
  }
  return rows;
}

import { decodeHTML, decodeHTMLStrict } from 'entities';
import { isObject, type Json, type JsonObject, parsedJson } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { memoize } from '../dom.js';
import { literalAt, setKey } from '../script-literal.js';
import { elementsOf, rawTextOf } from '../text.js';
import { DEEPEST, listed, MOST_COPIES } from './items.js';

const WRAPPING = /^(?:\s|\/\/|\/\*|\*\/|<!--|<!\[CDATA\[)+/;
const BETWEEN = /[\s,;}\]]*(?=[[{])/y;

/** The page's JSON-LD items. A `@graph` gives its members, and a bare `@id` the item that it refers to. */
export const jsonLdOf = memoize((snapshot: Snapshot): JsonObject[] => {
  if (!/ld(?:\+|&#\w+;|&plus;)json/i.test(snapshot.body)) return [];
  const items = elementsOf(snapshot)
    .filter(({ name, attribs }) => name === 'script' && /ld\+json/i.test(attribs.type ?? ''))
    .flatMap((script) => documentsIn(rawTextOf(script)))
    .flatMap((document) => membersOf(tidied(document, 0)));
  return withReferences(items);
});

/** Sites leave comments, raw line breaks, stray quotes and commas, and several documents in one script. */
function documentsIn(script: string): Json[] {
  const whole = parsedJson(script);
  if (whole !== undefined) return [typeof whole === 'string' ? (parsedJson(whole) ?? null) : whole];
  const text = /^\s*\[?\s*\{\s*&(?:quot|#34);/.test(script) ? decodeHTML(script) : script;
  const documents: Json[] = [];
  const opening = WRAPPING.exec(text)?.[0].length ?? 0;
  let start = opening + text.slice(opening).search(/[[{]/);
  while (start >= opening) {
    const literal = literalAt(text, start, { mend: true });
    if (!literal) break;
    documents.push(literal.value);
    BETWEEN.lastIndex = literal.end;
    start = BETWEEN.test(text) ? BETWEEN.lastIndex : -1;
  }
  return documents;
}

/** Templates escape text for HTML even here, where nothing would undo it. Addresses keep their `&copy=1`. */
function tidied(value: Json, depth: number): Json {
  if (typeof value === 'string') return value.includes('&') ? decodeHTMLStrict(value) : value;
  if (typeof value !== 'object' || value === null) return value;
  if (depth > DEEPEST * 2) return null;
  if (Array.isArray(value)) return value.map((item) => tidied(item, depth + 1));
  return mapped(value, (item) => tidied(item, depth + 1));
}

function mapped(object: JsonObject, change: (value: Json) => Json): JsonObject {
  const result: JsonObject = {};
  for (const [key, value] of Object.entries(object)) setKey(result, key, change(value));
  return result;
}

function membersOf(value: Json): JsonObject[] {
  if (Array.isArray(value)) return value.flatMap(membersOf);
  if (!isObject(value)) return [];
  const { '@graph': graph, ...own } = value;
  const hasContent = Object.keys(own).some((key) => key !== '@context' && key !== '@id');
  return [...(hasContent ? [own] : []), ...listed(graph).flatMap(membersOf)];
}

function isReference(item: JsonObject): boolean {
  return Object.keys(item).every((key) => key === '@id' || key === '@type');
}

function withReferences(items: JsonObject[]): JsonObject[] {
  const byId = new Map<Json | undefined, JsonObject>();
  const index = (value: Json): void => {
    if (isObject(value) && typeof value['@id'] === 'string' && !isReference(value) && !byId.has(value['@id'])) {
      byId.set(value['@id'], value);
    }
    if (typeof value === 'object' && value) Object.values(value).forEach(index);
  };
  index(items);
  if (!byId.size) return items;
  let copies = MOST_COPIES;
  // In a graph everything leads to everything, so a reference is followed only two deep.
  const resolved = (value: Json, ids: (Json | undefined)[]): Json => {
    if (ids.length > 1) copies--;
    if (Array.isArray(value)) return value.map((item) => resolved(item, ids));
    if (!isObject(value)) return value;
    const id = value['@id'];
    const target = isReference(value) && ids.length < 3 && copies > 0 && !ids.includes(id) ? byId.get(id) : undefined;
    return mapped(target ?? value, (item) => resolved(item, target ? [...ids, id] : ids));
  };
  return items.map((item) => resolved(item, [item['@id']]) as JsonObject);
}

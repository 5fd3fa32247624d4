import { isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import type { JsonRows } from '../../../contracts/list-rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { jsonDocuments } from '../../page/json-documents.js';
import { jsonRows } from '../../read/list/rows.js';

export interface JsonList {
  rule: JsonRows;
  items: Json[];
}

const DEPTH = 14;
const KIND_KEYS = ['__typename', '@type', 'type', 'kind', '_type'];

/** Every run of objects in a Snapshot's JSON that could be a list's rows. */
export function jsonListsIn(snapshot: Snapshot): JsonList[] {
  return jsonDocuments(snapshot).flatMap(({ source, value }) => {
    const paths = new Map<string, string[]>();
    collectPaths(value, [], paths);
    return [...paths.values()].map((path) => {
      const rule = { ...(source !== undefined && { source }), path };
      return { rule, items: jsonRows(value, rule) };
    });
  });
}

function collectPaths(value: Json, path: string[], paths: Map<string, string[]>): void {
  if (typeof value !== 'object' || value === null || path.length > DEPTH) return;
  const isRun = Array.isArray(value) || isTableById(value);
  const members = Object.entries(value);
  if (isRun && members.some(([, item]) => typeof item === 'object' && item !== null)) {
    paths.set(JSON.stringify(path), [...path, '*']);
  }
  for (const [key, item] of members) collectPaths(item, [...path, isRun ? '*' : key], paths);
}

/** Stores keep rows by their ids: `{ "17": {…}, "Product:18": {…} }`. */
function isTableById(value: JsonObject): boolean {
  const members = Object.entries(value).filter(([, item]) => isObject(item));
  const byId = members.filter(([key, item]) => /\d|:/.test(key) || Object.values(item as JsonObject).includes(key));
  return byId.length >= 2 && byId.length * 2 > members.length;
}

/** Narrows a list to the kind of item that the examples are, where other kinds lie among them. */
export function narrowed({ rule, items }: JsonList, examples: Json[]): JsonList {
  const known = examples.filter(isObject);
  const keysOf = (item: Json): string[] => (isObject(item) ? Object.keys(item) : []);
  const usual = keysOf(known[0] ?? null).filter((key) => known.every((example) => key in example));
  const isStranger = (item: Json): boolean =>
    usual.filter((key) => keysOf(item).includes(key)).length < usual.length * 0.75 ||
    KIND_KEYS.some((key) => isObject(item) && /^(ad|advert\w*|banner|sponsor\w*|promo\w*)$/i.test(String(item[key])));
  for (const key of KIND_KEYS) {
    const kind = known[0]?.[key];
    if (typeof kind !== 'string' || known.some((example) => example[key] !== kind)) continue;
    const others = items.filter((item) => !isObject(item) || item[key] !== kind);
    // A `type` that only describes ordinary rows must not filter them.
    if (others.length && (key === '__typename' || others.every(isStranger))) {
      return { rule: { ...rule, where: { [key]: kind } }, items: items.filter((item) => !others.includes(item)) };
    }
  }
  return { rule, items };
}

import type { Field, ValueContext, ValueType } from '../../../contracts/field.js';
import { isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import type { WrittenExample } from '../../../contracts/learning.js';
import { guessType } from './guess.js';
import type { SourcePlan } from './plan.js';

/** A source for examples that are written as a source's are: of a list's pages, of its records' pages, or of both. */
export function planFromPages(
  examples: WrittenExample[],
  context: ValueContext,
  rowUrls: (string | undefined)[] = [],
): SourcePlan {
  const lists = examples.flatMap(({ url, items }) => (items ? { url, items } : []));
  const records = examples.flatMap(({ url, items, ...values }) => (items ? [] : { url, values: values as JsonObject }));
  const [list, ...moreLists] = lists;
  const [record, ...moreRecords] = records;
  const hasAddresses = list !== undefined && rowUrls.length > 0 && rowUrls.every(Boolean);
  const items =
    list?.items.map((item, index) => (hasAddresses ? { url: rowUrls[index] as string, ...item } : item)) ?? [];
  const shown = [...items, ...moreLists.flatMap((each) => each.items), ...records.map(({ values }) => values)];
  return {
    fields: fieldsIn(shown, context),
    list: list && { ...list, items },
    record,
    more: { lists: moreLists, records: moreRecords },
    failures: [],
  };
}

function fieldsIn(records: JsonObject[], context: ValueContext): Field[] {
  return [...new Set(records.flatMap(Object.keys))].map((name) => {
    const values = records.flatMap((record) => (record[name] === undefined ? [] : [record[name] as Json]));
    const type = typeOf(name, values, context);
    return { name, type, optional: type.kind !== 'array' && values.includes(null) };
  });
}

function typeOf(name: string, values: Json[], context: ValueContext): ValueType {
  const objects = values.flat().filter(isObject);
  if (!objects.length) return guessType(name, values, context);
  // Objects that hold a list of their own like are a tree.
  const own = new Set(objects.flatMap(Object.keys));
  const below = (key: string, above: JsonObject[]): JsonObject[] => {
    const inner = above.flatMap((object) => (Array.isArray(object[key]) ? object[key].filter(isObject) : []));
    return inner.length ? [...inner, ...below(key, inner)] : [];
  };
  const isBranch = (key: string): boolean => {
    const inner = below(key, objects);
    return inner.some((each) => key in each) && inner.flatMap(Object.keys).every((each) => own.has(each));
  };
  const branch = [...own].find(isBranch);
  const nodes = branch ? [...objects, ...below(branch, objects)].map((node) => ({ ...node, [branch]: [] })) : objects;
  const fields = fieldsIn(nodes, context).map(
    (field): Field =>
      field.name === branch ? { ...field, type: { kind: 'array', of: { kind: 'json', up: 1 } } } : field,
  );
  return values.some(Array.isArray) ? { kind: 'array', of: { kind: 'object', fields } } : { kind: 'object', fields };
}

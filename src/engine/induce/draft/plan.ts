import type { Failure } from '../../../contracts/failure.js';
import { type Field, itemType } from '../../../contracts/field.js';
import type { Form } from '../../../contracts/form.js';
import type { Json, JsonObject } from '../../../contracts/json.js';
import type { DraftShape } from '../../../contracts/learning.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Login } from '../../../contracts/source.js';
import { contextOf } from '../../page/context.js';
import { documentOf } from '../../page/dom.js';
import { lineOf, textOf } from '../../page/text.js';
import { findRows } from '../../read/list/read-list.js';
import type { Scope } from '../../read/rules/scope.js';
import { findValue } from '../find.js';
import { induce, type Problem } from '../induce.js';
import { induceList } from '../list/induce-list.js';
import { rowAddress } from '../list/row-link.js';
import { proposeFields } from './fields.js';
import { guessType } from './guess.js';
import { type ProposedList, proposeRows } from './rows.js';

export interface ListPage {
  url: string;
  items: JsonObject[];
  notItems?: JsonObject[];
}

/** What a source will say, before it is text. */
export interface SourcePlan {
  /** What one record is, if the page says. */
  type?: string;
  /** `basis` marks a guess. */
  fields: (Field & { basis?: string })[];
  list?: ListPage;
  record?: { url: string; values: JsonObject };
  /** Further example pages. */
  more?: { lists: ListPage[]; records: { url: string; values: JsonObject }[] };
  /** The form whose answer is the list: its page, and the input of the example. */
  form?: { url: string; form: Form; input: JsonObject };
  /** Who may read it. */
  guard?: { login?: Login; auth: boolean };
  failures: Failure[];
}

export interface GivenValue {
  field: string;
  value: string;
  many?: boolean | null;
}

/** A page is taken for a list when its rows are this many, and hold this much of its text. */
const LIST = { rows: 3, many: 10, share: 0.4, linked: 0.7 } as const;
const MOST_ITEMS = 4;

/** A source for a page, from the values that a person saw on it, or else from guesses. */
export function planSource(snapshot: Snapshot, given: GivenValue[], shape?: DraftShape): SourcePlan {
  if (given.length) return planFromExamples(snapshot, given, shape);
  const record = guessRecord(snapshot);
  const rows = shape === 'RECORD' ? undefined : proposeRows(snapshot);
  const isList = rows && (shape === 'LIST' || isAboutRows(rows, record));
  return (isList && guessList(snapshot, rows.fields, rows.records)) || record;
}

/** What a page seems to be, with nothing learned. */
export function shapeOf(snapshot: Snapshot): DraftShape {
  const [rows, { type, fields, values }] = [proposeRows(snapshot), proposeFields(snapshot)];
  const record = { type, fields, record: { url: snapshot.url, values }, failures: [] };
  return rows && isAboutRows(rows, record) ? 'LIST' : 'RECORD';
}

function isAboutRows({ fields, records, share }: ProposedList, record: SourcePlan): boolean {
  const has = (kind: string): boolean => fields.some(({ type, optional }) => type.kind === kind && !optional);
  const areRecords = has('url') || has('money') || fields.some(({ basis }) => /^the (column|reply)/.test(basis));
  // A table's first cells look like labels, and the cells after them like the values of a record.
  const inRows = new Set(records.flatMap((row) => Object.values(row)));
  const ownFields = record.fields.filter(({ name }) => !inRows.has(record.record?.values[name] as Json));
  const isTable = has('url') && fields.some(({ basis }) => basis.startsWith('the column'));
  const isAboutOneThing = record.type !== undefined && record.fields.length > 3;
  if (
    !areRecords ||
    fields.length < 2 ||
    records.length < LIST.rows ||
    isAboutOneThing ||
    isTableOfLabels(records, record)
  )
    return false;
  // Filters and sales copy can outweigh a shop's rows.
  return (
    share >= LIST.share ||
    (isTable ? ownFields : record.fields).length <= 3 ||
    (records.length >= LIST.many && has('url') && fields.length > 2 && share >= LIST.share / 3)
  );
}

/** The rows of a table of specifications are one record's fields. */
function isTableOfLabels(rows: JsonObject[], { fields }: SourcePlan): boolean {
  const labels = fields.filter(({ basis }) => basis?.startsWith('the label')).length;
  return labels * 2 >= rows.length && !rows.every((row) => row.url);
}

export function guessRecord(snapshot: Snapshot): SourcePlan {
  const { type, fields, values } = proposeFields(snapshot);
  const { rules } = induce({ fields, examples: [{ scope: { snapshot }, values }] });
  const learned = fields.filter(({ name }) => name in rules.fields);
  return { type, fields: learned, record: { url: snapshot.url, values: only(values, learned) }, failures: [] };
}

/** Keeps the guesses that can be learned, and shows enough rows for each optional field to be seen. */
function guessList(snapshot: Snapshot, fields: SourcePlan['fields'], rows: JsonObject[]): SourcePlan | undefined {
  const has = (row: JsonObject, name: string): boolean => [row[name] ?? []].flat().length > 0;
  const filled = (row: JsonObject): number => fields.filter(({ name }) => has(row, name)).length;
  const items = rows
    .slice(0, 10)
    .toSorted((a, b) => filled(b) - filled(a))
    .slice(0, 2);
  for (const { name } of fields) {
    const row = items.some((item) => has(item, name)) ? undefined : rows.find((other) => has(other, name));
    if (row && items.length < MOST_ITEMS) items.push(row);
  }
  const { rule } = induceList({ fields, examples: [{ snapshot, records: items }] });
  const learned = fields.filter(({ name }) => rule && name in rule.rules.fields);
  if (!learned.length) return undefined;
  return {
    fields: learned,
    list: { url: snapshot.url, items: rows.filter((row) => items.includes(row)).map((item) => only(item, learned)) },
    failures: [],
  };
}

function planFromExamples(snapshot: Snapshot, given: GivenValue[], shape?: DraftShape): SourcePlan {
  const names = [...new Set(given.map(({ field }) => field))];
  const valuesOf = (name: string): string[] => given.filter(({ field }) => field === name).map(({ value }) => value);
  const count = Math.max(...names.map((name) => valuesOf(name).length));
  const values = Object.fromEntries(
    names.map((name): [string, Json] => [
      name,
      valuesOf(name).length > 1 || given.some(({ field, many }) => many && field === name)
        ? valuesOf(name)
        : (valuesOf(name)[0] as string),
    ]),
  );
  const isRows = count > 1 && names.every((name) => valuesOf(name).length === count);
  const items = isRows
    ? Array.from({ length: count }, (_, index) =>
        Object.fromEntries(names.map((name) => [name, valuesOf(name)[index] as string])),
      )
    : [values];
  if (shape === 'RECORD') return recordOf(snapshot, values);
  const list = listOf(snapshot, items, shape === 'LIST');
  if (list || !shape) return list ?? recordOf(snapshot, values);
  // A failure and not a throw, so that the rendered page is still tried.
  const message = `The values are not those of a list's rows on ${snapshot.url}.`;
  return {
    fields: [],
    failures: [{ code: 'NOT_LEARNED', message, hint: 'Give the same fields for two rows, or draft one record.' }],
  };
}

function fieldsOf(snapshot: Snapshot, records: JsonObject[]): Field[] {
  return Object.keys(records[0] ?? {}).map((name) =>
    shownField(
      snapshot,
      name,
      records.map((record) => record[name] ?? null),
    ),
  );
}

/** The field that has these values, of which the first is on this page. */
export function shownField(snapshot: Snapshot, name: string, values: Json[]): Field {
  const type = guessType(name, values, contextOf(snapshot));
  // "2024" may be a number, or part of a longer text that only a string can be cut from.
  const isShown = (field: Field): boolean =>
    Object.values(findValue({ snapshot }, field, values[0] ?? null)).some((places) => places.length);
  const asText: Field = {
    name,
    type: type.kind === 'array' ? { kind: 'array', of: { kind: 'string' } } : { kind: 'string' },
    optional: false,
  };
  return !isShown({ ...asText, type }) && isShown(asText) ? asText : { ...asText, type };
}

function recordOf(snapshot: Snapshot, values: JsonObject): SourcePlan {
  const fields = fieldsOf(snapshot, [values]).filter(({ name }) => name !== 'url');
  const { problems } = induce({ fields, examples: [{ scope: { snapshot }, values }] });
  return {
    type: proposeFields(snapshot).type,
    fields,
    record: { url: snapshot.url, values: only(values, fields) },
    failures: faults(problems),
  };
}

/** A list, if the values are those of rows that are the page's point, and not of the one thing that it is about. */
function listOf(snapshot: Snapshot, items: JsonObject[], isSaid: boolean): SourcePlan | undefined {
  const fields = fieldsOf(snapshot, items);
  const places = fields.flatMap((field) => findValue({ snapshot }, field, items[0]?.[field.name] ?? null).elements);
  if (!isSaid && items.length === 1 && places.some((place) => lineOf(place).some(({ name }) => name === 'title')))
    return undefined;
  const { rule, problems } = induceList({ fields, examples: [{ snapshot, records: items }] });
  const rows = rule ? findRows(rule.rows, snapshot).scopes : [];
  const main = proposeRows(snapshot);
  const isMain =
    (main !== undefined &&
      main.share >= LIST.share / 2 &&
      Math.abs(Math.min(rows.length, 60) - main.records.length) <= 2) ||
    (rows.length >= LIST.many / 2 && fields.length > 1 && shareOf(rows, snapshot) >= LIST.share * 1.5);
  const isLinked = rows.filter((row) => rowAddress(row)).length > rows.length * LIST.linked;
  const isSure =
    items.length > 1
      ? fields.length > 1 || isMain
      : isMain && rows.length >= LIST.rows && !problems.length && (fields.length > 1 || isLinked);
  if (!(isSure || isSaid) || rows.length < 2) return undefined;
  const linked = addressed(items, fields, rows);
  const hasAddress = linked.every((item) => 'url' in item) && !fields.some(({ name }) => name === 'url');
  const address: Field[] = hasAddress ? [{ name: 'url', type: { kind: 'url' }, optional: false }] : [];
  return {
    fields: [...address, ...fields],
    list: { url: snapshot.url, items: hasAddress ? linked : items },
    failures: faults(problems),
  };
}

/** Example rows, each with the address of its own page where the list's rows have such. */
export function withAddresses(snapshot: Snapshot, fields: Field[], items: JsonObject[]): JsonObject[] {
  if (items.every((item) => 'url' in item)) return items;
  const { rule } = induceList({ fields, examples: [{ snapshot, records: items }] });
  return addressed(items, fields, rule ? findRows(rule.rows, snapshot).scopes : []);
}

/** With its address, a row is an entity that can be looked up. Links that rows share, as to an author, are not their own. */
function addressed(items: JsonObject[], fields: Field[], rows: Scope[]): JsonObject[] {
  if (new Set(rows.flatMap((row) => rowAddress(row) ?? [])).size <= rows.length * LIST.linked) return items;
  return items.map((item) => {
    const given = fields.filter(
      ({ name, type }) => itemType(type).kind !== 'object' && [item[name] ?? []].flat().length,
    );
    const shows = (scope: Scope): boolean =>
      given.every((field) => findValue(scope, field, item[field.name] ?? null).elements.length);
    const row = given.length && !('url' in item) ? rows.find(shows) : undefined;
    const url = row && rowAddress(row, item);
    return url ? { url, ...item } : item;
  });
}

/** How much of the page the rows are: of its text, or for rows in a script, of all of it. */
function shareOf(rows: Scope[], snapshot: Snapshot): number {
  const size = rows.flatMap(({ nodes, item }) => nodes?.map(textOf) ?? JSON.stringify(item)).join('').length;
  return size / (rows[0]?.nodes ? textOf(documentOf(snapshot)).length : snapshot.body.length);
}

function faults(problems: Problem[]): Failure[] {
  return problems.filter(({ kind }) => kind !== 'ambiguous').map(({ failure }) => failure);
}

function only(values: JsonObject, fields: Field[]): JsonObject {
  return Object.fromEntries(fields.flatMap(({ name }) => (values[name] === undefined ? [] : [[name, values[name]]])));
}

import { SitegraphError } from '../../../contracts/failure.js';
import type { Field } from '../../../contracts/field.js';
import { type Json, type JsonObject, stableJson } from '../../../contracts/json.js';
import type { Operation } from '../../../contracts/source.js';
import {
  type DraftField,
  type DraftPage,
  type DraftRow,
  examplesOn,
  type Topic,
  type WorkingDraft,
} from '../../../contracts/working-draft.js';
import { rekeyed } from './from-working.js';
import { unusedName } from './guess.js';
import type { SourcePlan } from './plan.js';
import { type Place, refuse, SourceFile } from './source-file.js';
import { listQuery, literal, loginLiteral, schemaOf, typed } from './source-text.js';

const SOURCE = ['defineSource', 0] as const;

/** The text of a source's file, with what `after` has changed since it was opened as `before`, and nothing else. */
export function withChanges(
  text: string,
  topic: Topic,
  before: WorkingDraft,
  after: WorkingDraft,
  plan: SourcePlan,
): string {
  const file = new SourceFile(text);
  const fields = changeFields(file, topic, before.fields, after.fields, plan);
  const origin = topic.record?.byKey ? topic.source.origin : undefined;
  const written = (values: JsonObject, known = after.fields): JsonObject =>
    typed(rekeyed(values, known, 'name'), fields, origin);
  // The file's examples have the new names by now, though not within their objects.
  const renamed = before.fields.flatMap((old) => {
    const field = after.fields.find(({ id }) => id === old.id);
    return field ? { ...old, name: field.name } : [];
  });
  const change: Change = { file, topic, now: written, was: (values) => written(values, renamed) };

  if (topic.record) changeExamples(change, topic.record, before.pages, after.pages);
  else if (plan.record) throw lacks(topic, 'have no pages of their own');
  if (topic.list) changeExamples(change, topic.list, before.pages, after.pages);
  else if (plan.list) addList(file, topic, { ...plan, fields });

  if (after.login && !before.login) file.set([...SOURCE, 'login'], loginLiteral(after.login, topic.source.origin, ''));
  for (const operation of after.auth && !before.auth ? [topic.record, topic.list] : [])
    if (operation) file.set([...optionsOf(operation), 'auth'], 'true');
  return file.text;
}

function optionsOf({ byKey, name }: Operation): Place {
  return byKey ? [`entity ${name}`, 1] : [...SOURCE, 'queries', name, 1];
}

function lacks({ source, query }: Topic, what: string): SitegraphError {
  return new SitegraphError('BAD_INPUT', `The records of ${source.name}.${query} ${what}.`, {
    hint: 'Close that page, or make them an entity() in the file.',
  });
}

/** Gives the fields as they then are. */
function changeFields(
  file: SourceFile,
  { source, query, record, list }: Topic,
  before: DraftField[],
  after: DraftField[],
  plan: SourcePlan,
): Field[] {
  const { shape } = (record ?? list) as Operation;
  const declared: Place = record?.byKey ? [...optionsOf(record), 'fields'] : [...SOURCE, 'queries', query, 0, 0];
  const examples = Object.values(source.operations)
    .filter((operation) => operation.shape.name === shape.name)
    .flatMap((operation) =>
      operation.examples.flatMap((example, index): Place[] => {
        const place: Place = [...optionsOf(operation), 'examples', index];
        const rows = (key: string, some: unknown[] = []): Place[] => some.map((_, row) => [...place, key, row]);
        return operation.kind === 'list'
          ? [...rows('items', example.records), ...rows('notItems', example.notRecords)]
          : [place];
      }),
    );
  const everywhere = (name: string, edit: (place: Place) => void): void => {
    for (const place of examples) if (file.has([...place, name])) edit([...place, name]);
    edit([...declared, name]);
  };
  const kept = before.flatMap((old) => after.filter(({ id }) => id === old.id).map((field) => ({ old, field })));
  for (const { id } of before) if (!kept.some(({ old }) => old.id === id)) everywhere(id, (at) => file.remove(at));
  // By way of other names, since two fields may have swapped theirs.
  const renamed = kept.filter(({ field }) => field.name !== field.id).map(({ field }) => field);
  for (const { id } of renamed) everywhere(id, (at) => file.rename(at, `$${id}`));
  for (const { id, name } of renamed) everywhere(`$${id}`, (at) => file.rename(at, name));

  return after.flatMap((field): Field[] => {
    const place: Place = [...declared, field.name];
    const old = kept.find((each) => each.field === field)?.old;
    const known = old && shape.fields.find(({ name }) => name === old.id);
    const planned = plan.fields.find(({ name }) => name === field.name);
    const typeOf = ({ kind, many, fields }: DraftField): string => stableJson([kind, many, fields]);
    const keepsType = old && known && (typeOf(old) === typeOf(field) || !planned);
    const wanted = keepsType ? { ...known, name: field.name, optional: field.optional } : planned;
    if (!wanted) return [];
    if (keepsType && known.optional !== wanted.optional) {
      const code = file.codeAt(place);
      const changed = wanted.optional ? `${code}.optional()` : code.replace(/\s*\.optional\(\)(?![\s\S]*\})/, '');
      file.replace(place, changed === code ? refuse(place) : changed);
    } else if (!keepsType) {
      const [code, bare] = [schemaOf(wanted), (some: string): string => some.replace(/[\s,]/g, '')];
      if (known && bare(file.codeAt(place)) !== bare(schemaOf(known))) refuse(place);
      if (known) file.replace(place, code);
      else file.append(declared, `${field.name}: ${code}`);
      for (const name of ['money', 'z']) if (new RegExp(`\\b${name}[.(]`).test(code)) file.import(name);
    }
    return [wanted];
  });
}

interface Change {
  file: SourceFile;
  topic: Topic;
  /** A row's values as they are to be written, and those of an opened row as they stand. */
  now(values: JsonObject): JsonObject;
  was(values: JsonObject): JsonObject;
}

function changeExamples(change: Change, operation: Operation, opened: DraftPage[], pages: DraftPage[]): void {
  const { file, topic, now } = change;
  const isList = operation.kind === 'list';
  const isOwn = ({ shape }: DraftPage): boolean => (shape === 'LIST') === isList;
  const isExample = (page: DraftPage): boolean => examplesOn(page).length + (isList ? page.notItems.length : 0) > 0;
  const before = opened.filter(isOwn).slice(0, operation.examples.length);
  const after = pages.filter(isOwn);
  const place: Place = [...optionsOf(operation), 'examples'];
  const added = after.filter((page) => isExample(page) && !before.some(({ id }) => id === page.id));
  const pairs = before.map((old) => ({ old, page: after.find(({ id }) => id === old.id) }));
  const shown = (page: DraftPage | undefined, write: Change['now']): string =>
    stableJson(page ? [examplesOn(page), page.notItems].map((rows) => rows.map(({ values }) => write(values))) : []);
  const changed = pairs.filter(({ old, page }) => shown(old, change.was) !== shown(page, now));
  if (!added.length && !changed.length) return;
  if (!before.length && !file.has(place)) file.set(place, '[\n]');
  if (file.lengthOf(place) !== before.length) refuse(place);

  for (const pair of changed.toReversed()) {
    const { old, page } = pair;
    const at: Place = [...place, pairs.indexOf(pair)];
    if (!page || !isExample(page)) file.remove(at);
    else if (!isList) changeValues(change, at, old.items[0]?.values ?? {}, page.items[0]?.values ?? {});
    else {
      changeRows(change, [...at, 'items'], old.items, examplesOn(page));
      changeRows(change, [...at, 'notItems'], old.notItems, page.notItems);
    }
  }
  for (const page of added) {
    const { origin } = topic.source;
    const url = page.url.startsWith(`${origin}/`) ? page.url.slice(origin.length) : page.url;
    const [items = [], notItems = []] = [examplesOn(page), page.notItems].map((rows) =>
      rows.map(({ values }) => now(values)),
    );
    const example = isList ? { url, items, ...(notItems.length > 0 && { notItems }) } : { ...items[0], url };
    file.append(place, code({ url, ...(example as JsonObject) }));
  }
}

function changeRows(change: Change, place: Place, before: DraftRow[], after: DraftRow[]): void {
  const { file, now } = change;
  if (!before.length && !after.length) return;
  if (!before.length && !file.has(place)) file.set(place, '[]');
  if (file.lengthOf(place) !== before.length) refuse(place);
  for (const [index, old] of [...before.entries()].reverse()) {
    const row = after.find(({ id }) => id === old.id);
    if (row) changeValues(change, [...place, index], old.values, row.values);
    else file.remove([...place, index]);
  }
  for (const row of after) if (!before.some(({ id }) => id === row.id)) file.append(place, code(now(row.values)));
}

function changeValues({ file, now, was }: Change, place: Place, before: JsonObject, after: JsonObject): void {
  const [old, values] = [was(before), now(after)];
  for (const name of Object.keys(old)) if (!(name in values)) file.remove([...place, name]);
  for (const [name, value] of Object.entries(values))
    if (stableJson(value) !== stableJson(old[name])) file.set([...place, name], code(value));
}

function addList(file: SourceFile, topic: Topic, plan: SourcePlan): void {
  const { source, query, record } = topic;
  if (!record?.byKey) throw lacks(topic, 'are no entity, so no list can lead to them');
  const taken = Object.keys(source.queries).map((name) => ({ name }));
  const name = unusedName(`${record.name.charAt(0).toLowerCase()}${record.name.slice(1)}s`, taken);
  const lines = listQuery(plan, name, file.codeAt([...SOURCE, 'queries', query, 0]), source.origin);
  file.append([...SOURCE, 'queries'], lines.join('\n').replace(/^ {4}/gm, '').replace(/,$/, ''));
  for (const each of lines.some((line) => /^ {6}input:/.test(line)) ? ['list', 'z'] : ['list']) file.import(each);
}

/** With room left on the line for the indent that it will get. */
function code(value: Json): string {
  const indent = ' '.repeat(8);
  return literal(value, indent).replaceAll(`\n${indent}`, '\n');
}

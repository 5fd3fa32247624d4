import { isRecord } from '../../format.js';
import type { DraftShape } from '../../generated/graphql.js';

// A working draft, as the gateway takes it. Every change gives a new one.

/** By the fields' ids. */
export type Values = Record<string, unknown>;

export interface Field {
  id: string;
  name: string;
  kind?: string;
  many: boolean;
  optional: boolean;
  fields?: Field[];
  guess?: string;
  fixed?: string;
}

export interface Row {
  id: string;
  values: Values;
}

export interface Page {
  id: string;
  url: string;
  shape: DraftShape;
  /** A record's page uses the first, and keeps the others in case it is made a list again. */
  items: Row[];
  notItems: Row[];
}

export interface Control {
  control: string;
  value: string | boolean;
  input?: string;
}

export interface Access {
  profile?: string;
  auth?: boolean;
  login?: object;
}

export interface Draft extends Access {
  origin: string;
  name?: string;
  type?: string;
  form?: { url: string; controls: Control[]; submit?: string };
  fields: Field[];
  pages: Page[];
  file?: { query: string; path: string; hash: string };
}

/** A row's address is among its values under this id, and is no field. */
export const ADDRESS = 'url';
/** Pages with no example are only tried, and the oldest give way. */
const MOST_TRIED = 8;
const RESERVED = /^(url|input|_provenance)$/;

/** No name in a file starts with `+`. */
export function newId(): string {
  return `+${Math.random().toString(36).slice(2, 10)}`;
}

export function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function listed(value: unknown): unknown[] {
  return [value ?? []].flat();
}

export function examplesOn({ shape, items }: Page): Row[] {
  return shape === 'LIST' ? items : items.slice(0, 1);
}

export function hasExamples(page: Page): boolean {
  return page.items.length + page.notItems.length > 0;
}

/** The answer to a form has the form's input at the end of its address. */
export function inputOf(url: string): Values | undefined {
  try {
    const input: unknown = JSON.parse(new URLSearchParams(/:~:(input=[^#]*)$/.exec(url)?.[1]).get('input') ?? 'null');
    return isRecord(input) ? input : undefined;
  } catch {
    // Any link of a site may end in the same way.
    return undefined;
  }
}

export function isAnswer(url: string): boolean {
  return inputOf(url) !== undefined;
}

export function newField(wanted: string, others: Field[]): Field {
  let name = wanted;
  const isTaken = (): boolean =>
    RESERVED.test(name) || name in Object.prototype || others.some((each) => each.name === name);
  for (let number = 2; isTaken(); number++) name = `${wanted}${number}`;
  return { id: newId(), name, many: false, optional: false };
}

export function faultOf({ id, name }: Field, others: Field[]): string | undefined {
  if (!/^(?!__)[A-Za-z_]\w*$/.test(name)) return 'A name has letters, digits and _, and no digit first.';
  if (id !== name && (RESERVED.test(name) || name in Object.prototype)) return 'Sitegraph uses this name itself.';
  return others.filter((other) => other.name === name).length > 1 ? 'Two fields have this name.' : undefined;
}

export function hasFaults(fields: Field[]): boolean {
  return fields.some((field) => faultOf(field, fields) || hasFaults(field.fields ?? []));
}

export function withPage(draft: Draft, url: string, shape: DraftShape): Draft {
  if (draft.pages.some((page) => page.url === url)) return draft;
  const spare = draft.pages.filter((page) => !hasExamples(page) && !isAnswer(page.url)).slice(0, 1 - MOST_TRIED);
  const pages = draft.pages.filter((page) => !spare.includes(page));
  return { ...draft, pages: [...pages, { id: newId(), url, shape, items: [], notItems: [] }] };
}

export function withoutPage(draft: Draft, url: string): Draft {
  const pages = draft.pages.filter((page) => page.url !== url);
  return pruned({ ...draft, pages, form: isAnswer(url) ? undefined : draft.form });
}

export function changePage(draft: Draft, url: string, change: (page: Page) => Partial<Page>): Draft {
  const page = draft.pages.find((each) => each.url === url);
  return { ...draft, pages: draft.pages.map((each) => (each === page ? { ...page, ...change(page) } : each)) };
}

export function changeField(draft: Draft, id: string, parts: Partial<Field>): Draft {
  return { ...draft, fields: draft.fields.map((field) => (field.id === id ? { ...field, ...parts } : field)) };
}

/** Changes one field's value in every example. Undefined takes it out, and a row with nothing left goes too. */
export function changeValues(draft: Draft, id: string, change: (value: unknown) => unknown): Draft {
  const changed = (rows: Row[]): Row[] =>
    rows.flatMap((row) => (id in row.values ? kept(row, id, change(row.values[id])) : row));
  const pages = draft.pages.map((page) => ({ ...page, items: changed(page.items), notItems: changed(page.notItems) }));
  return { ...draft, pages };
}

function kept(row: Row, id: string, value: unknown): Row[] {
  const { [id]: _, ...others } = row.values;
  if (value !== undefined) return [{ ...row, values: { ...row.values, [id]: value } }];
  return Object.keys(others).some((key) => key !== ADDRESS) ? [{ ...row, values: others }] : [];
}

/** Gives a page's row a value, or with undefined takes it away. The row is added if it is no example yet. */
export function withValue(draft: Draft, url: string, row: Row, id: string, value: unknown): Draft {
  const changed = changePage(draft, url, ({ items }) => ({
    items: items.some((each) => each.id === row.id)
      ? items.flatMap((each) => (each.id === row.id ? kept(each, id, value) : each))
      : [...items, ...(value === undefined ? [] : kept(row, id, value))],
  }));
  if (value === undefined) return pruned(changed, id);
  return value === null ? changeField(changed, id, { optional: true }) : changed;
}

/** A new field goes with its last example. One that is in the file goes only when it is removed. */
function pruned(draft: Draft, only?: string): Draft {
  const isShown = (id: string): boolean => draft.pages.some(({ items }) => items.some(({ values }) => id in values));
  const stays = ({ id }: Field): boolean => !id.startsWith('+') || id !== (only ?? id) || isShown(id);
  return { ...draft, fields: draft.fields.filter(stays) };
}

export function withoutField(draft: Draft, id: string): Draft {
  return { ...changeValues(draft, id, () => undefined), fields: draft.fields.filter((field) => field.id !== id) };
}

export function withoutPart(draft: Draft, group: Field, id: string): Draft {
  const fields = group.fields?.filter((part) => part.id !== id) ?? [];
  if (!fields.length) return withoutField(draft, group.id);
  const without = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(without);
    return isRecord(value) ? Object.fromEntries(Object.entries(value).filter(([key]) => key !== id)) : value;
  };
  return changeField(changeValues(draft, group.id, without), group.id, { fields });
}

export function withMany(draft: Draft, id: string, many: boolean): Draft {
  const converted = changeValues(draft, id, (value) => (many ? listed(value) : (listed(value)[0] ?? null)));
  return changeField(converted, id, { many });
}

/** Guesses become fields like any other. One whose name or value the draft has already is passed over. */
export function withGuesses(draft: Draft, url: string, guessed: Field[], rows: Values[], known: unknown[]): Draft {
  const page = draft.pages.find((each) => each.url === url);
  const given = [...known, ...(page?.items ?? []).flatMap(({ values }) => Object.values(values))];
  const isKnown = ({ id, name }: Field): boolean =>
    draft.fields.some((field) => field.name === name) ||
    rows.some((row) => row[id] && given.some((value) => isSame(value, row[id])));
  const added = guessed.filter((field) => !isKnown(field)).map((field) => ({ field, id: newId() }));
  if (!page || !added.length) return draft;
  const items = [...page.items];
  for (const row of rows) {
    const own = Object.fromEntries(added.flatMap(({ field, id }) => (field.id in row ? [[id, row[field.id]]] : [])));
    const shares = ({ values }: Row): boolean =>
      Object.values(values).some(
        (value) =>
          typeof value === 'string' &&
          rows.filter((each) => Object.values(each).includes(value)).every((each) => each === row) &&
          Object.values(row).includes(value),
      );
    const at = page.shape === 'RECORD' ? (items.length ? 0 : -1) : page.items.findIndex(shares);
    const old = items[at];
    if (old) items[at] = { ...old, values: { ...old.values, ...own } };
    else items.push({ id: newId(), values: { ...(ADDRESS in row && { [ADDRESS]: row[ADDRESS] }), ...own } });
  }
  const fields = [...draft.fields, ...added.map(({ field, id }) => ({ ...field, id }))];
  return { ...changePage(draft, url, () => ({ items })), fields };
}

import type { Field } from '../../../src/contracts/field.js';
import type { Json, JsonObject } from '../../../src/contracts/json.js';
import { familyOf } from '../../judge/families.js';
import type { Case, Corpora } from '../corpora.js';

export type Label = Record<string, string[]>;

export interface Page {
  id: string;
  url: string;
  html: string;
  label: Label;
}

/** One site of a set: what is learned from, what is then read, and the fields that a user would declare. */
export interface Site {
  name: string;
  family: string;
  fields: Field[];
  seeds: Page[];
  tests: Page[];
}

const ALWAYS_LISTS = /^(?:ingredients|instructions|authors|paragraphs)$/;

function fieldOf(name: string, seeds: Page[], isChoice: boolean): Field {
  // In a set of choices, a label lists the answers that are accepted, and not the items of one.
  const isList = !isChoice && (ALWAYS_LISTS.test(name) || seeds.some(({ label }) => (label[name]?.length ?? 0) > 1));
  const values = seeds.flatMap(({ label }) => label[name] ?? []);
  const isNumber = /^(?:totalMinutes|yield|price)$/.test(name) && values.every((value) => /^[\d.]+$/.test(value));
  return {
    name,
    optional: true,
    type: isList ? { kind: 'array', of: { kind: 'string' } } : { kind: isNumber ? 'number' : 'string' },
  };
}

export function isChoiceSet(corpora: Corpora, set: string): boolean {
  // SWDE labels each spelling of a value that a page has.
  return set === 'swde' || (corpora.load(set) as { metric?: string }).metric === 'choices';
}

export function* sitesOf(corpora: Corpora, set: string): Generator<Site> {
  const { cases, labels } = corpora.load<unknown, Label>(set);
  const pageOf = (item: Case): Page => ({
    id: item.id,
    url: item.url ?? `https://${item.site}/`,
    html: corpora.read(item).toString(),
    label: labels[item.id] ?? {},
  });
  for (const name of new Set(cases.map(({ site }) => site ?? ''))) {
    const own = cases.filter(({ site }) => site === name);
    const seeds = own.filter(({ role }) => role === 'seed').map(pageOf);
    const names = new Set(seeds.flatMap(({ label }) => Object.keys(label)));
    const fields = [...names].map((field) => fieldOf(field, seeds, isChoiceSet(corpora, set)));
    yield {
      name,
      family: familyOf(own[0]),
      fields,
      seeds,
      tests: own.filter(({ role }) => role !== 'seed').map(pageOf),
    };
  }
}

/** A page's label as an example's values. */
export function valuesOf({ label }: Page, fields: Field[]): JsonObject {
  const given = ({ type }: Field, [first, ...rest]: string[]): Json => {
    if (type.kind === 'array') return first === undefined ? [] : [first, ...rest];
    return first === undefined ? null : type.kind === 'number' ? Number(first) : first;
  };
  return Object.fromEntries(
    fields.filter(({ name }) => label[name]).map((field) => [field.name, given(field, label[field.name] ?? [])]),
  );
}

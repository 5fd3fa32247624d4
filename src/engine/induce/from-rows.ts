import type { Field } from '../../contracts/field.js';
import type { JsonObject } from '../../contracts/json.js';
import { valuesOf } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { readRules } from '../read/rules/read-rules.js';
import { compare } from './compare.js';
import { findValue } from './find.js';
import { type Example, type Induced, type Induction, induce } from './induce.js';
import { verify } from './verify.js';

/** Another page of the examples' kind. */
export interface Sample {
  snapshot: Snapshot;
  /** What a list's row shows of its record. */
  row?: JsonObject;
}

export interface Sampled extends Induced {
  /** The samples that sharpened the rules, and those kept back to verify them. */
  seen: Sample[];
  unseen: Sample[];
}

/** Learns on the examples and half of the samples. */
export function induceOnSamples(induction: Omit<Induction, 'siblings'>, samples: Sample[]): Sampled {
  const { fields, examples, settings } = induction;
  const half = examples.length ? Math.floor(samples.length / 2) : Math.ceil(samples.length / 2);
  const [seen, unseen] = [samples.slice(0, half), samples.slice(half)];
  const induced = induceWithRows(induction, seen);
  const showsFault = ({ snapshot, row }: Sample, { rules }: Induced): boolean =>
    verify(fields, [{ url: snapshot.url, row, records: [readRules(rules, fields, { snapshot }, settings)] }]).doubts
      .length > 0;
  // A page that was kept back and shows a fault is worth more as an example than as a witness.
  const faulty = unseen.filter((sample) => sample.row && showsFault(sample, induced));
  const mended = faulty.length ? induceWithRows(induction, [...seen, ...faulty]) : induced;
  if (faulty.every((sample) => showsFault(sample, mended))) return { ...induced, seen, unseen };
  return { ...mended, seen: [...seen, ...faulty], unseen: unseen.filter((sample) => !faulty.includes(sample)) };
}

/**
 * `induce`, with list rows as further examples. A row teaches only what the examples left out or read otherwise,
 * and never at the cost of a rule that they gave.
 */
function induceWithRows(induction: Omit<Induction, 'siblings'>, samples: Sample[]): Induced {
  const { fields, examples } = induction;
  const scopes = samples.map(({ snapshot }) => ({ snapshot }));
  const first: Induced = examples.length
    ? induce({ ...induction, siblings: scopes })
    : { rules: { fields: {} }, problems: [] };
  const faulty = new Set(first.problems.filter(({ kind }) => kind !== 'ambiguous').map(({ field }) => field));
  const isWrongExample = (name: string): boolean =>
    faulty.has(name) && examples.some(({ values }) => [values[name] ?? []].flat().length);
  let open = fields.filter(
    (field) => !isWrongExample(field.name) && samples.some((sample) => teaches(sample, field, first, induction)),
  );

  // A second round leaves out the fields on which the rows and the examples could not be made to agree.
  for (let round = 0; round < 2 && open.length; round++) {
    const rows = samples.map(
      (sample, index): Example => ({
        scope: scopes[index] as Example['scope'],
        values: shownValues(sample, open, induction),
      }),
    );
    const second = induce({
      ...induction,
      examples: [...examples, ...rows.filter(({ values }) => Object.keys(values).length)],
      siblings: scopes,
    });
    const taught = open.filter(({ name }) => name in second.rules.fields);
    if (taught.length === open.length) return second;
    open = taught;
  }
  return first;
}

function teaches(sample: Sample, field: Field, { rules, problems }: Induced, induction: Induction): boolean {
  const listed = shownValues(sample, [field], induction)[field.name];
  if (listed === undefined) return false;
  const read = valuesOf(readRules(rules, induction.fields, { snapshot: sample.snapshot }, induction.settings))[
    field.name
  ];
  if (read === undefined) return true;
  const comparison = compare(listed, read, field.type);
  return (
    comparison === 'different' || (comparison === 'same' && problems.some((problem) => problem.field === field.name))
  );
}

/** Those of a row's values that its page shows too. That a row has none says nothing about the page. */
function shownValues({ snapshot, row = {} }: Sample, fields: Field[], { settings }: Induction): JsonObject {
  return Object.fromEntries(
    fields.flatMap((field) => {
      const value = row[field.name];
      if (value === undefined || value === null) return [];
      const { elements, json } = findValue({ snapshot }, field, value, settings);
      return elements.length || json.length ? [[field.name, value]] : [];
    }),
  );
}

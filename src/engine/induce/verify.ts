import type { Failure } from '../../contracts/failure.js';
import type { Field } from '../../contracts/field.js';
import type { JsonObject } from '../../contracts/json.js';
import { quoted } from '../../contracts/quoted.js';
import type { Reading, Readings } from '../../contracts/reading.js';
import type { Verification } from '../../contracts/recipe.js';
import { compare } from './compare.js';

/** A page that rules were not learned from, and what they read there. */
export interface Trial {
  url: string;
  /** One record, or a list's rows. */
  records: Readings[];
  /** What a list's row shows of the same record. */
  row?: JsonObject;
  /** The values that are known to be right, record by record, for as far as both go. They alone then decide. */
  known?: JsonObject[];
  /**
   * `known` was read by selectors, which often slip to a neighbour in a row that lacks an optional value. If most rows
   * agree, the rule's "none" in the others is the better answer.
   */
  maySlip?: boolean;
}

const MOST_SLIPS = 1 / 3;

export interface Verdict {
  verified: Verification;
  /** What spoke against a rule, and on which page. */
  doubts: Failure[];
}

/**
 * A rule is verified by each page on which it reads a value that is known in another way, and by none if any page speaks
 * against it. That it merely finds a value proves nothing: a wrong rule does too.
 */
export function verify(fields: Field[], trials: Trial[]): Verdict {
  const doubts: Failure[] = [];
  const counts = fields.map((field): [string, number] => {
    const [doubt] = trials.flatMap((trial) => doubtOn(trial, field) ?? []);
    if (doubt) doubts.push(doubt);
    return [field.name, doubt ? 0 : trials.filter((trial) => bearsOut(trial, field)).length];
  });
  return { verified: { pages: trials.map(({ url }) => url), fields: Object.fromEntries(counts) }, doubts };
}

function bearsOut({ records, row, known }: Trial, { name, type }: Field): boolean {
  return records.some((record, index) => {
    const [reading, other] = [record[name], (known ? known[index] : row)?.[name] ?? null];
    return reading?.state === 'found' && other !== null && compare(other, reading.value, type) === 'same';
  });
}

/** The names of the fields that a trial speaks against. */
export function refuted(fields: Field[], trial: Trial): string[] {
  return verify(fields, [trial]).doubts.map(({ field }) => field as string);
}

/** Whether a reply's rows are those that the page showed. */
export function areSameRows(records: Readings[], known: JsonObject[], fields: Field[]): boolean {
  return records.length > 0 && !refuted(fields, { url: '', records, known, maySlip: true }).length;
}

/** The places of the records whose reading of a field is not its known value. */
export function misread({ records, known = [], maySlip }: Trial, { name, type, optional }: Field): number[] {
  const values = known.slice(0, records.length).map((record) => record[name]);
  const wrong = values.flatMap((value, index) => {
    const reading = records[index]?.[name];
    if (!reading || value === undefined) return [];
    const isRight =
      reading.state !== 'failed' && compare(reading.state === 'found' ? reading.value : null, value, type) === 'same';
    return isRight ? [] : index;
  });
  const areSlips =
    maySlip &&
    optional &&
    wrong.every((index) => records[index]?.[name]?.state === 'absent') &&
    wrong.length <= values.filter((value) => (value ?? null) !== null).length * MOST_SLIPS;
  return areSlips ? [] : wrong;
}

function doubtOn(trial: Trial, field: Field): Failure | undefined {
  const { url, records, row, known } = trial;
  const [cause] = known
    ? misread(trial, field).map((index) => `${field.name} does not read ${quoted(known[index]?.[field.name])}.`)
    : records.flatMap((record) => causeOf(record[field.name], field, row) ?? []);
  if (!cause) return undefined;
  return {
    code: 'DRIFT',
    field: field.name,
    message: `On ${url}, ${cause}`,
    hint: `An example from ${url} would settle it.`,
  };
}

function causeOf(reading: Reading | undefined, field: Field, row: JsonObject = {}): string | undefined {
  if (!reading) return undefined;
  if (reading.state === 'failed') return reading.failure.message;
  if (reading.state === 'found' && reading.warning) return reading.warning.message.replace(/^The/, 'the');
  const [listed, value] = [row[field.name], reading.state === 'found' ? reading.value : null];
  if (listed === undefined || compare(listed, value, field.type) !== 'different') return undefined;
  return `${field.name} reads ${quoted(value)}, but its row in the list shows ${quoted(listed)}.`;
}

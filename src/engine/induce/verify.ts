import type { Failure } from '../../contracts/failure.js';
import type { Field } from '../../contracts/field.js';
import type { JsonObject } from '../../contracts/json.js';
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
}

export interface Verdict {
  verified: Verification;
  /** What spoke against a rule, and on which page. */
  doubts: Failure[];
}

/** A rule is verified by the pages on which it found a value, and by none if any page speaks against it. */
export function verify(fields: Field[], trials: Trial[]): Verdict {
  const doubts: Failure[] = [];
  const counts = fields.map((field): [string, number] => {
    const [doubt] = trials.flatMap((trial) => doubtOn(trial, field) ?? []);
    if (doubt) doubts.push(doubt);
    const found = trials.filter(({ records }) => records.some((record) => record[field.name]?.state === 'found'));
    return [field.name, doubt ? 0 : found.length];
  });
  return { verified: { pages: trials.map(({ url }) => url), fields: Object.fromEntries(counts) }, doubts };
}

function doubtOn({ url, records, row }: Trial, field: Field): Failure | undefined {
  const cause = records.flatMap((record) => causeOf(record[field.name], field, row) ?? [])[0];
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
  return `${field.name} reads ${JSON.stringify(value).slice(0, 80)}, but its row in the list shows ${JSON.stringify(listed).slice(0, 80)}.`;
}

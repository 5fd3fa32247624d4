import { kindOf } from '../../../contracts/doubt.js';
import { digest, filterEntries, type Json, type JsonObject, stableJson } from '../../../contracts/json.js';
import { quoted } from '../../../contracts/quoted.js';
import { hasState, type Reading, type Readings, type UnsureRow, valuesOf } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { StoredDoubt } from '../../knowledge/doubts.js';
import type { Owner } from '../../knowledge/examples.js';
import type { Plan } from '../../reach/plan.js';
import { Agreement } from './agreement.js';

/** What was read on one page, as far as doubts go. */
export interface Read {
  rows: Readings[];
  unsure?: UnsureRow[];
}

/** A doubt, and what on the page it is about. */
export interface Raised {
  doubt: StoredDoubt;
  row?: Readings;
}

const MOST_CHOICES = 5;

/** A value is in doubt when the page allows several, and it was refused or is given with a warning. */
export function isInDoubt(reading: Reading): boolean {
  const isContested = reading.state === 'failed' || (reading.state === 'found' && reading.warning !== undefined);
  return isContested && Boolean(reading.choices?.length);
}

/** The reading, with what has been answered about this very page put in, wherever the rules still hesitate. */
export function withAnswers<Some extends Read>(plan: Plan, snapshot: Snapshot, read: Some): Some {
  const { job } = plan;
  const answers = plan.answers.filter(({ url }) => url === snapshot.url);
  const agreement = new Agreement(job, snapshot);
  const notRows = [...job.operation.examples, ...plan.answers].flatMap(({ notRecords = [] }) => notRecords);
  const isNoRow = ({ values, text }: UnsureRow): boolean =>
    notRows.some((other) =>
      Object.entries(other).every(
        ([name, value]) =>
          value === text ||
          (name in values ? agreement.isSame(name, value, values[name] ?? null) : text.includes(String(value))),
      ),
    );
  const chosen = (row: Readings, name: string, offered: Json[]): Json | undefined => {
    for (const { records, choices = [] } of answers) {
      // Other choices than were answered mean that the page has changed since.
      if (!offered.every((choice) => choices.some((asked) => stableJson(asked) === stableJson(choice)))) continue;
      const given = records.find((record) => name in record && agreement.rowOf(record, read.rows) === row)?.[name];
      if (given !== undefined) return offered.find((choice) => agreement.isSame(name, given, choice));
    }
    return undefined;
  };
  const settled = (row: Readings): Readings => {
    const entries = Object.entries(row).flatMap(([name, reading]): [string, Reading][] => {
      const value = isInDoubt(reading) ? chosen(row, name, reading.choices ?? []) : undefined;
      if (value === undefined) return [];
      const about = { locator: 'answer', confidence: 1 };
      return [[name, value === null ? { state: 'absent', ...about } : { state: 'found', value, ...about }]];
    });
    return { ...row, ...Object.fromEntries(entries) };
  };
  return {
    ...read,
    rows: answers.length ? read.rows.map(settled) : read.rows,
    unsure: read.unsure?.filter((other) => !isNoRow(other)),
  };
}

/** The questions that a page's reading leaves open, in the page's order. */
export function doubtsOn(
  { source, operation, profile }: Owner,
  { url }: Snapshot,
  { rows, unsure = [] }: Read,
): Raised[] {
  const about = { source: source.name, operation: operation.name, profile, url };
  const make = (
    parts: Pick<StoredDoubt, 'field' | 'row' | 'marks' | 'notRow' | 'question' | 'choices'>,
  ): StoredDoubt => ({
    id: `doubt_${digest([about, parts.field, parts.row, parts.choices])}`,
    ...about,
    ...parts,
    weight: 0,
  });

  let counts: Map<string, number> | undefined;
  const ofValues = rows.flatMap((row, index) =>
    operation.shape.fields.flatMap(({ name: field, optional, type }): Raised[] => {
      const reading = row[field];
      // On a page that is otherwise read, a value with no candidate can still be pointed out.
      const isLost = reading?.state === 'failed' && reading.failure.code === 'DRIFT' && hasState(row, 'found');
      if (!reading || !(isInDoubt(reading) || isLost) || field in operation.read) return [];
      const mayLack = optional || type.kind === 'array';
      const choices = (reading.choices ?? []).filter((choice) => mayLack || choice !== null).slice(0, MOST_CHOICES);
      const asking = `${choices.length ? 'Which' : 'What'} is the ${field}`;
      if (operation.kind !== 'list')
        return [{ row, doubt: make({ field, marks: [], choices, question: `${asking} on ${url}?` }) }];
      counts ??= countsIn(rows);
      const others = filterEntries(valuesOf(row), (_, name) => name !== field);
      const marks = marksOf(others, counts);
      const name = nameOfRow(
        filterEntries(others, (_, each) => marks.includes(each)),
        index,
        counts,
      );
      const question = `${asking} of ${name} on ${url}?`;
      return [{ row, doubt: make({ field, row: others, marks, choices, question }) }];
    }),
  );
  const ofRows = (operation.rows === undefined ? unsure : []).map(({ values, text, confidence }): Raised => {
    const marks = Object.keys(values).filter((name) => values[name] !== null);
    const question = `Is ${quoted(text)} on ${url} a row of ${operation.name}?`;
    counts ??= countsIn(rows);
    // A no must not name a value that a real row has too, such as the address that its "Read more" leads to.
    const own = filterEntries(values, (value, name) => value !== null && !counts?.has(stableJson([name, value])));
    const named = operation.shape.fields.find(({ type }) => type.kind === 'string');
    const byText = !Object.keys(own).length && named ? { [named.name]: text } : undefined;
    const notRow = Object.values(own).some((value) => typeof value === 'string') ? own : byText;
    const choices = confidence >= 0.5 ? [true, false] : [false, true];
    return { doubt: make({ row: values, marks, notRow, question, choices }) };
  });

  const raised = [...ofRows, ...ofValues];
  const weights = new Map<string, number>();
  // A row that is left out loses all of its values.
  for (const { doubt } of raised)
    weights.set(kindOf(doubt), (weights.get(kindOf(doubt)) ?? 0) + (doubt.field ? 1 : operation.shape.fields.length));
  for (const { doubt } of raised) doubt.weight = weights.get(kindOf(doubt)) ?? 0;
  return raised;
}

/** How many rows have each value. */
function countsIn(rows: Readings[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const entry of rows.flatMap((row) => Object.entries(valuesOf(row))).map(stableJson))
    counts.set(entry, (counts.get(entry) ?? 0) + 1);
  return counts;
}

/** An answer vouches for the values by which its row is named, so those are as few as will do: one text, if no other row has it. */
function marksOf(values: JsonObject, counts: Map<string, number>): string[] {
  const known = Object.entries(values).filter(([, value]) => value !== null);
  const unique = known.filter((entry) => typeof entry[1] === 'string' && counts.get(stableJson(entry)) === 1);
  const mark = unique.find(([, value]) => /\p{L}{3}/u.test(String(value)) && !/^https?:\/\//.test(String(value)));
  return (mark ? [mark] : known).map(([name]) => name);
}

/** By its values, and by its place where other rows have each of them too. */
function nameOfRow(values: JsonObject, index: number, counts: Map<string, number>): string {
  const shown = Object.values(values)
    .map((value) => quoted(value))
    .join(', ');
  if (Object.entries(values).some((entry) => counts.get(stableJson(entry)) === 1)) return `the row ${shown}`;
  return shown ? `row ${index + 1} (${shown})` : `row ${index + 1}`;
}

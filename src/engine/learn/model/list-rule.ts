import { byName, type JsonObject } from '../../../contracts/json.js';
import type { ListRule } from '../../../contracts/list-rule.js';
import type { Reading, Readings } from '../../../contracts/reading.js';
import { without } from '../../../contracts/rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { fieldsToRead } from '../../assist/question.js';
import { learnedList } from '../../induce/threaded.js';
import { misread, refuted } from '../../induce/verify.js';
import type { Job } from '../../run/job.js';
import { readByRule } from './recall.js';
import { verifiedValues } from './record-rules.js';

/** Rules are induced from this many rows, and must then give all the others too. */
const EXAMPLE_ROWS = 4;
const ROUNDS = 3;

/** A rule from a few of a model's rows, with the fields for which it gives all the others too. */
export async function induceRows(job: Job, snapshot: Snapshot, rows: Readings[]): Promise<ListRule | undefined> {
  const [fields, settings] = [fieldsToRead(job), job.source.values];
  if (job.run.request.learn === false || rows.length < 2) return undefined;
  const records = rows.map(verifiedValues);
  const examples = new Set(records.slice(0, EXAMPLE_ROWS));
  for (let round = 1; ; round++) {
    const { rule } = await learnedList({
      fields,
      settings,
      examples: [{ snapshot, records: records.filter((record) => examples.has(record)) }],
    });
    const reading = rule && (await readByRule(job, rule, snapshot));
    if (!rule || reading?.state !== 'found' || reading.rows.length !== rows.length) return undefined;
    // A value that the model did not give counts as none, and so does one that has no rule.
    const none = byName(fields, () => null);
    const absent = Object.fromEntries(fields.map(({ name }): [string, Reading] => [name, { state: 'absent' }]));
    const known = records.map((record) => ({ ...none, ...record }));
    const trial = { url: snapshot.url, records: reading.rows.map((row) => ({ ...absent, ...row })), known };
    // A row that the rule gets wrong is the best next example.
    const further = fields
      .flatMap((field) => misread(trial, field).slice(0, 1))
      .map((index) => records[index] as JsonObject)
      .filter((record) => !examples.has(record));
    for (const record of further) examples.add(record);
    if (further.length && round < ROUNDS) continue;
    const proven = without(rule, refuted(fields, trial));
    return Object.keys(proven.rules.fields).length ? proven : undefined;
  }
}

import { FAILURES, type Failure, SitegraphError } from '../../contracts/failure.js';
import type { Field } from '../../contracts/field.js';
import { stableJson } from '../../contracts/json.js';
import { failuresIn, type Reading, type Readings } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Harvest } from '../agent/actor.js';
import { type ExtractedRows, type ExtractRequest, extractRecord, extractRows } from '../agent/extract/index.js';
import { cut } from '../agent/verb.js';
import type { Job } from '../run/job.js';
import { onList } from './list-ends.js';
import { modelAccessOf } from './model-access.js';
import { objectiveOf, questionOf } from './question.js';

const SHOWN_CHARACTERS = 300;

function listed(fields: Field[]): string {
  return fields
    .map(
      ({ name, type, optional, description }) =>
        `- ${name} (${type.kind}${optional ? ', if there is one' : ''})${description ? `: ${description}` : ''}`,
    )
    .join('\n');
}

function requestFor(job: Job, fields: Field[], snapshot: Snapshot): ExtractRequest {
  const inputs = Object.keys(job.input).length ? `\nThe inputs: ${JSON.stringify(job.input)}` : '';
  const instruction = `The page was reached for this objective: ${objectiveOf(job)}${inputs}`;
  return { ...questionOf(job, snapshot, fields), instruction };
}

/** One record's values, from as many pages as it takes. */
export class RecordHarvest implements Harvest {
  readonly wanted: string;
  readonly readings: Readings = {};
  /** Each page that gave a value, by what it shows. */
  readonly pages = new Set<string>();
  #last: string | undefined;

  constructor(
    private readonly job: Job,
    private readonly fields: Field[],
  ) {
    this.wanted = listed(fields);
  }

  async read(snapshot: Snapshot): Promise<string> {
    const open = this.fields.filter(({ name, type }) => type.kind === 'array' || !hasValue(this.readings[name]));
    if (!open.length || snapshot.body === this.#last) return this.#summary();
    this.#last = snapshot.body;
    const readings = await extractRecord(modelAccessOf(this.job.run), requestFor(this.job, open, snapshot));
    for (const [name, reading] of Object.entries(readings)) this.readings[name] = joined(this.readings[name], reading);
    if (Object.values(readings).some(hasValue)) this.pages.add(snapshot.body);
    const stopped = this.#failures().find(({ code }) => !FAILURES[code].climb);
    // A write that is done stays done, whether or not its result can be read.
    if (stopped && !this.job.run.state.effectStarted) throw SitegraphError.from(stopped);
    return this.#summary();
  }

  lacking(): Failure | undefined {
    const failures = this.#failures();
    if (failures[0]) return { ...failures[0], message: failures.map(({ message }) => message).join(' ') };
    return this.pages.size ? undefined : { code: 'NOT_LEARNED', message: 'None of the values is on this page.' };
  }

  #failures(): Failure[] {
    return failuresIn(Object.values(this.readings));
  }

  #summary(): string {
    const said = this.fields.map(({ name }) => {
      const reading = this.readings[name];
      return `${name}: ${reading?.state === 'found' ? cut(JSON.stringify(reading.value), SHOWN_CHARACTERS) : 'not found yet'}`;
    });
    return said.join('\n');
  }
}

/** An array goes on from page to page. One page of it that cannot be read fails the whole. */
function joined(earlier: Reading | undefined, later: Reading): Reading {
  if (earlier?.state !== 'found' || !Array.isArray(earlier.value) || later.state === 'failed') return later;
  const known = new Set(earlier.value.map(stableJson));
  const items = later.state === 'found' && Array.isArray(later.value) ? later.value : [];
  return { ...earlier, value: [...earlier.value, ...items.filter((item) => !known.has(stableJson(item)))] };
}

function hasValue(reading: Reading | undefined): boolean {
  return reading?.state === 'found' && !(Array.isArray(reading.value) && !reading.value.length);
}

/** The first page of a list. The engine turns the pages after it. */
export class RowsHarvest implements Harvest {
  readonly wanted: string;
  extracted: ExtractedRows = { rows: [] };
  #isEmpty = false;

  constructor(
    private readonly job: Job,
    private readonly fields: Field[],
  ) {
    this.wanted = `The first page of a list, each row with:\n${listed(fields)}`;
  }

  async read(snapshot: Snapshot): Promise<string> {
    this.extracted = await extractRows(modelAccessOf(this.job.run), requestFor(this.job, this.fields, snapshot));
    const { rows, incomplete } = this.extracted;
    if (incomplete && !rows.length) throw SitegraphError.from(incomplete);
    this.#isEmpty = await onList('looksEmpty', snapshot);
    return `${rows.length} rows.`;
  }

  lacking(): Failure | undefined {
    return this.extracted.rows.length || this.#isEmpty
      ? undefined
      : { code: 'NOT_LEARNED', message: 'This page has no such rows.' };
  }
}

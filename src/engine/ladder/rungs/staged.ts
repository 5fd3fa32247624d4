import type { Field } from '../../../contracts/field.js';
import type { ListReading, Readings } from '../../../contracts/reading.js';
import type { Tab } from '../../../contracts/tab.js';
import { templateNames } from '../../../contracts/url-template.js';
import { withWitnessedTab } from '../../reach/evidence.js';
import { collectRows } from '../../reach/rendered-rows.js';
import { type Help, type Played, playStages, unread } from '../../reach/stages/index.js';
import { checkPage } from '../../reach/visit.js';
import { readerFor } from '../../read/reader.js';
import type { Job } from '../../run/job.js';
import { judgeRecord, orMissing } from './page.js';
import type { Attempt, ListAttempt, RecordAttempt } from './rung.js';

/** A record from the page that the stages lead to: what they set, and for the rest what the reader finds. */
export async function recordByStages(job: Job, fields: string[], help: Help = {}): Promise<Attempt<RecordAttempt>> {
  const reader = await readerFor(job);
  const { api, batch, byKey, shape } = job.operation;
  const isIdentity = ({ name }: Field): boolean =>
    shape.key !== undefined && (name === 'url' || (byKey && name === shape.key));
  // More than the selected fields are asked for, since one title is found on the wrong page too.
  const expected = shape.fields.filter(
    (field) => !isIdentity(field) && (!(api || batch) || fields.includes(field.name)),
  );
  const lacks = (played: Played): string[] => [
    ...unusedInputs(job, played, reader.fields.length > 0),
    ...unread(expected, played.readings),
  ];

  async function read(tab: Tab): Promise<RecordAttempt> {
    const { snapshot, readings, confirmed } = await playStages(job, tab, { ...help, read: reader.record, lacks });
    if (!confirmed.outright && !confirmed.byOutputs) checkPage(job, snapshot);
    const unset: Readings = Object.fromEntries(
      expected.map(({ name }) => [name, { state: 'absent', locator: 'stage' }]),
    );
    return judgeRecord(job, { ...reader, record: () => ({ ...unset, ...readings }) }, snapshot);
  }
  const failed = ({ readings }: RecordAttempt): boolean => fields.some((name) => readings[name]?.state === 'failed');
  return orMissing(job, () => withWitnessedTab(job, { isolated: true, failed }, read));
}

/** A list that the stages gather in `ctx.outputs.items`, or else the one on the page that they lead to. */
export async function listByStages(job: Job, help: Help = {}): Promise<Attempt<ListAttempt>> {
  const { list } = await readerFor(job);
  const lacks = (played: Played): string[] => {
    const hasList = played.rows || list?.(played.snapshot).state === 'found';
    return [...unusedInputs(job, played, list !== undefined), ...(hasList ? [] : ['its rows'])];
  };
  const unknown: ListReading = {
    state: 'failed',
    failure: { code: 'NOT_LEARNED', message: 'no stage set ctx.outputs.items, and its rows are not known.' },
  };

  async function read(tab: Tab): Promise<ListAttempt> {
    const { snapshot, rows } = await playStages(job, tab, { ...help, lacks });
    if (rows) return { state: 'read', url: snapshot.url, fetchedAt: snapshot.fetchedAt, rows };
    checkPage(job, snapshot);
    return collectRows(job, tab, snapshot, list ?? (() => unknown), true);
  }
  return orMissing(job, () => withWitnessedTab(job, { isolated: true }, read));
}

/** Until a stage has run, the page knows only of the inputs in its address, and what it shows answers another question. */
function unusedInputs({ operation }: Job, { acted }: Played, hasReader: boolean): string[] {
  if (acted) return [];
  const inAddress =
    operation.byKey || operation.input.every(({ name }) => templateNames(operation.url ?? '').includes(name));
  return hasReader && inAddress ? [] : ['a stage to begin with'];
}

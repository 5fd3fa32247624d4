import { type Failure, failureOf } from '../../../contracts/failure.js';
import type { Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { routeOf } from '../../knowledge/routes.js';
import { isShell, mayRenderMore } from '../../page/shell.js';
import { type Reader, readerFor } from '../../read/reader.js';
import type { Job } from '../../run/job.js';
import type { RecordAttempt } from './rung.js';

// What the static and the rendered page have in common: one reader, and one judgement of what it found.

/** Whether there is a page, and a way to read any of these fields or the list's rows from it: static, `rendered` or either. */
export async function readsPage(job: Job, fields: string[], rendered?: boolean): Promise<boolean> {
  if (job.url === undefined) return false;
  if (job.operation.kind === 'list' && (job.load.cursor?.by ?? 'page') !== 'page') return false;
  const reader = await readerFor(job);
  if (job.operation.kind === 'list')
    return reader.list !== undefined && (rendered !== false || reader.recipe?.reach.tier !== 'BROWSER');
  job.needsBrowser = fields.some((name) => reader.renderedOnly.includes(name));
  const elsewhere = rendered === undefined ? [] : reader[rendered ? 'staticOnly' : 'renderedOnly'];
  return fields.some((name) => reader.fields.includes(name) && !elsewhere.includes(name));
}

/** Reads a record, and decides what "nothing matched" means: no value, a doubt for the browser to settle, or drift. */
export async function judgeRecord(job: Job, reader: Reader, snapshot: Snapshot): Promise<RecordAttempt> {
  const readings = reader.record(snapshot);
  const attempt: RecordAttempt = { state: 'read', url: snapshot.url, fetchedAt: snapshot.fetchedAt, readings };
  const stranger = otherRecord(job, readings, snapshot);
  if (stranger) return { ...attempt, readings: allFailed(Object.keys(readings), stranger) };

  const entries = Object.entries(readings);
  const unmatched = entries
    .filter(([, reading]) => reading.state === 'absent' && reading.unmatched)
    .map(([name]) => name);
  if (!unmatched.length) return attempt;
  const anyFound = entries.some(([, { state }]) => state === 'found');
  const anyRequired = job.operation.shape.fields.some(({ name, optional }) => !optional && name in readings);
  if (!anyFound && (anyRequired || isShell(snapshot))) {
    const message = `nothing that the source looks for is on ${snapshot.url}.`;
    return {
      ...attempt,
      readings: {
        ...readings,
        ...allFailed(unmatched, { code: 'DRIFT', message, hint: 'Check that this is the right page.' }),
      },
    };
  }
  if (!mayRenderMore(snapshot)) return attempt;
  const incomplete =
    !anyFound || entries.some(([, reading]) => reading.state === 'failed' && reading.failure.code === 'DRIFT');
  const route = await routeOf(job);
  return { ...attempt, doubtful: unmatched.filter((name) => route[name]?.rendered ?? incomplete) };
}

/** A page that shows another key than the one asked for is not the record, unless a redirect said that it moved. */
function otherRecord({ operation, input, url }: Job, readings: Readings, snapshot: Snapshot): Failure | undefined {
  const { key } = operation.shape;
  const shown = operation.byKey && key && key !== 'url' ? readings[key] : undefined;
  if (!key || shown?.state !== 'found' || snapshot.url !== url) return undefined;
  if (String(shown.value).toLowerCase() === String(input[key]).toLowerCase()) return undefined;
  return {
    code: 'DRIFT',
    message: `${snapshot.url} shows the ${key} "${shown.value}", not "${input[key]}".`,
    hint: "Check the entity's url and key.",
  };
}

function allFailed(names: string[], failure: Failure): Readings {
  return Object.fromEntries(names.map((name) => [name, { state: 'failed', failure }]));
}

/** A page that is not found is an answer. Any other failure goes on up. */
export async function orMissing<Read>(
  job: Job,
  read: () => Promise<Read>,
): Promise<Read | { state: 'missing'; fetchedAt: number }> {
  try {
    return await read();
  } catch (error) {
    if (failureOf(error).code !== 'NOT_FOUND') throw error;
    return { state: 'missing', fetchedAt: job.run.deps.clock() };
  }
}

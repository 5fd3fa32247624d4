import { FAILURES, type Failure, failureOf, SitegraphError } from '../../contracts/failure.js';
import { parseFormAddress } from '../../contracts/form.js';
import type { Json } from '../../contracts/json.js';
import { LIMITS } from '../../contracts/limits.js';
import type { ListData, Load, Loaded, LoadOutcome, PageCursor, RecordData } from '../../contracts/load.js';
import { type FieldResults, failuresIn, valuesOf } from '../../contracts/reading.js';
import type { RunRow } from '../../contracts/run-rows.js';
import { type Operation, operationOf, type Source, sourceNamed } from '../../contracts/source.js';
import { type ListEnd, turnPages } from '../../paging/pager.js';
import { readList } from '../ladder/read-list.js';
import { readRecord } from '../ladder/read-record.js';
import { write } from '../ladder/write.js';
import { accessFor } from '../reach/session.js';
import { Batch, createJob, type Job, nameOf } from '../run/job.js';
import type { Run } from '../run/run.js';
import { checkWrite, resultOf, type TaskResult } from './task.js';

type Result = LoadOutcome<RecordData | ListData>;

/** A run has no `end` field, so these ends are warnings. The others come with a failure, or are the list's own. */
const STOPS: Partial<Record<ListEnd, { code: string; message(rows: number): string }>> = {
  LIMIT: { code: 'TRUNCATED', message: (rows) => `The list goes on after ${rows} rows. Page through it with a query.` },
  REPEATED_PAGE: { code: 'REPEATED_PAGE', message: (rows) => `After ${rows} rows, the next pages had nothing new.` },
};

/** A source's operation: a batch of records, one page of a list, or a write. `detail` has one result for each load. */
export async function runOperation(run: Run, previous?: TaskResult): Promise<TaskResult> {
  const { source, operation } = findOperation(run);
  const everything = { input: run.request.input ?? {}, fields: operation.shape.fields.map(({ name }) => name) };
  const loads: Load[] = run.request.loads ?? [everything];
  const access = await accessFor(run, source);

  const batch = new Batch();
  const urls = loads.map((_, index) => previous?.rows?.rows.find(({ load }) => load === index)?.url);
  const work = loads.map((load, index): (() => Promise<Result> | Result) => {
    const earlier = (previous?.detail as Result[] | undefined)?.[index];
    if (earlier && !failuresOf(earlier, load).some(({ code }) => FAILURES[code].retry)) return () => earlier;
    try {
      const job = createJob({ run, source, operation, load, access, batch });
      urls[index] = job.url && parseFormAddress(job.url).address;
      return () => perform(job);
    } catch (error) {
      return () => ({ state: 'failed', failure: failureOf(error) });
    }
  });
  const results = await Promise.all(work.map((each) => each()));

  const outputs = results.map(outputOf);
  const output =
    run.request.loads && operation.kind === 'one' ? { items: outputs.map((each) => each ?? null) } : outputs[0];
  return {
    ...resultOf(results.flatMap(rowsOf)),
    output: outputs.some((each) => each !== undefined) ? output : undefined,
    detail: results,
    rows: {
      rows: results.flatMap((result, load) => reportOf(result, loads[load] as Load, { load, url: urls[load] })),
      isSingle: operation.kind === 'action' || (operation.kind === 'one' && !run.request.loads),
    },
    failures: results.flatMap((result, index) => failuresOf(result, loads[index] as Load)),
  };
}

function perform(job: Job): Promise<Result> {
  if (job.operation.kind === 'action') return write(job);
  if (job.operation.kind === 'one') return readRecord(job);
  return job.run.request.loads ? readList(job) : readWholeList(job);
}

/** A run that a caller started by name has no resolver to turn its pages. */
async function readWholeList({ run, source, operation, load, access }: Job): Promise<LoadOutcome<ListData>> {
  const fetchedAt = run.deps.clock();
  // With no validators, no page is `unchanged`.
  const page = (cursor: PageCursor | undefined, limit: number): Promise<Loaded<ListData>> =>
    readList(createJob({ run, source, operation, access, load: { ...load, cursor, limit } })) as Promise<
      Loaded<ListData>
    >;
  try {
    const turned = await turnPages({ operation, load: page, first: LIMITS.rowsPerQuery });
    if (!turned) return { state: 'missing', fetchedAt };
    const { rows, end, failures, warnings } = turned;
    for (const warning of warnings) run.warn(warning);
    const stop = STOPS[end];
    if (stop) run.warn({ code: stop.code, message: stop.message(rows.length) });
    return { state: 'loaded', rows: rows.map(({ results }) => results), skipped: failures, fetchedAt };
  } catch (error) {
    return { state: 'failed', failure: failureOf(error) };
  }
}

function findOperation(run: Run): { source: Source; operation: Operation } {
  const { request, deps } = run;
  const source = sourceNamed(deps.catalog, request.source);
  const operation = operationOf(source, request.operation ?? '');
  if (!operation) {
    const names = Object.keys({ ...source.queries, ...source.mutations }).join(', ');
    throw new SitegraphError('BAD_INPUT', `${source.name} has no operation "${request.operation}".`, {
      hint: `It has: ${names}.`,
    });
  }
  checkWrite(run, operation, nameOf({ source, operation }));
  return { source, operation };
}

function rowsOf(result: Result): FieldResults[] {
  if (result.state !== 'loaded') return [];
  return 'rows' in result ? result.rows : [result.fields];
}

/** The rows of the output, in its order, and then those that a list left out. */
function reportOf(result: Result, load: Load, asked: Pick<RunRow, 'load' | 'url'>): RunRow[] {
  if (result.state === 'failed') return [{ ...asked, state: 'FAILED', failure: result.failure }];
  if (result.state !== 'loaded') return [{ ...asked, state: result.state === 'missing' ? 'MISSING' : 'UNCHANGED' }];
  const isList = 'rows' in result;
  const read = rowsOf(result).map((fields): RunRow => {
    const state = load.fields.some((name) => fields[name]?.state === 'failed') ? 'PARTIAL' : 'READ';
    return { load: asked.load, url: isList ? undefined : asked.url, state, fields };
  });
  return [
    ...read,
    ...(isList ? result.skipped : []).map((failure): RunRow => ({ ...asked, state: 'FAILED', failure })),
  ];
}

function outputOf(result: Result): Json | undefined {
  if (result.state !== 'loaded') return result.state === 'failed' ? undefined : null;
  return 'rows' in result ? { items: result.rows.map(valuesOf) } : valuesOf(result.fields);
}

function failuresOf(result: Result, { fields }: Load): Failure[] {
  if (result.state !== 'loaded') return failuresIn([result]);
  return 'rows' in result ? result.skipped : failuresIn(fields.map((name) => result.fields[name]));
}

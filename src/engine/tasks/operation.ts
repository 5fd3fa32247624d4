import { FAILURES, type Failure, failureOf, SitegraphError } from '../../contracts/failure.js';
import type { Json } from '../../contracts/json.js';
import { LIMITS } from '../../contracts/limits.js';
import type { ListData, Load, LoadOutcome, RecordData } from '../../contracts/load.js';
import { type FieldResults, valuesOf } from '../../contracts/reading.js';
import { provenanceOf } from '../../contracts/run-provenance.js';
import { type Operation, operationOf, type Source } from '../../contracts/source.js';
import { costliest } from '../../contracts/tier.js';
import { readList } from '../ladder/read-list.js';
import { readRecord } from '../ladder/read-record.js';
import { write } from '../ladder/write.js';
import { forget } from '../page/memoize.js';
import { accessFor } from '../reach/session.js';
import { createJob, type Job } from '../run/job.js';
import type { Run } from '../run/run.js';
import type { TaskResult } from './index.js';

type Result = LoadOutcome<RecordData | ListData>;

/** A source's operation: a batch of records, one page of a list, or a write. `detail` has one result for each load. */
export async function runOperation(run: Run, previous?: TaskResult): Promise<TaskResult> {
  const { source, operation } = findOperation(run);
  const everything = { input: run.request.input ?? {}, fields: operation.shape.fields.map(({ name }) => name) };
  const loads: Load[] = run.request.loads ?? [everything];
  const access = await accessFor(run, source);

  const batch: Job[] = [];
  const work = loads.map((load, index): (() => Promise<Result> | Result) => {
    const earlier = (previous?.detail as Result[] | undefined)?.[index];
    if (earlier && !failuresOf(earlier, load).some(({ code }) => FAILURES[code].retry)) return () => earlier;
    try {
      const job = createJob({ run, source, operation, load, access, batch });
      batch.push(job);
      return () => perform(job).finally(() => release(job));
    } catch (error) {
      return () => ({ state: 'failed', failure: failureOf(error) });
    }
  });
  const results = await Promise.all(work.map((each) => each()));

  const outputs = results.map(outputOf);
  const output =
    run.request.loads && operation.kind === 'one' ? { items: outputs.map((each) => each ?? null) } : outputs[0];
  const tiers = results
    .flatMap(rowsOf)
    .flatMap((row) => Object.values(row).flatMap((result) => ('from' in result ? result.from.tier : [])));
  return {
    output: outputs.some((each) => each !== undefined) ? output : undefined,
    detail: results,
    tier: costliest(tiers),
    provenance: provenanceOf(results.flatMap(rowsOf)[0]),
    failures: results.flatMap((result, index) => failuresOf(result, loads[index] as Load)),
  };
}

function perform(job: Job): Promise<Result> {
  if (job.operation.kind === 'action') return write(job);
  if (job.operation.kind === 'one') return readRecord(job);
  return job.run.request.loads ? readList(job) : readWholeList(job);
}

/** A batch may have a thousand pages, and each tree is many times the size of its page. */
function release(job: Job): void {
  if (job.snapshot) forget(job.snapshot);
  job.snapshot = undefined;
}

/** A run that a caller started by name has no resolver to turn its pages. */
async function readWholeList(first: Job): Promise<LoadOutcome<ListData>> {
  const { key = '' } = first.operation.shape;
  const rows = new Map<unknown, FieldResults>();
  const visited = new Set<string>();
  let page = await readList(first);
  const skipped: Failure[] = [];
  while (page.state === 'loaded') {
    const before = rows.size;
    for (const row of page.rows) rows.set(row[key]?.state === 'found' ? row[key].value : row, row);
    skipped.push(...page.skipped);
    const { next } = page;
    const whole = (): ListData => ({ ...(page as ListData), rows: [...rows.values()], skipped });
    if (!next || visited.has(JSON.stringify(next)) || (rows.size === before && page.rows.length)) return whole();
    if (rows.size >= LIMITS.rowsPerQuery || visited.size >= LIMITS.rowsPerQuery) {
      first.run.warn({
        code: 'TRUNCATED',
        message: `The list goes on after ${rows.size} rows. Page through it with a query.`,
      });
      return whole();
    }
    visited.add(JSON.stringify(next));
    const following = await readList(
      createJob({ ...first, snapshot: undefined, load: { ...first.load, cursor: next } }),
    );
    if (following.state !== 'loaded') {
      skipped.push(
        following.state === 'failed'
          ? following.failure
          : { code: 'UPSTREAM', message: 'A later page of the list was not found.' },
      );
      return whole();
    }
    page = following;
  }
  return page;
}

function findOperation({ request, deps }: Run): { source: Source; operation: Operation } {
  const { sources } = deps.catalog;
  const source = sources.get(request.source ?? '');
  if (!source) {
    throw new SitegraphError('BAD_INPUT', `There is no source "${request.source}".`, {
      hint: `The sources are: ${[...sources.keys()].join(', ') || 'none'}.`,
    });
  }
  const operation = operationOf(source, request.operation ?? '');
  if (!operation) {
    const names = Object.keys({ ...source.queries, ...source.mutations }).join(', ');
    throw new SitegraphError('BAD_INPUT', `${source.name} has no operation "${request.operation}".`, {
      hint: `It has: ${names}.`,
    });
  }
  if (operation.kind === 'action' && !request.allowWrites) {
    throw new SitegraphError('FORBIDDEN', `${source.name}.${operation.name} writes to the site.`, {
      hint: 'Set allowWrites, or call its mutation.',
    });
  }
  return { source, operation };
}

function rowsOf(result: Result): FieldResults[] {
  if (result.state !== 'loaded') return [];
  return 'rows' in result ? result.rows : [result.fields];
}

function outputOf(result: Result): Json | undefined {
  if (result.state !== 'loaded') return result.state === 'failed' ? undefined : null;
  return 'rows' in result ? { items: result.rows.map(valuesOf) } : valuesOf(result.fields);
}

function failuresOf(result: Result, { fields }: Load): Failure[] {
  if (result.state !== 'loaded') return result.state === 'failed' ? [result.failure] : [];
  if ('rows' in result) return result.skipped;
  return fields.flatMap((name) => (result.fields[name]?.state === 'failed' ? [result.fields[name].failure] : []));
}

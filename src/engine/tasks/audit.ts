import { SitegraphError } from '../../contracts/failure.js';
import { itemType } from '../../contracts/field.js';
import { filterEntries, type JsonObject } from '../../contracts/json.js';
import { type Readings, valuesOf } from '../../contracts/reading.js';
import { without } from '../../contracts/rule.js';
import { sourceNamed } from '../../contracts/source.js';
import { namesIn } from '../induce/api/record-calls.js';
import { refuted } from '../induce/verify.js';
import { apiIn } from '../knowledge/api-state.js';
import { tryRung, withTurns } from '../ladder/attempt.js';
import { prepare } from '../ladder/prepare.js';
import { browserRung } from '../ladder/rungs/browser.js';
import { discoveredRung } from '../ladder/rungs/discovered.js';
import { htmlRung } from '../ladder/rungs/html.js';
import { readsPage } from '../ladder/rungs/page.js';
import type { Rung } from '../ladder/rungs/rung.js';
import { revise } from '../learn/revise.js';
import { type Plan, planOf, replan } from '../reach/plan.js';
import { accessFor } from '../reach/session.js';
import { createJob, type Job, siteOf } from '../run/job.js';
import type { Run } from '../run/run.js';
import type { TaskResult } from './task.js';

const ROWS_COMPARED = 20;
/** Scripts rewrite these into the visitor's zone, or as "2 hours ago", which is less exact and no more right. */
const REWRITTEN = ['date', 'datetime'];

/** Reads one load cheaply and with the browser. Where they differ, the cheap way is no longer used. */
export async function runAudit(run: Run): Promise<TaskResult> {
  const { request, deps } = run;
  const source = sourceNamed(deps.catalog, request.source);
  const [operation, load] = [source.operations[request.operation ?? ''], request.loads?.[0]];
  if (!operation || !load) throw new SitegraphError('BAD_INPUT', 'An audit needs an operation and one load.');
  const access = await accessFor(run, source);
  const job = createJob({ run, source, operation, load: { ...load, limit: ROWS_COMPARED }, access });
  const cheap = request.input?.tier === 'API' ? discoveredRung : htmlRung;
  const { plan, failure } = await prepare(await planOf(job));
  if (failure) throw SitegraphError.from(failure);
  if (!readsPage(plan, load.fields, true)) return { output: null };

  const before = await rowsBy(cheap, plan);
  const shown = (await rowsBy(browserRung, plan)).map(valuesOf);
  let differing = differences(job, before, shown);
  // The site may have changed a value in between, or change it with every visit.
  if (differing.length) {
    const after = await rowsBy(cheap, plan);
    const unsteady = differences(job, after, before.map(valuesOf));
    differing = differing.filter((name) => !unsteady.includes(name));
  }
  await deps.knowledge.audits.keep(siteOf(run, source.origin), {
    operation: operation.name,
    url: job.url as string,
    at: deps.clock(),
    differing,
  });
  if (differing.length) await withdraw(await replan(plan), cheap, differing);
  return { output: { differing }, tier: 'BROWSER' };
}

/** Nothing is learned from an audit's reads, though a site that has changed is repaired. */
async function rowsBy(rung: Rung, earlier: Plan): Promise<Readings[]> {
  const plan = await replan(earlier);
  const { attempt } = await withTurns(plan.job.run, (turns) =>
    tryRung(rung, plan, { fields: plan.job.load.fields }, turns),
  );
  if (attempt.state !== 'read') return [];
  if (attempt.failure) throw SitegraphError.from(attempt.failure);
  return attempt.rows.slice(0, ROWS_COMPARED);
}

/** A field that either way failed to read was not served, and so is no difference. */
function differences({ operation, url = '' }: Job, rows: Readings[], shown: JsonObject[]): string[] {
  const fields = operation.shape.fields.filter(({ type }) => !REWRITTEN.includes(itemType(type).kind));
  const served = rows.map((row) => filterEntries(row, ({ state }) => state !== 'failed'));
  return refuted(fields, { url, records: served, known: shown, maySlip: true });
}

async function withdraw({ job, layers }: Plan, cheap: Rung, overrules: string[]): Promise<void> {
  const { api } = cheap === discoveredRung ? apiIn(layers) : { api: undefined };
  const calls =
    job.operation.kind === 'list'
      ? []
      : (api?.calls ?? []).map((call) => without(call, overrules)).filter((call) => namesIn(call).length);
  const evidence = [
    `On ${job.url}, the tier ${cheap.tier} twice gave another ${overrules.join(' and ')} than the browser showed.`,
  ];
  await revise(job, { cause: 'audit', rendered: true, overrules, evidence, ...(api && { api: { ...api, calls } }) });
  await job.run.deps.generations.advance(job.source.name);
}

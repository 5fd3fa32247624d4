import { SitegraphError } from '../../contracts/failure.js';
import { itemType } from '../../contracts/field.js';
import type { JsonObject } from '../../contracts/json.js';
import type { Readings } from '../../contracts/reading.js';
import { valuesOf } from '../../contracts/reading.js';
import { createGenerations } from '../../store/generations.js';
import { rowDisagreements } from '../induce/api/read-call.js';
import { namesIn, without } from '../induce/api/record-calls.js';
import { apiInForce } from '../knowledge/api-state.js';
import { keepAudit } from '../knowledge/audits.js';
import { siteOf } from '../knowledge/site.js';
import { browserRung } from '../ladder/rungs/browser.js';
import { discoveredRung } from '../ladder/rungs/discovered.js';
import { htmlRung } from '../ladder/rungs/html.js';
import { readsPage } from '../ladder/rungs/page.js';
import type { Rung } from '../ladder/rungs/rung.js';
import { revise } from '../learn/revise.js';
import { accessFor, signedIn } from '../reach/session.js';
import { sourceNamed } from '../read/lesson.js';
import { createJob, type Job } from '../run/job.js';
import type { Run } from '../run/run.js';
import type { TaskResult } from './index.js';

const ROWS_COMPARED = 20;
/** Scripts rewrite these into the visitor's zone, or as "2 hours ago", which is less exact and no more right. */
const REWRITTEN = ['date', 'datetime'];

/** Reads one load cheaply and with the browser. Where they differ, the cheap way is no longer used. */
export async function runAudit(run: Run): Promise<TaskResult> {
  const { request, deps } = run;
  const source = sourceNamed(deps.catalog, request.source);
  const [operation, load] = [source.operations[request.operation ?? ''], request.loads?.[0]];
  if (!operation || !load) throw new SitegraphError('BAD_INPUT', 'An audit needs an operation and one load.');
  const job = createJob({
    run,
    source,
    operation,
    load: { ...load, limit: ROWS_COMPARED },
    access: await accessFor(run, source),
    batch: [],
  });
  const cheap = request.input?.tier === 'API' ? discoveredRung : htmlRung;
  if (!(await readsPage(job, load.fields, true))) return { output: null };

  const before = await rowsBy(cheap, job);
  const shown = (await rowsBy(browserRung, job)).map(valuesOf);
  let differing = differences(job, before, shown);
  // The site may have changed a value in between, or change it with every visit.
  if (differing.length) {
    const after = await rowsBy(cheap, job);
    const unsteady = differences(job, after, before.map(valuesOf));
    differing = differing.filter((name) => !unsteady.includes(name));
  }
  await keepAudit(deps, siteOf(run, source.origin), {
    operation: operation.name,
    url: job.url as string,
    at: deps.clock(),
    differing,
  });
  if (differing.length) await withdraw(job, cheap, differing);
  return { output: { differing }, tier: 'BROWSER' };
}

async function rowsBy(rung: Rung, given: Job): Promise<Readings[]> {
  const job = { ...given };
  const attempt = await signedIn<Awaited<ReturnType<Rung['list'] | Rung['record']>>>(job, () =>
    job.operation.kind === 'list' ? rung.list(job) : rung.record(job, job.load.fields),
  );
  if (attempt.state !== 'read') return [];
  return 'rows' in attempt ? attempt.rows.slice(0, ROWS_COMPARED) : [attempt.readings];
}

/** A field that either way failed to read was not served, and so is no difference. */
function differences({ operation }: Job, rows: Readings[], shown: JsonObject[]): string[] {
  const fields = operation.shape.fields.filter(({ type }) => !REWRITTEN.includes(itemType(type).kind));
  const served = rows.map((row) =>
    Object.fromEntries(Object.entries(row).filter(([, { state }]) => state !== 'failed')),
  );
  return rowDisagreements(served, shown, fields);
}

async function withdraw(job: Job, cheap: Rung, overrules: string[]): Promise<void> {
  const { api } = cheap === discoveredRung ? await apiInForce(job) : { api: undefined };
  const calls =
    job.operation.kind === 'list'
      ? []
      : (api?.calls ?? []).map((call) => without(call, overrules)).filter((call) => namesIn(call).length);
  const evidence = [
    `On ${job.url}, the tier ${cheap.tier} twice gave another ${overrules.join(' and ')} than the browser showed.`,
  ];
  await revise(job, { cause: 'audit', rendered: true, overrules, evidence, ...(api && { api: { ...api, calls } }) });
  await createGenerations(job.run.deps.store.records).advance(job.source.name);
}

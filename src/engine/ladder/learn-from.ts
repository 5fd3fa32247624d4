import { failureOf } from '../../contracts/failure.js';
import { valuesOf } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Tier } from '../../contracts/tier.js';
import { observe } from '../learn/api/observe.js';
import { remember } from '../learn/memory/remember.js';
import type { ModelWork } from '../learn/model/index.js';
import { mayRenderMore } from '../page/shell.js';
import type { Plan } from '../reach/plan.js';
import { type Job, nameOf } from '../run/job.js';
import { isList, type Rung, type Seen, type Tried } from './rungs/rung.js';

/** All that is learned from a rung's result, once it has been accepted. It never fails the read. */
export async function learnFrom({ tier, followUps = [] }: Rung, { plan, example }: Tried, seen: Seen): Promise<void> {
  const { job } = plan;
  if (example) remember(plan, example.pageRead, example.unsettled);
  if (followUps.includes('audit')) auditIfDue(job, tier, seen);
  if (followUps.includes('discover') && seen.snapshot) await discoverFrom(plan, seen.snapshot, seen);
  if (seen.byModel) await keepModelWork(job, seen.byModel);
}

export async function keepModelWork(job: Job, work: ModelWork): Promise<void> {
  try {
    await (await import('../learn/model/index.js')).learnFromModel(job, work);
  } catch (error) {
    job.run.warn({
      code: 'NOT_LEARNED',
      message: `${nameOf(job)} will need the model again: ${failureOf(error).message}`,
    });
  }
}

async function discoverFrom(plan: Plan, snapshot: Snapshot, { rows, next }: Seen): Promise<void> {
  const { run, load } = plan.job;
  const isKept = observe(plan, snapshot, load.cursor ? [] : rows.map(valuesOf), isList(plan) ? !next : undefined);
  // A caller who counts fetches or time has not asked to pay for later callers.
  const isRationed = run.policy.maxFetches !== undefined || run.policy.maxMs !== undefined;
  if (isKept && !isRationed) await (await import('../learn/api/discover.js')).discover(plan);
}

/** Has a sample of cheap reads compared with the browser's. No reply waits for that, or pays for it. */
function auditIfDue({ run, source, operation, load }: Job, tier: Tier, { snapshot }: Seen): void {
  const { auditEvery, knowledge, background } = run.deps;
  const { audits } = knowledge;
  if (!auditEvery || load.cursor || !run.allows('BROWSER')) return;
  if (!audits.countRead(`${operation.contract} ${tier}`, auditEvery)) return;
  // A page with no scripts would only be read again.
  if (snapshot && !mayRenderMore(snapshot)) return;
  const loads = [{ input: load.input, url: load.url, fields: operation.shape.fields.map(({ name }) => name) }];
  const about = { source: source.name, operation: operation.name, profile: run.request.profile };
  const audit = { task: 'audit', ...about, input: { tier }, loads };
  audits.isRunning = true;
  background.start((signal) =>
    run.spawn(audit, signal).finally(() => {
      audits.isRunning = false;
    }),
  );
}

import { FAILURES, failureOf, SitegraphError } from '../../contracts/failure.js';
import { byName, isObject } from '../../contracts/json.js';
import type { RecordData } from '../../contracts/load.js';
import type { FieldResults } from '../../contracts/reading.js';
import type { Tier } from '../../contracts/tier.js';
import { taughtLayers } from '../learn/model/recall.js';
import { createAdapterContext } from '../reach/adapter-context.js';
import { Calls } from '../reach/calls.js';
import { type Plan, planOf } from '../reach/plan.js';
import { signedIn } from '../reach/session.js';
import { readSupplied } from '../read/supplied.js';
import { invalidate, type Job, nameOf, startWrite } from '../run/job.js';
import { toResults } from './accept.js';
import { noWay } from './climb.js';
import { keepModelWork } from './learn-from.js';
import { agentOf } from './rungs/rung.js';
import { writeByForm } from './write-by-form.js';
import { type Written, writeByStages } from './write-by-stages.js';

interface Way {
  tier: Tier;
  applies(plan: Plan): boolean;
  write(plan: Plan): Promise<Written>;
}

/** Cheapest first. The next is tried only while nothing can have been changed. */
const WAYS: Way[] = [
  { tier: 'API', applies: ({ job }) => job.operation.api !== undefined, write: writeByAdapter },
  { tier: 'HTML', applies: ({ job }) => job.operation.form !== undefined, write: writeByForm },
  { tier: 'BROWSER', applies: isGuided, write: async (plan) => (await import('./guided-write.js')).guidedWrite(plan) },
  { tier: 'BROWSER', applies: (plan) => !isGuided(plan) && plan.hasStages, write: writeByStages },
];

/** An agent has taught it, or may take over where its stages end. */
function isGuided({ job: { run, operation }, layers, notes }: Plan): boolean {
  if (operation.objective === undefined) return false;
  const isTaught = notes.choices.length > 0 || taughtLayers(layers, 'staged').length > 0;
  return isTaught || (run.deps.model !== undefined && run.allows('AGENT'));
}

/** Does an action, once, and gives its outputs. */
export async function write(job: Job): Promise<RecordData> {
  const written = await writeOnce(job);
  return { state: 'loaded', fields: outputsOf(job, written), fetchedAt: written.fetchedAt };
}

export function outputsOf(job: Job, { readings, ...origin }: Written): FieldResults {
  const unset = byName(job.operation.shape.fields, () => ({ state: 'absent' as const }));
  return toResults(job, { ...unset, ...readings }, origin);
}

/** By the first way that works. Whatever comes of it, the source's cache is invalidated. */
export async function writeOnce(job: Job, ways = WAYS): Promise<Written> {
  try {
    const written = await firstWay(await planOf(job), ways);
    if (written.byModel) await keepModelWork(job, written.byModel);
    return written;
  } finally {
    if (job.run.state.effectStarted) await invalidate(job);
  }
}

async function firstWay(plan: Plan, ways: Way[]): Promise<Written> {
  const { run } = plan.job;
  let failed: unknown;
  for (const way of ways) {
    if (way.tier !== 'API' && plan.stageFault) throw SitegraphError.from(plan.stageFault);
    if (!way.applies(plan)) continue;
    if (!run.allows(way.tier)) throw failed ?? SitegraphError.from(run.ruledOut(way.tier, nameOf(plan.job)));
    try {
      return await signedIn(plan.job, (job) => way.write({ ...plan, job }));
    } catch (error) {
      const { code, message } = failureOf(error);
      if (run.state.effectStarted || !FAILURES[code].climb) throw error;
      run.emit({ type: 'TierFailed', tier: way.tier, code, message });
      failed = error;
    }
  }
  throw failed ?? nothingWrites(plan.job);
}

async function writeByAdapter({ job }: Plan): Promise<Written> {
  const { run, source, operation } = job;
  const calls = new Calls();
  const beforeRequest = (method: string, url: string): Promise<void> => startWrite(job, `${method} ${url}`);
  const ctx = createAdapterContext(job, { agent: agentOf(job), beforeRequest }, calls);
  let value: unknown;
  try {
    value = await operation.api?.(job.input, ctx);
  } finally {
    // A request that the adapter did not await may be the write itself.
    await calls.ended();
  }
  const context = { ...source.values, baseUrl: `${source.origin}/` };
  const readings = readSupplied(isObject(value) ? value : {}, operation.shape.fields, context, 'api');
  return { tier: 'API', url: source.origin, fetchedAt: run.deps.clock(), readings };
}

function nothingWrites(job: Job): SitegraphError {
  const hint = `Give it a form or an api, or show it once with: sitegraph record ${job.operation.url ? nameOf(job) : job.operation.name}`;
  const { code, message } = noWay(job);
  if (code === 'NO_MODEL' && !job.run.request.url)
    return new SitegraphError(code, `${nameOf(job)}: ${message}`, { hint: `Name one with --model. ${hint}` });
  return new SitegraphError('NO_STAGE', `${nameOf(job)} has no api or form, and no stage serves it.`, { hint });
}

import { FAILURES, failureOf, SitegraphError } from '../../contracts/failure.js';
import { isObject } from '../../contracts/json.js';
import type { RecordData } from '../../contracts/load.js';
import type { Readings } from '../../contracts/reading.js';
import { teachingOf } from '../assist/topic.js';
import { createAdapterContext } from '../reach/adapter-context.js';
import { signedIn } from '../reach/session.js';
import { hasOwnStages } from '../reach/stages/cast.js';
import { readSupplied } from '../read/supplied.js';
import { invalidate, startWrite } from '../run/effect.js';
import { type Job, nameOf } from '../run/job.js';
import { type Origin, toResults } from './accept.js';
import { noWay } from './climb.js';
import { writeByStages } from './write-by-stages.js';

/** What a write answered. */
export interface Written extends Origin {
  readings: Readings;
}

interface Way {
  tier: Origin['tier'];
  applies(job: Job): boolean | Promise<boolean>;
  write(job: Job): Promise<Written>;
}

/** Cheapest first. The next is tried only while nothing can have been changed. */
const WAYS: Way[] = [
  { tier: 'API', applies: ({ operation }) => operation.api !== undefined, write: writeByAdapter },
  {
    tier: 'BROWSER',
    applies: isGuided,
    write: async (job) => {
      const { achievement: _, ...written } = await (await import('./guided-write.js')).guidedWrite(job);
      return written;
    },
  },
  { tier: 'BROWSER', applies: async (job) => !(await isGuided(job)) && hasOwnStages(job), write: writeByStages },
];

/** An agent has taught it, or may take over where its stages end. */
async function isGuided(job: Job): Promise<boolean> {
  const { run, operation } = job;
  if (operation.objective === undefined) return false;
  return (run.deps.model !== undefined && run.allows('AGENT')) || (await teachingOf(job, 'staged')) !== undefined;
}

/** Does an action, once. Whatever comes of it, the source's cache is invalidated. */
export async function write(job: Job): Promise<RecordData> {
  try {
    const { readings, ...origin } = await firstWay(job);
    const unset = Object.fromEntries(
      job.operation.shape.fields.map(({ name }) => [name, { state: 'absent' as const }]),
    );
    return { state: 'loaded', fields: toResults(job, { ...unset, ...readings }, origin), fetchedAt: origin.fetchedAt };
  } finally {
    if (job.run.state.effectStarted) await invalidate(job);
  }
}

async function firstWay(job: Job): Promise<Written> {
  const { run } = job;
  let failed: unknown;
  for (const way of WAYS) {
    if (!(await way.applies(job))) continue;
    if (!run.allows(way.tier)) {
      const message = `${nameOf(job)} needs the tier ${way.tier}, and the policy stops at ${run.policy.maxTier}.`;
      throw failed ?? new SitegraphError('BUDGET', message, { hint: 'Raise maxTier.' });
    }
    try {
      return await signedIn(job, () => way.write(job));
    } catch (error) {
      const { code, message } = failureOf(error);
      if (run.state.effectStarted || !FAILURES[code].climb) throw error;
      run.emit({ type: 'TierFailed', tier: way.tier, code, message });
      failed = error;
    }
  }
  throw failed ?? nothingWrites(job);
}

async function writeByAdapter(job: Job): Promise<Written> {
  const { run, source, operation } = job;
  const ctx = createAdapterContext(job, { beforeRequest: (method, url) => startWrite(job, `${method} ${url}`) });
  const value = await operation.api?.(job.input, ctx);
  const context = { ...source.values, baseUrl: `${source.origin}/` };
  const readings = readSupplied(isObject(value) ? value : {}, operation.shape.fields, context, 'api');
  return { tier: 'API', url: source.origin, fetchedAt: run.deps.clock(), readings };
}

function nothingWrites(job: Job): SitegraphError {
  const hint = `Give it an api, or show it once with: sitegraph record ${job.operation.url ? nameOf(job) : job.operation.name}`;
  const { code, message } = noWay(job);
  if (code === 'NO_MODEL' && !job.run.request.url)
    return new SitegraphError(code, `${nameOf(job)}: ${message}`, { hint: `Name one with --model. ${hint}` });
  return new SitegraphError('NO_STAGE', `${nameOf(job)} has no api, and no stage serves it.`, { hint });
}

import type { ApiCall, ApiRecipe } from '../../../contracts/api-recipe.js';
import { type FailureCode, failureOf } from '../../../contracts/failure.js';
import { serves } from '../../induce/api/fill.js';
import { apiInForce, apiStateOf, CURSOR, siteAnswers } from '../../knowledge/api-state.js';
import { inputsOfJob } from '../../reach/api/replay.js';
import { learnsFromExamples } from '../../read/lesson.js';
import { readerFor } from '../../read/reader.js';
import type { Job } from '../../run/job.js';
import { audited } from '../audited.js';
import type { Rung } from './rung.js';

/** After these, the page would fare no better, or must not be asked. */
const NO_FALLBACK: FailureCode[] = ['RATE_LIMITED', 'BUDGET', 'CANCELLED'];
/** These say nothing against the API itself. */
const NOT_ITS_FAULT: FailureCode[] = [...NO_FALLBACK, 'LOGIN_REQUIRED', 'NO_BROWSER'];
/** An API that fails so often in a row is left alone for a while, and the browser's visits may find its successor. */
const BROKEN = { failures: 3, ms: 300_000 } as const;

/** The requests that a site's own pages were seen to make, sent with no browser. */
export const discoveredRung: Rung = audited({
  tier: 'API',

  async applies(job, fields) {
    const { cursor } = job.load;
    if (job.url === undefined || (cursor && cursor.by !== CURSOR)) return false;
    // Learning may find the API, which then serves this very load. If it fails, the next rung meets that failure again.
    const mayLearn = !cursor && job.run.allows('BROWSER') && learnsFromExamples(job.source, job.operation);
    if (mayLearn && !(await apiInForce(job)).api) await readerFor(job).catch(() => {});
    const { calls } = await callsFor(job, fields);
    if (!calls.length) return false;
    const { failures, failedAt } = apiStateOf(job);
    const isBroken = failures >= BROKEN.failures && failedAt > job.run.deps.clock() - BROKEN.ms;
    return !isBroken || cursor !== undefined || !job.run.allows('BROWSER');
  },

  passesOn: (failure) => !NO_FALLBACK.includes(failure.code) && !siteAnswers.has(failure),

  record: (job, fields) =>
    counted(job, async () => {
      const { api, calls } = await callsFor(job, fields);
      return (await import('./read-api.js')).readApiRecord(job, api as ApiRecipe, calls);
    }),

  list: (job) =>
    counted(job, async () => {
      const { api, calls } = await callsFor(job, []);
      return (await import('./read-api.js')).readApiList(job, api as ApiRecipe, calls[0] as ApiCall);
    }),
});

async function callsFor(job: Job, fields: string[]): Promise<{ api?: ApiRecipe; calls: ApiCall[] }> {
  const { api } = await apiInForce(job);
  const helps = ({ rules, rows }: ApiCall): boolean =>
    rows !== undefined || fields.some((name) => name in rules.fields);
  return { api, calls: api?.calls.filter((call) => helps(call) && serves(call, inputsOfJob(job))) ?? [] };
}

async function counted<Read extends object>(job: Job, read: () => Promise<Read>): Promise<Read> {
  const state = apiStateOf(job);
  const fail = (): void => void Object.assign(state, { failures: state.failures + 1, failedAt: job.run.deps.clock() });
  try {
    const attempt = await read();
    if (
      'readings' in attempt &&
      Object.values(attempt.readings as object).some((reading) => reading.state === 'failed')
    )
      fail();
    else state.failures = 0;
    return attempt;
  } catch (error) {
    const failure = failureOf(error);
    if (!NOT_ITS_FAULT.includes(failure.code) && !siteAnswers.has(failure)) fail();
    throw error;
  }
}

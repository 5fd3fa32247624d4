import type { ApiCall, ApiRecipe } from '../../../contracts/api-recipe.js';
import { type FailureCode, failureOf } from '../../../contracts/failure.js';
import { serves } from '../../induce/api/fill.js';
import { apiIn } from '../../knowledge/api-state.js';
import { CURSOR, inputsOfJob, SiteAnswer } from '../../reach/api/replay.js';
import type { Plan } from '../../reach/plan.js';
import { isList, type Rung } from './rung.js';

/** After these, the page would fare no better, or must not be asked. */
const NO_FALLBACK: FailureCode[] = ['RATE_LIMITED', 'BUDGET', 'CANCELLED'];
/** These say nothing against the API itself. */
const NOT_ITS_FAULT: FailureCode[] = [...NO_FALLBACK, 'LOGIN_REQUIRED', 'NO_BROWSER'];

/** The requests that a site's own pages were seen to make, sent with no browser. */
export const discoveredRung: Rung = {
  tier: 'API',
  followUps: ['audit'],
  // Where none is known yet, learning may find the API, which then serves this very load.
  needsNoRecipe: ({ layers, hasUntaught }) => apiIn(layers).api !== undefined && !hasUntaught,
  passesOn: (error) => !NO_FALLBACK.includes(failureOf(error).code) && !(error instanceof SiteAnswer),

  applies(plan, { fields }) {
    const { run, url, load } = plan.job;
    if (url === undefined || (load.cursor && load.cursor.by !== CURSOR) || !callsFor(plan, fields).length) return false;
    return !plan.memory.api.calls.isWaiting() || load.cursor !== undefined || !run.allows('BROWSER');
  },

  async read(plan, { fields }) {
    const { readApiList, readApiRecord } = await import('./read-api.js');
    const [api, calls] = [apiIn(plan.layers).api as ApiRecipe, callsFor(plan, fields)];
    const backoff = plan.memory.api.calls;
    try {
      const attempt = await (isList(plan)
        ? readApiList(plan, api, calls[0] as ApiCall)
        : readApiRecord(plan, api, calls));
      const record = attempt.state === 'read' && !isList(plan) ? attempt.rows[0] : undefined;
      if (Object.values(record ?? {}).some(({ state }) => state === 'failed')) backoff.miss();
      else backoff.reset();
      return attempt;
    } catch (error) {
      if (!NOT_ITS_FAULT.includes(failureOf(error).code) && !(error instanceof SiteAnswer)) backoff.miss();
      throw error;
    }
  },
};

function callsFor({ job, layers }: Plan, fields: string[]): ApiCall[] {
  const helps = ({ rules, rows }: ApiCall): boolean =>
    rows !== undefined || fields.some((name) => name in rules.fields);
  return apiIn(layers).api?.calls.filter((call) => helps(call) && serves(call, inputsOfJob(job))) ?? [];
}

import type { ApiRecipe, RequestTemplate } from '../../../contracts/api-recipe.js';
import { type FailureCode, failureOf, SitegraphError } from '../../../contracts/failure.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { apiStateOf } from '../../knowledge/api-state.js';
import { keyOf } from '../../knowledge/in-force.js';
import { byName, hasExpired, keepTokens } from '../../knowledge/tokens.js';
import { type Job, nameOf } from '../../run/job.js';
import { withWitnessedTab } from '../evidence.js';
import { checkPage, logVisit } from '../visit.js';
import { holderOf, replay, tokensFor } from './replay.js';

const REFUSALS: FailureCode[] = ['LOGIN_REQUIRED', 'FORBIDDEN'];

/** Sends a request with live tokens: the page is visited for new ones when they are missing, over, or refused. */
export async function replayWithTokens(job: Job, api: ApiRecipe, request: RequestTemplate): Promise<Snapshot> {
  const since = performance.now();
  const isDue = await lacksTokens(job, api, request);
  if (isDue) await renewTokens(job, since);
  try {
    return await replay(job, request);
  } catch (error) {
    const hasTokens = Object.keys((await tokensFor(job, request))?.headers ?? {}).length > 0 || api.tokens.length > 0;
    if (isDue || !hasTokens || !REFUSALS.includes(failureOf(error).code) || !job.run.allows('BROWSER')) throw error;
    await renewTokens(job, since);
    return replay(job, request);
  }
}

/** Until a profile's own pages have been seen at work, its requests might be answered as a stranger's. */
async function lacksTokens(job: Job, api: ApiRecipe, request: RequestTemplate): Promise<boolean> {
  const sent = await tokensFor(job, request);
  const own = job.access.profile?.headersFor(job.source.origin);
  const tokens = { ...own, ...byName(sent ? [sent] : []) };
  if (own && !sent && !own.authorization) return true;
  return (
    api.tokens.some((name) => !(name in tokens)) ||
    Object.values(tokens).some((value) => hasExpired(value, job.run.deps.clock()))
  );
}

/** Lets the page's own scripts get their tokens. Those who need them at the same time share one visit. */
export function renewTokens(job: Job, since: number): Promise<void> {
  const { run } = job;
  const state = apiStateOf(job);
  if (!run.allows('BROWSER')) {
    const message = `${nameOf(job)} needs new tokens from the browser, and the policy stops at ${run.policy.maxTier}.`;
    throw new SitegraphError('BUDGET', message, { hint: 'Raise maxTier.' });
  }
  return run.deps.locks.hold(`tokens/${keyOf(job)}/${run.request.profile ?? ''}`, async () => {
    if (state.renewedAt > since) return;
    const started = performance.now();
    const snapshot = await withWitnessedTab(job, {}, async (tab) => {
      await tab.goto(job.url as string);
      return tab.settle();
    });
    logVisit(run, snapshot, 'BROWSER', started);
    checkPage(job, snapshot);
    await keepTokens(run.deps, holderOf(job), snapshot.traffic ?? []);
    state.renewedAt = performance.now();
  });
}

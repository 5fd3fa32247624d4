import type { ApiRecipe, RequestTemplate } from '../../../contracts/api-recipe.js';
import { type FailureCode, failureOf } from '../../../contracts/failure.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { ApiState } from '../../knowledge/api-state.js';
import { operationKey } from '../../knowledge/shelf.js';
import { hasExpired, sentValues } from '../../knowledge/tokens.js';
import { type Job, nameOf } from '../../run/job.js';
import { visitPage } from '../visit.js';
import { holderOf, replay, tokensFor } from './replay.js';

const REFUSALS: FailureCode[] = ['LOGIN_REQUIRED', 'FORBIDDEN'];

/** Sends a request with live tokens: the page is visited for new ones when they are missing, over, or refused. */
export async function replayWithTokens(
  job: Job,
  state: ApiState,
  api: ApiRecipe,
  request: RequestTemplate,
): Promise<Snapshot> {
  const since = performance.now();
  const isDue = await lacksTokens(job, api, request);
  if (isDue) await renewTokens(job, state, since);
  try {
    return await replay(job, request);
  } catch (error) {
    const hasTokens = Object.keys((await tokensFor(job, request))?.headers ?? {}).length > 0 || api.tokens.length > 0;
    if (isDue || !hasTokens || !REFUSALS.includes(failureOf(error).code) || !job.run.allows('BROWSER')) throw error;
    await renewTokens(job, state, since);
    return replay(job, request);
  }
}

/** Until a profile's own pages have been seen at work, its requests might be answered as a stranger's. */
async function lacksTokens(job: Job, api: ApiRecipe, request: RequestTemplate): Promise<boolean> {
  const sent = await tokensFor(job, request);
  const own = job.access.profile?.headersFor(job.source.origin);
  const tokens = { ...own, ...sentValues(sent) };
  if (own && !sent && !own.authorization) return true;
  return (
    api.tokens.some((name) => !(name in tokens)) ||
    Object.values(tokens).some((value) => hasExpired(value, job.run.deps.clock()))
  );
}

/** Lets the page's own scripts get their tokens. Those who need them at the same time share one visit. */
export function renewTokens(job: Job, state: ApiState, since: number): Promise<void> {
  const { run } = job;
  run.require('BROWSER', `Getting new tokens for ${nameOf(job)}`);
  return run.holding(`tokens/${operationKey(job)}/${run.request.profile ?? ''}`, async () => {
    if (state.renewedAt > since) return;
    const { traffic = [] } = await visitPage(job, job.url as string);
    await run.deps.knowledge.tokens.keep(holderOf(job), traffic);
    state.renewedAt = performance.now();
  });
}

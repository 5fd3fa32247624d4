import type { ApiCall, RequestTemplate } from '../../../contracts/api-recipe.js';
import { failureOf, SitegraphError } from '../../../contracts/failure.js';
import { stableJson } from '../../../contracts/json.js';
import type { Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { readable } from '../../induce/api/candidates.js';
import { type Inputs, inputsOf, written } from '../../induce/api/fill.js';
import { readReply } from '../../induce/api/on-replies.js';
import type { Schema } from '../../induce/api/read-call.js';
import type { ApiState } from '../../knowledge/api-state.js';
import { type Holder, type Sent, sentValues } from '../../knowledge/tokens.js';
import { withoutTokens } from '../../page/scrub.js';
import type { Job } from '../../run/job.js';
import { checkReply } from '../visit.js';

export function holderOf({ source, access }: Pick<Job, 'source' | 'access'>): Holder {
  return { origin: source.origin, profile: access.profile };
}

export function inputsOfJob({ operation: { byKey, shape }, input }: Pick<Job, 'operation' | 'input'>): Inputs {
  return inputsOf(input, byKey && shape.key === 'url');
}

/** A reply's relative addresses are relative to the page that asked for it. */
export function schemaOf({ source, operation, url }: Job): Schema {
  return { fields: operation.shape.fields, settings: { ...source.values, baseUrl: url ?? `${source.origin}/` } };
}

/** The tokens that the site's scripts send with this request, if they have been seen to send any. */
export async function tokensFor(job: Job, request: RequestTemplate): Promise<Sent | undefined> {
  const { origin } = new URL(written(request, job.source.origin).url);
  return (await job.run.deps.knowledge.tokens.held(holderOf(job)))?.[origin];
}

/** Sends a filled template over plain HTTP, as the page would. No token shows in the log, the reply's address or a failure. */
export async function replay(job: Job, request: RequestTemplate): Promise<Snapshot> {
  const { run, source, access } = job;
  const sent = await tokensFor(job, request);
  const tokens = sentValues(sent);
  const { method, url, headers, body } = written(request, source.origin, sent?.parameters);
  const page = new URL(job.url ?? source.origin);
  const isForeign = new URL(url).origin !== page.origin;
  const from = {
    referer: isForeign ? `${page.origin}/` : page.href.replace(/#.*/, ''),
    ...((isForeign || method === 'POST') && { origin: page.origin }),
  };
  const started = performance.now();
  try {
    const request = { url, method, body, headers: { ...from, ...headers, ...sent?.headers } };
    const reply = await run.send('snapshot', { ...request, access, signal: run.signal });
    const snapshot = { ...reply, url: withoutTokens(reply.url, tokens) };
    run.logVisit(snapshot, 'API', started);
    // Frameworks answer a stale CSRF token with these.
    if (snapshot.status === 419 || snapshot.status === 440)
      throw new SitegraphError('FORBIDDEN', `${snapshot.url} refused its token.`);
    await checkReply(job, snapshot, withoutTokens(url, tokens));
    return readable(snapshot);
  } catch (error) {
    const failure = failureOf(error);
    throw SitegraphError.from({ ...failure, message: withoutTokens(failure.message, tokens) });
  }
}

/** Notes which rows a signed-in list's first page had, so that their loss is noticed. */
export function noteRows(job: Job, state: ApiState, rows: Readings[]): void {
  if (job.operation.auth) state.rows = { inputs: stableJson(job.input), keys: rowKeysOf(job, rows) };
}

export function rowKeysOf({ operation: { shape } }: Job, rows: Readings[]): string[] {
  return rows.map((row) => {
    const reading = row[shape.key ?? ''] ?? Object.values(row)[0];
    return reading?.state === 'found' ? stableJson(reading.value) : '';
  });
}

/** The `by` of the cursors that a discovered API makes. */
export const CURSOR = 'discovered';

/** The site's own answer about a record, which its page would only repeat less clearly. */
export class SiteAnswer extends SitegraphError {}

/** What a call's rules read in its reply. Throws if the rows are not there. */
export async function rowsIn(job: Job, call: ApiCall, snapshot: Snapshot): Promise<Readings[]> {
  const reading = await job.run.aside(readReply(call, snapshot, schemaOf(job)));
  if (reading.state === 'failed') throw SitegraphError.from(reading.failure);
  return reading.rows;
}

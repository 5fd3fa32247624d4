import { z } from 'zod';
import { SitegraphError } from '../../contracts/failure.js';
import { filterEntries } from '../../contracts/json.js';
import { hasEnded, OPEN_STATUSES, type RunRecord, type ScrapeRequest } from '../../contracts/run.js';
import { collection } from '../../store/collection.js';
import { BEAT_MS, LEASE_MS } from '../../store/leases.js';
import type { FullDeps } from '../run/deps.js';
import type { Queue } from './queue.js';
import { runScrape } from './run-scrape.js';

const PAGE = 500;

/** Takes up the runs of processes that have died, now and from here on. Returns the way to stop. */
export function startRecovery(deps: FullDeps, queue: Pick<Queue, 'add'>): () => Promise<void> {
  let sweeping: Promise<void> | undefined;
  function sweep(): void {
    sweeping ??= sweepAll(deps, queue)
      .catch(deps.report)
      .finally(() => {
        sweeping = undefined;
      });
  }
  sweep();
  const timer = setInterval(sweep, BEAT_MS).unref();
  return async () => {
    clearInterval(timer);
    await sweeping;
  };
}

/** Waits for a run that some process was given earlier, and ends it if that process has died. */
export async function outlive<Result>(
  deps: FullDeps,
  queue: Pick<Queue, 'add'>,
  id: string,
  ended: Promise<Result>,
): Promise<Result> {
  const timer = setInterval(() => adopt(deps, queue, id).catch(deps.report), BEAT_MS / 3);
  return ended.finally(() => clearInterval(timer));
}

/** Takes one run up, if the process that had it has died. */
export async function adopt(deps: FullDeps, queue: Pick<Queue, 'add'>, id: string): Promise<void> {
  const run = await deps.store.runs.get(id);
  if (run && !hasEnded(run.status)) await recover([run], deps, queue);
}

async function sweepAll(deps: FullDeps, queue: Pick<Queue, 'add'>): Promise<void> {
  for (let after: string | undefined; ; ) {
    const open = await deps.store.runs.list({ statuses: OPEN_STATUSES, after, limit: PAGE });
    await recover(open, deps, queue);
    if (open.length < PAGE) return;
    after = open.at(-1)?.id;
  }
}

async function recover(open: RunRecord[], deps: FullDeps, queue: Pick<Queue, 'add'>): Promise<void> {
  const leases = deps.leases;
  const orphans = await leases.orphans(open);
  if (!orphans.length) return;
  // The oldest first, as they were queued.
  for (const { id, request } of (await claim(orphans, deps)).reverse()) {
    const release = leases.hold(id);
    const cause = whyNotAgain(request);
    if (cause)
      await runScrape({ ...request, id }, deps, AbortSignal.abort(cause))
        .catch(deps.report)
        .finally(release);
    else
      queue
        .add({ ...request, id })
        .catch(deps.report)
        .finally(release);
  }
  await leases.renew();
}

/** Of two processes that find the same orphans, one gets each. A claim lasts until its holder's lease shows. */
async function claim(orphans: RunRecord[], { store, clock }: FullDeps): Promise<RunRecord[]> {
  const claims = collection(store.records, { name: 'recovery', schema: z.record(z.string(), z.number()) });
  let won: RunRecord[] = [];
  await claims.update('claims', (earlier = {}) => {
    const now = clock();
    const live = filterEntries(earlier, (until) => until > now);
    won = orphans.filter(({ id }) => !live[id]);
    return { ...live, ...Object.fromEntries(won.map(({ id }) => [id, now + LEASE_MS])) };
  });
  return won;
}

/** A run whose effect had started becomes EFFECT_UNKNOWN, whatever is said here. */
function whyNotAgain(request: ScrapeRequest): SitegraphError | undefined {
  const stopped = (more: string): SitegraphError =>
    new SitegraphError('CRASH', `The process that had this run stopped${more}.`, { hint: 'Send it again.' });
  // Its caller has seen the connection drop, and may be sending it again just now.
  if (request.allowWrites) return stopped(' before anything was changed on the site');
  if (request.loads) return stopped(', and with it the query that was waiting');
  const redacted = JSON.stringify(request).includes('{{secret:');
  return redacted || request.attachment !== undefined
    ? stopped(', and part of the request was never stored')
    : undefined;
}

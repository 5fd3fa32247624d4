import { z } from 'zod';
import { SitegraphError } from '../../contracts/failure.js';
import { digest } from '../../contracts/json.js';
import type { RunRecord, ScrapeRequest } from '../../contracts/run.js';
import { type Collection, collection } from '../../store/collection.js';
import type { FullDeps } from '../run/deps.js';
import { runScrape, storeRun } from './run-scrape.js';

const DAY_MS = 86_400_000;
/** A key is remembered for this long, even when its run has been deleted. */
const KEY_MS = 90 * DAY_MS;
const PAGE = 1000;

const Claim = z.object({ runId: z.string(), request: z.string(), at: z.number() });

interface Keys {
  claims: Collection<z.infer<typeof Claim>>;
  tidiedAt: number;
}

export function openKeys({ store }: FullDeps): Keys {
  return { claims: collection(store.records, { name: 'idempotency', schema: Claim }), tidiedAt: 0 };
}

/**
 * Stores a new run for the request, unless its idempotency key already has one: then that run is the answer. A run
 * that failed before it could change anything, or that the site rejected, gives its key up.
 */
export async function acceptOnce(
  request: ScrapeRequest,
  deps: FullDeps,
  keys: Keys,
): Promise<{ record: RunRecord; isNew: boolean }> {
  const { idempotencyKey, policy: _, id: __, since: ___, ...work } = request;
  if (idempotencyKey === undefined) return { record: await storeRun(request, deps), isNew: true };

  await forgetOldKeys(keys, deps.clock());
  const { claims } = keys;
  const key = digest([idempotencyKey, request.profile, request.source], 32);
  return deps.locks.hold(`idempotency ${key}`, async () => {
    for (;;) {
      const held = await claims.get(key);
      const earlier = held && (await deps.store.runs.get(held.runId));
      const changedNothing = earlier?.failure && (!earlier.effectStarted || earlier.failure.code === 'REJECTED');
      if (held && !changedNothing) {
        if (held.request !== digest(work)) throw refusal(idempotencyKey, 'was used for a different request');
        if (!earlier) throw refusal(idempotencyKey, `was used by ${held.runId}, which is no longer kept`);
        return { record: earlier, isNew: false };
      }
      const record = await storeRun(request, deps);
      const own = { runId: record.id, request: digest(work), at: record.createdAt };
      // Two processes that share a data folder share no lock, so the claim itself has to be atomic.
      const { runId } = await claims.update(key, (now) => (now && now.runId !== held?.runId ? now : own));
      if (runId === record.id) return { record, isNew: true };
      const beaten = new SitegraphError('CANCELLED', `${runId} came first with the same idempotency key.`);
      await runScrape({ ...request, id: record.id }, deps, AbortSignal.abort(beaten));
    }
  });
}

async function forgetOldKeys(state: Keys, now: number): Promise<void> {
  if (now - state.tidiedAt < DAY_MS) return;
  state.tidiedAt = now;
  for (let after: string | undefined; ; ) {
    const page = await state.claims.list({ after, limit: PAGE });
    for (const { key, value } of page) if (value.at + KEY_MS < now) await state.claims.delete(key);
    if (page.length < PAGE) return;
    after = page.at(-1)?.key;
  }
}

function refusal(key: string, why: string): SitegraphError {
  return new SitegraphError('BAD_INPUT', `The idempotency key "${key}" ${why}.`, {
    hint: 'Give each write a key of its own.',
  });
}

import { z } from 'zod';
import { digest } from '../contracts/digest.js';
import { SitegraphError } from '../contracts/failure.js';
import type { ScrapeRequest } from '../contracts/request.js';
import type { RunRecord } from '../contracts/run.js';
import { collection } from '../store/collection.js';
import type { FullDeps } from './deps.js';
import { storeRun } from './run-scrape.js';

const Claim = z.object({ runId: z.string(), request: z.string(), at: z.number() });

/**
 * Stores a new run for the request, unless its idempotency key already has one: then that run is the answer. A run
 * that failed before it could change anything gives its key up.
 */
export async function acceptOnce(
  request: ScrapeRequest,
  deps: FullDeps,
): Promise<{ record: RunRecord; isNew: boolean }> {
  const { idempotencyKey, policy: _, id: __, ...work } = request;
  if (idempotencyKey === undefined) return { record: await storeRun(request, deps), isNew: true };

  const claims = collection(deps.store.records, { name: 'idempotency', schema: Claim });
  const key = digest([idempotencyKey, request.profile, request.source], 32);
  return deps.locks.hold(`idempotency ${key}`, async () => {
    const held = await claims.get(key);
    const earlier = held && (await deps.store.runs.get(held.runId));
    if (held && !(earlier?.failure && !earlier.effectStarted)) {
      if (held.request !== digest(work)) throw refusal(idempotencyKey, 'was used for a different request');
      if (!earlier) throw refusal(idempotencyKey, `was used by ${held.runId}, which is no longer kept`);
      return { record: earlier, isNew: false };
    }
    const record = await storeRun(request, deps);
    await claims.put(key, { runId: record.id, request: digest(work), at: record.createdAt });
    return { record, isNew: true };
  });
}

function refusal(key: string, why: string): SitegraphError {
  return new SitegraphError('BAD_INPUT', `The idempotency key "${key}" ${why}.`, {
    hint: 'Give each write a key of its own.',
  });
}

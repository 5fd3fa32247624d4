import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { RunRecord } from '../contracts/run.js';
import type { Records } from '../contracts/store.js';
import { collection } from './collection.js';

export const BEAT_MS = 3000;
/** Several beats, so that a busy process is not taken for a dead one. */
export const LEASE_MS = 15_000;

const Lease = z.object({ until: z.number(), runIds: z.array(z.string()) });

/**
 * Says which runs a living process has. A run is its maker's for its first moments unasked, so one that ends within a
 * beat costs no write. A process that stalls past its lease can do no harm: the events of a run that another has
 * taken clash with its own, so it cannot store EffectStarted.
 */
export interface Leases {
  /** Keeps the run this process's until the function that it returns is called. */
  hold(runId: string): () => void;
  /** Those of these open runs that no living process has. */
  orphans(runs: RunRecord[]): Promise<RunRecord[]>;
  /** Makes all that is held known now, and not at the next beat. */
  renew(): Promise<void>;
}

export function createLeases(records: Records, clock: () => number, report: (error: unknown) => void): Leases {
  const leases = collection(records, { name: 'leases', schema: Lease });
  const ownKey = randomUUID();
  const held = new Map<string, number>();
  let beating: NodeJS.Timeout | undefined;

  const renew = (): Promise<void> => leases.put(ownKey, { until: clock() + LEASE_MS, runIds: [...held.keys()] });

  return {
    renew,
    hold(runId) {
      held.set(runId, (held.get(runId) ?? 0) + 1);
      beating ??= setInterval(() => renew().catch(report), BEAT_MS).unref();
      return () => {
        const holds = (held.get(runId) ?? 1) - 1;
        if (holds) held.set(runId, holds);
        else held.delete(runId);
        if (held.size) return;
        clearInterval(beating);
        beating = undefined;
      };
    },
    async orphans(runs) {
      const now = clock();
      const leased = new Set<string>();
      for (const { key, value } of await leases.list()) {
        if (value.until <= now) await leases.delete(key);
        else for (const id of value.runIds) leased.add(id);
      }
      return runs.filter(({ id, createdAt }) => createdAt + LEASE_MS <= now && !leased.has(id) && !held.has(id));
    },
  };
}

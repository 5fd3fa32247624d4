import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Latch, Locks } from '../../contracts/coordination.js';
import { createLocalLocks } from './local.js';

/** A holder that dies frees its lock after this long. */
const LEASE_MS = 10_000;
const LONGEST_WAIT_MS = 200;

/** Locks between processes. Within one, waiters first queue among themselves, so that only one of them polls. */
export function createSharedLocks(latch: Latch, report: (error: unknown) => void): Locks {
  const local = createLocalLocks();
  return {
    hold: (name, work) =>
      local.hold(name, async () => {
        const holder = randomUUID();
        for (
          let waitMs = 5;
          !(await latch.take(name, holder, LEASE_MS));
          waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS)
        )
          await sleep(waitMs);
        const renewing = setInterval(() => latch.take(name, holder, LEASE_MS).catch(report), LEASE_MS / 4).unref();
        try {
          return await work();
        } finally {
          clearInterval(renewing);
          await latch.release(name, holder).catch(report);
        }
      }),
  };
}

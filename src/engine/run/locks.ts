import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Bus, Latch, Locks } from '../../contracts/coordination.js';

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

/** Wake-ups within one process. */
export function createLocalBus(): Bus {
  const emitter = new EventEmitter().setMaxListeners(0);
  return {
    publish: (channel, message) => void emitter.emit(channel, message),
    subscribe(channel, listener) {
      emitter.on(channel, listener);
      return () => emitter.off(channel, listener);
    },
  };
}

/** Locks within one process. Waiters take their turns in order. */
export function createLocalLocks(): Locks {
  const lines = new Map<string, Promise<unknown>>();
  return {
    hold(name, work) {
      const result = (lines.get(name) ?? Promise.resolve()).then(work);
      const line: Promise<unknown> = result.catch(() => {}).then(() => lines.get(name) === line && lines.delete(name));
      lines.set(name, line);
      return result;
    },
  };
}

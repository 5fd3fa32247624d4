import { z } from 'zod';
import type { Latch } from '../contracts/coordination.js';
import type { Records } from '../contracts/store.js';
import { collection } from './collection.js';

/** For processes that share a store and no Redis. */
export function createStoreLatch(records: Records): Latch {
  const locks = collection(records, { name: 'locks', schema: z.object({ holder: z.string(), until: z.number() }) });
  return {
    async take(name, holder, ms) {
      const now = Date.now();
      const lock = await locks.update(name, (held) =>
        held && held.holder !== holder && held.until > now ? held : { holder, until: now + ms },
      );
      return lock.holder === holder;
    },
    async release(name, holder) {
      if ((await locks.get(name))?.holder === holder) await locks.delete(name);
    },
  };
}

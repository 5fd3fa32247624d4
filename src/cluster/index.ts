import { openSqliteBackend } from '../cache/backend.js';
import { createLocalBus, createSharedLocks } from '../engine/run/locks.js';
import { createLocalQueue } from '../engine/runner/queue.js';
import { createMemoryPacer } from '../engine/web/pacer.js';
import { dataFolder } from '../store/data-folder.js';
import { createStoreLatch } from '../store/latch.js';
import { checkStore, openStore } from '../store/open.js';
import type { Backing, BackingOptions } from './backing.js';

export async function openBacking(options: BackingOptions): Promise<Backing> {
  const { data, database, redis, maxCacheMb, report } = options;
  const files = dataFolder(data);
  const store = await openStore(database ?? files.store);
  try {
    if (redis !== undefined) return await (await import('./shared.js')).sharedBacking(redis, store, options);
    return {
      store,
      bus: createLocalBus(),
      locks: createSharedLocks(createStoreLatch(store.records), report),
      pacer: createMemoryPacer(),
      cacheBackend: await openSqliteBackend(files.cache, maxCacheMb * 2 ** 20, report),
      createQueue: createLocalQueue,
      // Its times are set twice a second, so it needs no timer.
      createAlarms: (ring) => ({
        set: async (times) => void ([...times.values()].some((time) => time <= Date.now()) && ring()),
        close: async () => {},
      }),
      check: () => checkStore(store),
      close: () => store.close(),
    };
  } catch (error) {
    await store.close();
    throw error;
  }
}

import { type Backend, openSqliteBackend } from '../cache/backend.js';
import type { Bus, Locks, Pacer } from '../contracts/coordination.js';
import type { Settings } from '../contracts/settings.js';
import type { Store } from '../contracts/store.js';
import type { FullDeps } from '../engine/run/deps.js';
import { createLocalBus } from '../engine/run/local.js';
import { createSharedLocks } from '../engine/run/locks.js';
import { createLocalQueue, type Queue } from '../engine/runner/queue.js';
import type { Worker } from '../engine/runner/worker.js';
import { createMemoryPacer } from '../engine/web/pacer.js';
import { dataFolder } from '../store/data-folder.js';
import { createStoreLatch } from '../store/latch.js';
import { checkStore, openStore } from '../store/open.js';

/** All that differs between one machine and several. */
export interface Backing {
  store: Store;
  bus: Bus;
  locks: Locks;
  pacer: Pacer;
  cacheBackend: Backend;
  createQueue(worker: Worker, deps: FullDeps): Queue;
  /** Rejects when a server that it rests on does not answer. */
  check(): Promise<unknown>;
  /** The queue and the cache are closed first, by their owners. */
  close(): Promise<void>;
}

export interface BackingOptions extends Pick<Settings, 'data' | 'database' | 'redis' | 'workers' | 'maxCacheMb'> {
  /** A process that will soon exit runs its own work, and takes no other's from the shared queue. */
  isLasting: boolean;
  report(error: unknown): void;
}

export async function openBacking(options: BackingOptions): Promise<Backing> {
  const { data, database, redis, workers, maxCacheMb, report } = options;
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
      createQueue: (worker) => createLocalQueue(worker, workers),
      check: () => checkStore(store),
      close: () => store.close(),
    };
  } catch (error) {
    await store.close();
    throw error;
  }
}

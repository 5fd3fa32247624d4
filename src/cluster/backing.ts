import type { Backend } from '../cache/backend.js';
import type { Alarms, Bus, Locks, Pacer } from '../contracts/coordination.js';
import type { Settings } from '../contracts/settings.js';
import type { Store } from '../contracts/store.js';
import type { FullDeps } from '../engine/run/deps.js';
import type { Queue } from '../engine/runner/queue.js';
import type { Worker } from '../engine/runner/worker.js';

/** All that differs between one machine and several. */
export interface Backing {
  store: Store;
  bus: Bus;
  locks: Locks;
  pacer: Pacer;
  cacheBackend: Backend;
  createQueue(worker: Worker, deps: FullDeps): Queue;
  createAlarms(ring: () => void): Alarms;
  /** Rejects when a server that it rests on does not answer. */
  check(): Promise<unknown>;
  /** The queue, the alarms and the cache are closed first, by their owners. */
  close(): Promise<void>;
}

export interface BackingOptions extends Pick<Settings, 'data' | 'database' | 'redis' | 'workers' | 'maxCacheMb'> {
  /** A process that will soon exit runs its own work, and takes no other's from the shared queue. */
  isLasting: boolean;
  report(error: unknown): void;
}

import type { Outcome, ScrapeRequest } from '../../contracts/run.js';
import type { Worker } from './worker.js';

/** Carries stored runs to workers. */
export interface Queue {
  /** `request.id` names a run that is already stored. Resolves when that run has ended. */
  add(request: ScrapeRequest): Promise<Outcome>;
  /** Waits for the runs in flight, and the queued ones. */
  drain(): Promise<void>;
  /** Waits for the runs in flight, and starts no more. */
  close(): Promise<void>;
}

/** Keeps count of a queue's runs, so that it can wait for them all. */
export function trackOpen(): Pick<Queue, 'drain'> & { track(outcome: Promise<Outcome>): Promise<Outcome> } {
  const open = new Set<Promise<unknown>>();
  return {
    track(outcome) {
      const tracked: Promise<unknown> = outcome.catch(() => {}).then(() => open.delete(tracked));
      open.add(tracked);
      return outcome;
    },
    async drain() {
      while (open.size) await Promise.all(open);
    },
  };
}

/** A queue in this process. Runs that are still queued when it closes end as CANCELLED. */
export function createLocalQueue(worker: Worker): Queue {
  const { track, drain } = trackOpen();
  return {
    add: (request) => track(worker.work(request)),
    drain,
    close() {
      worker.stop();
      return drain();
    },
  };
}

import { SitegraphError } from '../../contracts/failure.js';
import type { Outcome, ScrapeRequest } from '../../contracts/run.js';
import { cancellationsIn } from '../../store/cancellations.js';
import type { FullDeps } from '../run/deps.js';
import { LONGEST_TIMER_MS, outOfTime } from '../run/time-limit.js';
import type { Gate } from '../web/gate.js';
import { untilAborted } from '../web/waiting.js';
import { runScrape } from './run-scrape.js';

export const CANCEL_CHANNEL = 'cancel';

/** A wake-up can be lost, and another process that shares only the store sends none. */
const POLL_MS = 500;

export function cancelled(): SitegraphError {
  return new SitegraphError('CANCELLED', 'The run was cancelled.');
}

type Pool = (work: () => Promise<Outcome>) => Promise<Outcome>;

export interface Worker {
  /** Waits for the host's pace and a place in `pool`, then runs. A run that is cancelled meanwhile ends at once. */
  work(request: ScrapeRequest, pool: Pool): Promise<Outcome>;
  /** Cancels the runs that have not started, and all later ones. */
  stop(): void;
}

export function createWorker(deps: FullDeps, gate: Pick<Gate, 'admitRun'>): Worker {
  const runs = new Map<string | undefined, AbortController>();
  const waiting = new Set<AbortController>();
  let stopped: SitegraphError | undefined;
  let polling: NodeJS.Timeout | undefined;
  deps.bus.subscribe(CANCEL_CHANNEL, (id) => runs.get(String(id))?.abort(cancelled()));

  async function poll(): Promise<void> {
    for (const { key } of await cancellationsIn(deps.store.records).list()) runs.get(key)?.abort(cancelled());
  }

  async function admit({ source: name, url, attachment }: ScrapeRequest, signal: AbortSignal): Promise<void> {
    const source = name === undefined ? undefined : deps.catalog.sources.get(name);
    // A caller who brings the page along costs its host nothing.
    const address = source?.origin ?? (attachment === undefined ? url : undefined);
    // The task meets any refusal again, where it can be reported with the run.
    if (address) await gate.admitRun(address, source?.pacing, signal).catch(() => {});
  }

  return {
    async work(request, pool) {
      const controller = new AbortController();
      const { signal } = controller;
      const maxMs = request.policy?.maxMs;
      const timer =
        maxMs === undefined
          ? undefined
          : setTimeout(() => controller.abort(outOfTime()), Math.min(maxMs, LONGEST_TIMER_MS));
      let outcome: Promise<Outcome> | undefined;
      const start = (): Promise<Outcome> => {
        waiting.delete(controller);
        clearTimeout(timer);
        outcome ??= runScrape(request, deps, signal);
        return outcome;
      };
      runs.set(request.id, controller);
      waiting.add(controller);
      polling ??= setInterval(() => poll().catch(deps.report), POLL_MS).unref();
      if (stopped) controller.abort(stopped);
      try {
        await admit(request, signal);
        return await untilAborted(pool(start), signal).catch(start);
      } finally {
        runs.delete(request.id);
        if (!runs.size) {
          clearInterval(polling);
          polling = undefined;
        }
      }
    },

    stop() {
      stopped = new SitegraphError('CANCELLED', 'The gateway shut down before the run started.', {
        hint: 'Send it again.',
      });
      for (const controller of waiting) controller.abort(stopped);
      // A wait for a person would otherwise hold up the shutdown for minutes.
      deps.stopping.abort();
    },
  };
}

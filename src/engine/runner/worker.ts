import { SitegraphError } from '../../contracts/failure.js';
import type { Outcome, ScrapeRequest } from '../../contracts/run.js';
import { createSlots, type Release } from '../../contracts/slots.js';
import type { Aside } from '../../contracts/web.js';
import { cancellationsIn } from '../../store/cancellations.js';
import type { FullDeps } from '../run/deps.js';
import { LONGEST_TIMER_MS, outOfTime } from '../run/time-limit.js';
import type { Gate } from '../web/gate.js';
import { laneOf } from './lane.js';
import { runScrape } from './run-scrape.js';

export const CANCEL_CHANNEL = 'cancel';

/** A wake-up can be lost, and another process that shares only the store sends none. */
const POLL_MS = 500;

export function cancelled(): SitegraphError {
  return new SitegraphError('CANCELLED', 'The run was cancelled.');
}

/** For each worker, how many runs may be under way, counting those that wait for their hosts. */
export const OPEN_PER_WORKER = 16;

/** The run has not started, and is left for another process. */
export class Withdrawn extends Error {}

export interface Worker {
  /** Waits for the run's turn, then runs. A run that is cancelled meanwhile ends at once. */
  work(request: ScrapeRequest): Promise<Outcome>;
  /** Cancels the runs that have not started, and all later ones. */
  stop(): void;
  /** Has `work` reject with Withdrawn for those runs instead. */
  withdraw(): void;
}

/**
 * Runs `size` runs at once. One that waits for its host is not at work, and is not counted. No lane has more than `size`
 * under way, so the rest of a slow host's runs stay queued, and lanes take turns.
 */
export function createWorker(deps: FullDeps, gate: Pick<Gate, 'admitRun'>, size: number): Worker {
  const slots = createSlots();
  const runs = new Map<string | undefined, AbortController>();
  const waiting = new Set<AbortController>();
  let stopped: Error | undefined;
  let polling: NodeJS.Timeout | undefined;
  deps.bus.subscribe(CANCEL_CHANNEL, (id) => runs.get(String(id))?.abort(cancelled()));

  async function poll(): Promise<void> {
    for (const { key } of await cancellationsIn(deps.store.records).list()) runs.get(key)?.abort(cancelled());
  }

  /** Adds each slot to `held` as it is taken, the worker last. Rejects when `signal` aborts. */
  async function awaitTurn(request: ScrapeRequest, signal: AbortSignal, held: Release[]): Promise<void> {
    const { address, pacing, ...place } = laneOf(request, deps.catalog);
    held.push(await slots.take(place.lane, size, signal));
    // The task meets any refusal again, where it can be reported with the run.
    if (address) await gate.admitRun(address, pacing, signal, place.isBackground).catch(() => {});
    held.push(await slots.take('open', size * OPEN_PER_WORKER, signal, place));
    held.push(await slots.take('workers', size, signal, place));
  }

  /** A run that comes back does not wait for a worker, since others may be waiting for a lock that it has. */
  function asideOf(held: Release[]): Aside {
    let waits = 0;
    return async (waiting) => {
      if (waits++ === 0) held.pop()?.();
      try {
        return await waiting;
      } finally {
        if (--waits === 0 && held.length) held.push(slots.seize('workers'));
      }
    };
  }

  function refuse(reason: Error): void {
    stopped = reason;
    for (const controller of waiting) controller.abort(reason);
  }

  return {
    async work(request) {
      const controller = new AbortController();
      const { signal } = controller;
      const maxMs = request.policy?.maxMs;
      const timer =
        maxMs === undefined
          ? undefined
          : setTimeout(() => controller.abort(outOfTime()), Math.min(maxMs, LONGEST_TIMER_MS));
      const held: Release[] = [];
      runs.set(request.id, controller);
      waiting.add(controller);
      polling ??= setInterval(() => poll().catch(deps.report), POLL_MS).unref();
      if (stopped) controller.abort(stopped);
      try {
        await awaitTurn(request, signal, held).catch(() => {});
        waiting.delete(controller);
        clearTimeout(timer);
        if (signal.reason instanceof Withdrawn) throw signal.reason;
        return await runScrape(request, deps, signal, asideOf(held));
      } finally {
        for (const release of held.splice(0)) release();
        runs.delete(request.id);
        if (!runs.size) {
          clearInterval(polling);
          polling = undefined;
        }
      }
    },

    stop() {
      refuse(
        new SitegraphError('CANCELLED', 'The gateway shut down before the run started.', { hint: 'Send it again.' }),
      );
      // A wait for a person would otherwise hold up the shutdown for minutes.
      deps.stopping.abort();
    },

    withdraw: () => refuse(new Withdrawn()),
  };
}

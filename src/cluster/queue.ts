import { Queue as BullQueue } from 'bullmq';
import type { Redis } from 'ioredis';
import { type Announcement, EVENTS_CHANNEL, UNSTORED_CHANNEL } from '../contracts/events.js';
import { type Failure, SitegraphError } from '../contracts/failure.js';
import { hasEnded, type Outcome, type RunRecord, type ScrapeRequest } from '../contracts/run.js';
import { createSlots } from '../contracts/slots.js';
import type { FullDeps } from '../engine/run/deps.js';
import { LONGEST_TIMER_MS, outOfTime } from '../engine/run/time-limit.js';
import { laneOf } from '../engine/runner/lane.js';
import { type Queue, trackOpen } from '../engine/runner/queue.js';
import { runScrape } from '../engine/runner/run-scrape.js';
import { CANCEL_CHANNEL, cancelled, type Worker } from '../engine/runner/worker.js';
import { OUTCOMES_CHANNEL, outcomeKey, QUEUE, SILENCE_MS, startConsumer, workingKey } from './consumer.js';
import { PREFIX } from './redis.js';

const CHECK_MS = 2000;

/**
 * How many runs of one lane a gateway keeps in Redis before they start. BullMQ has one line for all, so the rest wait
 * here, where they are in nobody's way.
 */
const UNSTARTED_RUNS = 16;

interface Waiter {
  wake(): void;
  /** Gives its place in Redis to the lane's next run. */
  started(): void;
  /** Aborts with why the run should end, if it has not started. */
  stop: AbortController;
  /** Its write was cut off, and the store cannot say so. */
  unstored?: SitegraphError;
}

/**
 * The queue that all machines share. The store is the truth: whoever accepted a run watches it there, and adds it again
 * if Redis has lost it. Should two workers ever take one run, their events clash and only one can start its write.
 */
export function createSharedQueue(redis: Redis, worker: Worker, deps: FullDeps, size: number): Queue {
  const jobs = new BullQueue(QUEUE, {
    connection: redis,
    prefix: PREFIX,
    defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
  });
  jobs.on('error', () => {});
  const consumer = size > 0 ? startConsumer(redis, worker, deps, size) : undefined;
  const waiters = new Map<string, Waiter>();
  const { track, drain } = trackOpen();
  let closed = false;

  const unstarted = createSlots();
  const shutDown = new SitegraphError('CANCELLED', 'The gateway is shutting down.');

  function stop(waiter: Waiter | undefined, reason: SitegraphError): void {
    waiter?.stop.abort(reason);
    waiter?.wake();
  }
  deps.bus.subscribe(OUTCOMES_CHANNEL, (id) => waiters.get(String(id))?.wake());
  deps.bus.subscribe(CANCEL_CHANNEL, (id) => stop(waiters.get(String(id)), cancelled()));
  deps.bus.subscribe(EVENTS_CHANNEL, (message) => waiters.get((message as unknown as Announcement).runId)?.started());
  deps.bus.subscribe(UNSTORED_CHANNEL, (message) => {
    const { runId, ...failure } = message as unknown as Failure & { runId: string };
    const waiter = failure.code === 'EFFECT_UNKNOWN' ? waiters.get(runId) : undefined;
    if (waiter) waiter.unstored = SitegraphError.from(failure);
    waiter?.wake();
  });

  async function follow(request: ScrapeRequest, id: string, waiter: Waiter): Promise<Outcome> {
    const { signal } = waiter.stop;
    const { lane, isBackground } = laneOf(request, deps.catalog);
    // A job with no priority goes before all that have one.
    const enqueue = (): Promise<unknown> => jobs.add('run', request, { jobId: id, priority: Number(isBackground) });
    try {
      waiter.started = await unstarted.take(lane, UNSTARTED_RUNS, signal);
    } catch (reason) {
      if (reason !== shutDown) return runScrape(request, deps, signal);
    }
    let lastSeen = Date.now();
    let woken = closed ? undefined : nextWake(waiter);
    const adding = enqueue().catch(deps.report);
    if (closed && redis.status === 'ready') await adding;
    for (;;) {
      await woken;
      woken = nextWake(waiter);
      const outcome = redis.status === 'ready' ? await redis.getdel(outcomeKey(id)) : undefined;
      if (outcome) return JSON.parse(outcome);
      if (waiter.unstored) throw waiter.unstored;
      // The run goes on while the store is away, and a write must not be reported as failed meanwhile.
      const run = await deps.store.runs.get(id).catch(() => null);
      if (run === null && !closed) continue;
      if (!run || closed)
        throw new SitegraphError(
          'CANCELLED',
          `This gateway stopped waiting for ${id}, which stays in the shared queue.`,
        );
      if (run.status !== 'QUEUED') waiter.started();
      if (hasEnded(run.status) && Date.now() - (run.finishedAt ?? 0) > SILENCE_MS && outcome === null)
        return withoutDetail(run);
      if (hasEnded(run.status)) continue;

      // A job in a worker's hands cannot be removed, and that worker ends it.
      if (signal.aborted && run.status === 'QUEUED' && (outcome === undefined || (await jobs.remove(id))))
        return runScrape(request, deps, signal);
      if (outcome === undefined || (await jobs.getJob(id)) || (await redis.exists(workingKey(id))))
        lastSeen = Date.now();
      else if (run.status === 'QUEUED' || Date.now() - lastSeen > SILENCE_MS / 2) await enqueue();
    }
  }

  return {
    add(request) {
      const id = request.id as string;
      const waiter: Waiter = { wake() {}, started() {}, stop: new AbortController() };
      const maxMs = request.policy?.maxMs;
      const timer =
        maxMs === undefined
          ? undefined
          : setTimeout(() => stop(waiter, outOfTime()), Math.min(maxMs, LONGEST_TIMER_MS));
      waiters.set(id, waiter);
      return track(
        follow(request, id, waiter).finally(() => {
          clearTimeout(timer);
          waiter.started();
          waiters.delete(id);
        }),
      );
    },
    drain,
    async close() {
      await consumer?.close();
      closed = true;
      for (const waiter of waiters.values()) stop(waiter, shutDown);
      await drain();
      await jobs.close();
    },
  };
}

function nextWake(waiter: Waiter): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, CHECK_MS).unref();
    waiter.wake = () => {
      clearTimeout(timer);
      resolve();
    };
  });
}

/** The full answer went with Redis's memory. A write's is in its stored output; a read has to be asked again. */
function withoutDetail(run: RunRecord): Outcome {
  if (run.effectStarted || run.output === undefined) return run;
  const failure = {
    code: 'CRASH',
    message: `The answer of ${run.id} was lost on its way from the worker.`,
    hint: 'Send it again.',
  } as const;
  return { ...run, output: undefined, failure };
}

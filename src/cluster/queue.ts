import { Queue as BullQueue } from 'bullmq';
import type { Redis } from 'ioredis';
import { SitegraphError } from '../contracts/failure.js';
import { hasEnded, type Outcome, type RunRecord, type ScrapeRequest } from '../contracts/run.js';
import type { FullDeps } from '../engine/run/deps.js';
import { outOfTime } from '../engine/run/time-limit.js';
import { type Queue, trackOpen } from '../engine/runner/queue.js';
import { runScrape } from '../engine/runner/run-scrape.js';
import { CANCEL_CHANNEL, cancelled, type Worker } from '../engine/runner/worker.js';
import { OUTCOMES_CHANNEL, outcomeKey, QUEUE, SILENCE_MS, startConsumer, workingKey } from './consumer.js';
import { PREFIX } from './redis.js';

const CHECK_MS = 2000;

interface Waiter {
  wake(): void;
  /** Why the run should end, if it has not started. */
  stop?: SitegraphError;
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

  function stop(id: string, reason: SitegraphError): void {
    const waiter = waiters.get(id);
    if (waiter) waiter.stop = reason;
    waiter?.wake();
  }
  deps.bus.subscribe(OUTCOMES_CHANNEL, (id) => waiters.get(String(id))?.wake());
  deps.bus.subscribe(CANCEL_CHANNEL, (id) => stop(String(id), cancelled()));

  async function follow(request: ScrapeRequest, id: string, waiter: Waiter): Promise<Outcome> {
    const deadline = Date.now() + (request.policy?.maxMs ?? Number.POSITIVE_INFINITY);
    let lastSeen = Date.now();
    const enqueue = (): Promise<unknown> => jobs.add('run', request, { jobId: id });
    let woken = nextWake(waiter, deadline);
    void enqueue().catch(deps.report);
    for (;;) {
      await woken;
      woken = nextWake(waiter, deadline);
      const outcome = redis.status === 'ready' ? await redis.getdel(outcomeKey(id)) : undefined;
      if (outcome) return JSON.parse(outcome);
      const run = await deps.store.runs.get(id);
      if (!run || closed)
        throw new SitegraphError(
          'CANCELLED',
          `This gateway stopped waiting for ${id}, which stays in the shared queue.`,
        );
      if (hasEnded(run.status) && Date.now() - (run.finishedAt ?? 0) > SILENCE_MS && outcome === null)
        return withoutDetail(run);
      if (hasEnded(run.status)) continue;

      const reason = waiter.stop ?? (Date.now() >= deadline ? outOfTime() : undefined);
      // A job in a worker's hands cannot be removed, and that worker ends it.
      if (reason && run.status === 'QUEUED' && (outcome === undefined || (await jobs.remove(id))))
        return runScrape(request, deps, AbortSignal.abort(reason));
      if (outcome === undefined || (await jobs.getJob(id)) || (await redis.exists(workingKey(id))))
        lastSeen = Date.now();
      else if (run.status === 'QUEUED' || Date.now() - lastSeen > SILENCE_MS / 2) await enqueue();
    }
  }

  return {
    add(request) {
      const [id, waiter] = [request.id as string, { wake() {} }];
      waiters.set(id, waiter);
      return track(follow(request, id, waiter).finally(() => waiters.delete(id)));
    },
    drain,
    async close() {
      await consumer?.close();
      closed = true;
      for (const waiter of waiters.values()) waiter.wake();
      await drain();
      await jobs.close();
    },
  };
}

function nextWake(waiter: Waiter, deadline: number): Promise<void> {
  const left = deadline - Date.now();
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, left > 0 ? Math.min(CHECK_MS, left) : CHECK_MS).unref();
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

import { Worker as BullWorker, type Job, WaitingError } from 'bullmq';
import type { Redis } from 'ioredis';
import type { ScrapeRequest } from '../contracts/run.js';
import type { FullDeps } from '../engine/run/deps.js';
import { OPEN_PER_WORKER, Withdrawn, type Worker } from '../engine/runner/worker.js';
import { PREFIX } from './redis.js';

export const QUEUE = 'runs';
export const OUTCOMES_CHANNEL = 'outcomes';
/** A worker that has been silent for this long is taken for dead, and its run goes to another. */
export const SILENCE_MS = 10_000;
const OUTCOME_MS = 120_000;
/** How many runs a worker takes beyond those that can be under way, so that its own lines decide which is next. */
const SPARE_RUNS = 256;

export const outcomeKey = (id: string): string => `${PREFIX}:outcome:${id}`;
export const workingKey = (id: string): string => `${PREFIX}:working:${id}`;

/** Hands the shared queue's runs to `worker`. `close` waits for those that have started, and gives the others back. */
export function startConsumer(redis: Redis, worker: Worker, deps: FullDeps, size: number): { close(): Promise<void> } {
  async function work(job: Job<ScrapeRequest & { id: string }>, token?: string): Promise<void> {
    const request = job.data;
    // BullMQ's own lock is lost with Redis's memory. This mark comes back, and shows that the run is still in hand.
    const mark = (): Promise<unknown> => redis.set(workingKey(request.id), 1, 'PX', SILENCE_MS).catch(() => {});
    const marking = setInterval(mark, SILENCE_MS / 5);
    void mark();
    try {
      const outcome = await worker.work(request);
      await redis.set(outcomeKey(request.id), JSON.stringify(outcome), 'PX', OUTCOME_MS);
      deps.bus.publish(OUTCOMES_CHANNEL, request.id);
    } catch (error) {
      void redis.del(workingKey(request.id)).catch(() => {});
      if (!(error instanceof Withdrawn)) return deps.report(error);
      await job.moveToWait(token);
      throw new WaitingError();
    } finally {
      clearInterval(marking);
    }
  }

  const consumer = new BullWorker(QUEUE, work, {
    connection: redis,
    prefix: PREFIX,
    concurrency: size * OPEN_PER_WORKER + SPARE_RUNS,
    lockDuration: SILENCE_MS,
    stalledInterval: SILENCE_MS / 2,
    // The pipeline counts a run's attempts itself, and ends one that keeps killing its workers.
    maxStalledCount: 10,
  });
  // The connection reports an outage once. A job that Redis has forgotten is added again by its gateway.
  consumer.on('error', () => {});
  return {
    async close() {
      await consumer.pause(true);
      worker.withdraw();
      await consumer.close(redis.status !== 'ready');
    },
  };
}

import { Worker as BullWorker } from 'bullmq';
import type { Redis } from 'ioredis';
import type { ScrapeRequest } from '../contracts/run.js';
import type { FullDeps } from '../engine/run/deps.js';
import type { Worker } from '../engine/runner/worker.js';
import { PREFIX } from './redis.js';

export const QUEUE = 'runs';
export const OUTCOMES_CHANNEL = 'outcomes';
/** A worker that has been silent for this long is taken for dead, and its run goes to another. */
export const SILENCE_MS = 10_000;
const OUTCOME_MS = 120_000;

export const outcomeKey = (id: string): string => `${PREFIX}:outcome:${id}`;
export const workingKey = (id: string): string => `${PREFIX}:working:${id}`;

/** Takes runs from the shared queue, `size` at a time. `close` waits for those in hand. */
export function startConsumer(redis: Redis, worker: Worker, deps: FullDeps, size: number): { close(): Promise<void> } {
  async function work(request: ScrapeRequest & { id: string }): Promise<void> {
    // BullMQ's own lock is lost with Redis's memory. This mark comes back, and shows that the run is still in hand.
    const mark = (): Promise<unknown> => redis.set(workingKey(request.id), 1, 'PX', SILENCE_MS).catch(() => {});
    const marking = setInterval(mark, SILENCE_MS / 5);
    void mark();
    try {
      const outcome = await worker.work(request, (start) => start());
      await redis.set(outcomeKey(request.id), JSON.stringify(outcome), 'PX', OUTCOME_MS);
      deps.bus.publish(OUTCOMES_CHANNEL, request.id);
    } catch (error) {
      deps.report(error);
    } finally {
      clearInterval(marking);
    }
  }

  const consumer = new BullWorker(QUEUE, (job) => work(job.data), {
    connection: redis,
    prefix: PREFIX,
    concurrency: size,
    lockDuration: SILENCE_MS,
    stalledInterval: SILENCE_MS / 2,
    // The pipeline counts a run's attempts itself, and ends one that keeps killing its workers.
    maxStalledCount: 10,
  });
  // The connection reports an outage once. A job that Redis has forgotten is added again by its gateway.
  consumer.on('error', () => {});
  return { close: () => consumer.close(redis.status !== 'ready') };
}

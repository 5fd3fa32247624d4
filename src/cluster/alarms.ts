import { Queue, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Alarms } from '../contracts/coordination.js';
import { PREFIX } from './redis.js';

const QUEUE = 'schedules';
/** A machine may die between hearing an alarm and moving its time on. */
const AGAIN_MS = 1000;

/** One of BullMQ's job schedulers for each time. Those that Redis forgets come back with the next `set`. */
export function createSharedAlarms(redis: Redis, ring: () => void): Alarms {
  const options = { connection: redis, prefix: PREFIX };
  const queue = new Queue(QUEUE, { ...options, defaultJobOptions: { removeOnComplete: true, removeOnFail: true } });
  // The connection reports an outage once.
  queue.on('error', () => {});
  let listener: Worker | undefined;
  return {
    async set(times) {
      if (redis.status !== 'ready') return;
      if (times.size) listener ??= new Worker(QUEUE, async () => ring(), options).on('error', () => {});
      const known = new Map((await queue.getJobSchedulers()).map(({ key, startDate }) => [key, startDate]));
      for (const name of known.keys()) if (!times.has(name)) await queue.removeJobScheduler(name);
      for (const [name, startDate] of times)
        if (known.get(name) !== startDate) await queue.upsertJobScheduler(name, { startDate, every: AGAIN_MS });
    },
    async close() {
      await listener?.close(true);
      await queue.close();
    },
  };
}

import type { Store } from '../contracts/store.js';
import { createSharedLocks } from '../engine/run/locks.js';
import { createLocalQueue } from '../engine/runner/queue.js';
import { checkStore } from '../store/open.js';
import { createSharedAlarms } from './alarms.js';
import type { Backing, BackingOptions } from './backing.js';
import { openRedisBackend } from './cache.js';
import { createSharedQueue } from './queue.js';
import { checkRedis, connectRedis, createRedisBus, createRedisLatch, createRedisPacer } from './redis.js';

export async function sharedBacking(
  url: string,
  store: Store,
  { workers, isLasting, maxCacheMb, report }: BackingOptions,
): Promise<Backing> {
  const redis = await connectRedis(url, report);
  await checkRedis(redis).catch((error) => {
    redis.disconnect();
    throw error;
  });
  const listener = await connectRedis(url, () => {});
  return {
    store,
    bus: await createRedisBus(redis, listener),
    locks: createSharedLocks(createRedisLatch(redis), report),
    pacer: createRedisPacer(redis),
    cacheBackend: await openRedisBackend(url, maxCacheMb * 2 ** 20),
    createQueue: (worker, deps) =>
      isLasting || !workers ? createSharedQueue(redis, worker, deps, workers) : createLocalQueue(worker),
    createAlarms: (ring) => createSharedAlarms(redis, ring),
    async check() {
      if (redis.status !== 'ready') throw new Error('Redis is away');
      await Promise.all([redis.ping(), checkStore(store)]);
    },
    async close() {
      // What was published last must still go out.
      if (redis.status === 'ready') await redis.ping();
      redis.disconnect();
      listener.disconnect();
      await store.close();
    },
  };
}

import KeyvRedis from '@keyv/redis';
import Keyv from 'keyv';
import type { Backend } from './backend.js';

/** The cache that machines share. While Redis is away it misses at once, where the queue waits. */
export async function openRedisBackend(url: string, namespace: string): Promise<Backend> {
  const reconnectStrategy = (tries: number): number => Math.min(tries * 100, 1000);
  const store = new KeyvRedis({ url, disableOfflineQueue: true, socket: { reconnectStrategy } });
  const keyv = new Keyv<string>({ store, namespace });
  // The queue's connection reports the outage, once.
  keyv.on('error', () => {});
  await store.getClient();
  return {
    get: (key) => keyv.get(key),
    setMany: (entries) => keyv.setMany(entries),
    close: () => store.disconnect(true),
  };
}

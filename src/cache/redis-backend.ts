import KeyvRedis from '@keyv/redis';
import Keyv from 'keyv';

/** The cache that machines share. While Redis is away it misses at once, where the queue waits. */
export async function openRedisBackend(url: string, namespace: string): Promise<Keyv<string>> {
  const store = new KeyvRedis({
    url,
    disableOfflineQueue: true,
    socket: { reconnectStrategy: (tries: number) => Math.min(tries * 100, 1000) },
  });
  const backend = new Keyv<string>({ store, namespace });
  await store.getClient();
  return backend;
}

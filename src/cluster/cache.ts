import Keyv, { type KeyvBridgeStore } from 'keyv';
import type { Backend } from '../cache/backend.js';
import { connectRedis, PREFIX } from './redis.js';

const NAMESPACE = `${PREFIX}:cache`;
/** About what Redis spends on an entry beside its key and value, with its line in the list of writes. */
const OVERHEAD_BYTES = 250;

// BullMQ needs a Redis that evicts nothing, so the cache bounds itself. KEYS[2] lists each write as "size key", KEYS[3]
// sums those sizes, and the oldest entries are deleted until the sum is within ARGV[3].
const SET = `local size = #KEYS[1] + #ARGV[1] + ${OVERHEAD_BYTES}
local total = tonumber(redis.call('get', KEYS[3]) or 0) + size
while total > tonumber(ARGV[3]) do
  local oldest = redis.call('lpop', KEYS[2])
  if not oldest then total = size break end
  local bytes, key = string.match(oldest, '^(%d+) (.*)$')
  redis.call('del', key)
  total = total - tonumber(bytes)
end
redis.call('set', KEYS[1], ARGV[1], 'px', ARGV[2])
redis.call('rpush', KEYS[2], size .. ' ' .. KEYS[1])
redis.call('set', KEYS[3], string.format('%d', total))`;

/** The cache that machines share, within `maxBytes`. While Redis is away it misses at once, where the queue waits. */
export async function openRedisBackend(url: string, maxBytes: number): Promise<Backend> {
  // The queue's connection reports an outage, once.
  const redis = await connectRedis(url, () => {}, { enableOfflineQueue: false, maxRetriesPerRequest: 0 });
  const set: KeyvBridgeStore['set'] = (key, value, ttl = 1) =>
    redis.eval(SET, 3, key, `${NAMESPACE}-writes`, `${NAMESPACE}-bytes`, value, Math.ceil(ttl), Math.floor(maxBytes));
  const store: KeyvBridgeStore = {
    get: async (key) => (await redis.get(key)) ?? undefined,
    set,
    setMany: (entries) => Promise.all(entries.map(({ key, value, ttl }) => set(key, value, ttl))),
    delete: async (key) => (await redis.del(key)) > 0,
    clear: () => Promise.reject(new Error('The shared cache is never cleared; its entries expire.')),
  };
  const keyv = new Keyv<string>({ store, namespace: NAMESPACE });
  keyv.on('error', () => {});
  return {
    get: (key) => keyv.get(key),
    setMany: (entries) => keyv.setMany(entries),
    close: async () => redis.disconnect(),
  };
}

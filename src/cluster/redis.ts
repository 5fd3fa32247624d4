import { randomUUID } from 'node:crypto';
import { Redis, type RedisOptions } from 'ioredis';
import type { Bus, Latch, Pacer } from '../contracts/coordination.js';
import { messageOf, SitegraphError } from '../contracts/failure.js';
import { createLocalBus } from '../engine/run/locks.js';

export const PREFIX = 'sitegraph';
/** The first with GETDEL. */
const OLDEST_VERSION = '6.2';

/** While Redis is away, commands wait for it to come back unless `options` say otherwise. Only the first connection may fail. */
export async function connectRedis(
  url: string,
  report: (error: unknown) => void,
  options: Pick<RedisOptions, 'enableOfflineQueue' | 'maxRetriesPerRequest'> = {},
): Promise<Redis> {
  const redis = new Redis(url, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: (tries) => Math.min(tries * 100, 1000),
    ...options,
  });
  let [fault, reported]: [unknown, boolean] = [undefined, true];
  redis.on('ready', () => {
    reported = false;
  });
  redis.on('error', (error) => {
    fault = error;
    if (!reported)
      report(new SitegraphError('NETWORK', `Redis is away (${messageOf(error)}). Work waits until it is back.`));
    reported = true;
  });
  try {
    await redis.connect();
    return redis;
  } catch (error) {
    redis.disconnect();
    throw new SitegraphError('NETWORK', `Redis could not be reached: ${messageOf(fault ?? error)}.`, {
      hint: 'Check --redis, and that the server is up.',
    });
  }
}

/** Throws for a server that answers, but on which runs would fail. */
export async function checkRedis(redis: Redis): Promise<void> {
  const info = await redis.info();
  const fact = (name: string): string => new RegExp(`^${name}:(\\S*)`, 'm').exec(info)?.[1] ?? '';
  const refusal = (cause: string, hint: string): SitegraphError =>
    new SitegraphError('BAD_INPUT', `The server at --redis ${cause}.`, { hint });
  const version = fact('redis_version');
  if (version && version.localeCompare(OLDEST_VERSION, 'en', { numeric: true }) < 0)
    throw refusal(`is Redis ${version}, and Sitegraph needs ${OLDEST_VERSION} or later`, 'Upgrade it.');
  if (fact('cluster_enabled') === '1')
    throw refusal('is a node of a Redis Cluster, which Sitegraph cannot use', 'Give a Redis with cluster mode off.');
  if (fact('role') === 'slave') throw refusal('is a replica', 'Give the address of its primary.');
}

/** Listeners in this process hear a message at once, and so also while Redis is away. */
export async function createRedisBus(redis: Redis, listener: Redis): Promise<Bus> {
  const [local, self] = [createLocalBus(), randomUUID()];
  // Channels are shared by all of a server's databases.
  const topic = `${PREFIX}:${redis.options.db ?? 0}`;
  listener.on('message', (_, text) => {
    const { from, channel, message } = JSON.parse(text);
    if (from !== self) local.publish(channel, message);
  });
  await listener.subscribe(topic);
  return {
    subscribe: local.subscribe,
    publish(channel, message) {
      local.publish(channel, message);
      redis.publish(topic, JSON.stringify({ from: self, channel, message })).catch(() => {});
    },
  };
}

const TAKE = `local holder = redis.call('get', KEYS[1])
if holder and holder ~= ARGV[1] then return 0 end
redis.call('set', KEYS[1], ARGV[1], 'px', ARGV[2])
return 1`;
const RELEASE = `if redis.call('get', KEYS[1]) == ARGV[1] then redis.call('del', KEYS[1]) end`;

export function createRedisLatch(redis: Redis): Latch {
  return {
    take: async (name, holder, ms) => (await redis.eval(TAKE, 1, `${PREFIX}:lock:${name}`, holder, ms)) === 1,
    release: async (name, holder) => void (await redis.eval(RELEASE, 1, `${PREFIX}:lock:${name}`, holder)),
  };
}

// The memory pacer's rule, by Redis's clock, so that machines need not agree on the time.
const RESERVE = `local time = redis.call('time')
local now = time[1] * 1000 + time[2] / 1000
local earliest = now + math.max(redis.call('pttl', KEYS[2]), 0)
local rate, burst = tonumber(ARGV[1]), tonumber(ARGV[2])
if rate <= 0 then return math.ceil(earliest - now) end
local interval, due = 1000 / rate, tonumber(redis.call('get', KEYS[1]) or 0)
local turn = math.max(earliest, due - (burst - 1) * interval)
due = math.max(due, turn) + interval
redis.call('set', KEYS[1], string.format('%.3f', due), 'px', math.ceil(due - now))
return math.ceil(turn - now)`;
const PAUSE = `if redis.call('pttl', KEYS[1]) < tonumber(ARGV[1]) then redis.call('set', KEYS[1], 1, 'px', ARGV[1]) end`;

export function createRedisPacer(redis: Redis): Pacer {
  return {
    reserve: async (lane, perSecond, burst) =>
      Number(await redis.eval(RESERVE, 2, `${PREFIX}:pace:${lane}`, `${PREFIX}:pause:${lane}`, perSecond, burst)),
    pause: async (lane, ms) => void (await redis.eval(PAUSE, 1, `${PREFIX}:pause:${lane}`, Math.max(Math.ceil(ms), 1))),
  };
}

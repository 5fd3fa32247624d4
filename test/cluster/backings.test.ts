import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { action } from 'sitegraph';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { openRedisBackend } from '../../src/cluster/cache.js';
import { NAMES, productPage, startShop } from '../gateway/shop.js';
import { errorsOf, startGateway, tempFolder } from '../support/gateway.js';
import { lacksServers, startPostgres, startRedis } from '../support/servers.js';

let postgres;
beforeAll(async () => {
  if (!lacksServers) postgres = await startPostgres();
});
afterAll(() => postgres?.stop());

async function redisUrl() {
  const redis = await startRedis();
  onTestFinished(async () => void (await redis.stop()));
  return redis.url;
}

const BACKINGS = {
  'SQLite and the local queue': async () => ({ data: tempFolder() }),
  'PostgreSQL and Redis': async () => ({ database: await postgres.database(), redis: await redisUrl() }),
};
const KITE = '{ shop { product(slug: "kite") { name } } }';
const START =
  'mutation ($slug: JSON) { startRun(request: { source: "shop", operation: "product", input: $slug }) { id } }';

describe.each(Object.keys(BACKINGS))('two gateways on %s', (name) => {
  const test = it.skipIf(lacksServers && name.includes('Redis'));

  async function start(settings = {}) {
    const like = action({ api: (_, ctx) => ctx.fetch('/like', { method: 'POST' }) });
    const shop = await startShop({ source: { mutations: { like } } });
    const options = { ...shop.options, ...(await BACKINGS[name]()), ...settings };
    const [a, b] = await Promise.all([startGateway(options), startGateway(options)]);
    return { shop, a, b };
  }

  test('list documents by prefix in the order of their bytes, and lose no update', async () => {
    const { a, b } = await start();
    const [ours, theirs] = [a.deps.store.records, b.deps.store.records];
    for (const key of ['a/b', 'a/B', 'a/é', 'a/_', 'a', 'ab', 'b/a'])
      await ours.put('things', key, { key: `${key}\u0000` });
    expect((await theirs.list('things', { prefix: 'a/' })).map(({ key }) => key)).toEqual(['a/B', 'a/_', 'a/b', 'a/é']);
    expect(await theirs.list('things', { after: 'a/b', limit: 1 })).toEqual([
      { key: 'a/é', value: { key: 'a/é\u0000' } },
    ]);
    expect([await theirs.delete('things', 'a'), await ours.delete('things', 'a')]).toEqual([true, false]);

    await Promise.all(
      Array.from({ length: 20 }, (_, n) => (n % 2 ? ours : theirs).update('counts', 'n', (count = 0) => count + 1)),
    );
    expect(await ours.get('counts', 'n')).toBe(20);
  });

  test('refuse a key with a NUL, and do not take it for a shorter one', async () => {
    const { records } = (await start()).a.deps.store;
    await records.put('things', 'a', 1);
    await expect(records.put('things', 'a\u0000b', 2)).rejects.toThrow('has a NUL character');
    expect(await records.get('things', 'a')).toBe(1);
  });

  test('page through the same runs, and prune them with their events', async () => {
    const { a, b } = await start();
    const ids = [];
    for (const name of NAMES)
      ids.unshift(
        (await a.query(`{ shop { product(slug: "${name.toLowerCase()}") { name } } }`)).extensions.cost.runs[0],
      );
    const { runs } = b.deps.store;
    const grant = { name: 'key', sources: ['shop'], profiles: [] };
    expect((await runs.list({ limit: 2, after: ids[1], statuses: ['SUCCEEDED'], grant })).map(({ id }) => id)).toEqual(
      ids.slice(2, 4),
    );
    expect(await runs.list({ limit: 2, grant: { name: 'key', sources: [] } })).toEqual([]);
    await runs.prune({ before: 0, keep: 2 });
    expect([
      (await runs.list({ limit: 9 })).length,
      await runs.events(ids[4], 0),
      (await runs.events(ids[0], 1)).length,
    ]).toEqual([2, [], 2]);
  });

  test('share a cache and its cursors, and a write on one invalidates it on the other', async () => {
    const { shop, a, b } = await start();
    const { endCursor } = (await a.query('{ shop { products(first: 4) { pageInfo { endCursor } } } }')).data.shop
      .products.pageInfo;
    expect(
      (await b.query(`{ shop { products(after: "${endCursor}") { nodes { name } } } }`)).data.shop.products.nodes,
    ).toEqual([{ name: 'Compass' }]);
    await a.query(KITE);
    await sleep(200);
    expect((await b.query(KITE)).extensions.cost.runs).toEqual([]);

    shop.routes['/products/kite'] = productPage('Changed');
    await a.query('mutation { shopLike { done } }');
    expect((await b.query(KITE)).data.shop.product.name).toBe('Changed');
  });

  test('do a write once when both are sent its key', async () => {
    const { shop, a, b } = await start();
    const results = await Promise.all(
      [a, b, a, b].map((gateway) => gateway.query('mutation { shopLike(idempotencyKey: "k") { done } }')),
    );
    expect([results.flatMap(errorsOf), shop.hits('/like')]).toEqual([[], 1]);
  });

  test("follow and cancel each other's runs, running or queued", async () => {
    const { shop, a, b } = await start({ workers: 1 });
    shop.routes['/products/kite'] = () => undefined;
    const ids = [];
    for (const _ of [1, 2, 3]) ids.push((await a.query(START, { slug: { slug: 'kite' } })).data.startRun.id);
    await vi.waitUntil(() => shop.hits('/products/kite'), { timeout: 30_000 });
    for (const id of ids.reverse()) {
      const events = await b.subscribe(`subscription { runEvents(runId: "${id}") { ... on RunFinished { status } } }`);
      await b.query(`mutation { cancelRun(id: "${id}") { id } }`);
      let last;
      for await (const { data } of events) last = data.runEvents;
      expect(last).toEqual({ status: 'CANCELLED' });
    }
  });

  test('take turns with a lock', async () => {
    const { a, b } = await start();
    const inside = [];
    let count = 0;
    const work = async () => {
      inside.push(++count);
      await sleep(20);
      count -= 1;
    };
    await Promise.all([a, b, a, b].map(({ deps }) => deps.locks.hold('login', work)));
    expect(inside).toEqual([1, 1, 1, 1]);
  });
});

it.each([
  [{ redis: 'redis://127.0.0.1:1' }, /Redis could not be reached/],
  [{ database: 'postgres://me:hunter2@127.0.0.1:1/db' }, /^PostgreSQL could not be used(?!.*hunter2)/],
  [{ workers: 0 }, /no run would ever start/],
])('refuses to start with %j', async (settings, message) => {
  await expect(startGateway(settings)).rejects.toThrow(message);
});

it.skipIf(lacksServers)('keeps the shared cache within its size in a Redis that evicts nothing', async () => {
  const url = await redisUrl();
  const [cache, redis] = [await openRedisBackend(url, 2 ** 20), new Redis(url)];
  onTestFinished(() => cache.close().then(() => redis.disconnect()));
  await redis.set('other', 'kept');
  const value = 'x'.repeat(10_000);
  await cache.setMany(Array.from({ length: 500 }, (_, n) => ({ key: `page ${n}`, value, ttl: 60_000 })));
  expect([await cache.get('page 0'), await cache.get('page 499')]).toEqual([undefined, value]);
  const entries = await redis.keys('sitegraph:cache::*');
  expect(entries.length).toBeGreaterThan(90);
  expect(entries.length * value.length).toBeLessThan(2 ** 20);
  expect(await redis.pttl(entries[0])).toBeGreaterThan(50_000);
  expect(await redis.get('other')).toBe('kept');
});

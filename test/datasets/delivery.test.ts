import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { nextTime } from '../../src/datasets/schedule.js';
import { errorsOf, startGateway } from '../support/gateway.js';
import { lacksServers, startRedis } from '../support/servers.js';
import { startSite } from '../support/site.js';
import { clientOf, SECRET, startReceiver, startShop, startSynced, useStores } from './shop.js';

const storeOf = useStores();
const PATIENCE = { timeout: 30_000, interval: 20 };
const syncsOf = async (client) => (await client.ask('{ runs(first: 100) { nodes { createdAt } } }')).runs.nodes;

it('replays changes from any seq to a subscriber, and then follows', async () => {
  const { shop, gateway, toys } = await startSynced({ count: 3 });
  for (const stock of [8, 0]) {
    shop.toys[0].stock = stock;
    await toys.sync();
  }
  const events = await gateway.subscribe('subscription { changes(dataset: "toys", after: 3) { seq after } }');
  const next = async () => (await events.next()).value?.data.changes;
  expect([await next(), await next()]).toMatchObject([
    { seq: 4, after: { stock: 8 } },
    { seq: 5, after: { stock: 0 } },
  ]);
  shop.toys[0].stock = 9;
  await clientOf(await startGateway(shop.options)).sync();
  expect(await next()).toMatchObject({ seq: 6, after: { stock: 9 } });
  await toys.ask('mutation { removeDataset(name: "toys") }');
  expect(await next()).toBeUndefined();
});

it('warns a reader who is ahead of the changes', async () => {
  const { gateway } = await startSynced({ count: 3 });
  const warningsAfter = async (seq) =>
    (await gateway.query(`{ dataset(name: "toys") { changes(after: ${seq}) { seq } } }`)).extensions.warnings;
  expect([await warningsAfter(3), await warningsAfter(4)]).toMatchObject([[], [{ code: 'NOT_FOUND' }]]);
});

describe('a webhook', () => {
  it('gets every change, signed and in order, though it is down and the gateway restarts', async () => {
    const receiver = await startReceiver();
    const { shop, gateway, toys } = await startSynced({ input: receiver.input });
    await gateway.drain();
    expect(receiver.accepted[0].message).toMatchObject({
      type: 'dataset.changes',
      timestamp: expect.any(String),
      data: { dataset: 'toys' },
    });

    receiver.status = 500;
    receiver.ids.length = 0;
    for (const stock of [8, 0]) {
      shop.toys[0].stock = stock;
      await toys.sync();
    }
    await gateway.drain();
    const { webhook } = (await toys.ask('{ dataset(name: "toys") { webhook { delivered failure signed } } }')).dataset;
    expect(webhook).toEqual({ delivered: 12, failure: `${receiver.site.origin} answered 500.`, signed: true });
    await toys.save({ webhook: receiver.input.webhook });
    await gateway.shutdown();

    receiver.status = 200;
    const again = clientOf(await startGateway(shop.options));
    await vi.waitUntil(() => receiver.changes().length === 14, PATIENCE);
    expect(receiver.changes()).toEqual(await again.changes());
    expect(receiver.ids.slice(0, -1)).toEqual(receiver.ids.slice(1).map(() => receiver.ids[0]));
    const stored = ['', '-wal'].map((suffix) =>
      readFileSync(join(shop.options.data, `store.sqlite${suffix}`), 'latin1'),
    );
    expect(stored.join()).not.toContain(SECRET.slice(6));
  });

  it('is tried again after longer and longer waits, and a redirect is not followed', async () => {
    const times = [];
    const site = await startSite({
      '/hook': () => times.push(Date.now()) && { status: 307, headers: { location: '/other' } },
    });
    await startSynced({ count: 1, input: { webhook: `${site.origin}/hook` } });
    await vi.waitUntil(() => times.length === 3, PATIENCE);
    expect([times[1] - times[0] >= 1000, times[2] - times[1] >= 2000, site.hits('/other')]).toEqual([true, true, 0]);
  });

  it('that never answers delays no sync, no other webhook and no shutdown', async () => {
    const [dead, receiver] = [await startSite({ '/hook': () => undefined }), await startReceiver()];
    const { gateway } = await startSynced({ input: { webhook: `${dead.origin}/hook` } });
    const other = clientOf(gateway, 'other');
    await other.save(receiver.input);
    await other.sync();
    await vi.waitUntil(() => receiver.changes().length === 12, PATIENCE);
    expect(dead.visits.map(({ response }) => response.closed)).toEqual([false]);
    const began = Date.now();
    await gateway.shutdown();
    expect(Date.now() - began).toBeLessThan(4000);
  });

  it('must pass the outbound gate, when it is saved and when it is sent', async () => {
    const [shop, receiver] = [await startShop(1), await startReceiver()];
    const open = (allowPrivate) => startGateway({ ...shop.options, onlyHosts: undefined, allowPrivate });
    const strict = await open([]);
    const refused = await clientOf(strict).trySave(receiver.input);
    expect([errorsOf(refused), refused.errors[0].message]).toEqual([
      ['FORBIDDEN saveDataset'],
      expect.stringContaining('--allow-private 127.0.0.1'),
    ]);

    const lenient = await open(['127.0.0.1']);
    const badSecret = await clientOf(lenient).trySave({ ...receiver.input, webhookSecret: 'hunter2' });
    expect(badSecret.errors[0].message).toMatch(/^The webhookSecret is not "whsec_"[^2]*32\)$/);
    await clientOf(lenient).save(receiver.input);
    await lenient.shutdown();
    await clientOf(strict).sync();
    await strict.drain();
    const { dataset } = await clientOf(strict).ask('{ dataset(name: "toys") { webhook { failure } } }');
    expect([dataset.webhook.failure, receiver.site.visits]).toEqual([expect.stringContaining('private network'), []]);
  });
});

describe('a schedule', () => {
  it.each([
    ['15m', '2026-03-27T12:15:00Z'],
    [' Every 2 Hours ', '2026-03-27T14:00:00Z'],
    ['1.5d', '2026-03-29T00:00:00Z'],
    ['30 6 * * 1-5', '2026-03-30T06:30:00Z'],
    ['*/10 * * * * *', '2026-03-27T12:00:10Z'],
    ['@daily', '2026-03-28T00:00:00Z'],
    ['CRON_TZ=Europe/Berlin 30 6 * * MON', '2026-03-30T04:30:00Z'],
  ])('of "%s" next fires at %s', async (schedule, time) => {
    expect(await nextTime(schedule, Date.parse('2026-03-27T12:00:00Z'), '')).toBe(Date.parse(time));
  });

  it('survives a restart, and fires once for all the times that it has missed', async () => {
    const shop = await startShop(2);
    const first = await startGateway({ ...shop.options, recover: false });
    await clientOf(first).save({ schedule: '1h' });
    await first.deps.store.datasets.update(await first.services.datasets.get('toys'), (dataset) => {
      dataset.nextSyncAt -= 5 * 3_600_000;
    });
    await sleep(700);
    expect(shop.site.visits).toEqual([]);
    await first.shutdown();

    const toys = clientOf(await startGateway(shop.options));
    await vi.waitUntil(async () => (await toys.rows()).length === 2, PATIENCE);
    await sleep(1200);
    const { nextSyncAt } = (await toys.ask('{ dataset(name: "toys") { nextSyncAt } }')).dataset;
    expect([(await syncsOf(toys)).length, Math.round((Date.parse(nextSyncAt) - Date.now()) / 60_000)]).toEqual([1, 60]);
  });

  it.skipIf(lacksServers)(
    'fires once across several machines, as its webhook does, though Redis restarts empty',
    async () => {
      const [shop, receiver, redis] = [await startShop(2), await startReceiver(), await startRedis()];
      onTestFinished(async () => void (await redis.stop()));
      const options = { ...shop.options, ...(await storeOf('PostgreSQL')), redis: redis.url, report: () => {} };
      const machines = [await startGateway(options), await startGateway(options), await startGateway(options)];
      const toys = clientOf(machines[0]);
      await toys.save({ schedule: '*/2 * * * * *', ...receiver.input });
      await vi.waitUntil(async () => (await syncsOf(toys)).length >= 2, PATIENCE);
      await vi.waitUntil(
        async () =>
          (await toys.ask('{ dataset(name: "toys") { lastSync { finishedAt } } }')).dataset.lastSync.finishedAt,
        PATIENCE,
      );
      await redis.restart();
      shop.toys[0].stock = 0;
      await vi.waitUntil(() => receiver.changes().length === 3, PATIENCE);

      const slots = (await syncsOf(toys)).map(({ createdAt }) => Math.floor(Date.parse(createdAt) / 2000));
      expect(slots).toEqual([...new Set(slots)]);
      expect(receiver.ids).toEqual([...new Set(receiver.ids)]);
      expect(await clientOf(machines[2]).rows()).toEqual(shop.truth());

      const queue = new Queue('schedules', { connection: { url: redis.url }, prefix: 'sitegraph' });
      onTestFinished(() => queue.close());
      await vi.waitUntil(async () => (await queue.getJobSchedulersCount()) === 1, PATIENCE);
      await toys.save({});
      await vi.waitUntil(async () => (await queue.getJobSchedulersCount()) === 0, PATIENCE);
    },
  );
});

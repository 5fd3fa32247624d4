import { action, defineSource, entity, one, z } from 'sitegraph';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { LIMITS } from '../../src/contracts/limits.js';
import { createSlots } from '../../src/contracts/slots.js';
import { createGate } from '../../src/engine/web/gate.js';
import { errorsOf, startGateway } from '../support/gateway.js';
import { lacksServers, startRedis } from '../support/servers.js';
import { startSite } from '../support/site.js';

const PATIENCE = { timeout: 30_000, interval: 10 };

/** A site whose pages, once `hold` is called, are answered only by `answer`. */
async function startHost(name, options = {}) {
  const [page, waiting] = [({ url }) => `<h1>Item ${url.pathname.slice(1)}</h1>`, []];
  const site = await startSite({ '*': page });
  const fields = { id: z.string(), name: z.string() };
  const Item = entity('Item', { key: 'id', url: '/{id}', fields, read: { name: 'h1' }, ...options.entity });
  const like = action({ input: { id: z.string() }, api: ({ id }, ctx) => ctx.text(`/${id}`, { method: 'POST' }) });
  const parts = { name, origin: site.origin, robots: false, queries: { item: one(Item) }, mutations: { like } };
  return {
    ...site,
    source: defineSource({ ...parts, ...options.source }),
    waiting,
    hold() {
      site.routes['*'] = (visit) => new Promise((resolve) => waiting.push(() => resolve(page(visit))));
    },
    answer: () => waiting.shift()(),
    release() {
      site.routes['*'] = page;
      for (const answer of waiting.splice(0)) answer();
    },
  };
}

const startRuns = (gateway, source, count) =>
  Promise.all(
    Array.from({ length: count }, (_, n) =>
      gateway.services.runs.start({ source, operation: 'item', input: { id: `batch${n}` } }),
    ),
  );
const nameOf = async (gateway, source, id) =>
  (await gateway.query(`{ it: ${source} { item(id: "${id}") { name } } }`)).data.it.item?.name;
const cancel = (gateway, runs) => Promise.all(runs.map(({ id }) => gateway.services.runs.cancel(id)));

describe.each(['one process', 'BullMQ'])('in %s', (backing) => {
  const test = it.skipIf(lacksServers && backing === 'BullMQ');
  async function start(hosts, settings = {}) {
    const redis = backing === 'BullMQ' ? await startRedis() : undefined;
    onTestFinished(async () => void (await redis?.stop()));
    const options = { sources: hosts.map(({ source }) => source), redis: redis?.url, workers: 2, ...settings };
    const gateway = await startGateway(options);
    onTestFinished(() => {
      for (const host of hosts) host.release();
    });
    return Object.assign(gateway, { options });
  }

  test('another host is answered while 400 runs wait for one that answers none, and more for one that said 429', async () => {
    const [slow, limited, well] = await Promise.all(['slow', 'limited', 'well'].map((name) => startHost(name)));
    slow.hold();
    limited.routes['*'] = { status: 429, headers: { 'retry-after': '25' } };
    const gateway = await start([slow, limited, well]);
    await startRuns(gateway, 'slow', 400);
    const paused = await startRuns(gateway, 'limited', 20);
    await vi.waitUntil(() => slow.visits.length === 2 && limited.visits.length, PATIENCE);

    expect(await nameOf(gateway, 'well', 'a')).toBe('Item a');
    expect([slow.visits.length, limited.visits.length <= 2]).toEqual([2, true]);
    expect(await gateway.services.runs.list({ statuses: ['QUEUED', 'RUNNING'], limit: 999 })).toHaveLength(420);
    await cancel(gateway, paused.reverse());
  });

  test("a query goes before the host's queued runs", async () => {
    const slow = await startHost('slow', { source: { concurrency: 1 } });
    slow.hold();
    const gateway = await start([slow]);
    await startRuns(gateway, 'slow', 40);
    await vi.waitUntil(() => slow.waiting.length, PATIENCE);
    const name = nameOf(gateway, 'slow', 'query');
    const running = () => gateway.services.runs.list({ statuses: ['RUNNING'], limit: 9 });
    await vi.waitUntil(async () => (await running()).length === 3, PATIENCE);
    slow.answer();
    await vi.waitUntil(() => slow.waiting.length, PATIENCE);
    slow.release();
    expect([await name, slow.requestedPaths()[1]]).toEqual(['Item query', '/query']);
    await gateway.drain();
    expect(slow.visits).toHaveLength(41);
  });

  test("runs that wait for another run's learning hold no worker", async () => {
    const entity = { read: undefined, examples: [{ id: 'a', name: 'Item a' }] };
    const [slow, well] = await Promise.all([startHost('slow', { entity }), startHost('well')]);
    slow.hold();
    const gateway = await start([slow, well], { workers: 1 });
    await startRuns(gateway, 'slow', 1);
    await vi.waitUntil(() => slow.waiting.length, PATIENCE);
    const name = nameOf(gateway, 'slow', 'b');
    await vi.waitUntil(async () => (await gateway.deps.store.runs.count('RUNNING')) === 2, PATIENCE);
    expect(await nameOf(gateway, 'well', 'a')).toBe('Item a');
    slow.release();
    expect(await name).toBe('Item b');
  });

  test('a write that was only waiting for its turn is not in doubt, and its key stays free', async () => {
    const slow = await startHost('slow', { source: { concurrency: 1 } });
    slow.hold();
    const gateway = await start([slow], { workers: 4 });
    const { runs } = gateway.services;
    const write = (id) => ({ source: 'slow', operation: 'like', input: { id }, allowWrites: true, idempotencyKey: id });
    const sent = await runs.start(write('sent'));
    await vi.waitUntil(() => slow.waiting.length, PATIENCE);
    const unsent = await runs.start(write('unsent'));
    await vi.waitUntil(async () => (await runs.get(unsent.id)).status === 'RUNNING', PATIENCE);

    const ended = [await runs.cancel(unsent.id), await runs.cancel(sent.id)];
    expect(ended.map(({ failure }) => failure.code)).toEqual(['CANCELLED', 'EFFECT_UNKNOWN']);
    slow.release();
    const again = await gateway.query(
      'mutation { a: slowLike(id: "unsent", idempotencyKey: "unsent") { done } b: slowLike(id: "sent", idempotencyKey: "sent") { done } }',
    );
    expect([errorsOf(again), slow.requestedPaths()]).toEqual([['EFFECT_UNKNOWN b'], ['/sent', '/unsent']]);
  });

  if (backing === 'BullMQ') {
    test('a gateway that stops leaves its queued runs to the next, which does each once', async () => {
      const slow = await startHost('slow');
      slow.hold();
      const first = await start([slow], { report() {} });
      await startRuns(first, 'slow', 40);
      await vi.waitUntil(() => slow.waiting.length === 2, PATIENCE);
      const stopped = first.shutdown();
      setTimeout(slow.release, 200);
      await stopped;
      expect(slow.visits).toHaveLength(2);

      const { deps } = await startGateway({ ...first.options, data: first.settings.data });
      await vi.waitUntil(async () => (await deps.store.runs.count('SUCCEEDED')) === 40, { timeout: 10_000 });
      expect(slow.visits).toHaveLength(40);
    });
  }
});

describe('a queue of 20', () => {
  const { queuedRuns } = LIMITS;
  beforeAll(() => void Object.assign(LIMITS, { queuedRuns: 20 }));
  afterAll(() => void Object.assign(LIMITS, { queuedRuns }));

  it('gives one host half, and still takes its queries and the runs of another', async () => {
    const [slow, well] = await Promise.all([startHost('slow'), startHost('well')]);
    slow.hold();
    const gateway = await startGateway({ sources: [slow.source, well.source] });
    await startRuns(gateway, 'slow', 10);
    await expect(startRuns(gateway, 'slow', 1)).rejects.toThrow(/10 runs for 127.0.0.1:\d+ are already waiting/);
    expect(await startRuns(gateway, 'well', 3)).toHaveLength(3);
    const name = nameOf(gateway, 'slow', 'query');
    await vi.waitUntil(async () => (await gateway.deps.store.runs.count()) === 14, PATIENCE);
    slow.release();
    expect(await name).toBe('Item query');
  });
});

it('takes turns between lanes, queries first, and lets the background go now and then', async () => {
  const [slots, order] = [createSlots(), []];
  const release = slots.seize('line');
  const wait = (lane, count, isBackground = false) =>
    Array.from({ length: count }, () =>
      slots.take('line', 1, undefined, { lane, isBackground }).then((leave) => order.push(lane) && leave()),
    );
  const all = [...wait('.', 2, true), ...wait('a', 9), ...wait('b', 2)];
  release();
  await Promise.all(all);
  expect(order.join('')).toBe('ababaaaa.aaa.');
});

it.each(['admitRun', 'admitFetch'])(
  '60 that are cancelled in %s have reserved one turn, and the next gets it',
  async (admit) => {
    let reserved = 0;
    const pacer = { pause: async () => {}, reserve: async (_, perSecond) => (perSecond && ++reserved ? 500 : 0) };
    const gate = createGate({ pacer, rate: 1, fetchRate: 1 });
    const url = admit === 'admitRun' ? 'http://127.0.0.1/' : new URL('http://127.0.0.1/');
    const controllers = Array.from({ length: 60 }, () => new AbortController());
    const waits = controllers.map(({ signal }) => gate[admit](url, {}, signal).catch(() => {}));
    for (const [index, controller] of controllers.entries()) {
      await new Promise(setImmediate);
      controller.abort();
      await waits[index];
    }
    await gate[admit](url, {}, new AbortController().signal);
    expect(reserved).toBe(1);
  },
);

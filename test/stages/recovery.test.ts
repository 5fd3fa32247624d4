import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { RunState, ScrapeRequest } from '../../src/contracts/run.js';
import { storeRun } from '../../src/engine/runner/run-scrape.js';
import { createLeases, LEASE_MS } from '../../src/store/leases.js';
import { runCli, startGateway, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { source } from './support.js';

const OPERATIONS = `queries: { home: one(z.object({ title: z.string() }), { url: '/', read: { title: 'h1' } }) },
  mutations: { order: action({ api: (_, ctx) => ctx.json('/order', { method: 'POST' }) }) }`;
const READ = { source: 'shop', operation: 'home' };
const WRITE = { source: 'shop', operation: 'order', allowWrites: true };
const ORDER = 'mutation { shopOrder(idempotencyKey: "k") { done } }';

async function shop() {
  const site = await startSite({ '/': '<h1>Shop</h1>', '/order': { json: {} } });
  const folder = tempFolder({ 'sites/shop/source.ts': source(site.origin, OPERATIONS) });
  const open = (recover: boolean) =>
    startGateway({ sites: join(folder, 'sites'), data: join(folder, 'data'), recover });
  const { deps, services } = await open(false);
  /** Stores a run as a process leaves it that was killed a while ago. */
  async function orphan(request: ScrapeRequest, state: Partial<RunState> = {}) {
    const {
      id,
      request: _,
      createdAt: __,
      ...queued
    } = await storeRun(request, { ...deps, clock: () => Date.now() - LEASE_MS });
    await deps.store.runs.append(id, [], { ...queued, ...state });
    return id;
  }
  async function outcomeOf(id: string) {
    for await (const _ of await services.runs.follow(id, 0));
    const run = await services.runs.get(id);
    return run?.failure?.code ?? run?.output;
  }
  return { site, folder, deps, open, orphan, outcomeOf };
}

describe('after a process is killed', () => {
  it('its reads are done once, its writes are not done, and each run ends with a reason', async () => {
    const { site, open, orphan, outcomeOf } = await shop();
    const ids = [
      await orphan(READ, { status: 'RUNNING', attempts: 1 }),
      await orphan({ ...READ, attachment: '<h1>Not stored</h1>' }),
      await orphan(WRITE),
      await orphan(WRITE, { status: 'RUNNING', attempts: 1, effectStarted: true }),
    ];
    await open(true);
    expect(await Promise.all(ids.map(outcomeOf))).toEqual([{ title: 'Shop' }, 'CRASH', 'CRASH', 'EFFECT_UNKNOWN']);
    expect([site.hits('/'), site.hits('/order')]).toEqual([1, 0]);
  });

  it("a living process's runs are left alone", async () => {
    const { deps, open, orphan, outcomeOf } = await shop();
    const [kept, lost] = [await orphan(READ), await orphan(READ)];
    const living = createLeases(deps.store.records, () => Date.now() + 600_000, console.error);
    const release = living.hold(kept);
    await living.renew();
    release();
    await open(true);
    await outcomeOf(lost);
    expect((await deps.store.runs.get(kept))?.status).toBe('QUEUED');
  });
});

it('three processes on one data folder do one write for one key', async () => {
  const { site, folder } = await shop();
  const replies = await Promise.all([1, 2, 3].map(() => runCli(['query', ORDER, '--data', 'data'], { cwd: folder })));
  expect(replies.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(site.hits('/order')).toBe(1);
});

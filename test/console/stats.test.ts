import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { defineSource, entity, list, one, z } from 'sitegraph';
import { describe, expect, it, vi } from 'vitest';
import { judgeHealth } from '../../src/contracts/health.js';
import { errorsOf, runCli, serveGateway, startGateway, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';

const STATS = '{ sources { stats { health knownAt tier cacheHitRate cost { fetches } failure { code } } } }';
const ITEMS = Array.from({ length: 100 }, (_, n) => `i${n}`);

async function start(options = {}, more = {}) {
  const state = { status: 200, isCut: false };
  const site = await startSite({
    '*'({ url, response }) {
      if (state.isCut) return void response.destroy();
      if (state.status !== 200 || url.pathname.includes('nothing'))
        return { status: state.status === 200 ? 404 : state.status };
      if (url.pathname !== '/items') return `<h1>${url.pathname}</h1>`;
      return `<ul>${ITEMS.map((id) => `<li><a href="/items/${id}">${id}</a>`).join('')}</ul>`;
    },
  });
  const page = (url: string) => one(z.object({ title: z.string() }), { url, read: { title: 'h1' } });
  const fields = { id: z.string(), title: z.string() };
  const Item = entity('Item', { key: 'id', url: '/items/{id}', fields, read: { title: 'h1' } });
  const queries = {
    a: page('/a'),
    b: page('/b'),
    item: one(Item),
    items: list(Item, { url: '/items', rows: 'li', read: { id: 'a@href' } }),
  };
  const sources = [defineSource({ name: 'site', origin: site.origin, queries, ...more })];
  const served = await serveGateway({ sources, ...options });
  const { query } = served;
  const stats = async () => (await query(STATS)).data.sources[0].stats;
  return {
    ...served,
    site,
    state,
    sources,
    stats,
    read: (name: string, policy = '') => query(`{ site(policy: { ${policy} }) { ${name} { title } } }`),
    /** The health after each of these has been read afresh, in turn. */
    async after(...names: string[]) {
      const healths = [];
      for (const name of names) {
        await query(`{ site(policy: { maxAgeSeconds: 0 }) { ${name} { title } } }`);
        healths.push((await stats()).health);
      }
      return healths;
    },
    async check() {
      const { id } = (await query('mutation { checkHealth(source: "site") { id } }')).data.checkHealth;
      await served.gateway.drain();
      return (await query(`{ run(id: "${id}") { status output failure { code } } }`)).data.run;
    },
  };
}

it('counts every cache hit of a source, those of a reply that is sent again too', async () => {
  const { read, stats } = await start();
  expect(await stats()).toMatchObject({ health: 'UNKNOWN', knownAt: null, tier: null, cacheHitRate: null });
  for (const _ of [1, 2, 3, 4]) await read('a');
  expect(await stats()).toMatchObject({ health: 'HEALTHY', tier: 'HTML', cacheHitRate: 0.75, cost: { fetches: 1 } });
});

describe('health', () => {
  it.each([{ isCut: true }, { status: 503 }, { status: 404 }])('follows the outage %j both ways', async (outage) => {
    const { state, after, stats } = await start();
    expect(await after('a', 'b')).toEqual(['HEALTHY', 'HEALTHY']);
    Object.assign(state, outage);
    expect(await after('b')).toEqual(['FAILING']);
    Object.assign(state, { isCut: false, status: 200 });
    const before = Date.now();
    expect(await after('a')).toEqual(['HEALTHY']);
    const { knownAt, failure } = await stats();
    expect([Date.parse(knownAt) >= before, failure]).toEqual([true, null]);
  });

  it("is degraded by an operation that fails while others work, and not by a caller's own limits", async () => {
    const { site, after, read, stats, gateway } = await start();
    site.routes['/b'] = { status: 500 };
    expect(await after('b', 'a', 'b', 'a')).toEqual(['FAILING', 'HEALTHY', 'DEGRADED', 'DEGRADED']);
    const { health } = await gateway.services.sourceLogs.get('site');
    const later = (minutes) => judgeHealth(health, Date.now() + minutes * 60_000);
    expect([later(16).health, later(25 * 60)]).toMatchObject([
      'HEALTHY',
      { health: 'UNKNOWN', knownAt: expect.any(Number) },
    ]);

    site.routes['/b'] = '<p>Redesigned</p>';
    expect(await after('b', 'a')).toEqual(['DEGRADED', 'DEGRADED']);
    site.routes['/b'] = '<h1>B</h1>';
    await after('b');
    await read('a', 'maxAgeSeconds: 0, maxFetches: 0');
    expect(await stats()).toMatchObject({ health: 'HEALTHY', failure: null });
  });

  it('tells a record that never was from a site that has lost them all', async () => {
    const { state, after } = await start();
    const item = (id) => `item(id: "${id}")`;
    expect(await after(item('nothing'), item('x'), item('y'), item('nothing'))).toEqual([
      'UNKNOWN',
      'HEALTHY',
      'HEALTHY',
      'HEALTHY',
    ]);
    state.status = 404;
    expect(await after(item('x'), item('y'))).toEqual(['UNKNOWN', 'FAILING']);
  });

  it('is renewed by a check, which repeats what was last asked', async () => {
    const { state, site, after, check, stats } = await start();
    await after('item(id: "x")');
    state.status = 404;
    expect([await check(), await stats()]).toMatchObject([
      { status: 'FAILED', failure: { code: 'NOT_FOUND' } },
      { health: 'FAILING' },
    ]);
    state.status = 200;
    site.visits.length = 0;
    expect([await check(), await stats()]).toMatchObject([{ status: 'SUCCEEDED' }, { health: 'HEALTHY' }]);
    expect(site.requestedPaths().sort()).toEqual(['/a', '/b', '/items', '/items/x']);
    site.routes['/b'] = { status: 500 };
    expect([await check(), await stats()]).toMatchObject([{ status: 'PARTIAL' }, { health: 'DEGRADED' }]);
  });
});

describe('cost', () => {
  it('counts the requests that went out, and not those that waited or met a closed port', async () => {
    const { site, query, stats, read } = await start({}, { fetchRate: 20 });
    const result = await query('{ site(policy: { maxMs: 900 }) { items(first: 100) { nodes { title } } } }');
    const sent = () => site.visits.length - site.hits('/robots.txt');
    expect(errorsOf(result)[0]).toMatch(/^BUDGET/);
    const { fetches } = result.extensions.cost;
    // One may have been on its way when the time ran out.
    expect([fetches < 50, fetches - sent()]).toEqual([true, expect.toBeOneOf([0, 1])]);
    site.close();
    await vi.waitFor(async () => expect((await read('a')).extensions.cost.fetches).toBe(0), 5000);
    expect((await stats()).health).toBe('FAILING');
  });

  it('covers 1,100 runs, as an export does, and outlasts them', async () => {
    const { gateway, url, stats } = await start();
    for (let batch = 0; batch < 11; batch++)
      await Promise.all(
        ITEMS.map((id) =>
          gateway.services.runs.submit({ source: 'site', operation: 'item', input: { id: `${id}-${batch}` } }),
        ),
      );
    const exported = async (format) => (await fetch(`${url}/api/runs?first=all&format=${format}`)).text();
    const runs = JSON.parse(await exported('json'));
    expect(new Set(runs.map(({ output }) => output.title)).size).toBe(1100);
    const csv = await exported('csv');
    expect(csv.trimEnd().split('\n')).toHaveLength(1101);
    expect((await runCli(['export', '--format', 'csv', '--data', gateway.settings.data])).stdout).toBe(csv);

    await gateway.deps.store.runs.prune({ before: Date.now() + 1, keep: 1 });
    expect(await exported('json')).toBe('[]\n');
    expect(await stats()).toMatchObject({ health: 'HEALTHY', cost: { fetches: 1100 } });
  });

  it('is taken from the runs of a store of format 4', async () => {
    const data = tempFolder();
    const { gateway, sources, read, close } = await start({ data });
    for (const name of ['a', 'b']) await read(name);
    await close();
    await gateway.shutdown();
    const store = new DatabaseSync(join(data, 'store.sqlite'));
    store.exec(`DELETE FROM migrations WHERE version = 5; ALTER TABLE runs DROP COLUMN row_details;
      DELETE FROM records WHERE collection = 'source-logs'`);
    store.close();
    const { query } = await startGateway({ data, sources });
    expect(
      (await query('{ sources { stats { cost { fetches } } } runs { nodes { rows { state } output } } }')).data,
    ).toEqual({
      sources: [{ stats: { cost: { fetches: 2 } } }],
      runs: { nodes: ['/b', '/a'].map((title) => ({ rows: null, output: { items: [{ title }] } })) },
    });
  });
});

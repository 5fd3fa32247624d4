import { defineSource, one, z } from 'sitegraph';
import { expect, it } from 'vitest';
import { serveGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';

async function start() {
  const site = await startSite({ '/a': '<h1>A</h1>', '/b': '<h1>B</h1>' });
  const page = (url: string) => one(z.object({ title: z.string() }), { url, read: { title: 'h1' } });
  const sources = [defineSource({ name: 'site', origin: site.origin, queries: { a: page('/a'), b: page('/b') } })];
  const { query } = await serveGateway({ sources });
  const STATS = '{ sources { stats { health tier cacheHitRate cost { fetches } failure { code } } } }';
  return {
    site,
    read: (name: string, policy = '') => query(`{ site(policy: { ${policy} }) { ${name} { title } } }`),
    stats: async () => (await query(STATS)).data.sources[0].stats,
  };
}

it('counts every cache hit of a source, those of a reply that is sent again too', async () => {
  const { read, stats } = await start();
  expect(await stats()).toMatchObject({ health: 'UNKNOWN', tier: null, cacheHitRate: null });
  for (const _ of [1, 2, 3, 4]) await read('a');
  expect(await stats()).toEqual({
    health: 'HEALTHY',
    tier: 'HTML',
    cacheHitRate: 0.75,
    cost: { fetches: 1 },
    failure: null,
  });
});

it("judges a source by each operation's latest run, and not by a caller's own limits", async () => {
  const { site, read, stats } = await start();
  site.routes['/b'] = { status: 500 };
  await read('b');
  expect(await stats()).toMatchObject({ health: 'FAILING', failure: { code: 'UPSTREAM' } });
  await read('a');
  expect(await stats()).toMatchObject({ health: 'DEGRADED', failure: { code: 'UPSTREAM' } });
  site.routes['/b'] = '<h1>B</h1>';
  await read('b');
  await read('a', 'maxAgeSeconds: 0, maxFetches: 0');
  expect(await stats()).toMatchObject({ health: 'HEALTHY', failure: null });
});

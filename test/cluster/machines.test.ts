import { createClient } from 'graphql-ws';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import WebSocket from 'ws';
import { CLI, errorsOf, tempFolder } from '../support/gateway.js';
import { lacksServers, startPostgres, startProgram, startRedis } from '../support/servers.js';
import { startSite } from '../support/site.js';

const PATIENCE = { timeout: 60_000, interval: 100 };
const FETCH_RATE = 10;

describe.skipIf(lacksServers)('two gateways and two workers', () => {
  let postgres;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres?.stop());

  it('share runs and a pace, and outlive a killed worker and a restart of Redis', { timeout: 240_000 }, async ({
    onTestFinished,
  }) => {
    const times = [];
    const page = ({ url }) => `<h1>Item ${url.pathname.slice(1)}</h1>`;
    const site = await startSite({ '*': (visit) => times.push(performance.now()) && page(visit) });
    const source = `import { action, defineSource, entity, one, z } from 'sitegraph';
      const Item = entity('Item', { key: 'id', url: '/{id}', fields: { id: z.string(), name: z.string() }, read: { name: 'h1' } });
      const like = action({ api: (_, ctx) => ctx.text('/like', { method: 'POST' }) });
      export default defineSource({ name: 'site', origin: '${site.origin}', robots: false, queries: { item: one(Item) }, mutations: { like } });`;
    const redis = await startRedis();
    onTestFinished(async () => void (await redis.stop()));
    const shared = [
      '--redis',
      redis.url,
      '--database',
      await postgres.database(),
      '--only-hosts',
      '127.0.0.1',
      '--fetch-rate',
      String(FETCH_RATE),
    ];
    async function machine(...args) {
      const program = await startProgram(process.execPath, [CLI, ...args, ...shared], /Sitegraph is/, {
        cwd: tempFolder({ 'sites/site/source.ts': source }),
      });
      onTestFinished(async () => void (await program.stop()));
      return { ...program, url: /http:\S+graphql/.exec(program.output())?.[0] };
    }
    const gateway = () => machine('serve', '--port', '0', '--workers', '0');
    const [a, b, ...workers] = await Promise.all([gateway(), gateway(), machine('worker'), machine('worker')]);
    const ask = async ({ url }, query) =>
      (
        await fetch(url, {
          method: 'POST',
          headers: { 'content-type': 'application/json' },
          body: JSON.stringify({ query }),
        })
      ).json();
    const nameOf = async (at, id) => (await ask(at, `{ site { item(id: "${id}") { name } } }`)).data.site.item?.name;
    const start = async (id) =>
      (
        await ask(
          a,
          `mutation { startRun(request: { source: "site", operation: "item", input: { id: "${id}" } }) { id } }`,
        )
      ).data.startRun.id;
    const ended = (id) =>
      vi
        .waitUntil(async () => (await ask(b, `{ run(id: "${id}") { finishedAt } }`)).data.run.finishedAt, PATIENCE)
        .then(() => ask(b, `{ run(id: "${id}") { status output } }`));

    // A run started on one gateway streams on the other.
    const socket = createClient({ url: b.url.replace('http', 'ws'), webSocketImpl: WebSocket });
    const events = [];
    for await (const { data } of socket.iterate({
      query: `subscription { runEvents(runId: "${await start('first')}") { __typename } }`,
    }))
      events.push(data.runEvents.__typename);
    expect(events).toEqual(['RunStarted', 'Fetched', 'RunFinished']);

    // One pace holds across all. Two workers with a pace each would need half the time.
    times.length = 0;
    const ids = Array.from({ length: 40 }, (_, n) => n);
    const began = performance.now();
    expect(await Promise.all(ids.map((n) => nameOf(n % 2 ? a : b, n)))).toEqual(ids.map((n) => `Item ${n}`));
    expect(times.at(-1) - began).toBeGreaterThan(((ids.length - FETCH_RATE) / FETCH_RATE) * 1000);

    // Workers killed in mid-run lose no read and repeat no write.
    Object.assign(site.routes, { '/slow': () => undefined, '/like': () => undefined });
    const [read, write] = [nameOf(a, 'slow'), ask(b, 'mutation { siteLike { done } }')];
    await vi.waitUntil(() => site.hits('/slow') && site.hits('/like'), PATIENCE);
    await Promise.all(workers.map((worker) => worker.stop()));
    Object.assign(site.routes, { '/slow': page, '/like': 'ok' });
    const worker = await machine('worker');
    expect([await read, errorsOf(await write), site.hits('/like')]).toEqual([
      'Item slow',
      ['EFFECT_UNKNOWN siteLike'],
      1,
    ]);

    // Redis loses a queued run with its memory, and another is sent while it is away.
    expect(await worker.stop('SIGTERM')).toEqual([0, null]);
    const lost = [await start('queued')];
    await redis.restart(async () => void lost.push(await start('away')));
    await machine('worker');
    expect((await Promise.all(lost.map(ended))).map(({ data }) => data.run.output.name)).toEqual([
      'Item queued',
      'Item away',
    ]);

    // A worker that is in mid-run when Redis restarts still delivers, and the run is done once.
    let release = () => {};
    site.routes['/held'] = (visit) =>
      new Promise((resolve) => {
        release = () => resolve(page(visit));
      });
    const held = nameOf(b, 'held');
    await vi.waitUntil(() => site.hits('/held'), PATIENCE);
    await redis.restart(async () => release());
    expect([await held, site.hits('/held'), await nameOf(a, 'after')]).toEqual(['Item held', 1, 'Item after']);
    expect(await Promise.all([a.stop('SIGTERM'), b.stop('SIGTERM')])).toEqual([
      [0, null],
      [0, null],
    ]);
  });
});

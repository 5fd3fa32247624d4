import { closeSync, openSync, readFileSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { productPage, startShop } from '../gateway/shop.js';
import { CLI, errorsOf, runCli, serveGateway, startGateway, tempFolder } from '../support/gateway.js';
import { lacksServers, startPostgres, startProgram } from '../support/servers.js';

const product = (slug, args = '') => `{ shop${args} { product(slug: "${slug}") { name } } }`;
const SOURCE = (origin) => `import { defineSource, entity, one, z } from 'sitegraph';
  const Product = entity('Product', { key: 'slug', url: '/products/{slug}', fields: { slug: z.string(), name: z.string() }, read: { name: 'h1' } });
  export default defineSource({ name: 'shop', origin: '${origin}', queries: { product: one(Product) } });`;

/** A shop in which every product exists, with a name of 20 KB. */
async function startBigShop() {
  const shop = await startShop();
  shop.routes['*'] = ({ url }) => productPage(url.pathname.padEnd(20_000, 'x'));
  return shop;
}

/** `sitegraph serve` in a process of its own, after a line of shell. */
async function serveProcess(cwd, flags = '', before = '') {
  const line = `${before} exec "$0" "$1" serve --port 0 --only-hosts 127.0.0.1 ${flags}`;
  const program = await startProgram('sh', ['-c', line, process.execPath, CLI], /console is at/, { cwd });
  onTestFinished(async () => void (await program.stop()));
  const [url] = /http:[^/]*\/\/[^/]+/.exec(program.output());
  const query = async (document) =>
    (
      await fetch(`${url}/graphql`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ query: document }),
      })
    ).json();
  return { ...program, url, query };
}

it('counts runs, tiers, cache lookups, drift and the queue', async () => {
  const shop = await startShop();
  shop.routes['/products/loom'] = '<p>Redesigned</p>';
  const { query, url } = await serveGateway(shop.options);
  for (const slug of ['kite', 'kite', 'loom']) await query(product(slug));
  const metrics = (await (await fetch(`${url}/metrics`)).text()).split('\n');
  expect(metrics).toEqual(
    expect.arrayContaining([
      'sitegraph_runs_total{source="shop",status="SUCCEEDED",tier="HTML"} 1',
      'sitegraph_cache_lookups_total{source="shop",result="hit"} 1',
      'sitegraph_cache_lookups_total{source="shop",result="miss"} 2',
      'sitegraph_drift_total{source="shop",outcome="failed"} 1',
      'sitegraph_queue_runs{status="QUEUED"} 0',
      '# TYPE sitegraph_model_tokens_total counter',
    ]),
  );
  expect((await fetch(`${url}/ready`)).status).toBe(200);
});

it('logs each run as JSON with no secret in it, and finishes the accepted runs at SIGTERM', async () => {
  const shop = await startShop();
  shop.routes['/products/echo'] = ({ headers }) => ({
    status: 302,
    headers: { location: `/gone?auth=${headers.authorization.slice(7)}` },
  });
  shop.routes['/products/slow'] = () => new Promise((resolve) => setTimeout(resolve, 500, productPage('Slow')));
  const cwd = tempFolder({ 'sites/shop/source.ts': SOURCE(shop.origin) });
  const gateway = await serveProcess(cwd, '--log-level debug --workers 1');
  await gateway.query(
    `mutation { saveProfile(id: "me", origin: "${shop.origin}", secrets: { token: "planted-token-1234" }) { id } }`,
  );
  await gateway.query(product('echo', '(profile: "me")'));
  for (const slug of ['slow', 'kite'])
    await gateway.query(
      `mutation { startRun(request: { source: "shop", operation: "product", input: { slug: "${slug}" } }) { id } }`,
    );
  expect(await gateway.stop('SIGTERM')).toEqual([0, null]);

  const ends = () =>
    gateway
      .output()
      .split('\n')
      .filter((line) => line.includes('"RunFinished"'))
      .map((line) => JSON.parse(line));
  await vi.waitUntil(() => ends().length === 3);
  expect(ends().slice(1)).toMatchObject(
    [1, 2].map(() => ({ level: 'info', source: 'shop', status: 'SUCCEEDED', tier: 'HTML', cost: { fetches: 1 } })),
  );
  expect(gateway.output()).toContain('/gone?auth=');
  expect(gateway.output() + (await runCli(['export', '--format', 'csv'], { cwd })).stdout).not.toContain(
    'planted-token',
  );
});

it.each([
  ['its start', 0],
  ['its middle', 4096],
])('starts a cache anew when %s is damaged', async (_, offset) => {
  const shop = await startShop();
  const before = await startGateway(shop.options);
  const { data } = before.settings;
  await before.query(product('kite'));
  await before.shutdown();
  const file = openSync(join(data, 'cache.sqlite'), 'r+');
  writeSync(file, Buffer.alloc(20_000, 'damage'), 0, 20_000, offset);
  closeSync(file);

  const faults = [];
  const damaged = await startGateway({ ...shop.options, data, report: (error) => faults.push(error.message) });
  expect((await damaged.query(product('kite'))).data.shop.product.name).toBe('Kite');
  await damaged.shutdown();
  expect(faults).toEqual([expect.stringContaining('started anew')]);
  expect((await (await startGateway({ ...shop.options, data })).query(product('kite'))).extensions.cost.fetches).toBe(
    0,
  );
});

it('keeps the cache and the store within their sizes', async () => {
  const shop = await startBigShop();
  const options = { ...shop.options, maxCacheMb: 1, maxStoreMb: 1, data: tempFolder() };
  const before = await startGateway(options);
  for (let n = 0; n < 150; n += 1) await before.query(product(n));
  await before.shutdown();
  expect(statSync(join(options.data, 'cache.sqlite')).size).toBeLessThan(1.1 * 2 ** 20);

  const gateway = await startGateway(options);
  expect(gateway.deps.store.usedBytes()).toBeLessThanOrEqual(2 ** 20);
  expect((await gateway.query(product(149))).extensions.cost.fetches).toBe(0);
  expect((await gateway.query('{ runs(first: 1) { nodes { output } } }')).data.runs.nodes[0].output.items[0].slug).toBe(
    '149',
  );
});

it('reports a full disk, and opens whole afterwards', async () => {
  const shop = await startBigShop();
  const cwd = tempFolder({ 'sites/shop/source.ts': SOURCE(shop.origin) });
  const full = await serveProcess(cwd, '', 'ulimit -f 2000;');
  let [count, result] = [0, await full.query(product(0))];
  while (!result.errors && count < 500) result = await full.query(product(++count));
  expect(result.errors[0].message).toMatch(/disk .* is full/);
  expect((await fetch(`${full.url}/health`)).status).toBe(200);
  await full.stop();

  const gateway = await serveProcess(cwd);
  expect(errorsOf(await gateway.query(product('new')))).toEqual([]);
  expect(
    (await gateway.query('{ runs(first: 1000, status: SUCCEEDED) { nodes { id } } }')).data.runs.nodes,
  ).toHaveLength(count + 1);
});

describe('a backup', () => {
  async function backUp() {
    const shop = await startShop();
    const gateway = await startGateway(shop.options);
    await gateway.services.profiles.save({ id: 'me', origin: shop.origin, secrets: { token: 'planted-token-1234' } });
    const [run] = (await gateway.query(product('kite', '(profile: "me")'))).extensions.cost.runs;
    const file = join(tempFolder(), 'backup.gz');
    expect((await runCli(['backup', file, '--with-key', '--data', gateway.settings.data])).code).toBe(0);
    return { shop, run, file, live: gateway.settings.data };
  }

  it.for(['SQLite', 'PostgreSQL'])(
    'of a running gateway is restored into %s with its runs and profiles',
    async (kind, { skip }) => {
      skip(kind === 'PostgreSQL' && lacksServers);
      const { shop, run, file } = await backUp();
      const postgres = kind === 'PostgreSQL' ? await startPostgres() : undefined;
      onTestFinished(() => postgres?.stop());
      const [data, database] = [tempFolder(), await postgres?.database()];
      const flags = ['--data', data, ...(database ? ['--database', database] : [])];
      expect((await runCli(['restore', file, ...flags])).code).toBe(0);
      expect((await runCli(['backup', `${file}.2`, ...flags])).stderr).toMatch(/^Wrote \d+ rows/);

      const gateway = await startGateway({ ...shop.options, data, database });
      expect((await gateway.query(`{ run(id: "${run}") { events { seq } } }`)).data.run.events).toHaveLength(3);
      await gateway.query(product('loom', '(profile: "me")'));
      expect(shop.visits.at(-1).headers.authorization).toBe('Bearer planted-token-1234');
    },
  );

  it('is not restored over a store in use, nor in part when it is cut short', async () => {
    const { file, live } = await backUp();
    expect(await runCli(['restore', file, '--data', live])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not empty'),
    });
    const data = tempFolder();
    writeFileSync(`${file}.cut`, readFileSync(file).subarray(0, -40));
    for (const bad of [`${file}.cut`, `${file}.missing`]) {
      expect(await runCli(['restore', bad, '--data', data])).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/^UNREADABLE/),
      });
    }
    expect((await runCli(['restore', file, '--data', data])).code).toBe(0);
  });
});

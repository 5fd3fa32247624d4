import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import { listPage, productPage, startShop } from '../gateway/shop.js';
import { errorsOf, runCli, serveGateway } from '../support/gateway.js';

const SAVE =
  'mutation ($name: ID!, $document: String!) { saveQuery(name: $name, document: $document) { name variables { name required } } }';
const PRICES =
  'query ($first: Int = 2) { shop { products(first: $first) { nodes { name cost: price { amount currency } tags } } } }';

async function start(document = PRICES) {
  const shop = await startShop({ source: { ttl: 0 } });
  const served = await serveGateway(shop.options);
  expect(errorsOf(await served.query(SAVE, { name: 'prices', document }))).toEqual([]);
  const get = (path) => fetch(served.url + path);
  return { ...served, shop, get, csv: async (path) => parse(await (await get(path)).text()) };
}

it('runs a saved query with variables, as JSON or as one CSV row for each node', async () => {
  const { get, csv } = await start();
  expect((await (await get('/api/queries/prices?first=3')).json()).data.shop.products.nodes).toHaveLength(3);
  const header = ['name', 'cost.amount', 'cost.currency', 'tags'];
  expect(await csv('/api/queries/prices?format=csv')).toEqual([
    header,
    ['Kite', '9.50', 'EUR', '[]'],
    ['Loom', '9.50', 'EUR', '[]'],
  ]);
  expect(await csv('/api/queries/prices?format=csv&first=0')).toEqual([header]);
});

it("gives one row for a single record, and reads a variable's text by its type", async () => {
  const { csv, shop } = await start('query ($slug: ID!) { shop { product(slug: $slug) { slug name } } }');
  shop.routes['/products/007'] = productPage('Bond');
  expect(await csv('/api/queries/prices?format=csv&slug=007')).toEqual([
    ['slug', 'name'],
    ['007', 'Bond'],
  ]);
});

it("keeps a site's text from being a formula, and a failure from being a blank", async () => {
  const { csv, get, shop } = await start();
  shop.routes['/products'] = listPage(['Kite', 'Loom']).replace('>Kite', '>=SUM(A1),"x"');
  shop.routes['/products/kite'] = productPage('Kite', '-€5');
  shop.routes['/products/loom'] = { status: 500 };
  const [header, kite, loom] = await csv('/api/queries/prices?format=csv');
  expect([header.at(-1), kite]).toEqual(['errors', [`'=SUM(A1),"x"`, '-5', 'EUR', '[]', '']]);
  expect(loom.at(-1)).toMatch(/^UPSTREAM/);

  shop.routes['/products'] = { status: 500 };
  expect((await get('/api/queries/prices?format=csv')).status).toBe(502);
});

it('names what is wrong with a request', async () => {
  const { get, query, url } = await start();
  const statuses = {
    '/api/queries/nope': 404,
    '/api/queries/prices?format=xml': 400,
    '/api/queries/prices?frist=1': 400,
    '/api/queries/prices?first=x': 400,
    '/api/runs/nope': 404,
    '/api/runs?status=x': 400,
  };
  for (const [path, status] of Object.entries(statuses))
    expect([path, (await get(path)).status]).toEqual([path, status]);
  for (const body of ['{', '{}', '{"urll":"x"}'])
    expect((await fetch(`${url}/api/runs`, { method: 'POST', body })).status).toBe(400);
  for (const document of ['{ nope }', 'mutation { removeQuery(name: "a") }', '{']) {
    expect(errorsOf(await query(SAVE, { name: 'bad', document }))).toEqual(['BAD_INPUT saveQuery']);
  }
});

it('starts a run, shows it, and exports runs by item when each output is a list', async () => {
  const { url, get, csv, gateway } = await start();
  async function run(request) {
    const reply = await fetch(`${url}/api/runs`, {
      method: 'POST',
      body: JSON.stringify({ source: 'shop', ...request }),
    });
    expect(reply.status).toBe(202);
    await gateway.drain();
    return (await get(reply.headers.get('location'))).json();
  }
  const names = ([header, ...rows]) => rows.map((row) => row[header.indexOf('name')]);

  await run({ operation: 'products' });
  expect(names(await csv('/api/runs?format=csv'))).toEqual(['Kite', 'Loom', 'Easel', 'Lantern', 'Compass']);
  const one = await run({ operation: 'product', input: { slug: 'loom' } });
  expect(one).toMatchObject({
    status: 'SUCCEEDED',
    output: { name: 'Loom' },
    events: [{ type: 'RunStarted' }, {}, {}],
  });
  expect(names(await csv('/api/runs?format=csv'))).toEqual(['Loom', '']);

  const { stdout } = await runCli(['export', '--format', 'csv', '--first', '1', '--data', gateway.settings.data]);
  expect(parse(stdout, { columns: true })).toMatchObject([{ runId: one.id, 'price.amount': '9.50' }]);
});

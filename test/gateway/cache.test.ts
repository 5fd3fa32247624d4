import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { errorsOf, serveGateway, startGateway, tempFolder } from '../support/gateway.js';
import { productPage, startShop } from './shop.js';

const kite = (fields, args = '') => `{ shop${args && `(${args})`} { product(slug: "kite") { ${fields} } } }`;
const AFRESH = 'policy: { maxAgeSeconds: 0 }';
const SAVE =
  'mutation ($id: ID!, $origin: URL!, $secrets: JSON) { saveProfile(id: $id, origin: $origin, secrets: $secrets) { id } }';

it('makes one fetch for 100 identical queries at once', async () => {
  const shop = await startShop();
  const { query } = await serveGateway(shop.options);
  const results = await Promise.all(Array.from({ length: 100 }, () => query(kite('name'))));
  expect(new Set(results.map(({ data }) => data.shop.product.name))).toEqual(new Set(['Kite']));
  expect(shop.requestedPaths()).toEqual(['/robots.txt', '/products/kite']);
});

it('makes no request and no run for a repeat after a restart, and loses nothing when the cache is deleted', async () => {
  const shop = await startShop();
  const before = await startGateway(shop.options);
  const { data } = before.settings;
  await before.query(kite('name'));
  await before.shutdown();

  const after = await startGateway({ ...shop.options, data });
  const result = await after.query(kite('name _provenance(fields: ["name"]) { cached stale }'));
  expect(result.data.shop.product).toEqual({ name: 'Kite', _provenance: [{ cached: true, stale: false }] });
  expect([result.extensions.cost.runs, shop.visits.length]).toEqual([[], 2]);
  await after.shutdown();

  rmSync(join(data, 'cache.sqlite'));
  const emptied = await startGateway({ ...shop.options, data });
  expect((await emptied.query(kite('name'))).extensions.cost.fetches).toBe(1);
  expect((await emptied.query('{ runs { nodes { id } } }')).data.runs.nodes).toHaveLength(2);
});

it('reads a page whole, and keeps each profile to its own entries', async () => {
  const shop = await startShop();
  shop.routes['/products/kite'] = ({ headers }) => productPage(headers.authorization ?? 'Kite');
  const gateway = await startGateway(shop.options);
  const nameAs = async (id) => (await gateway.query(kite('name', `profile: "${id}"`))).data.shop.product.name;
  await gateway.query(kite('name'));
  expect((await gateway.query(kite('name price { amount }'))).data.shop.product.price.amount).toBe('9.50');
  expect(shop.hits('/products/kite')).toBe(1);

  await gateway.query(SAVE, { id: 'a', origin: shop.origin, secrets: { token: 'token-of-a' } });
  await gateway.query(SAVE, { id: 'b', origin: shop.origin, secrets: { token: 'token-of-b' } });
  expect([await nameAs('a'), await nameAs('b')]).toEqual(['Bearer token-of-a', 'Bearer token-of-b']);
  await gateway.query(SAVE, { id: 'a', origin: shop.origin, secrets: { token: 'token-of-c' } });
  expect(await nameAs('a')).toBe('Bearer token-of-c');
  expect(errorsOf(await gateway.query(kite('name', 'profile: "nobody"')))).toEqual(['LOGIN_REQUIRED shop.product']);
});

it('asks whether a page has changed before it fetches it again', async () => {
  const shop = await startShop();
  let price = '€1';
  shop.routes['/products/kite'] = ({ headers }) => {
    const etag = `"${price.slice(1)}"`;
    return headers['if-none-match'] === etag
      ? { status: 304 }
      : { headers: { etag }, body: productPage('Kite', price) };
  };
  const gateway = await startGateway(shop.options);
  const amount = async () => (await gateway.query(kite('price { amount }', AFRESH))).data.shop.product.price.amount;
  expect([await amount(), await amount()]).toEqual(['1', '1']);
  price = '€2';
  expect(await amount()).toBe('2');
  expect(shop.visits.slice(1).map(({ response }) => response.statusCode)).toEqual([200, 304, 200]);
});

it('gives stale values for an outage, marked, and only when asked to', async () => {
  const shop = await startShop({ source: { ttl: '1ms' } });
  const gateway = await startGateway(shop.options);
  const stale = kite('name _provenance(fields: ["name"]) { stale }', 'policy: { staleIfError: true }');
  await gateway.query(kite('name'));

  shop.routes['/products/kite'] = { status: 503 };
  expect(errorsOf(await gateway.query(kite('name', AFRESH)))).toEqual(['UPSTREAM shop.product']);
  const { data, extensions } = await gateway.query(stale);
  expect(data.shop.product).toEqual({ name: 'Kite', _provenance: [{ stale: true }] });
  expect(extensions.warnings).toMatchObject([{ code: 'STALE', path: ['shop', 'product', 'name'] }]);

  shop.routes['/products/kite'] = { status: 404 };
  expect((await gateway.query(stale)).data.shop.product).toBeNull();
});

it('does not cache a failure', async () => {
  const shop = await startShop();
  const gateway = await startGateway(shop.options);
  shop.routes['/products/kite'] = '<h1>Kite</h1>';
  expect(errorsOf(await gateway.query(kite('price { amount }')))).toEqual(['DRIFT shop.product.price']);
  shop.routes['/products/kite'] = productPage('Kite');
  expect((await gateway.query(kite('price { amount }'))).data.shop.product.price.amount).toBe('9.50');
});

it('does not reuse an entry once the source reads the field differently', async () => {
  const shop = await startShop();
  const before = await startGateway(shop.options);
  await before.query(kite('name'));
  await before.shutdown();
  const changed = await startShop({ product: { read: { name: 'a.maker' } }, source: { origin: shop.origin } });
  const after = await startGateway({ ...changed.options, data: before.settings.data });
  expect((await after.query(kite('name'))).data.shop.product.name).toBe('Acme');
});

it('does not answer from the cache once a helper in the site folder has changed', async () => {
  const source = `import { defineSource, one, z } from 'sitegraph';
    import { greet } from './greet.js';
    const hello = one(z.object({ text: z.string() }), { api: () => ({ text: greet() }) });
    export default defineSource({ name: 'own', origin: 'http://127.0.0.1', queries: { hello } });`;
  const sites = tempFolder({ 'own/source.ts': source, 'own/greet.ts': 'export const greet = () => "old";' });
  const gateway = await startGateway({ sites });
  const ask = async () => (await gateway.query('{ own { hello { text } } }')).data.own.hello.text;
  expect(await ask()).toBe('old');
  writeFileSync(join(sites, 'own/greet.ts'), 'export const greet = () => "new";');
  await gateway.services.reload();
  expect(await ask()).toBe('new');
});

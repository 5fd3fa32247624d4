import { action } from 'sitegraph';
import { expect, it, vi } from 'vitest';
import { productPage, startShop } from '../gateway/shop.js';
import { serveGateway, startGateway } from '../support/gateway.js';

const kite = (args = '') => `{ shop${args} { product(slug: "kite") { name } } }`;

/** A gateway that has answered `document` from its kept bytes, for a page that has changed since. */
async function warm(document, source = {}) {
  const mutations = { touch: action({ api: (_, ctx) => ctx.fetch('/touch', { method: 'POST' }) }) };
  const shop = await startShop({ source: { mutations, ...source } });
  const served = await serveGateway(shop.options);
  const save = () =>
    served.gateway.services.profiles.save({ id: 'me', origin: shop.origin, secrets: { token: crypto.randomUUID() } });
  const get = (headers = {}) => fetch(`${served.url}/graphql?${new URLSearchParams({ query: document })}`, { headers });
  const name = async () => (await (await get()).json()).data.shop.product.name;
  await save();
  expect([await name(), await name(), await name()]).toEqual(['Kite', 'Kite', 'Kite']);
  shop.routes['/products/kite'] = productPage('Changed');
  return { ...served, shop, get, name, save };
}

it('answers a repeat with an ETag, and with 304 when the caller has it', async () => {
  const { get, shop } = await warm(kite());
  const etag = (await get()).headers.get('etag');
  expect((await get({ 'if-none-match': etag })).status).toBe(304);
  expect(shop.hits('/products/kite')).toBe(1);
});

it('does not repeat an answer past its ttl', async () => {
  const { name } = await warm(kite(), { ttl: '1h' });
  vi.setSystemTime(Date.now() + 3_600_000);
  try {
    expect(await name()).toBe('Changed');
  } finally {
    vi.useRealTimers();
  }
});

it('does not repeat an answer once another query has read afresh', async () => {
  const { name, query } = await warm(kite());
  await query(kite('(policy: { maxAgeSeconds: 0 })'));
  expect(await name()).toBe('Changed');
});

it('does not repeat an answer after a write, even by another gateway on the same data', async () => {
  const { name, shop, gateway } = await warm(kite());
  await (await startGateway({ ...shop.options, data: gateway.settings.data })).query('mutation { shopTouch { done } }');
  expect(await name()).toBe('Changed');
});

it('does not repeat an answer once its profile is saved anew', async () => {
  const { name, save } = await warm(kite('(profile: "me")'));
  await save();
  expect(await name()).toBe('Changed');
});

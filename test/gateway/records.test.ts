import { gzipSync } from 'node:zlib';
import { defineSource, entity, money, one, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { errorsOf, startGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { productPage, startShop } from './shop.js';

const KITE = (fields, args = '') => `{ shop${args} { product(slug: "kite") { ${fields} } } }`;

/** Reads one page with one field. */
async function readOne(page, type, selector, source = {}) {
  const site = await startSite({ '/': page });
  const queries = { it: one(z.object({ value: type }), { url: '/', read: { value: selector } }) };
  const gateway = await startGateway({
    sources: [defineSource({ name: 'site', origin: site.origin, queries, ...source })],
  });
  const isMoney = gateway.schema.getType('SiteIt').getFields().value.type.toString() === 'Money';
  const { data, errors } = await gateway.query(`{ site { it { value ${isMoney ? '{ amount currency }' : ''} } } }`);
  return errors ? `${errors[0].extensions.code}: ${errors[0].message}` : data.site.it.value;
}

describe('a record read with selectors', () => {
  it('has typed values, its address, and their provenance', async () => {
    const shop = await startShop();
    const gateway = await startGateway(shop.options);
    const { data, extensions } = await gateway.query(
      KITE(
        'slug url name price { amount currency symbol } note tags maker { slug } _provenance(fields: ["price"]) { field tier url cached locator evidence run { status } }',
      ),
    );
    const url = `${shop.origin}/products/kite`;
    expect(data.shop.product).toEqual({
      slug: 'kite',
      url,
      name: 'Kite',
      price: { amount: '9.50', currency: 'EUR', symbol: '€' },
      note: null,
      tags: [],
      maker: { slug: 'acme' },
      _provenance: [
        {
          field: 'price',
          tier: 'HTML',
          url,
          cached: false,
          locator: '.price',
          evidence: '€9.50',
          run: { status: 'SUCCEEDED' },
        },
      ],
    });
    expect(extensions.cost).toEqual({
      fetches: 1,
      browserPages: 0,
      modelCalls: 0,
      modelTokens: 0,
      runs: [expect.any(String)],
    });
  });

  it('is null with no error when the site has none, even if only its key is selected', async () => {
    const gateway = await startGateway((await startShop()).options);
    expect(await gateway.query('{ shop { product(slug: "nope") { slug } } }')).toMatchObject({
      data: { shop: { product: null } },
    });
    expect(errorsOf(await gateway.query('{ shop { product(slug: "nope") { name } } }'))).toEqual([]);
  });

  it('fails a required field that matches nothing as DRIFT, and gives the others', async () => {
    const shop = await startShop();
    shop.routes['/products/kite'] = '<h1>Kite</h1>';
    const result = await (await startGateway(shop.options)).query(KITE('name price { amount }'));
    expect(result.data.shop.product).toEqual({ name: 'Kite', price: null });
    expect(errorsOf(result)).toEqual(['DRIFT shop.product.price']);
    expect(result.errors[0].message).toContain('shop.Product.price: .price matches nothing');
  });

  it('does not take a page with none of its fields for one with no optional values', async () => {
    const shop = await startShop();
    shop.routes['/products/kite'] = '<p>We will be back soon.</p>';
    const result = await (await startGateway(shop.options)).query(KITE('note tags'));
    expect(errorsOf(result)).toEqual(['DRIFT shop.product.note', 'DRIFT shop.product.tags']);
  });

  it('fails only the branch of a site that is down', async () => {
    const [shop, dead] = [await startShop(), await startShop({ source: { name: 'dead' } })];
    dead.close();
    const gateway = await startGateway({ sources: [...shop.options.sources, ...dead.options.sources] });
    const result = await gateway.query(
      '{ shop { product(slug: "kite") { name } } dead { product(slug: "kite") { name } } }',
    );
    expect(result.data).toEqual({ shop: { product: { name: 'Kite' } }, dead: { product: null } });
    expect(errorsOf(result)).toEqual(['NETWORK dead.product']);
  });

  it("keeps a caller's key within its own path segment, and a caller's address on the site", async () => {
    const shop = await startShop();
    const Page = entity('Page', { fields: { name: z.string() }, read: { name: 'h1' } });
    const pages = defineSource({ name: 'pages', origin: shop.origin, queries: { page: one(Page) } });
    const other = await startSite({ '/': '<h1>Other</h1>' });
    const gateway = await startGateway({ sources: [...shop.options.sources, pages] });
    await gateway.query('{ shop { product(slug: "../makers/acme?x#y") { name } } }');
    expect(shop.pages()).toEqual(['/products/..%2Fmakers%2Facme%3Fx%23y']);
    expect(errorsOf(await gateway.query('{ shop { product(slug: "..") { name } } }'))).toEqual([
      'BAD_INPUT shop.product',
    ]);
    expect(errorsOf(await gateway.query(`{ pages { page(url: "${other.origin}/") { name } } }`))).toEqual([
      'FORBIDDEN pages.page',
    ]);
    expect(other.visits).toEqual([]);
  });
});

describe('a selector', () => {
  it.each([
    ['a label', '<dl><dt>Weight</dt><dd>1,200 g</dd></dl>', z.int(), { label: 'Weight' }, 1200],
    ['a pattern', '<p>Lot 12 of 40</p>', z.int(), { css: 'p', pattern: /\d+/ }, 12],
    [
      'embedded JSON',
      '<script type="application/ld+json">{"@type":"Thing","offers":[{"price":"1.249"}]}</script>',
      z.number(),
      { json: 'offers.price' },
      1.249,
    ],
    [
      'JSON in an attribute',
      `<p data-x='{"a":{"b":[7,8]}}'></p>`,
      z.array(z.int()),
      { css: 'p', attr: 'data-x', json: 'a.b' },
      [7, 8],
    ],
    ['blocks', '<div> <p>One\n two</p><p>Three</p></div>', z.string(), 'div', 'One two\n\nThree'],
    ['a placeholder', '<p>–</p>', z.int().optional(), 'p', null],
    ['a default', '<p></p>', z.int().default(3), 'p', 3],
    ['the price that is not struck through', '<del><b>12</b></del> <b>9</b>', z.int(), 'b', 9],
    ['the first of several when told to', '<b>12</b> <b>9</b>', z.int(), { css: 'b', first: true }, 12],
  ])('reads %s', async (_, html, type, selector, value) => {
    expect(await readOne(`<html lang="en">${html}`, type, selector)).toEqual(value);
  });

  it('refuses to choose between different matches', async () => {
    expect(await readOne('<b>12</b> <b>9</b>', z.int(), 'b')).toMatch(/^DRIFT.*matches both "12" and "9"/);
  });

  it("is held to the field's own rules", async () => {
    expect(await readOne('<b>12</b>', z.int().max(5), 'b')).toMatch(/^DRIFT.*breaks its schema/);
  });
});

describe('a value', () => {
  it.each([
    ['de', '1.249,50 €', 'EUR'],
    ['en-US', '$1,249.50', 'USD'],
    ['fr', '1\u202f249,50 €', 'EUR'],
  ])('is parsed by the locale %s', async (lang, text, currency) => {
    expect(await readOne(`<html lang="${lang}"><p>${text}`, money(), 'p')).toEqual({ amount: '1249.50', currency });
  });

  it("is reported as ambiguous with no locale to go by, until the source's settles it", async () => {
    expect(await readOne('<p>1.249', z.number(), 'p')).toMatch(/^UNREADABLE.*ambiguous/);
    expect(await readOne('<p>03/05/2024', z.iso.date(), 'p')).toMatch(/^UNREADABLE.*ambiguous/);
    expect(await readOne('<p>03/05/2024', z.iso.date(), 'p', { locale: 'en-GB' })).toBe('2024-05-03');
  });

  const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
  it.each([
    [
      'Shift_JIS declared in a meta tag',
      'text/html',
      bytes('<meta charset="shift_jis"><p>', [0x93, 0xfa, 0x96, 0x7b]),
      '日本',
    ],
    ['windows-1252', 'text/html; charset=iso-8859-1', bytes('<p>', [0x80], '5'), '€5'],
    ['undeclared UTF-8', 'text/html', bytes('<p>Żółty'), 'Żółty'],
    ['UTF-8 under a nonsense label', 'text/html; charset=klingon', bytes('<p>Żółty'), 'Żółty'],
  ])('is decoded from %s', async (_, type, body, text) => {
    const headers = { 'content-type': type, 'content-encoding': 'gzip' };
    expect(await readOne({ headers, body: gzipSync(body) }, z.string(), 'p')).toBe(text);
  });
});

describe('an adapter', () => {
  const api = ({ slug }, ctx) => ctx.json(`/api/${slug}`);
  const tiers = async (gateway, fields) => {
    const { data, errors } = await gateway.query(KITE(`_provenance(fields: ${JSON.stringify(fields)}) { tier }`));
    expect(errors).toBeUndefined();
    return data.shop.product._provenance.map(({ tier }) => tier);
  };

  it('is tried first, and the page loads only for a selected field that it lacks', async () => {
    const shop = await startShop({ product: { api } });
    shop.routes['/api/kite'] = { json: { name: 'Kite', note: null } };
    const gateway = await startGateway(shop.options);
    expect(await tiers(gateway, ['name', 'note'])).toEqual(['API', 'API']);
    expect(await tiers(gateway, ['name', 'price'])).toEqual(['API', 'HTML']);
    expect(shop.pages()).toEqual(['/api/kite', '/products/kite']);
  });

  it.each([
    ['fails', { status: 500 }],
    ['is gone', { status: 404 }],
    ['answers with a page', '<h1>Hello</h1>'],
    ['answers with another shape', { json: ['Kite'] }],
    ['gives a field the wrong type', { json: { name: { en: 'Kite' } } }],
  ])('falls back to the page when its API %s', async (_, reply) => {
    const shop = await startShop({ product: { api } });
    shop.routes['/api/kite'] = reply;
    expect(await tiers(await startGateway(shop.options), ['name'])).toEqual(['HTML']);
    expect(shop.pages()).toEqual(['/api/kite', '/products/kite']);
  });

  it("answers a list's rows with one batch, matched by key", async () => {
    const calls = [];
    const batch = (keys) => {
      calls.push(keys);
      return keys
        .filter((key) => key !== 'loom')
        .map((slug) => ({ slug, price: slug.length }))
        .reverse();
    };
    const shop = await startShop({ product: { batch } });
    const { data } = await (await startGateway(shop.options)).query(
      '{ shop { products(first: 3) { nodes { price { amount } } } } }',
    );
    expect(calls).toEqual([['kite', 'loom', 'easel']]);
    expect(data.shop.products.nodes.map(({ price }) => Number(price.amount))).toEqual([4, 9.5, 5]);
  });

  it("reaches only the source's own hosts", async () => {
    const other = await startSite({ '/': { json: { name: 'Kite' } } });
    const shop = await startShop({ product: { api: (_, ctx) => ctx.json(`${other.origin}/`), read: {} } });
    expect(errorsOf(await (await startGateway(shop.options)).query(KITE('name')))).toEqual(['FORBIDDEN shop.product']);
    expect(other.visits).toEqual([]);
  });
});

describe('the browser', () => {
  const app = (name) =>
    `<div id="app"></div><script>app.innerHTML = ${JSON.stringify(productPage(name, '€3', '<p class="note">New</p>'))}</script>`;

  it('renders a page that scripts fill, and is asked first the next time', async () => {
    const shop = await startShop();
    Object.assign(shop.routes, { '/products/kite': app('Kite'), '/products/loom': app('Loom') });
    const gateway = await startGateway(shop.options);
    const first = await gateway.query(KITE('note _provenance(fields: ["note"]) { tier }'));
    expect(first.data.shop.product).toEqual({ note: 'New', _provenance: [{ tier: 'BROWSER' }] });
    const second = await gateway.query('{ shop { product(slug: "loom") { name } } }');
    expect(second.extensions.cost).toMatchObject({ fetches: 0, browserPages: 1 });
  });

  it('is not started for a static page that lacks an optional field', async () => {
    const shop = await startShop();
    shop.routes['/products/kite'] = productPage('Kite', '€3', '<script>track()</script>');
    const { data, extensions } = await (await startGateway(shop.options)).query(KITE('note'));
    expect([data.shop.product.note, extensions.cost.browserPages]).toEqual([null, 0]);
  });

  it('says how to get one when there is none, and what to raise when the policy forbids it', async () => {
    const shop = await startShop();
    shop.routes['/products/kite'] = app('Kite');
    const gateway = await startGateway({ ...shop.options, browser: '/no/such/chromium' });
    expect(errorsOf(await gateway.query(KITE('name')))).toEqual(['NO_BROWSER shop.product.name']);
    expect(errorsOf(await gateway.query(KITE('name', '(policy: { maxTier: HTML })')))).toEqual([
      'BUDGET shop.product.name',
    ]);
    expect(errorsOf(await gateway.query('{ shop { product(slug: "loom") { name } } }'))).toEqual([]);
  });
});

import { defineSource, entity, list, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { errorsOf, startGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { listPage, NAMES, startShop } from './shop.js';

const PRODUCTS =
  'query ($first: Int, $after: String) { shop { products(first: $first, after: $after) { end nodes { name } pageInfo { hasNextPage endCursor } } } }';

async function namesOf(gateway, variables = {}) {
  const result = await gateway.query(PRODUCTS, variables);
  const { nodes = [], end, pageInfo } = result.data.shop.products ?? {};
  return { names: nodes.map(({ name }) => name), end, errors: errorsOf(result), ...pageInfo };
}

async function pageThrough(gateway, first) {
  const names = [];
  for (let page = { hasNextPage: true, endCursor: undefined }; page.hasNextPage && names.length < 50; ) {
    page = await namesOf(gateway, { first, after: page.endCursor });
    names.push(...page.names);
  }
  return names;
}

describe('a list', () => {
  it('loads only as far as first, and no detail page for fields that it shows', async () => {
    const shop = await startShop();
    expect(await namesOf(await startGateway(shop.options), { first: 2 })).toMatchObject({
      names: ['Kite', 'Loom'],
      end: 'LIMIT',
      hasNextPage: true,
    });
    expect(shop.requestedPaths()).toEqual(['/robots.txt', '/products']);
  });

  it('loads each detail page and each linked page once, in one run for each', async () => {
    const shop = await startShop();
    const rows = 'products { nodes { price { amount } tags maker { name } } }';
    const { data, extensions } = await (await startGateway(shop.options)).query(`{ shop { ${rows} again: ${rows} } }`);
    expect(data.shop.again.nodes.map(({ maker }) => maker.name)).toEqual(NAMES.map(() => 'Acme Works'));
    expect(shop.pages()).toHaveLength(3 + 5 + 1);
    expect(extensions.cost.runs).toHaveLength(3 + 1 + 1);
  });

  it.each([1, 2, 3])('gives each row once when paged %i at a time', async (first) => {
    expect(await pageThrough(await startGateway((await startShop()).options), first)).toEqual(NAMES);
  });

  it('takes a cursor after a restart, and refuses one that was changed', async () => {
    const shop = await startShop();
    const before = await startGateway(shop.options);
    const { endCursor } = await namesOf(before, { first: 3 });
    await before.shutdown();
    const gateway = await startGateway({ ...shop.options, data: before.settings.data });
    expect((await namesOf(gateway, { after: endCursor })).names).toEqual(NAMES.slice(3));
    expect((await namesOf(gateway, { after: `A${endCursor.slice(1)}` })).errors).toEqual(['BAD_INPUT shop.products']);
    expect((await namesOf(gateway, { first: 1001 })).errors).toEqual(['BAD_INPUT shop.products']);
  });

  it.each(['?page=3', '?page=1'])('ends when its last page links back to %s', async (next) => {
    const shop = await startShop();
    shop.routes['/products?page=3'] = listPage(['Compass'], next);
    const gateway = await startGateway(shop.options);
    expect(await namesOf(gateway)).toMatchObject({ names: NAMES, end: 'REPEATED_PAGE', hasNextPage: false });
    expect(await pageThrough(gateway, 2)).toEqual(NAMES);
  });

  it('gives each row once when the rows move between pages', async () => {
    const shop = await startShop();
    shop.routes['/products?page=2'] = listPage(['Loom', 'Easel', 'Kite', 'Lantern'], '?page=3');
    const gateway = await startGateway(shop.options);
    expect(await namesOf(gateway)).toMatchObject({ names: NAMES, end: 'EXHAUSTED' });
    expect(await pageThrough(gateway, 2)).toEqual(NAMES);
  });

  it('leaves out a row with no key, with an error at its own path', async () => {
    const shop = await startShop();
    shop.routes['/products'] = listPage(['Kite']).replace('</ul>', '<li>Sold</li></ul>');
    expect(await namesOf(await startGateway(shop.options))).toMatchObject({
      names: ['Kite'],
      errors: ['DRIFT shop.products'],
    });
  });

  it('is empty when the page says so, and DRIFT when its rows vanish', async () => {
    const shop = await startShop({ source: { ttl: 0 } });
    const gateway = await startGateway(shop.options);
    shop.routes['/products'] = '<h1>Products</h1><p>No products found.</p>';
    expect(await namesOf(gateway)).toMatchObject({ names: [], end: 'EXHAUSTED', errors: [] });
    shop.routes['/products'] = listPage(NAMES).replace(/(<\/?)(ul|li)>/g, '$1div>');
    expect(await namesOf(gateway)).toMatchObject({ end: undefined, errors: ['DRIFT shop.products'] });
  });

  it('keeps the rows that it has when a later page fails, or the budget ends', async () => {
    const shop = await startShop();
    shop.routes['/products?page=3'] = { status: 500 };
    const gateway = await startGateway(shop.options);
    const { data } = await gateway.query('{ shop(policy: { maxFetches: 1 }) { products { end nodes { name } } } }');
    expect([data.shop.products.end, data.shop.products.nodes.length, shop.pages().length]).toEqual(['BUDGET', 2, 1]);
    expect(await namesOf(gateway)).toMatchObject({
      names: NAMES.slice(0, 4),
      end: 'FAILED',
      errors: ['UPSTREAM shop.products'],
    });
  });
});

describe("a list with an API's cursors", () => {
  async function start() {
    const shop = await startShop();
    shop.routes['/api'] = ({ url }) => {
      const from = Number(url.searchParams.get('from'));
      return {
        json: {
          items: NAMES.slice(from, from + 3).map((name) => ({ slug: name.toLowerCase(), name })),
          next: from ? null : 3,
        },
      };
    };
    const Product = entity('Product', {
      key: 'slug',
      url: '/products/{slug}',
      fields: { slug: z.string(), name: z.string() },
    });
    const products = list(Product, {
      api: (_, ctx) => ctx.json('/api', { query: { from: ctx.cursor } }),
      url: '/products',
      rows: 'li',
      read: { url: 'a@href', name: 'a' },
      next: 'a[rel=next]',
    });
    return {
      shop,
      gateway: await startGateway({
        sources: [defineSource({ name: 'shop', origin: shop.origin, queries: { products } })],
      }),
    };
  }

  it('follows them', async () => {
    const { shop, gateway } = await start();
    expect(await pageThrough(gateway, 2)).toEqual(NAMES);
    expect(shop.pages()).toEqual(['/api', '/api?from=3']);
  });

  it('goes on from the pages when the API fails half way', async () => {
    const { shop, gateway } = await start();
    shop.routes['/api?from=3'] = { status: 400 };
    expect(await namesOf(gateway)).toMatchObject({ names: NAMES, end: 'EXHAUSTED', errors: [] });
    expect(await pageThrough(gateway, 2)).toEqual(NAMES);
  });
});

it('reads all 500 rows of a scrolling list that keeps 20 in the page, in order and no further than asked', async () => {
  const site = await startSite({
    '/': `<div id="box" style="height:400px;overflow:auto"><div id="all" style="height:15000px;position:relative"></div></div><script>
      function draw() {
        const top = Math.min(480, Math.floor(box.scrollTop / 30));
        all.innerHTML = Array.from({ length: 20 }, (_, i) => '<p style="position:absolute;margin:0;top:' + (top + i) * 30 + 'px">' + (top + i + 1) + '</p>').join('');
      }
      box.onscroll = draw; draw();</script>`,
  });
  const rows = list(z.object({ n: z.int() }), { url: '/', rows: '#all p', read: { n: {} } });
  const gateway = await startGateway({
    sources: [defineSource({ name: 'site', origin: site.origin, queries: { rows } })],
  });
  const read = async (first, after?) =>
    (
      await gateway.query(
        'query ($first: Int, $after: String) { site { rows(first: $first, after: $after) { end nodes { n } pageInfo { endCursor } } } }',
        { first, after },
      )
    ).data.site.rows;

  const head = await read(30);
  const rest = await read(1000, head.pageInfo.endCursor);
  expect([head.end, rest.end]).toEqual(['LIMIT', 'EXHAUSTED']);
  expect([...head.nodes, ...rest.nodes].map(({ n }) => n)).toEqual(
    Array.from({ length: 500 }, (_, index) => index + 1),
  );
});

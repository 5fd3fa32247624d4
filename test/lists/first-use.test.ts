import { defineSource, entity, list, one, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { errorsOf, startGateway, tempFolder } from '../support/gateway.js';
import { card, html, type Item } from './pages.js';
import { detail, grid, KITE, makerOf, ROWS, STOCK, shopSource, startShop } from './shop.js';

const ALL = '{ shop { things(first: 50) { nodes { name price { amount } maker } end } } }';
const NAMES = '{ shop { things(first: 50) { nodes { name } end } } }';
const FLUTE = '{ shop { thing(url: "/p/flute") { name price { amount } maker } } }';
const expected = (item: Item) => ({ name: item.name, price: { amount: item.price }, maker: makerOf(item) });
const names = STOCK.map(({ name }) => ({ name }));

describe('a source with only examples', () => {
  it('gives every record on first use, with no browser', async () => {
    const shop = await startShop();
    const result = await (await startGateway({ sources: [shopSource(shop.origin)] })).query(ALL);
    expect(errorsOf(result)).toEqual([]);
    expect(result.data.shop.things).toEqual({ nodes: STOCK.map(expected), end: 'EXHAUSTED' });
    expect(result.extensions.cost.browserPages).toBe(0);
  });

  it('loads no detail page for fields that the list shows', async () => {
    const shop = await startShop();
    const { data } = await (await startGateway({ sources: [shopSource(shop.origin)] })).query(NAMES);
    expect(data.shop.things.nodes).toEqual(names);
    expect(shop.requestedPaths().filter((path) => path.startsWith('/p/'))).toEqual([]);
  });

  it('learns once for all who ask at once, and not again after a restart', async () => {
    const shop = await startShop();
    const options = { sources: [shopSource(shop.origin)], data: tempFolder() };
    const gateway = await startGateway(options);
    const ask = ({ path }: Item) => gateway.query(`{ shop { thing(url: "${path}") { maker } } }`);
    const results = await Promise.all(STOCK.slice(1, 9).map(ask));
    expect(results.map(({ data }) => data.shop.thing.maker)).toEqual(STOCK.slice(1, 9).map(makerOf));
    expect(shop.hits('/p/kite')).toBe(1);
    await gateway.shutdown();
    const { data, extensions } = await (await startGateway(options)).query(
      '{ shop { thing(url: "/p/vase") { name } } }',
    );
    expect([data.shop.thing.name, extensions.cost.fetches]).toEqual(['Tin Vase', 1]);
  });

  it('fails only the field whose example is not on its page, and names the closest text', async () => {
    const shop = await startShop();
    const sources = [shopSource(shop.origin, { examples: [{ ...KITE, price: '€11.90' }] })];
    const result = await (await startGateway({ sources })).query(FLUTE);
    expect(result.data.shop.thing).toEqual({ name: 'Blue Flute', price: null, maker: 'Maker of Flutes' });
    expect(errorsOf(result)).toEqual(['NOT_LEARNED shop.thing.price']);
    expect(result.errors?.[0]?.message).toMatch(/"€11.90" is not on .*\/p\/kite.*"€11.50" in p.now/);
  });

  it('names the page on which examples contradict each other', async () => {
    const shop = await startShop();
    const sources = [shopSource(shop.origin, { examples: [KITE, { url: '/p/loom', maker: 'Red' }] })];
    const result = await (await startGateway({ sources })).query(FLUTE);
    expect(errorsOf(result)).toEqual(['NOT_LEARNED shop.thing.maker']);
    expect(result.errors?.[0]?.message).toMatch(/contradict.*\/p\/(loom|kite)/);
  });

  it('does not take a missing example page for a missing record', async () => {
    const shop = await startShop({ '/p/kite': { status: 404 } });
    const result = await (await startGateway({ sources: [shopSource(shop.origin)] })).query(FLUTE);
    expect(errorsOf(result)).toEqual(['NOT_LEARNED shop.thing']);
  });

  it('learns nothing from an outage, and learns once it is over', async () => {
    const shop = await startShop({ '/p/kite': { status: 503 } });
    const gateway = await startGateway({ sources: [shopSource(shop.origin)] });
    expect(errorsOf(await gateway.query(FLUTE))).toEqual(['UPSTREAM shop.thing']);
    shop.routes['/p/kite'] = detail(STOCK[0] as Item);
    expect((await gateway.query(FLUTE)).data.shop.thing).toEqual(expected(STOCK[5] as Item));
  });

  it('reads a mirror whose canonical links name another host', async () => {
    const mirrored = (item: Item) =>
      detail(item).replace('</head>', `<link rel="canonical" href="https://shop.example${item.path}"></head>`);
    const shop = await startShop(Object.fromEntries(STOCK.map((item) => [item.path, mirrored(item)])));
    const { data } = await (await startGateway({ sources: [shopSource(shop.origin)] })).query(ALL);
    expect(data.shop.things.nodes).toEqual(STOCK.map(expected));
  });

  it('uses a selector for one field and examples for the rest', async () => {
    const shop = await startShop();
    const sources = [shopSource(shop.origin, { read: { maker: { label: 'Colour' } } })];
    expect((await (await startGateway({ sources })).query(FLUTE)).data.shop.thing).toEqual({
      ...expected(STOCK[5] as Item),
      maker: 'Red',
    });
  });

  it('stays within a small budget of fetches', async () => {
    const shop = await startShop();
    const gateway = await startGateway({ sources: [shopSource(shop.origin)] });
    const { data } = await gateway.query(FLUTE.replace('shop', 'shop(policy: { maxFetches: 2 })'));
    expect(data.shop.thing).toEqual(expected(STOCK[5] as Item));
  });
});

describe('lists and detail pages', () => {
  it("learns a detail page from the list's rows alone", async () => {
    const shop = await startShop();
    const { data } = await (await startGateway({ sources: [shopSource(shop.origin, { examples: [] })] })).query(
      '{ shop { thing(url: "/p/vase") { name } } }',
    );
    expect(data.shop.thing).toEqual({ name: 'Tin Vase' });
  });

  it("takes a row's key from its link", async () => {
    const shop = await startShop();
    const Thing = entity('Thing', { key: 'slug', url: '/p/{slug}', fields: { slug: z.string(), name: z.string() } });
    const items = [
      { slug: 'kite', name: 'Oak Kite' },
      { slug: 'loom', name: 'Tin Loom' },
    ];
    const queries = { thing: one(Thing), things: list(Thing, { url: '/things', examples: [{ items }] }) };
    const gateway = await startGateway({
      sources: [defineSource({ name: 'shop', origin: shop.origin, entities: [Thing], queries })],
    });
    const { data } = await gateway.query('{ shop { things(first: 50) { nodes { slug } } } }');
    expect(data.shop.things.nodes).toEqual(STOCK.map(({ path }) => ({ slug: path.slice(3) })));
  });

  it.each([
    ['with an ellipsis', '…'],
    ['with no mark', ''],
  ])('asks the detail page for a name that the list cuts short %s', async (_, mark) => {
    const long = STOCK.map((item, index) =>
      index > 1 && index % 2 ? { ...item, name: `${item.name} with a very long handle` } : item,
    );
    const cut = long.map((item) => (item.name.length > 20 ? { ...item, name: item.name.slice(0, 20) + mark } : item));
    const shop = await startShop({
      '/things': html(grid(cut)),
      ...Object.fromEntries(long.map((item) => [item.path, detail(item)])),
    });
    shop.routes['/p/kite'] = detail(STOCK[0] as Item);
    const { data } = await (await startGateway({ sources: [shopSource(shop.origin)] })).query(NAMES);
    expect(data.shop.things.nodes).toEqual(long.map(({ name }) => ({ name })));
  });

  it('asks the detail page for a name that is cut short, though the rows are its only examples', async () => {
    const cut = STOCK.map((item, index) => (index === 9 ? { ...item, name: `${item.name.slice(0, 5)}…` } : item));
    const shop = await startShop({ '/things': html(grid(cut)) });
    const Thing = entity('Thing', { key: 'slug', url: '/p/{slug}', fields: { slug: z.string(), name: z.string() } });
    const items = ROWS.map(({ name }) => ({ name }));
    const queries = { things: list(Thing, { url: '/things', examples: [{ items }] }) };
    const sources = [defineSource({ name: 'shop', origin: shop.origin, entities: [Thing], queries })];
    expect((await (await startGateway({ sources })).query(NAMES)).data.shop.things.nodes).toEqual(names);
  });

  it('gives the right name for rows on sale, though no example row was', async () => {
    const row = (item: Item, index: number) =>
      `<a class="t" href="${item.path}"><div>${item.name}</div><div>${index % 3 === 2 ? '<span style="text-decoration:line-through">€999.00</span>' : ''}<span>€${item.price}</span></div></a>`;
    const shop = await startShop({ '/things': html(`<div>${STOCK.map(row).join('')}</div>`) });
    const sources = [shopSource(shop.origin, { items: ROWS.map(({ name }) => ({ name })) })];
    expect((await (await startGateway({ sources })).query(NAMES)).data.shop.things.nodes).toEqual(names);
  });

  it('lets the rows settle which of two places holds a value', async () => {
    const twice = (item: Item, index: number) =>
      detail(item).replace('<article>', `<h1 itemprop="name">${index ? `Offer ${index}` : item.name}</h1><article>`);
    const shop = await startShop(Object.fromEntries(STOCK.map((item, index) => [item.path, twice(item, index)])));
    const { data } = await (await startGateway({ sources: [shopSource(shop.origin)] })).query(
      '{ shop { thing(url: "/p/vase") { name } } }',
    );
    expect(data.shop.thing).toEqual({ name: 'Tin Vase' });
  });

  it("refuses another record's page at a row's address", async () => {
    const shop = await startShop();
    const items = STOCK.slice(0, 2).map(({ path, name, price }) => ({ url: path, name, price }));
    const gateway = await startGateway({ sources: [shopSource(shop.origin, { items })] });
    shop.routes['/p/vase'] = detail(STOCK[0] as Item);
    expect(errorsOf(await gateway.query(ALL))).toEqual(['DRIFT shop.things.nodes.13.maker']);
  });

  it('says which example row is not on the page', async () => {
    const shop = await startShop();
    const sources = [shopSource(shop.origin, { items: [{ name: 'Oak Kyte' }, { name: 'Tin Lume' }] })];
    const result = await (await startGateway({ sources })).query(NAMES);
    expect(errorsOf(result)).toEqual(['NOT_LEARNED shop.things']);
    expect(result.errors?.[0]?.message).toContain('"Oak Kite"');
  });
});

describe('in the browser', () => {
  const cards = JSON.stringify(STOCK.map((item) => card(item)));
  const growing = (control: string, trigger: string) =>
    html(`${grid(STOCK.slice(0, 5))}${control}<style>.card{height:400px}</style><script>
      let shown = 5;
      function more() {
        document.querySelector('.things').insertAdjacentHTML('beforeend', ${cards}.slice(shown, shown += 5).join(''));
        if (shown > 14) document.querySelector('button')?.remove();
      }
      ${trigger}</script>`);

  it.each([
    ['a button with no link', growing('<button onclick="more()">Voir plus</button>', '')],
    [
      'scrolling',
      growing(
        '',
        "addEventListener('scroll', () => scrollY + innerHeight > document.body.scrollHeight - 300 && more())",
      ),
    ],
    ['a script alone', html(`<div class="things"></div><script src="/fill.js"></script>`)],
  ])('learns a list that is filled by %s', async (_, page) => {
    const fill = {
      headers: { 'content-type': 'text/javascript' },
      body: `document.querySelector('.things').innerHTML = ${cards}.join('')`,
    };
    const shop = await startShop({ '/things': page, '/fill.js': fill });
    const result = await (await startGateway({ sources: [shopSource(shop.origin, { items: ROWS })] })).query(NAMES);
    expect(errorsOf(result)).toEqual([]);
    expect(result.data.shop.things.nodes).toEqual(names);
  });

  it('renders a page only for the field that a script fills in', async () => {
    const late = (item: Item) =>
      detail(
        { ...item, price: '0.00' },
        `<script>document.querySelector('.now').textContent = '€' + atob('${btoa(item.price)}')</script>`,
      ).replace('</table>', `<tr><th>Maker</th><td>Maker of ${item.name.split(' ')[1]}s</td></tr></table>`);
    const shop = await startShop(Object.fromEntries(STOCK.map((item) => [item.path, late(item)])));
    const gateway = await startGateway({ sources: [shopSource(shop.origin)] });
    const { data } = await gateway.query(
      '{ shop { thing(url: "/p/flute") { name price { amount } _provenance(fields: ["name", "price"]) { tier } } } }',
    );
    expect(data.shop.thing).toEqual({
      name: 'Blue Flute',
      price: { amount: '46.50' },
      _provenance: [{ tier: 'HTML' }, { tier: 'BROWSER' }],
    });
    expect((await gateway.query('{ shop { thing(url: "/p/vase") { name } } }')).extensions.cost.browserPages).toBe(0);
    const limited = await gateway.query(
      '{ shop(policy: { maxTier: HTML }) { thing(url: "/p/harp") { name price { amount } } } }',
    );
    expect(errorsOf(limited)).toEqual(['BUDGET shop.thing.price']);
  });
});

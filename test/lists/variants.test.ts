import { defineSource, entity, link, list, money, one, z } from 'sitegraph';
import { expect, it } from 'vitest';
import { errorsOf, startGateway } from '../support/gateway.js';
import { type Route, startSite } from '../support/site.js';
import { card, html, ITEMS, type Item } from './pages.js';
import { detail, grid, KITE, ROWS, STOCK, startShop } from './shop.js';

const Row = z.object({ name: z.string(), price: money() });
const items = STOCK.slice(0, 2).map(({ name, price }) => ({ name, price }));
const rowOf = ({ name, price }: Item) => ({ name, price: { amount: price } });
const ROW = 'nodes { name price { amount } }';

async function gatewayFor(origin: string, queries: Parameters<typeof defineSource>[0]['queries'], more = {}) {
  return startGateway({ sources: [defineSource({ name: 'shop', origin, queries, ...more })] });
}

const from = (url: URL, name: string) => Number(url.searchParams.get(name) ?? 0);
const fiveFrom = (at: number) => STOCK.slice(at, at + 5);
const PAGED: Record<string, Route> = {
  'an offset behind an icon': ({ url }) =>
    html(
      grid(fiveFrom(from(url, 'skip'))) +
        (from(url, 'skip') < 10 ? `<a href="?skip=${from(url, 'skip') + 5}"><svg><path d="M0 0"/></svg></a>` : ''),
    ),
  'a cursor behind words we do not know': ({ url }) => {
    const at = STOCK.findIndex(({ path }) => btoa(path) === url.searchParams.get('c')) + 1;
    return html(
      grid(fiveFrom(at)) +
        (at < 10 ? `<p><a href="?c=${encodeURIComponent(btoa(STOCK[at + 4]?.path ?? ''))}">Ymlaen</a></p>` : ''),
    );
  },
  'a cursor in a JSON reply': ({ url }) => {
    const at = Number(url.searchParams.get('cursor')?.slice(1) ?? 0);
    return { json: { results: fiveFrom(at), nextCursor: at < 10 ? `c${at + 5}` : null } };
  },
  'a page number that a JSON reply does not mention': ({ url }) => ({
    json: fiveFrom(((from(url, 'page') || 1) - 1) * 5),
  }),
  'a page number that counts from zero': ({ url }) => ({ json: fiveFrom(from(url, 'page') * 5) }),
  'an offset that a JSON reply does not mention': ({ url }) => ({
    json: { total: 14, items: fiveFrom(from(url, 'skip')) },
  }),
  'the id of the last row': ({ url }) => {
    const all = STOCK.map((item, index) => ({ ...item, id: index + 1 }));
    const at = from(url, 'starting_after');
    return { json: { has_more: at < 10, data: all.slice(at, at + 5) } };
  },
  'a next link to page 1': ({ url }) =>
    html(
      grid(fiveFrom(from(url, 'page') * 5)) +
        (from(url, 'page') < 2 ? `<a href="?page=${from(url, 'page') + 1}">Next</a>` : ''),
    ),
  'a link, past a box of like rows that every page has': ({ url }) => {
    const page = from(url, 'page') || 1;
    const box = `<section><h2>Our friends</h2>${grid(ITEMS.slice(15))}</section>`;
    return html(
      `<section><h2>All</h2>${grid(fiveFrom(page * 5 - 5))}</section>${box}${page < 3 ? `<a href="?page=${page + 1}">Next</a>` : ''}`,
    );
  },
  'a link that the last page has too': ({ url }) => {
    const page = from(url, 'page') || 1;
    return page > 3 ? { status: 404 } : html(`${grid(fiveFrom(page * 5 - 5))}<a href="?page=${page + 1}">Next</a>`);
  },
  'a button that replaces the rows':
    html(`${grid(fiveFrom(0))}<div class="pager"><button disabled>‹</button><button onclick="turn(this)">›</button></div><script>
    let at = 0;
    function turn(button) {
      document.querySelector('.things').innerHTML = ${JSON.stringify(STOCK.map((item) => card(item)))}.slice(at += 5, at + 5).join('');
      button.disabled = at >= 10;
      button.previousSibling.disabled = false;
    }</script>`),
};

it.each(Object.entries(PAGED))('pages by %s', async (_, route) => {
  const site = await startSite({ '/things': route });
  const gateway = await gatewayFor(site.origin, { things: list(Row, { url: '/things', examples: [{ items }] }) });
  const result = await gateway.query(`{ shop { things(first: 50) { ${ROW} end } } }`);
  expect(errorsOf(result)).toEqual([]);
  expect(result.data.shop.things).toEqual({ nodes: STOCK.map(rowOf), end: 'EXHAUSTED' });
});

it.each(['an offset behind an icon', 'a cursor in a JSON reply'])(
  'pages by %s that the example page lacked',
  async (way) => {
    const few = STOCK.slice(0, 3);
    const site = await startSite({
      '/things?q=few': way.includes('JSON') ? { json: { results: few, nextCursor: null } } : html(grid(few)),
      '/things': PAGED[way] as Route,
    });
    const examples = [{ input: { q: 'few' }, items }];
    const gateway = await gatewayFor(site.origin, {
      things: list(Row, { url: '/things?q={q}', input: { q: z.string().optional() }, examples }),
    });
    const { data } = await gateway.query(`{ shop { things(first: 50) { ${ROW} end } } }`);
    expect(data.shop.things).toEqual({ nodes: STOCK.map(rowOf), end: 'EXHAUSTED' });
  },
);

it.each<[Route, string]>([
  [{ json: { total: 14, items: fiveFrom(0) } }, 'total: 14'],
  [html(`${grid(fiveFrom(0))}<p>Page 1 of 3</p>`), 'Page 1 of 3'],
  [html(`<p>Things 1–5 of 14</p>${grid(fiveFrom(0))}`), '1–5 of 14'],
])(
  'gives its rows and an error when the page says that there are more, with no way to them (%#)',
  async (route, words) => {
    const site = await startSite({ '/things': route });
    const gateway = await gatewayFor(site.origin, { things: list(Row, { url: '/things', examples: [{ items }] }) });
    const { data, errors } = await gateway.query(`{ shop { things { ${ROW} end } } }`);
    expect(data.shop.things).toEqual({ nodes: fiveFrom(0).map(rowOf), end: 'FAILED' });
    expect(errors?.[0]?.message).toContain(`says "${words}"`);
  },
);

it('warns of a value that is cut short and has no page to complete it', async () => {
  const site = await startSite({
    '/things': html(grid([...fiveFrom(0), { ...(STOCK[5] as Item), name: 'Blue Fl…' }])),
  });
  const gateway = await gatewayFor(site.origin, { things: list(Row, { url: '/things', examples: [{ items }] }) });
  const { extensions } = await gateway.query(`{ shop { things { ${ROW} } } }`);
  expect(extensions.warnings).toMatchObject([{ code: 'TRUNCATED', path: ['shop', 'things', 'nodes', 5, 'name'] }]);
});

it("does not hold one caller's small budget against the next caller", async () => {
  const site = await startSite({ '/all': PAGED['a page number that counts from zero'] as Route });
  const gateway = await gatewayFor(site.origin, { things: list(Row, { url: '/all', examples: [{ items }] }) });
  const limited = await gateway.query(`{ shop(policy: { maxFetches: 1 }) { things { ${ROW} } } }`);
  expect(limited.extensions.warnings).toMatchObject([
    { code: 'UNVERIFIED', message: expect.stringContaining('may have more rows') },
  ]);
  const { data } = await gateway.query(`{ shop(policy: { maxAgeSeconds: 0 }) { things(first: 50) { ${ROW} } } }`);
  expect(data.shop.things.nodes).toEqual(STOCK.map(rowOf));
});

it('searches for other words than the example did, and tells no results from an outage', async () => {
  const site = await startSite({
    '/search': ({ url }) => {
      const found = STOCK.filter(({ name }) => name.includes(url.searchParams.get('q') ?? ''));
      return url.searchParams.get('q') === 'down'
        ? html('<p>Back soon</p>')
        : html(found.length ? grid(found) : '<p>Keine Treffer.</p>');
    },
  });
  const examples = [
    { input: { text: 'Oak' }, items: [STOCK[0], STOCK[3]].map((item) => ({ name: item?.name, price: item?.price })) },
  ];
  const gateway = await gatewayFor(site.origin, {
    search: list(Row, { url: '/search?q={text}', input: { text: z.string() }, examples }),
  });
  const result = await gateway.query(`{ shop {
    one: search(text: "Vase") { ${ROW} } none: search(text: "zzz") { ${ROW} } down: search(text: "down") { ${ROW} } } }`);
  expect(result.data.shop).toEqual({ one: { nodes: [rowOf(STOCK[13] as Item)] }, none: { nodes: [] }, down: null });
  expect(errorsOf(result)).toEqual(['UPSTREAM shop.down']);
});

it('learns the rows for selectors that the author wrote, and the fields for rows that they did', async () => {
  const shop = await startShop();
  const gateway = await gatewayFor(shop.origin, {
    withRead: list(Row, {
      url: '/things',
      read: { price: '.price' },
      examples: [{ items: items.map(({ name }) => ({ name })) }],
    }),
    withRows: list(Row, { url: '/things', rows: '.card', examples: [{ items }] }),
  });
  const { data } = await gateway.query(`{ shop { withRead(first: 50) { ${ROW} } withRows(first: 50) { ${ROW} } } }`);
  expect(data.shop).toEqual({ withRead: { nodes: STOCK.map(rowOf) }, withRows: { nodes: STOCK.map(rowOf) } });
});

it("names the closest text for a row's value that no detail page can supply", async () => {
  const shop = await startShop();
  const Thing = entity('Thing', {
    fields: { name: z.string(), price: money() },
    examples: [{ url: KITE.url, name: KITE.name }],
  });
  const gateway = await gatewayFor(shop.origin, {
    things: list(Thing, { url: '/things', examples: [{ items: ROWS.map((row) => ({ ...row, price: '€11.90' })) }] }),
  });
  const result = await gateway.query(`{ shop { things(first: 1) { ${ROW} } } }`);
  expect(result.data.shop.things.nodes).toEqual([{ name: 'Oak Kite', price: null }]);
  expect(result.errors?.[0]?.message).toMatch(/"€11.90" is not on .*"€11.50"/);
});

it('follows a learned link to an entity that has a key, and gives null for a key that the site lacks', async () => {
  const makers = ['ann-lee', 'bo', 'cy-young'];
  const byline = (index: number) =>
    `<p>By <a href="/makers/${makers[index % 3]}">${makers[index % 3]?.toUpperCase()}!</a></p>`;
  const shop = await startShop({
    ...Object.fromEntries(STOCK.map((item, index) => [item.path, detail(item, byline(index))])),
    ...Object.fromEntries(
      makers.map((slug, index) => [`/makers/${slug}`, html(`<dl><dt>Founded</dt><dd>${1950 + index}</dd></dl>`)]),
    ),
  });
  const Maker = entity('Maker', {
    key: 'slug',
    url: '/makers/{slug}',
    fields: { slug: z.string(), founded: z.int() },
    examples: [{ slug: 'bo', founded: 1951 }],
  });
  const Thing = entity('Thing', {
    fields: { name: z.string(), by: link('Maker') },
    examples: [{ url: KITE.url, name: KITE.name, by: 'ann-lee' }],
  });
  const gateway = await gatewayFor(shop.origin, { thing: one(Thing), maker: one(Maker) }, { entities: [Maker, Thing] });
  const { data, errors } = await gateway.query(
    '{ shop { thing(url: "/p/easel") { by { slug founded } } maker(slug: "nobody") { founded } } }',
  );
  expect([data.shop, errors]).toEqual([{ thing: { by: { slug: 'cy-young', founded: 1952 } }, maker: null }, undefined]);
});

it('learns behind a login, and never from the page that a stranger gets', async () => {
  const site = await startSite({
    '/wishes': ({ headers }) =>
      headers.cookie?.includes('sid=open-sesame-1')
        ? html(`<a href="/logout">Out</a>${grid(STOCK)}`)
        : html('<p>Please sign in.</p>'),
  });
  const wishes = list(Row, { url: '/wishes', auth: true, examples: [{ items }] });
  const gateway = await gatewayFor(
    site.origin,
    { wishes },
    { login: { url: '/login', signedIn: 'a[href="/logout"]' } },
  );
  await gateway.services.profiles.save({ id: 'old', origin: site.origin, secrets: { cookie: 'sid=expired-long-ago' } });
  await gateway.services.profiles.save({ id: 'me', origin: site.origin, secrets: { cookie: 'sid=open-sesame-1' } });
  const ask = (args: string) => gateway.query(`{ shop${args} { wishes { ${ROW} } } }`);
  expect(errorsOf(await ask(''))).toEqual(['LOGIN_REQUIRED shop.wishes']);
  expect(errorsOf(await ask('(profile: "old")'))).toEqual(['LOGIN_REQUIRED shop.wishes']);
  expect((await ask('(profile: "me")')).data.shop.wishes.nodes).toEqual(STOCK.map(rowOf));
});

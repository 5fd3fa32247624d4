import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineSource, entity, list, money, one, z } from 'sitegraph';
import { describe, expect, it, vi } from 'vitest';
import { errorsOf, startGateway, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { bySlug, clientOf, DOCUMENT, rowOf, sourceOf, startShop, startSynced, toy } from './shop.js';

const DOWN = { status: 503 };

describe('a sync', () => {
  it('is one run that reads every page and detail, and stores each change once with before and after', async () => {
    const { shop, toys } = await startSynced({ options: { workers: 1 } });
    expect(bySlug(await toys.rows())).toEqual(shop.truth());
    const [edited, gone] = [rowOf(shop.toys[2]), rowOf(shop.toys[6])];
    shop.toys[2].stock = 0;
    shop.toys.splice(6, 1, toy(13));

    const run = await toys.sync();
    expect(run).toMatchObject({ status: 'SUCCEEDED', output: { count: 12, added: 1, changed: 1, removed: 1 } });
    expect(await toys.changes(12)).toMatchObject([
      { seq: 13, kind: 'CHANGED', key: 'toy-3', before: edited, after: { ...edited, stock: 0 } },
      { seq: 14, kind: 'ADDED', key: 'toy-13', before: null, after: rowOf(toy(13)) },
      { seq: 15, kind: 'REMOVED', key: 'toy-7', before: gone, after: null },
    ]);
    const { runs, dataset } = await toys.ask(
      '{ runs { nodes { task } } dataset(name: "toys") { count lastSync { id events { __typename } } } }',
    );
    expect(runs.nodes).toEqual([{ task: 'sync' }, { task: 'sync' }]);
    expect([dataset.count, dataset.lastSync.id]).toEqual([12, run.id]);
    const fetched = dataset.lastSync.events.filter(({ __typename }) => __typename === 'Fetched');
    expect([fetched.length, run.cost.fetches]).toEqual([shop.site.visits.length, shop.site.visits.length]);
  });

  it('asks conditionally the second time, and takes neither that nor a trailing zero for a change', async () => {
    const { shop, toys } = await startSynced();
    await toys.sync();
    expect(shop.site.visits.map(({ response }) => response.statusCode)).toEqual(Array(15).fill(304));
    shop.toys[0].price = '1.5';
    await toys.sync();
    expect(await toys.news()).toEqual([]);
  });

  it('leaves a query no older answer than the one that it has read', async () => {
    const { shop, toys } = await startSynced({ count: 1 });
    const stock = async () => (await toys.ask('{ shop { toy(slug: "toy-1") { stock } } }')).shop.toy.stock;
    expect([await stock(), shop.site.visits.length]).toEqual([1, 0]);
    shop.toys[0].stock = 0;
    await toys.sync();
    expect([await stock(), shop.site.hits('/toys/toy-1')]).toEqual([0, 1]);
  });

  it('can skip the detail pages of rows that the list shows as before, but not those that failed', async () => {
    const { shop, toys } = await startSynced({ input: { skipUnchanged: true } });
    const details = () => shop.site.visits.splice(0).flatMap(({ url }) => /toy-\d+/.exec(url.pathname) ?? []);
    Object.assign(shop.toys[1], { price: '9.99', stock: 'ask us' });
    shop.toys[4].stock = 0;
    await toys.sync();
    expect(await toys.news()).toEqual(['CHANGED toy-2']);
    shop.site.visits.length = 0;
    shop.toys[1].stock = 7;
    await toys.sync();
    expect([details(), await toys.news()]).toEqual([['toy-2'], ['CHANGED toy-2']]);
    await toys.sync('skipUnchanged: false');
    expect([details().length, await toys.news()]).toEqual([12, ['CHANGED toy-5']]);
  });

  it('never overlaps another of its dataset, and holds up no query', async () => {
    const { shop, gateway, toys } = await startSynced();
    let release = () => {};
    const gate = new Promise<undefined>((resolve) => {
      release = () => resolve(undefined);
    });
    shop.intercept = (path) => (path === '/toys?page=2' ? gate : undefined);
    const other = clientOf(await startGateway(shop.options));
    const ids = await Promise.all([toys.start(), other.start(), toys.start()]);
    expect(new Set(ids).size).toBe(1);
    expect(errorsOf(await gateway.query('{ shop { toy(slug: "toy-1") { stock } } }'))).toEqual([]);
    release();
    expect((await toys.ended(ids[0])).status).toBe('SUCCEEDED');
    expect(shop.site.hits('/toys')).toBe(3);
  });

  it('stops at a shutdown, and the next gateway goes on from the page that it had reached', async () => {
    const shop = await startShop(20);
    const first = await startGateway(shop.options);
    shop.intercept = (path) => (path === '/toys?page=4' ? new Promise(() => {}) : undefined);
    await clientOf(first).save();
    await clientOf(first).start();
    await vi.waitUntil(() => shop.site.hits('/toys') === 4, 10_000);
    await first.shutdown();
    shop.intercept = () => undefined;
    shop.site.visits.length = 0;

    const toys = clientOf(await startGateway(shop.options));
    await vi.waitUntil(async () => (await toys.rows()).length === 20, 10_000);
    expect(shop.site.requestedPaths().filter((path) => !path.includes('toy-'))).toEqual([
      '/toys?page=3',
      '/toys?page=4',
    ]);
    expect(shop.site.visits).toHaveLength(7);
    expect(await toys.news()).toHaveLength(20);
  });

  it('ends when it is cancelled or its dataset is removed', async () => {
    const { shop, toys } = await startSynced();
    shop.intercept = (path) => (path === '/toys?page=2' ? new Promise(() => {}) : undefined);
    for (const [times, end] of [
      [2, (id) => `cancelRun(id: "${id}") { id }`],
      [4, () => 'removeDataset(name: "toys")'],
    ] as const) {
      const id = await toys.start();
      await vi.waitUntil(() => shop.site.hits('/toys') === times, 10_000);
      await toys.ask(`mutation { ${end(id)} }`);
      expect((await toys.ended(id)).status).toBe('CANCELLED');
    }
    expect(await toys.ask('{ datasets { name } stored { _names } }')).toEqual({ datasets: [], stored: { _names: [] } });
    await toys.save();
    expect([await toys.rows(), await toys.changes()]).toEqual([[], []]);
  });
});

describe('an outage is no change', () => {
  it.each([
    ['a 503', DOWN, 'UPSTREAM'],
    ['a 404', { status: 404 }, 'NOT_FOUND'],
    ['a value that cannot be read', '<h1>Toy 2</h1><p class="stock">ask us</p>', 'DRIFT'],
  ])("keeps a value's last good one after %s, beside the row's other changes", async (_, reply, code) => {
    const { shop, toys } = await startSynced();
    shop.intercept = (path) => (path === '/toys/toy-2' ? reply : undefined);
    expect(await toys.sync()).toMatchObject({ status: 'PARTIAL', failure: { code }, output: { failed: 1 } });
    expect(await toys.news()).toEqual([]);
    shop.toys[1].price = '7.00';
    await toys.sync();
    expect((await toys.changes(12)).map(({ after }) => after)).toEqual([
      { ...rowOf(toy(2)), price: { amount: '7.00' } },
    ]);
  });

  it('adds a new row only once its page answers, and marks a value that has never been read', async () => {
    const { shop, toys } = await startSynced();
    shop.toys.push(toy(13), { ...toy(14), stock: 'ask us' });
    shop.intercept = (path) => (path === '/toys/toy-13' ? DOWN : undefined);
    await toys.sync();
    expect(await toys.rows('where: { name: { gte: "Toy 13", lt: "Toy 2" } }', 'slug stock _unread')).toEqual([
      { slug: 'toy-14', stock: null, _unread: ['stock'] },
    ]);
    shop.intercept = () => undefined;
    shop.toys[13].stock = 4;
    await toys.sync();
    expect(await toys.news()).toEqual(['ADDED toy-14', 'ADDED toy-13', 'CHANGED toy-14']);
    expect((await toys.rows('', '_unread')).flatMap(({ _unread }) => _unread)).toEqual([]);
  });

  it.each([
    ['its first page is down', '/toys', DOWN, 'FAILED'],
    ['its first page is gone', '/toys', { status: 404 }, 'FAILED'],
    ['a later page is down', '/toys?page=3', DOWN, 'PARTIAL'],
    ['a later page is gone', '/toys?page=3', { status: 404 }, 'PARTIAL'],
    ['a page leads back to the first', '/toys?page=3', { status: 302, headers: { location: '/toys' } }, 'PARTIAL'],
    [
      'a row has lost its link',
      '/toys?page=3',
      '<ul><li><a href="/toys/toy-11">Toy 11</a><b class="price">€11.50</b><li><a>Toy 12</a></ul>',
      'PARTIAL',
    ],
  ])('removes nothing from a list when %s', async (_, broken, reply, status) => {
    const { shop, toys } = await startSynced();
    shop.intercept = (path) => (path === broken ? reply : undefined);
    expect([(await toys.sync()).status, (await toys.sync()).status]).toEqual([status, status]);
    shop.intercept = () => undefined;
    expect([(await toys.sync()).status, await toys.news()]).toEqual(['SUCCEEDED', []]);
  });

  it.each([
    ['the product of a page', (origin) => `{ page(url: "${origin}/p/kite") { product { name price { amount } } } }`],
    ['a learned field', () => '{ shop { toy(url: "/p/kite") { name price { amount } } } }'],
  ])('keeps the last good value of %s while the page disagrees with itself', async (_, documentAt) => {
    const pageOf = (name, shown, stated = shown) => {
      const data = { '@type': 'Product', name, offers: { '@type': 'Offer', price: stated, priceCurrency: 'EUR' } };
      return `<html lang="en"><script type="application/ld+json">${JSON.stringify(data)}</script>
        <main><h1>${name}</h1><p class="price">€${shown}</p><button>Add to basket</button></main>`;
    };
    const site = await startSite({
      '/p/kite': pageOf('Kite', '20.50'),
      '/p/loom': pageOf('Loom', '83.25'),
      '/p/top': pageOf('Top', '4.75'),
    });
    const examples = [
      { url: '/p/loom', name: 'Loom', price: '€83.25' },
      { url: '/p/top', name: 'Top', price: '€4.75' },
    ];
    const Toy = entity('Toy', { fields: { name: z.string(), price: money() }, examples });
    const source = defineSource({ name: 'shop', origin: site.origin, queries: { toy: one(Toy) } });
    const toys = clientOf(await startGateway({ sources: [source] }));
    await toys.save({ document: documentAt(site.origin) });
    await toys.sync();
    site.routes['/p/kite'] = pageOf('Kite', '31.50', '20.50');
    expect(await toys.sync()).toMatchObject({
      status: 'PARTIAL',
      output: { changed: 0, failed: 1 },
      failure: { code: 'DRIFT', message: expect.stringMatching(/The stored value stays|sitegraph doubts/) },
    });
    site.routes['/p/kite'] = pageOf('Kite', '31.50');
    expect(await toys.sync()).toMatchObject({ status: 'SUCCEEDED', output: { changed: 1 } });
  });

  it('keeps a row that slips to a page that has been read', async () => {
    const { shop, toys } = await startSynced();
    shop.intercept = (path) => void (path === '/toys?page=2' && shop.toys.length > 10 && shop.toys.shift());
    expect((await toys.sync()).status).toBe('SUCCEEDED');
    await toys.sync();
    expect(await toys.news()).toEqual(['REMOVED toy-1', 'REMOVED toy-2']);
  });

  it.each([0, 5])('believes that only %i of 12 rows are left once a second sync says so', async (left) => {
    const { shop, toys } = await startSynced();
    const vanished = shop.toys.splice(left);
    const run = await toys.sync();
    expect([run.status, run.failure.message]).toEqual([
      'PARTIAL',
      expect.stringContaining(`${12 - left} of the 12 rows`),
    ]);
    shop.toys.push(...vanished);
    await toys.sync();
    shop.toys.splice(left);
    await toys.sync();
    expect(await toys.news()).toEqual([]);
    expect(await toys.sync()).toMatchObject({ status: 'SUCCEEDED', output: { removed: 12 - left, count: left } });
  });
});

describe('a dataset is any query', () => {
  it('takes several sources, whose keys may be the same, and follows one while another is down', async () => {
    const [north, south] = [await startShop(3, 'north'), await startShop(3, 'south')];
    const sites = tempFolder({ 'north/source.ts': north.source, 'south/source.ts': south.source });
    const toys = clientOf(await startGateway({ sites }));
    const list = 'toys { edges { node { shop: __typename stock } } }';
    await toys.save({ document: `{ north { ${list} } south { ${list} } }` });
    await toys.sync();
    expect(await toys.rows('where: { stock: { eq: 2 } }', '_key shop')).toEqual([
      { _key: ['north', 'toy-2'], shop: 'NorthToy' },
      { _key: ['south', 'toy-2'], shop: 'SouthToy' },
    ]);
    await toys.news();
    north.intercept = () => DOWN;
    south.toys.pop();
    expect([(await toys.sync()).status, await toys.news()]).toEqual(['PARTIAL', ['REMOVED south,toy-3']]);
  });

  it('takes one record, with variables, until the site has it no more', async () => {
    const shop = await startShop(2);
    const toys = clientOf(await startGateway(shop.options));
    const document =
      'query ($slug: ID!) { shop { toy(slug: $slug) { stock _provenance(fields: ["stock"]) { fetchedAt } } } }';
    await toys.save({ document, variables: { slug: 'toy-2' } });
    for (const stock of [8, 8, 0, 9]) {
      shop.toys[1].stock = stock;
      await toys.sync();
    }
    shop.intercept = () => DOWN;
    expect((await toys.sync()).status).toBe('FAILED');
    shop.intercept = () => ({ status: 404 });
    await toys.sync();
    expect((await toys.changes()).map(({ kind, key, after }) => [kind, key, after?.stock])).toEqual([
      ['ADDED', 'toy-2', 8],
      ['CHANGED', 'toy-2', 0],
      ['CHANGED', 'toy-2', 9],
      ['REMOVED', 'toy-2', undefined],
    ]);
  });

  it("takes any page's Markdown", async () => {
    const terms = (days) =>
      `<h1>Terms</h1><p>${'Goods stay ours until paid for. '.repeat(200)}Return them within ${days} days.</p>`;
    const site = await startSite({ '/terms': terms(30) });
    const page = clientOf(await startGateway(), 'terms');
    await page.save({ document: `{ page(url: "${site.origin}/terms") { markdown fetchedAt } }` });
    for (const reply of [terms(30), terms(30), DOWN, terms(14)]) {
      site.routes['/terms'] = reply;
      await page.sync();
    }
    expect(await page.news()).toEqual([`ADDED ${site.origin}/terms`, `CHANGED ${site.origin}/terms`]);
    expect(await page.rows('where: { markdown: { contains: "within 14 DAYS" } }', '_key')).toHaveLength(1);
  });

  it('reads a list within a row to its end, and keeps it whole when one of its pages fails', async () => {
    let isDown = false;
    const Post = entity('Post', { key: 'id', url: '/posts/{id}', fields: { id: z.int() } });
    const notes = list(z.object({ n: z.int() }), {
      input: { post: z.int() },
      on: { Post: { post: 'id' } },
      api: (_, { cursor = 0 }) => {
        if (isDown && cursor) throw new Error('down');
        return { items: Array.from({ length: 15 }, (_, n) => ({ n: cursor + n })), next: cursor ? null : 15 };
      },
    });
    const posts = list(Post, { api: () => ({ items: [{ id: 1 }] }) });
    const source = defineSource({ name: 'blog', origin: (await startSite()).origin, queries: { posts, notes } });
    const blog = clientOf(await startGateway({ sources: [source] }), 'blog');
    await blog.save({
      document: '{ blog { posts { nodes { notes { nodes { n } } top: notes(first: 2) { nodes { n } } } } } }',
    });
    await blog.sync();
    isDown = true;
    expect((await blog.sync()).status).toBe('PARTIAL');
    const [row] = await blog.rows('', 'notes { nodes { n } } top { nodes { n } }');
    expect([row.notes.nodes.length, row.top.nodes.length, await blog.news()]).toEqual([30, 2, ['ADDED 1']]);
  });
});

describe('bad input', () => {
  const CARDS = '{ shop { cards { nodes { name price { amount } } } } }';

  it.each([
    [{ document: CARDS }, /have no key.*Give "key".*name, price\.amount/],
    [{ key: ['colour'] }, /colour is not a single value.*slug, name/],
    [{ key: ['price'] }, /price is not a single value/],
    [{ key: ['name', 'name'] }, /name twice/],
    [{ key: [] }, /"key" is empty/],
    [{ name: 'my toys' }, /use a letter/],
    [{ document: '{ shop {' }, /Syntax Error/],
    [{ document: '{ shop { toys { nodes { colour } } } }' }, /Cannot query field "colour"/],
    [{ document: '{ shop { toys { end } } }' }, /Add nodes/],
    [{ document: 'mutation { removeDataset(name: "x") }' }, /one query/],
    [{ document: '{ runs { nodes { id } } }' }, /runs reads no site/],
    [{ document: 'query ($slug: ID!) { shop { toy(slug: $slug) { name } } }' }, /\$slug.*was not provided/],
    [{ schedule: 'often' }, /such as 15m/],
    [{ schedule: '* * *' }, /five fields/],
    [{ schedule: '61 * * * *' }, /not valid.*such as 15m/],
    [{ schedule: '0 0 30 2 *' }, /not valid/],
    [{ schedule: '0s' }, /one second/],
    [{ schedule: 'CRON_TZ=Atlantis 0 6 * * *' }, /not valid/],
    [{ webhookSecret: 'whsec_AAAA' }, /no webhook/],
  ])('refuses %j with the fix', async (input, message) => {
    const gateway = await startGateway({
      sites: tempFolder({ 'shop/source.ts': sourceOf((await startSite()).origin) }),
    });
    const result = await clientOf(gateway).trySave(input);
    expect([errorsOf(result), result.errors[0].message]).toEqual([
      ['BAD_INPUT saveDataset'],
      expect.stringMatching(message),
    ]);
    expect((await gateway.query('{ datasets { name } }')).data.datasets).toEqual([]);
  });

  it.each([
    ['on one page', 1, DOCUMENT],
    ['on two pages', 11, DOCUMENT],
    ['in a list of plain objects', 11, CARDS],
  ])('fails a sync in which two rows %s have the same key', async (_, index, document) => {
    const shop = await startShop();
    shop.toys[index].name = 'Toy 1';
    const toys = clientOf(await startGateway(shop.options));
    await toys.save({ document, key: ['name'] });
    expect(await toys.sync()).toMatchObject({
      status: 'FAILED',
      failure: {
        code: 'BAD_INPUT',
        message: expect.stringContaining('"Toy 1"'),
        hint: expect.stringContaining('more fields'),
      },
    });
    await toys.save({ document, key: ['name', 'price.amount'] });
    expect(await toys.sync()).toMatchObject({ status: 'SUCCEEDED', output: { count: 12 } });
  });

  it("keeps the history when the source's fields change", async () => {
    const { shop, gateway, toys } = await startSynced();
    const before = new Date().toISOString();
    writeFileSync(join(shop.options.sites, 'shop/source.ts'), shop.source.replaceAll('stock: ', 'left: '));
    await gateway.services.reload();
    expect((await toys.sync()).failure.message).toMatch(/Save it again.*Cannot query field "stock"/);
    expect(bySlug(await toys.rows())).toEqual(shop.truth());

    await toys.save({ document: DOCUMENT.replace('stock', 'left') });
    await toys.sync();
    expect((await toys.changes(12))[0]).toMatchObject({ kind: 'CHANGED', before: { stock: 1 }, after: { left: 1 } });
    expect(await toys.rows('where: { left: { gt: 11 } }', 'slug')).toEqual([{ slug: 'toy-12' }]);
    expect(await toys.rows(`asOf: "${before}", where: { left: { isNull: true } }`, 'slug')).toHaveLength(12);
  });

  it("yields its names to a user's sources", async () => {
    const shop = await startShop(2, 'stored');
    const sites = tempFolder({
      'a/source.ts': shop.source,
      'b/source.ts': shop.source.replace("'stored'", "'changes'"),
    });
    const gateway = await startGateway({ sites });
    const toys = clientOf(gateway, 'toy');
    await toys.save({ document: '{ stored { toys { nodes { name } } } }' });
    await toys.sync();
    expect(gateway.services.catalog.problems).toEqual([]);
    expect(await toys.ask('{ stored_ { toy { totalCount } } changes { toy(slug: "toy-1") { stock } } }')).toEqual({
      stored_: { toy: { totalCount: 2 } },
      changes: { toy: { stock: 1 } },
    });
  });
});

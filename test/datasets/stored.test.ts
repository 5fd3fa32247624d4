import { setTimeout as sleep } from 'node:timers/promises';
import { defineSource, entity, list, money, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { errorsOf, serveGateway, startGateway, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { clientOf, DOCUMENT, STORES, startShop, startSynced, useStores } from './shop.js';

const storeOf = useStores();
const LONG = 'x'.repeat(5000);

const goods = () => [
  {
    id: 1,
    name: 'Oak Kite',
    price: '9.50',
    state: 'new',
    ok: true,
    day: '2026-01-31',
    at: '2026-01-01T12:00:00+05:00',
    tags: ['Wood', 'outdoor'],
  },
  {
    id: 2,
    name: 'ÉCRAN 100%',
    price: '100',
    state: 'used',
    ok: false,
    day: '2026-02-01',
    at: '2026-01-01T08:00:00Z',
    tags: ['woodland'],
  },
  { id: 3, name: "kite'); --", price: null, state: 'new', ok: true, day: null, at: null, tags: [] },
  { id: 4, name: `${LONG}a`, price: '9.5', state: 'used', ok: true, day: null, at: null, tags: [] },
  { id: 5, name: `${LONG}b`, price: '50', state: 'new', ok: false, day: null, at: null, tags: [] },
];
const FIELDS = 'id name price { amount } state ok day at tags';

async function startGoods(kind, options = {}) {
  const items = goods();
  const fields = {
    id: z.int(),
    name: z.string(),
    price: money().optional(),
    state: z.enum(['new', 'used']),
    ok: z.boolean(),
    day: z.iso.date().optional(),
    at: z.iso.datetime({ offset: true }).optional(),
    tags: z.array(z.string()),
  };
  const all = list(entity('Good', { key: 'id', url: '/{id}', fields }), { api: () => ({ items }) });
  const source = defineSource({ name: 'shop', origin: (await startSite()).origin, queries: { all } });
  const gateway = await startGateway({ sources: [source], ...(await storeOf(kind)), ...options });
  const client = clientOf(gateway, 'goods');
  await client.save({ document: `{ shop { all { nodes { ${FIELDS} } } } }` });
  expect((await client.sync()).failure).toBeNull();
  const page = async (args) =>
    (await client.ask(`{ stored { goods(${args}) { totalCount nodes { id } pageInfo { endCursor hasNextPage } } } }`))
      .stored.goods;
  return { items, gateway, client, page, ids: async (args) => (await page(args)).nodes.map(({ id }) => id) };
}

describe.each(STORES)('stored rows in %s', (kind) => {
  it('are filtered and counted by the types of their fields', async () => {
    const { page, client } = await startGoods(kind);
    const filters = {
      'price: { amount: { lt: 50 } }': [1, 4],
      'price: { amount: { gte: 50, lte: 100 } }': [2, 5],
      'price: { amount: { eq: 9.5 } }': [1, 4],
      'price: { amount: { ne: 9.5 } }': [2, 3, 5],
      'price: { amount: { eq: null } }': [3],
      'price: { isNull: false }': [1, 2, 4, 5],
      'name: { contains: "KITE" }, price: { amount: { lt: 50 } }': [1],
      'name: { contains: "écran" }': [2],
      'name: { contains: "%" }': [2],
      'name: { eq: "kite\'); --" }': [3],
      [`name: { eq: "${LONG}b" }`]: [5],
      'name: { contains: "xa" }': [4],
      'id: { in: [2, 5, 9] }': [2, 5],
      'id: { in: [] }': [],
      'state: { eq: used }, ok: { eq: true }': [4],
      'day: { gt: "2026-01-31" }': [2],
      'day: { isNull: true }': [3, 4, 5],
      'at: { lt: "2026-01-01T07:30:00Z" }': [1],
      'tags: { contains: "wood" }': [1],
      'or: [{ id: { eq: 1 } }, { ok: { eq: false } }]': [1, 2, 5],
      'not: { price: { amount: { lt: 50 } } }': [2, 3, 5],
    };
    for (const [where, ids] of Object.entries(filters)) {
      const { nodes, totalCount } = await page(`where: { ${where} }`);
      expect([where, nodes.map(({ id }) => id), totalCount]).toEqual([where, ids, ids.length]);
    }
    expect((await client.rows('', FIELDS))[0]).toMatchObject({
      price: { amount: '9.50' },
      tags: ['Wood', 'outdoor'],
      state: 'new',
    });
    expect((await client.ask('{ runs { nodes { id } } }')).runs.nodes).toHaveLength(1);
  });

  it('are sorted with nulls last, and paged with no row twice or missed', async () => {
    const { page } = await startGoods(kind);
    const orders = {
      '[]': [1, 2, 3, 4, 5],
      '[{ price: { amount: ASC } }]': [1, 4, 5, 2, 3],
      '[{ price: { amount: DESC } }, { id: DESC }]': [2, 5, 4, 1, 3],
      '[{ day: DESC }, { price: { amount: DESC } }]': [2, 1, 5, 4, 3],
      '[{ ok: ASC }, { at: ASC }]': [2, 5, 1, 3, 4],
    };
    for (const [order, expected] of Object.entries(orders)) {
      for (const first of [1, 2, 5]) {
        const ids = [];
        for (let info = { hasNextPage: true, endCursor: null }; info.hasNextPage; ) {
          const { nodes, pageInfo } = await page(
            `orderBy: ${order}, first: ${first}, after: ${JSON.stringify(info.endCursor)}`,
          );
          ids.push(...nodes.map(({ id }) => id));
          info = pageInfo;
        }
        expect([order, ids]).toEqual([order, expected]);
      }
    }
  });

  it('are read as of any time, and a cursor keeps to the time of its first page', async () => {
    const { items, client, page, ids } = await startGoods(kind);
    const cheap = 'where: { price: { amount: { lt: 50 } } }';
    const [then, { pageInfo }] = [new Date().toISOString(), await page(`${cheap}, first: 1`)];
    await sleep(5);
    items[1].price = '1';
    items.splice(3, 1);
    await client.sync();
    expect(await ids(cheap)).toEqual([1, 2]);
    expect(await ids(`${cheap}, asOf: "${then}"`)).toEqual([1, 4]);
    expect(await ids(`${cheap}, after: "${pageInfo.endCursor}"`)).toEqual([4]);
    expect((await page(`asOf: "${then}"`)).totalCount).toBe(5);
    expect((await page('asOf: "2001-01-01T00:00:00Z"')).totalCount).toBe(0);
  });

  it('lose their old history, and say so', async () => {
    const { items, client, gateway, ids } = await startGoods(kind, { keepHistoryDays: 1 / 86_400 });
    const then = new Date().toISOString();
    items[0].name = 'Elm Kite';
    items.pop();
    await sleep(5);
    await client.sync();
    await sleep(1100);
    items[0].name = 'Ash Kite';
    await client.sync();

    expect(await ids('first: 9')).toEqual([1, 2, 3, 4]);
    expect(await client.changes(7)).toMatchObject([
      { seq: 8, before: { name: 'Elm Kite' }, after: { name: 'Ash Kite' } },
    ]);
    const all = await gateway.query('{ dataset(name: "goods") { changes { seq } } }');
    expect([all.data.dataset.changes, all.extensions.warnings[0].code]).toEqual([[{ seq: 8 }], 'TRUNCATED']);
    for (const query of [
      `stored { goods(asOf: "${then}") { totalCount } }`,
      'dataset(name: "goods") { changes(after: 3) { seq } }',
    ])
      expect((await gateway.query(`{ ${query} }`)).errors[0].message).toContain('--keep-history-days');
    const kept = [];
    await gateway.deps.store.dump(async ({ table, row }) => void (table === 'dataset_changes' && kept.push(row.seq)));
    expect(kept).toEqual([2, 3, 4, 6, 8]);
  });
});

it('refuses an order, a cursor or a filter that it cannot use', async () => {
  const { gateway, page } = await startGoods('SQLite');
  const { endCursor } = (await page('first: 1')).pageInfo;
  const codeOf = async (args) => errorsOf(await gateway.query(`{ stored { goods(${args}) { totalCount } } }`));
  for (const args of [
    'orderBy: [{ name: ASC, id: DESC }]',
    `orderBy: [{ id: DESC }], after: "${endCursor}"`,
    'first: 1001',
  ])
    expect(await codeOf(args)).toEqual(['BAD_INPUT stored.goods']);
  expect(await codeOf('where: { id: { contains: "1" } }')).toEqual(['BAD_INPUT']);
  expect(await codeOf(`where: { or: [${'{ id: { eq: 1 } }'.repeat(490)}] }`)).toEqual([]);
  expect(await codeOf(`where: { or: [${'{ id: { eq: 1 } }'.repeat(2000)}] }`)).toEqual(['TOO_LARGE stored.goods']);
});

it('serves a dataset that another process has just saved, and its rows as CSV and JSON Lines', async () => {
  const shop = await startShop(2);
  shop.toys[1].name = '=Toy, 2';
  const { url, query } = await serveGateway(shop.options);
  const other = clientOf(await startGateway(shop.options));
  await other.save();
  expect(await clientOf({ query }).rows()).toEqual([]);
  await other.sync();
  const get = (path) => fetch(`${url}/api/datasets/${path}`);
  expect(await (await get('toys?format=csv')).text()).toBe(
    `slug,name,price.amount,stock\ntoy-1,Toy 1,1.50,1\ntoy-2,"'=Toy, 2",2.50,2\n`,
  );
  expect(
    (await (await get('toys?format=jsonl')).text())
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual(shop.truth());
  expect(await (await get('toys?asOf=2001-01-01')).text()).toBe('');
  expect([(await get('toys?format=xml')).status, (await get('games')).status]).toEqual([400, 404]);
});

it('shows a limited key only the datasets within its sources and profiles', async () => {
  const [shop, other] = [await startShop(2), await startShop(2, 'other')];
  const keys = [
    { name: 'shop', key: 'the-key-of-the-shop', sources: ['shop'], profiles: [] },
    { name: 'ann', key: 'the-key-of-ann-alone', profiles: ['ann'] },
  ];
  const folder = tempFolder({
    'a/source.ts': shop.source,
    'b/source.ts': other.source,
    'keys.json': JSON.stringify({ keys }),
  });
  const { gateway, url, query } = await serveGateway({ sites: folder, apiKeys: `${folder}/keys.json` });
  const documents = {
    toys: DOCUMENT,
    both: `{ shop { toys { nodes { name } } } other { toys { nodes { name } } } }`,
    anns: DOCUMENT.replace('shop', 'shop(profile: "ann")'),
    bobs: DOCUMENT.replace('shop', 'shop(profile: "bob")'),
    page: `{ page(url: "${shop.site.origin}/toys") { title } }`,
  };
  for (const [name, document] of Object.entries(documents)) await clientOf(gateway, name).save({ document });
  const headers = keys.map(({ key }) => ({ authorization: `Bearer ${key}` }));
  const ask = (document, key = 0) => query(document, {}, headers[key]);

  expect((await ask('{ datasets { name } }')).data.datasets).toEqual([{ name: 'toys' }]);
  expect((await ask('{ stored { _names } }', 1)).data.stored._names).toEqual(['anns', 'both', 'page', 'toys']);
  const own = clientOf({ query: (document, variables) => query(document, variables, headers[0]) });
  expect([(await own.sync()).status, await own.rows()]).toEqual(['SUCCEEDED', shop.truth()]);
  for (const name of ['both', 'anns', 'page']) {
    expect((await ask(`{ dataset(name: "${name}") { count } }`)).data.dataset).toBeNull();
    expect(errorsOf(await ask(`{ stored { ${name} { totalCount } } }`))).toEqual([`NOT_FOUND stored.${name}`]);
    expect(errorsOf(await ask(`mutation { syncDataset(name: "${name}") { id } }`))).toEqual(['NOT_FOUND syncDataset']);
    expect((await fetch(`${url}/api/datasets/${name}`, { headers: headers[0] })).status).toBe(404);
    const body = JSON.stringify({ query: `subscription { changes(dataset: "${name}") { seq } }` });
    const stream = { ...headers[0], 'content-type': 'application/json', accept: 'text/event-stream' };
    expect(await (await fetch(`${url}/graphql`, { method: 'POST', headers: stream, body })).text()).toContain(
      'NOT_FOUND',
    );
  }
  expect(errorsOf(await own.trySave())).toEqual(['FORBIDDEN']);
  expect(errorsOf(await ask('mutation { removeDataset(name: "toys") }'))).toEqual(['FORBIDDEN']);
});

it("does not count datasets towards the store's size, which would leave room for no run", async () => {
  const { shop, gateway, toys } = await startSynced({ count: 2 });
  for (const letter of 'abc') {
    shop.toys[0].name = letter.repeat(200_000);
    await toys.sync();
  }
  await gateway.shutdown();
  const again = clientOf(await startGateway({ ...shop.options, maxStoreMb: 1 }));
  expect((await again.ask('{ runs { nodes { id } } }')).runs.nodes).toHaveLength(4);
});

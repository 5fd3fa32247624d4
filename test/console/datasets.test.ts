import { expect, it, onTestFinished } from 'vitest';
import { clientOf, DOCUMENT, SECRET, startReceiver, startShop, toy, useStores } from '../datasets/shop.js';
import { serveGateway, startGateway } from '../support/gateway.js';
import { lacksServers, startRedis } from '../support/servers.js';
import { consoleOpener } from './support.js';

const openConsole = consoleOpener();
const storeOf = useStores();
const soon = (ask) => expect.poll(ask, { timeout: 20_000 });

/** A gateway that runs nothing itself, and a worker on another. Without the servers, one gateway on SQLite. */
async function cluster(options) {
  if (lacksServers) return options;
  const redis = await startRedis();
  onTestFinished(async () => void (await redis.stop()));
  const shared = { ...options, ...(await storeOf('PostgreSQL')), redis: redis.url };
  await startGateway(shared);
  return { ...shared, workers: 0 };
}

it('keeps, follows, filters, plots and exports a dataset, over Redis and PostgreSQL', async () => {
  const [shop, receiver] = [await startShop(30), await startReceiver()];
  const ui = await openConsole('datasets', await cluster({ ...shop.options, allowPrivate: ['127.0.0.1'] }));
  const { page } = ui;
  const slugs = async () => (await ui.rowsUnder('Rows')).map(([, slug]) => slug);
  let release: () => void;
  const held = new Promise<undefined>((resolve) => {
    release = () => resolve(undefined);
  });
  shop.intercept = (path) => (path === '/toys?page=3' ? held : undefined);

  await ui.button('New dataset').click();
  const values = { name: 'toys', document: DOCUMENT, schedule: '6h', webhook: receiver.input.webhook, secret: SECRET };
  for (const [name, value] of Object.entries(values)) await page.locator(`dialog [name=${name}]`).fill(value);
  await ui.answer('Save and sync');
  await ui.sees('10 rows read: 10 added so far');
  release();
  await ui.sees('30 rows read: 30 added.');
  await ui.sees('next in 6 hours');
  await ui.sees('Up to date');
  await ui.button('Next').click();
  await soon(slugs).toEqual(['toy-26', 'toy-27', 'toy-28', 'toy-29', 'toy-30']);

  // A new schedule must leave the webhook, whose address cannot be read back.
  await ui.button('Edit').click();
  await page.locator('dialog [name=schedule]').fill('3d');
  await ui.answer('Save');
  await ui.sees('next in 3 days');
  receiver.status = 500;
  shop.toys[1].price = '1.25';
  shop.toys.splice(2, 1, toy(31));
  await ui.button('Sync now').click();
  await ui.sees('1 added, 1 changed, 1 removed.');

  await ui.link('Webhook').click();
  await ui.sees('Failing, 3 behind');
  receiver.status = 204;
  await ui.button('Try now').dispatchEvent('click');
  await ui.sees(/Earlier: .* answered 500/);
  expect(receiver.changes()).toHaveLength(33);

  await ui.link('Changes').click();
  const changes = await ui.rowsUnder('Changes');
  expect(changes).toContainEqual(['just now', 'Changed', 'toy-2', 'price', '2.50', '1.25']);
  expect(changes[0].slice(1)).toEqual(['Removed', 'toy-3', 'slug', 'toy-3', '–']);
  await ui.link('toy-2').click();
  await page.getByRole('img', { name: 'price.amount over time: 2.50, then 1.25' }).waitFor();

  // The time of the row's first change leads to the rows as they were then.
  await page.locator('.changes time').last().click();
  await page.getByLabel('Field').selectOption('price.amount');
  await page.getByLabel('Value').fill('4');
  await ui.button('Filter').click();
  await ui.button('price').click();
  await page.locator('[aria-sort=ascending]').waitFor();
  await ui.button('price').click();
  await soon(slugs).toEqual(['toy-3', 'toy-2', 'toy-1']);
  await page.getByLabel(/^Remove: as of/).click();
  await page.reload();
  await soon(slugs).toEqual(['toy-1', 'toy-2']);
  expect(await ui.exported('CSV')).toBe('slug,name,price.amount,stock\ntoy-1,Toy 1,1.50,1\ntoy-2,Toy 2,1.25,2\n');
  await page.getByLabel('As of', { exact: true }).fill('2020-01-01T10:00');
  await ui.button('Show as of then').click();
  await ui.sees('0 matching rows at that time');

  // What the worker has seen and spent shows on this machine.
  await ui.link('Sources').click();
  await ui.sees('Healthy');
  await ui.sees(`${shop.site.visits.length} fetches`);
  await ui.query('{ shop(policy: { maxAgeSeconds: 0 }) { toy(slug: "toy-1") { name } } }');
  const found = async (search) =>
    (await ui.query('query ($search: String) { runs(search: $search) { nodes { task rows { url } } } }', { search }))
      .data.runs.nodes;
  expect([await found('SHOP.toy'), await found('toy-31'), await found('100%')]).toEqual([
    [{ task: 'operation', rows: [{ url: `${shop.site.origin}/toys/toy-1` }] }],
    [{ task: 'sync', rows: null }],
    [],
  ]);

  await ui.visit('datasets/toys');
  await ui.button('Remove the dataset toys').click();
  await ui.answer('Remove');
  await ui.sees('No datasets yet');
});

it("gives a row's history across its removal, and refuses an export with a wrong filter", async () => {
  const shop = await startShop(6);
  const { url, query } = await serveGateway(shop.options);
  const toys = clientOf({ query });
  await toys.save();
  const [first, ...others] = shop.toys;
  for (const now of [shop.toys, others, [{ ...first, stock: 9 }, ...others]]) {
    shop.toys = now;
    await toys.sync();
  }
  const { dataset } = await toys.ask('{ dataset(name: "toys") { history(key: "toy-1") { kind after } } }');
  expect(dataset.history.map(({ kind, after }) => [kind, after?.stock])).toEqual([
    ['ADDED', 9],
    ['REMOVED', undefined],
    ['ADDED', 1],
  ]);
  const exported = (where) => fetch(`${url}/api/datasets/toys?${new URLSearchParams({ where })}`);
  expect(await (await exported('{"stock":{"gt":8}}')).json()).toMatchObject({ slug: 'toy-1' });
  for (const where of ['{', '{"colour":{"eq":1}}', '{"stock":{"gt":"x"}}'])
    expect((await exported(where)).status).toBe(400);
});

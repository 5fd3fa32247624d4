import { createClient } from 'graphql-ws';
import { runScrape } from 'sitegraph/engine';
import { expect, it, onTestFinished } from 'vitest';
import WebSocket from 'ws';
import { errorsOf, serveGateway, startGateway } from '../support/gateway.js';
import { NAMES, productPage, startShop } from './shop.js';

const KITE = '{ shop { product(slug: "kite") { name } } }';
const START =
  'mutation ($slug: JSON, $policy: Policy) { startRun(request: { source: "shop", operation: "product", input: $slug, policy: $policy }) { id status } }';
const start = async (gateway, slug = 'kite', policy?) =>
  (await gateway.query(START, { slug: { slug }, policy })).data.startRun;
const runOf = async (gateway, id) =>
  (
    await gateway.query(
      'query ($id: ID!) { run(id: $id) { status attempts tier output failure { code } events { __typename seq attempt } } }',
      { id },
    )
  ).data.run;

/** A page that is not answered until `release`. */
function hold(shop, path) {
  let [release, arrive] = [() => {}, () => {}];
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const arrived = new Promise<void>((resolve) => {
    arrive = resolve;
  });
  shop.routes[path] = () => {
    arrive();
    return released.then(() => productPage('Held'));
  };
  return { arrived, release };
}

it('tries a read twice after an outage, and once after anything else', async () => {
  const shop = await startShop();
  shop.routes['/products/kite'] = () => (shop.hits('/products/kite') === 1 ? { status: 502 } : productPage('Kite'));
  shop.routes['/products/loom'] = { status: 403 };
  const gateway = await startGateway(shop.options);
  const run = await runOf(gateway, (await gateway.query(KITE)).extensions.cost.runs[0]);
  expect(run).toMatchObject({ status: 'SUCCEEDED', attempts: 2, tier: 'HTML' });
  expect(run.events.map(({ __typename }) => __typename)).toEqual([
    'RunStarted',
    'Fetched',
    'TierFailed',
    'RetryScheduled',
    'RunStarted',
    'Fetched',
    'RunFinished',
  ]);
  expect(run.events.map(({ seq }) => seq)).toEqual([1, 2, 3, 4, 5, 6, 7]);

  await gateway.query('{ shop { product(slug: "loom") { name } } }');
  expect(shop.hits('/products/loom')).toBe(1);
});

it('fetches again only the pages of a batch that failed', async () => {
  const shop = await startShop();
  shop.routes['/products/loom'] = { status: 500 };
  const gateway = await startGateway(shop.options);
  const result = await gateway.query('{ shop { products(first: 2) { nodes { price { amount } } } } }');
  expect(errorsOf(result)).toEqual(['UPSTREAM shop.products.nodes.1.price']);
  expect([shop.hits('/products/kite'), shop.hits('/products/loom')]).toEqual([1, 2]);
  expect((await runOf(gateway, result.extensions.cost.runs[1])).status).toBe('PARTIAL');
});

it('ends a run that is cancelled, in flight or queued, and one whose time runs out', async () => {
  const shop = await startShop();
  const { arrived } = hold(shop, '/products/kite');
  const gateway = await startGateway({ ...shop.options, workers: 1 });
  const [running, queued] = [await start(gateway), await start(gateway, 'loom')];
  await arrived;
  const late = { source: 'shop', operation: 'product', input: { slug: 'easel' }, policy: { maxMs: 100 } };
  expect((await gateway.services.runs.submit(late)).failure.code).toBe('BUDGET');
  for (const { id } of [queued, running]) {
    await gateway.query('mutation ($id: ID!) { cancelRun(id: $id) { id } }', { id });
  }
  await gateway.drain();
  for (const { id } of [queued, running])
    expect(await runOf(gateway, id)).toMatchObject({ status: 'CANCELLED', failure: { code: 'CANCELLED' } });
  expect(shop.pages()).toEqual(['/products/kite']);
});

it('waits for the runs in flight at shutdown, and for the queued ones too when drained', async () => {
  const shop = await startShop();
  const { arrived, release } = hold(shop, '/products/kite');
  const gateway = await startGateway({ ...shop.options, workers: 1 });
  const drained = [await start(gateway, 'easel'), await start(gateway, 'lantern')];
  await gateway.drain();
  const stopped = [await start(gateway), await start(gateway, 'loom')];
  await arrived;
  const shutdown = gateway.shutdown();
  release();
  await shutdown;

  const next = await startGateway({ ...shop.options, data: gateway.settings.data });
  const runs = await Promise.all([...drained, ...stopped].map(({ id }) => runOf(next, id)));
  expect(runs.map(({ status }) => status)).toEqual(['SUCCEEDED', 'SUCCEEDED', 'SUCCEEDED', 'CANCELLED']);
  expect(runs[2].output).toMatchObject({ slug: 'kite', name: 'Held' });
});

it('keeps only as many runs as it is told to, and pages through them', async () => {
  const shop = await startShop();
  const before = await startGateway(shop.options);
  const ids = [];
  for (const name of NAMES) {
    ids.unshift((await start(before, name.toLowerCase())).id);
    await before.drain();
  }
  await before.shutdown();
  const gateway = await startGateway({ ...shop.options, data: before.settings.data, keepRuns: 3 });
  const page = async (after?) =>
    (
      await gateway.query(
        'query ($after: String) { runs(first: 2, after: $after) { nodes { id } pageInfo { endCursor hasNextPage } } }',
        { after },
      )
    ).data.runs;
  const head = await page();
  const tail = await page(head.pageInfo.endCursor);
  expect([...head.nodes, ...tail.nodes].map(({ id }) => id)).toEqual(ids.slice(0, 3));
  expect(tail.pageInfo.hasNextPage).toBe(false);
});

it('gives a late or reconnecting client every event, over a socket and as server-sent events', async () => {
  const shop = await startShop();
  const { arrived, release } = hold(shop, '/products/kite');
  const { gateway, url } = await serveGateway(shop.options);
  const { id } = await start(gateway, 'kite', { tag: 'mine' });
  await arrived;
  const socket = createClient({ url: `${url.replace('http', 'ws')}/graphql`, webSocketImpl: WebSocket });
  onTestFinished(() => socket.dispose());
  const seen = [];
  for await (const { data } of socket.iterate({ query: `subscription { runEvents(runId: "${id}") { __typename } }` })) {
    seen.push(data.runEvents.__typename);
    release();
  }
  expect(seen).toEqual(['RunStarted', 'Fetched', 'RunFinished']);

  const query = `subscription { runEvents(runId: "${id}", after: 1) { seq } }`;
  const stream = await fetch(`${url}/graphql?${new URLSearchParams({ query })}`, {
    headers: { accept: 'text/event-stream' },
  });
  expect([...(await stream.text()).matchAll(/"seq":(\d)/g)].map(([, seq]) => seq)).toEqual(['2', '3']);

  await start(gateway, 'loom');
  const second = await start(gateway, 'easel', { tag: 'mine' });
  const activity = [];
  for await (const { data } of socket.iterate({ query: 'subscription { activity(tag: "mine") { runId seq } }' })) {
    if (activity.push(data.activity) === 6) break;
  }
  expect(activity).toEqual([id, second.id].flatMap((runId) => [1, 2, 3].map((seq) => ({ runId, seq }))));
});

it('runs a whole list through runScrape, with a given clock, ids and event sink', async () => {
  const shop = await startShop();
  const { deps } = await startGateway(shop.options);
  const events = [];
  const outcome = await runScrape(
    { source: 'shop', operation: 'products' },
    { ...deps, clock: () => 1000, ids: () => 'one', onEvent: (event) => events.push(event) },
  );
  expect(outcome).toMatchObject({ id: 'one', status: 'SUCCEEDED', cost: { fetches: 3 } });
  expect(outcome.output.items.map(({ name }) => name)).toEqual(NAMES);
  expect(events.at(-1)).toMatchObject({ type: 'RunFinished', runId: 'one', at: 1000 });
  expect((await runScrape({ source: 'shop', operation: 'nope' }, deps)).failure).toMatchObject({
    code: 'BAD_INPUT',
    hint: 'It has: product, products.',
  });
});

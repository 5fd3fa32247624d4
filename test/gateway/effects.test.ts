import { action, defineSource, entity, one, SitegraphError, z } from 'sitegraph';
import { expect, it, onTestFinished, vi } from 'vitest';
import { errorsOf, startGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';

async function start(routes, api) {
  const site = await startSite(routes);
  const Item = entity('Item', { key: 'id', fields: { id: z.string(), name: z.string() }, api });
  const parts = { queries: { item: one(Item) }, mutations: { like: action({ api }) } };
  const source = defineSource({ name: 'site', origin: site.origin, robots: false, ...parts });
  return { site, gateway: await startGateway({ sources: [source], report() {} }) };
}
const LIKE = 'mutation { siteLike(idempotencyKey: "k") { done } }';

/** Fails every write to the log of runs while `isFull` says so. */
function fillDisk({ deps: { store } }, isFull) {
  const { append } = store.runs;
  const spy = vi
    .spyOn(store.runs, 'append')
    .mockImplementation((...parts) =>
      isFull(parts[1]) ? Promise.reject(new SitegraphError('CRASH', 'The disk is full.')) : append(...parts),
    );
  onTestFinished(() => spy.mockRestore());
}

// Vitest fails the run on a rejection that nothing handles, where Node would end the process.
it('fails only the read whose adapter starts two calls before it awaits them', async () => {
  const late = () => new Promise((resolve) => setTimeout(resolve, 50, { status: 503 }));
  const { gateway } = await start({ '/first': late, '/second': { status: 503 } }, async (_, ctx) => {
    const [first, second] = [ctx.json('/first'), ctx.json('/second')];
    return { ...(await first), ...(await second) };
  });
  expect(errorsOf(await gateway.query('{ site { item(id: "a") { name } } }'))).toEqual(['UPSTREAM site.item']);
});

it.each([
  [200, []],
  [503, ['EFFECT_UNKNOWN siteLike']],
])('waits for a write that its adapter forgot to await, and reports its %i', async (status, errors) => {
  const { site, gateway } = await start({ '/like': { status, body: 'ok' } }, (_, ctx) => {
    ctx.text('/like', { method: 'POST' });
  });
  expect([errorsOf(await gateway.query(LIKE)), site.hits('/like')]).toEqual([errors, 1]);
});

it('leaves a failure that the adapter caught to the adapter', async () => {
  const { gateway } = await start({ '/like': 'ok' }, async (_, ctx) => {
    await ctx.text('/gone').catch(() => {});
    try {
      await ctx.text('/gone');
    } catch {
      await ctx.text('/like', { method: 'POST' });
    }
  });
  expect(errorsOf(await gateway.query(LIKE))).toEqual([]);
});

it('says EFFECT_UNKNOWN of a write that the site took while the disk filled', async () => {
  const { site, gateway } = await start({ '/like': 'ok' }, (_, ctx) => ctx.text('/like', { method: 'POST' }));
  fillDisk(gateway, () => site.hits('/like') > 0);
  const result = await gateway.query(LIKE);
  expect([errorsOf(result), result.errors[0].message]).toEqual([
    ['EFFECT_UNKNOWN siteLike'],
    expect.stringContaining('The disk is full'),
  ]);
});

it('says CRASH of one that a full disk kept from being sent, and frees its key', async () => {
  const { site, gateway } = await start({ '/like': 'ok' }, (_, ctx) => ctx.text('/like', { method: 'POST' }));
  let faults = 1;
  fillDisk(gateway, (events) => events.some(({ type }) => type === 'EffectStarted') && faults-- > 0);
  expect([errorsOf(await gateway.query(LIKE)), site.hits('/like')]).toEqual([['CRASH siteLike'], 0]);
  expect([errorsOf(await gateway.query(LIKE)), site.hits('/like')]).toEqual([[], 1]);
});

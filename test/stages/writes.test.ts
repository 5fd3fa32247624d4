import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { errorsOf } from '../support/gateway.js';
import { type Route, startSite } from '../support/site.js';
import { project, sees, source, stage } from './support.js';

const OPERATIONS = `queries: { cart: one(z.object({ count: z.int() }), { url: '/', read: { count: '.count' } }) },
  mutations: { add: action({ url: '/', input: { item: z.string() }, output: { count: z.int() }, read: { count: '.count' } }) }`;
const BY_CODE = stage(`title: 'Add', for: 'add', ${sees('form')},
  async run({ page, inputs }) { await page.fill('input', inputs.item); await page.click('button'); }`);
const BY_STEPS = stage(`title: 'Add', for: 'add', match: { visible: [{ css: 'form' }] }, steps: [
  { do: 'fill', target: { css: 'input' }, value: '{{input.item}}' }, { do: 'click', target: { text: 'Add' }, effect: true }]`);
const add = (item: string, key = 'k') => `mutation { shopAdd(item: "${item}", idempotencyKey: "${key}") { count } }`;

async function shop(addStage: string, answer?: Route) {
  const items: string[] = [];
  const page = () =>
    `<p class="count">${items.length}</p><form method="post" action="/add"><input name="item"><button>Add</button></form>`;
  const site = await startSite({
    '/': page,
    '/add': (visit) => {
      items.push(visit.body);
      return typeof answer === 'function' ? answer(visit) : (answer ?? { status: 303, headers: { location: '/' } });
    },
  });
  return {
    site,
    items,
    ...(await project({
      'sites/shop/source.ts': source(site.origin, OPERATIONS),
      'sites/shop/add.stage.ts': addStage,
    })),
  };
}

describe('a write by stages', () => {
  it.each([
    ['code', BY_CODE],
    ['steps', BY_STEPS],
  ])('of %s happens once for one key, and invalidates the cache', async (_, addStage) => {
    const { query, items } = await shop(addStage);
    const count = async () => (await query('{ shop { cart { count } } }')).data.shop.cart.count;
    expect(await count()).toBe(0);
    const replies = [...(await Promise.all([query(add('kite')), query(add('kite'))])), await query(add('kite'))];
    expect(replies.map(({ data }) => data.shopAdd)).toEqual([{ count: 1 }, { count: 1 }, { count: 1 }]);
    expect(await count()).toBe(1);
    expect((await query(add('kite', 'other'))).data.shopAdd).toEqual({ count: 2 });
    expect(errorsOf(await query(add('loom')))).toEqual(['BAD_INPUT shopAdd']);
    expect(items).toEqual(['item=kite', 'item=kite']);
  });

  it('has stored EffectStarted by the time the site hears of it', async () => {
    let stored: string[] = [];
    const { query, gateway } = await shop(BY_STEPS, async () => {
      const [run] = await gateway.services.runs.list({ limit: 1 });
      stored = (await gateway.services.runs.events(run.id, 0)).map(({ type }) => type);
      return '<p class="count">1</p>';
    });
    await query(add('kite'));
    expect(stored).toContain('EffectStarted');
  });

  it.each<[string, Route]>([
    ['a server error on a page that still shows a count', { status: 500, body: '<p class="count">0</p>' }],
    ['a dropped connection', ({ response }) => void response.destroy()],
    ['a page that no stage knows', '<p>Something happened</p>'],
  ])('is EFFECT_UNKNOWN after %s, and is not sent again', async (_, answer) => {
    const { query, items } = await shop(BY_CODE, answer);
    expect(errorsOf(await query(add('kite')))).toEqual(['EFFECT_UNKNOWN shopAdd']);
    expect(errorsOf(await query(add('kite')))).toEqual(['EFFECT_UNKNOWN shopAdd']);
    expect(items).toHaveLength(1);
  });

  it('is no success on an error page, though the stage says done', async () => {
    const { query } = await shop(BY_STEPS.replace('steps:', 'done: true, steps:'), {
      status: 500,
      body: '<p class="count">0</p>',
    });
    expect(errorsOf(await query(add('kite')))).toEqual(['EFFECT_UNKNOWN shopAdd']);
  });

  it('is no success when the stage sent nothing', async () => {
    const { query } = await shop(BY_CODE.replace("await page.click('button');", ''));
    expect(errorsOf(await query(add('kite')))).toEqual(['EFFECT_UNKNOWN shopAdd']);
  });

  it('is no success when it stopped after the first form of two', async () => {
    const { query, folder, gateway } = await shop(BY_STEPS);
    expect((await query(add('kite'))).data.shopAdd).toEqual({ count: 1 });
    writeFileSync(
      join(folder, 'sites/shop/pay.stage.ts'),
      stage(`title: 'Pay', for: 'add', ${sees('#pay')}, run() {}`),
    );
    await gateway.services.reload();
    expect((await query(add('loom', 'other'))).errors).toMatchObject([
      { message: expect.stringContaining('shop/pay.stage.ts never matched'), extensions: { code: 'EFFECT_UNKNOWN' } },
    ]);
  });

  it('that fails before its effect says why, and gives its key up', async () => {
    const { query, site, items } = await shop(BY_STEPS);
    const page = site.routes['/'];
    site.routes['/'] = '<form><input><button>Buy</button></form>';
    expect(errorsOf(await query(add('kite')))).toEqual(['DRIFT shopAdd']);
    site.routes['/'] = page;
    expect((await query(add('kite'))).data.shopAdd).toEqual({ count: 1 });
    expect(items).toHaveLength(1);
  });

  it("passes on a stage's word that the site refused", async () => {
    const { query } = await shop(
      BY_CODE.replace("await page.click('button');", "throw new SitegraphError('BAD_INPUT', 'Sold out.');"),
    );
    expect((await query(add('kite'))).errors).toMatchObject([
      { message: 'Sold out.', extensions: { code: 'BAD_INPUT' } },
    ]);
  });

  it('starts no browser under a policy that rules one out', async () => {
    const { query, site } = await shop(BY_CODE);
    expect(errorsOf(await query('mutation { shopAdd(item: "a", policy: { maxTier: HTML }) { count } }'))).toEqual([
      'BUDGET shopAdd',
    ]);
    expect(site.visits).toEqual([]);
  });
});

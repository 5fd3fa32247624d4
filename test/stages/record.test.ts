import { describe, expect, it } from 'vitest';
import { errorsOf } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { demonstrate, file, project, source } from './support.js';

const ORDER = `mutations: { order: action({ url: '/',
  input: { item: z.string(), note: z.string(), size: z.string(), gift: z.boolean() }, output: { id: z.int(), total: money() } }) }`;
const INPUTS = { item: 'Loom', note: 'Ring twice', size: 'l', gift: 'true' };

async function shop() {
  const orders: string[] = [];
  const row = (name: string, id: number) => `<li><span>${name}</span> <a href="/items/${id}">Order</a></li>`;
  const form = (id: string) => `<form method="post" action="/orders"><input type="hidden" name="id" value="${id}">
    <label>Note <textarea name="note"></textarea></label><select name="size"><option value="s">Small<option value="l">Large</select>
    <label><input type="checkbox" name="gift"> Gift</label><button>Place order</button></form>`;
  const site = await startSite({
    '/': `<ul>${row('Kite', 11)}${row('Loom', 12)}</ul>`,
    '/orders': ({ body }) =>
      body.includes('note=&')
        ? form('0')
        : { status: 303, headers: { location: `/orders/${orders.push(body) + 100}` } },
    '*': ({ url }) =>
      url.pathname.startsWith('/items/') ? form(url.pathname.slice(7)) : `<p id="sum">Total: €${orders.length}9.50</p>`,
  });
  return { site, orders, ...(await project({ 'sites/shop/source.ts': source(site.origin, ORDER) })) };
}

describe('a recording', () => {
  it('becomes stages that do the same with other inputs', async () => {
    const { gateway, query, orders } = await shop();
    const text = await demonstrate(
      gateway,
      { name: 'shop.order', inputs: INPUTS },
      async (page) => {
        await page.locator('a').last().click();
        await page.locator('textarea').pressSequentially('Ring twice');
        await page.selectOption('select', 'l');
        await page.getByText('Gift').click();
        await page.click('button');
        await page.waitForURL('**/orders/*');
      },
      (name) => ({ id: '101', total: '€19.50' })[name],
    );
    expect(text).not.toMatch(/Loom|Ring twice/);
    const order = (note: string) =>
      query(`mutation { shopOrder(item: "Kite", note: "${note}", size: "s", gift: false) { id total { amount } } }`);
    expect(await order('No bell')).toMatchObject({ data: { shopOrder: { id: 102, total: { amount: '29.50' } } } });
    expect(orders).toEqual(['id=12&note=Ring+twice&size=l&gift=on', 'id=11&note=No+bell&size=s']);
    // The site shows the form again, which is not what the demonstration ended on.
    expect(errorsOf(await order(''))).toEqual(['EFFECT_UNKNOWN shopOrder']);
    await expect(demonstrate(gateway, { name: 'shop.order', inputs: INPUTS }, async () => {})).rejects.toThrow(
      'is there already',
    );
  });

  it('is refused when an input was never used, since every replay would ignore it', async () => {
    const { gateway } = await shop();
    const recording = demonstrate(gateway, { name: 'shop.order', inputs: INPUTS }, (page) =>
      page.locator('a').last().click(),
    );
    await expect(recording).rejects.toThrow('The input note ("Ring twice") was not typed');
  });

  it("of a workflow goes to the host's folder, takes its sample, and holds no password", async () => {
    const site = await startSite({
      '/': '<form method="post" action="/find"><input name="q" placeholder="Code"><input type="password" name="pin"><button>Go</button></form>',
      '/find': ({ body }) => `<h1>Found ${new URLSearchParams(body).get('q')?.toLowerCase()}</h1>`,
    });
    const { gateway, query } = await project({
      'workflows/find.ts':
        file(`defineWorkflow({ objective: 'Find', input: { code: z.string() }, output: { status: z.string() },
        inputs: [{ url: '${site.origin}', code: 'AB1' }] })`),
    });
    const text = await demonstrate(
      gateway,
      { name: 'find', inputs: {} },
      async (page) => {
        await page.fill('[name=q]', 'AB1');
        await page.fill('[name=pin]', 'planted-pin');
        await page.keyboard.press('Enter');
        await page.waitForURL('**/find');
      },
      () => 'Found ab1',
    );
    expect(text).toContain('{{secret.password}}');
    expect(text).not.toContain('planted-pin');
    await gateway.services.profiles.save({ id: 'me', origin: site.origin, secrets: { password: 'other-pin' } });
    expect((await query(`{ find(url: "${site.origin}", code: "CD2", profile: "me") { status } }`)).data.find).toEqual({
      status: 'Found cd2',
    });
    expect(site.visits.at(-1)?.body).toBe('q=CD2&pin=other-pin');
  });

  it('writes to no folder that the workflow keeps learning out of', async () => {
    const { gateway } = await project({
      'workflows/find.ts': file(
        "defineWorkflow({ objective: 'Find', output: { status: z.string() }, folders: { write: ['*-example'] } })",
      ),
    });
    const recording = demonstrate(gateway, { name: 'find', url: 'http://127.0.0.1:9/', inputs: {} }, async () => {});
    await expect(recording).rejects.toMatchObject({ code: 'FORBIDDEN' });
  });
});

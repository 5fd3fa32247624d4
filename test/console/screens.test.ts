import { readFileSync } from 'node:fs';
import { defineSource, entity, money, one, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { startShop } from '../../src/demo/shop.js';
import { serveGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { consoleOpener } from './support.js';

const openConsole = consoleOpener();
const shop = await startShop(0);
const DEMO = { use: ['shop'], origin: { shop } };

describe('the console', () => {
  it('is served under a policy that allows nothing from elsewhere, and only its own files', async () => {
    const { url } = await serveGateway();
    const policy = (await fetch(url)).headers.get('content-security-policy');
    expect(policy).toContain("default-src 'none'");
    expect(policy).not.toMatch(/unsafe|https?:|\*/);
    for (const path of ['nothing.js', '..%2F..%2Findex.js'])
      expect((await fetch(`${url}/console/${path}`)).status).toBe(404);
  });

  it('works behind an API key, live updates included', async () => {
    const apiKey = 'a-key-of-some-length';
    const ui = await openConsole('sources', { ...DEMO, apiKey });
    await ui.sees('No recent runs');
    for (const _ of [1, 2])
      await ui.query('{ shop { products(first: 1) { nodes { name } } } }', {}, { authorization: `Bearer ${apiKey}` });
    await ui.sees('Healthy');
    await ui.sees('50%');
    const link = await ui.page.getByRole('link', { name: 'Open in GraphiQL' }).getAttribute('href');
    expect(new URL(link, ui.url).searchParams.get('query')).toContain('products(first: 5)');
    expect((await fetch(ui.url)).status).toBe(401);
  });

  it('says so when the gateway goes away', async () => {
    const ui = await openConsole('sources');
    await ui.sees('No sources yet');
    await ui.close();
    await ui.sees('Offline');
    await ui.page.getByRole('link', { name: 'Profiles' }).click();
    await ui.sees('The gateway does not answer');
  });

  it('saves a query, refuses a broken one, and exports its rows', async () => {
    const ui = await openConsole('queries', DEMO);
    await ui.button('New query').click();
    await ui.page.getByLabel('Name', { exact: true }).fill('search');
    const document = ui.page.getByRole('textbox', { name: 'Query' });
    await document.fill('{ shop { nothing } }');
    await ui.button('Save').click();
    await ui.sees(/Cannot query field "nothing"/);
    await document.fill('query ($text: String!) { shop { search(text: $text) { nodes { name } } } }');
    await ui.button('Save').click();
    await ui.page.getByLabel('text', { exact: true }).fill('kite');
    await ui.button('Run').click();
    expect(await ui.rowsUnder('Result')).toEqual([['Oak Kite'], ['Copper Kite'], ['Linen Kite']]);
    const [download] = await Promise.all([
      ui.page.waitForEvent('download'),
      ui.page.getByLabel('Export as CSV').click(),
    ]);
    expect(readFileSync(await download.path(), 'utf8')).toMatch(/name\s+Oak Kite\s+Copper Kite/);
  });

  it('saves a profile, never shows its secret, and asks before it removes one', async () => {
    const ui = await openConsole('profiles');
    await ui.button('New profile').click();
    for (const [name, value] of Object.entries({ id: 'ann', origin: shop, username: 'ann', password: 'sesame-4242' }))
      await ui.page.locator(`dialog [name=${name}]`).fill(value);
    await ui.page.keyboard.press('Enter');
    await ui.button('Remove the profile ann').click();
    expect(await ui.page.content()).not.toContain('sesame');
    await ui.page.keyboard.press('Escape');
    expect((await ui.query('{ profiles { secretNames } }')).data.profiles[0].secretNames.sort()).toEqual([
      'password',
      'username',
    ]);
    await ui.button('Remove the profile ann').press('Enter');
    await ui.button('Remove').click();
    await ui.sees('No profiles yet');
  });

  it('shows a repair as a diff, and rolls it back', async () => {
    let priceClass = 'price';
    const site = await startSite({
      '*': ({ url }) => `<h1>Book ${url.pathname.slice(1)}</h1><p class=${priceClass}>€${url.pathname.slice(1)}.50</p>`,
    });
    const fields = { id: z.string(), title: z.string(), price: money() };
    const Book = entity('Book', { key: 'id', url: '/{id}', fields, read: { title: 'h1', price: '.price' } });
    const sources = [defineSource({ name: 'books', origin: site.origin, queries: { book: one(Book) } })];
    const ui = await openConsole('review', { sources });
    await ui.sees('Nothing to review');
    for (const id of [11, 12, 13, 14]) {
      if (id === 14) priceClass = 'cost';
      await ui.query(`{ books { book(id: "${id}") { price { amount } } } }`);
    }
    expect(await ui.page.locator('.diff del').textContent()).toContain('.price');
    expect(await ui.page.locator('.diff ins').textContent()).toContain('.cost');
    await ui.button('Roll back').click();
    await ui.sees('Rolled back');
    expect((await ui.query('{ revisions { status } }')).data.revisions).toEqual([{ status: 'ROLLED_BACK' }]);
  });

  it("shows a model's adapter with its hidden characters spelled out, and approves it", async () => {
    const ui = await openConsole('review');
    const adapter = { origin: shop, name: 'cart', description: 'Reads the cart.', code: "async () => 'a\u202eb'" };
    await ui.gateway.deps.knowledge.adapters.propose(adapter);
    await ui.page.reload();
    await ui.sees("'a\\u{202e}b'");
    await ui.button('Approve this code').click();
    await ui.sees('Decided');
    expect((await ui.query('{ adapters { approved } }')).data.adapters).toEqual([{ approved: true }]);
  });
});

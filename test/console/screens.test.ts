import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { defineSource, entity, money, one, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { startShop } from '../../src/demo/shop.js';
import { startShop as startToyShop } from '../datasets/shop.js';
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
    await ui.sees('Not known');
    for (const _ of [1, 2])
      await ui.query('{ shop { products(first: 1) { nodes { name } } } }', {}, { authorization: `Bearer ${apiKey}` });
    await ui.sees('Healthy');
    await ui.sees('50%');
    const link = await ui.page.getByRole('link', { name: 'Open in GraphiQL' }).getAttribute('href');
    expect(new URL(link, ui.url).searchParams.get('query')).toContain('products(first: 5)');
    expect((await fetch(ui.url)).status).toBe(401);
  });

  it('leads a newcomer to the playground, and says so when the gateway goes away', async () => {
    const ui = await openConsole('sources');
    await ui.page.getByLabel('A page to start from').fill(shop);
    await ui.button('Start').click();
    expect(await ui.page.getByLabel('Address', { exact: true }).inputValue()).toBe(shop);
    await ui.close();
    await ui.sees('Offline');
    await ui.page.getByRole('link', { name: 'Profiles' }).click();
    await ui.sees('The gateway does not answer');
  });

  it("checks a source's health afresh, and says what a reload loaded and ignored", async () => {
    const toys = await startToyShop();
    const ui = await openConsole('sources', toys.options);
    toys.intercept = () => ({ status: 404 });
    await ui.button('Check shop now').click();
    await ui.sees('Failing');
    await ui.sees('as of just now');
    toys.intercept = () => undefined;
    await ui.page.locator('button[aria-label="Check shop now"][aria-disabled=false]').click();
    await ui.sees('Healthy');

    const files = {
      'other/source.ts': toys.source.replace("'shop'", "'other'"),
      'broken/source.ts': 'const a = 1;\nconst b = ;',
      'saved/source (1).ts': '',
      'source.ts': '',
    };
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(dirname(join(toys.options.sites, file)), { recursive: true });
      writeFileSync(join(toys.options.sites, file), text);
    }
    await ui.button('Reload sites/').click();
    const lines = await ui.rowsUnder('Reloaded: 2 sources loaded, 2 ignored');
    expect(lines.map((line) => line.join(': ').replace(`${toys.options.sites}/`, '').trim())).toEqual([
      'New: other',
      'Unchanged: shop',
      'Has a problem: broken/source.ts',
      'Ignored: saved/source (1).ts Rename it to source.ts.',
      expect.stringMatching(/^Ignored: source.ts It lies in no folder/),
    ]);
    await ui.sees(/broken.source\.ts: Line 2: Unexpected token/);
  });

  it('keeps a typed query, shows the place of its fault, marks a stale result and exports its rows', async () => {
    const ui = await openConsole('queries/search', DEMO);
    await ui.sees('There is no saved query "search"');
    await ui.link('Saved queries').click();
    await ui.button('New query').click();
    await ui.page.getByLabel('Name', { exact: true }).fill('search');
    const document = ui.page.getByRole('textbox', { name: 'Query' });
    await document.fill('{\n  shop { nothing ) }');
    for (const _ of [1, 2, 3]) await ui.page.keyboard.press('Escape');
    await ui.answer('Go on editing');
    await ui.page.evaluate(() => history.back());
    await ui.answer('Go on editing');
    await ui.button('Save').click();
    await ui.sees('Line 2, column 18: Syntax Error');
    expect(await ui.page.locator('.excerpt').textContent()).toBe(`2 |   shop { nothing ) }\n${' '.repeat(21)}^`);
    await document.fill('query ($text: String!) { shop { search(text: $text) { nodes { name } } } }');
    await ui.button('Save').click();
    await ui.page.getByLabel('text', { exact: true }).fill('kite');
    await ui.button('Run').click();
    expect(await ui.rowsUnder('Result')).toEqual([['Oak Kite'], ['Copper Kite'], ['Linen Kite']]);
    expect(await ui.exported('CSV')).toMatch(/name\s+Oak Kite\s+Copper Kite/);
    await ui.page.getByLabel('text', { exact: true }).fill('loom');
    await ui.sees('The variables have changed since this result');
    await ui.button('Keep as a dataset').click();
    await ui.answer('Save and sync');
    await ui.sees('Oak Loom');
  });

  it('keeps no password in the address or the storage of GraphiQL', async () => {
    const ui = await openConsole('profiles');
    await ui.page.evaluate(() => localStorage.setItem('graphiql:headers', '{"authorization":"sesame-old"}'));
    await ui.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await ui.page.goto(`${ui.url}/graphql`);
    const kept = () => ui.page.evaluate(() => decodeURIComponent(location.href) + JSON.stringify(localStorage));
    async function run(text: string, answer: string) {
      await ui.page.locator('.graphiql-query-editor .view-lines').click();
      await ui.page.keyboard.press('Control+a');
      await ui.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
      await ui.page.keyboard.press('Control+v');
      await ui.page.locator('.graphiql-execute-button').click();
      await ui.page.locator('.graphiql-response').getByText(answer).waitFor();
    }
    await run(
      `mutation { saveProfile(id: "ann", origin: "${shop}", secrets: { pin: "sesame-4242" }) { id } }`,
      '"ann"',
    );
    await ui.page.waitForTimeout(1200);
    expect(await kept()).not.toContain('sesame');
    await run('{ profiles { secretNames } }', '"pin"');
    await expect.poll(() => ui.page.evaluate(() => localStorage['graphiql:tabState'])).toContain('secretNames');
    expect(await kept()).not.toContain('sesame');
  });

  it("gives GraphiQL's answer the width of a phone", async () => {
    const { page, url } = await openConsole('profiles');
    await page.setViewportSize({ width: 390, height: 800 });
    await page.goto(`${url}/graphql`);
    expect((await page.locator('.graphiql-response').boundingBox()).width).toBeGreaterThan(280);
  });

  it('shows a repair as a diff, and a slow double click only rolls it back', async () => {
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
    const { x, y } = await ui.button('Roll back').boundingBox();
    const press = () => ui.page.mouse.click(x + 50, y + 10);
    await press();
    await ui.sees('Rolled back');
    await press();
    await ui.sees('Approve what was rolled back?');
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

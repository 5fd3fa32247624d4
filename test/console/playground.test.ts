import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { startShop } from '../../src/demo/shop.js';
import { startSite } from '../support/site.js';
import { consoleOpener } from './support.js';

const openConsole = consoleOpener();
const shop = await startShop(0);
const SIBLINGS = 'On this page and others like it';

/** Downloads the draft into the folder that the console names, and has the gateway load it. */
async function save({ page, gateway, button }) {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download' }).click(),
  ]);
  const path = await page.locator('code', { hasText: /^sites\// }).textContent();
  await download.saveAs(join(gateway.settings.sites, '..', path));
  await button('Load it and query').click();
  await page.getByRole('heading', { name: 'Result' }).waitFor();
}

describe('by clicking alone, a URL becomes', () => {
  it('a source of records', async () => {
    const ui = await openConsole('playground', { use: ['shop'], origin: { shop } });
    await ui.openInPlayground(`${shop}/products/oak-kite`);
    for (const text of ['Oak Kite', '€46.50', 'Tin & Twine', '9 January 2026', 'outdoor'])
      await ui.frame.getByText(text, { exact: true }).click();
    await ui.button('Make the source').click();
    expect((await ui.rowsUnder(SIBLINGS)).slice(1, 3)).toEqual([
      ['/products/oak-loom', 'Oak Loom', '83.50 EUR', 'Atelier Sud', '2026-01-18', 'gift'],
      ['/products/oak-easel', 'Oak Easel', '120.50 EUR', 'North Loft', '2026-01-27', 'handmade, desk'],
    ]);

    await ui.button('Load it and query').click();
    await ui.sees(/has no source "site" yet/);
    await save(ui);
    const { data } = await ui.query(
      '{ site { item(url: "/products/copper-loom") { title price { amount } maker added tags } } }',
    );
    expect(data.site.item).toEqual({
      title: 'Copper Loom',
      price: { amount: '99.50' },
      maker: 'Tin & Twine',
      added: '2026-03-31',
      tags: ['outdoor'],
    });
  });

  it('a source of a list, from one row', async () => {
    const ui = await openConsole('playground');
    await ui.openInPlayground(`${shop}/products`);
    await ui.page.getByLabel('Rows of a list').check();
    for (const text of ['Oak Kite', '€46.50']) await ui.frame.getByText(text).click();
    await ui.button('Make the source').click();
    const rows = await ui.rowsUnder('The rows that it reads');
    expect(rows).toHaveLength(16);
    expect(rows[9]).toEqual([`${shop}/products/copper-loom`, 'Copper Loom', '99.50 EUR']);

    await save(ui);
    const { data } = await ui.query('{ site { items(first: 50) { nodes { title } end } } }');
    expect([data.site.items.nodes.length, data.site.items.end]).toEqual([24, 'EXHAUSTED']);
  });
});

describe('the playground', () => {
  it('works by keyboard, and takes the names that are typed', async () => {
    const ui = await openConsole('playground');
    await ui.openInPlayground(`${shop}/products/oak-kite`);
    await ui.frame.getByRole('heading').waitFor();
    await ui.page.getByLabel('Render in a browser').focus();
    for (const key of ['Tab', 'ArrowDown', 'ArrowDown', 'Enter', 'Tab', 'Tab']) await ui.page.keyboard.press(key);
    await ui.page.keyboard.type('my name');
    await ui.sees('A name has letters, digits and _');
    expect(await ui.button('Make the source').isDisabled()).toBe(true);
    await ui.page.getByLabel('Field name').fill('label');
    await ui.page.getByLabel('Name of the source').fill('kites');
    await ui.button('Make the source').press('Enter');
    await ui.sees("name: 'kites'");
    await ui.sees("label: 'Oak Kite'");
  });

  it('marks a value that a sibling lacks as not read, until the field is optional', async () => {
    const ui = await openConsole('playground');
    async function weightOfTeapot() {
      await ui.button('Make the source').click();
      await ui.page.getByLabel('Another page').fill('/products/oak-teapot');
      await ui.button('Try it').click();
      await ui.sees('/products/oak-teapot');
      return (await ui.rowsUnder(SIBLINGS)).at(-1)[2];
    }
    await ui.openInPlayground(`${shop}/products/oak-kite`);
    for (const text of ['Oak Kite', '155 g']) await ui.frame.getByText(text).click();
    expect(await weightOfTeapot()).toMatch(/^Not read/);
    await ui.page.getByLabel('weight is optional').check();
    expect(await weightOfTeapot()).toBe('null');
  });

  it('shows an empty shell as the browser renders and styles it, and learns its rows', async () => {
    const script = `document.getElementById('app').innerHTML = '<h1>Late</h1><ul>' +
        ['Kite', 'Loom', 'Easel'].map((name, n) => '<li><h2>' + name + '</h2><p>In stock: ' + (n + 5) + '</p>').join('');
      document.head.appendChild(document.createElement('style')).sheet.insertRule('h1 { color: rgb(1, 2, 3) }')`;
    const site = await startSite({
      '/': '<title>App</title><div id=app></div><script src=/app.js></script>',
      '/app.js': { body: script, headers: { 'content-type': 'text/javascript' } },
    });
    const ui = await openConsole('playground');
    await ui.openInPlayground(site.origin);
    expect(await ui.frame.locator('h1').evaluate((h1) => getComputedStyle(h1).color)).toBe('rgb(1, 2, 3)');
    await ui.page.getByLabel('Rows of a list').check();
    for (const text of ['Kite', 'In stock: 5']) await ui.frame.getByText(text).click();
    await ui.button('Make the source').click();
    expect(await ui.rowsUnder('The rows that it reads')).toEqual([
      ['Kite', '5'],
      ['Loom', '6'],
      ['Easel', '7'],
    ]);
    await ui.sees('inStock: z.int()');
  });

  it('says why a page cannot be opened, and fetches nothing for a mere link', async () => {
    const site = await startSite({ '/down': { status: 500 } });
    const ui = await openConsole(`playground?url=${site.origin}/gone`);
    await ui.sees('Open a page to begin');
    expect(site.visits).toEqual([]);
    await ui.button('Open').click();
    await ui.sees('The site has no such page');
    await ui.openInPlayground(`${site.origin}/down`);
    await ui.sees('UPSTREAM');
  });
});

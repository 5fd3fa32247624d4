import { join } from 'node:path';
import { scriptedModel } from 'sitegraph/testing';
import { describe, expect, it, vi } from 'vitest';
import { startShop } from '../datasets/shop.js';
import { sees, source, stage } from '../stages/support.js';
import { done, turn } from '../support/agent-host.js';
import { tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { consoleOpener } from './support.js';

const openConsole = consoleOpener();

const quoteSite = () =>
  startSite({
    '/': '<form action=/quote><label>Code <input name=code></label><button>Quote</button></form>',
    '/quote': ({ url }) =>
      `<h1>Your quote</h1><p class=price>€${url.searchParams.get('code') === '4711' ? 42 : 0}.50</p>`,
  });

/** The runs screen, and then a run that will ask for a code. It is started by someone else. */
async function watchQuote() {
  const site = await quoteSite();
  const folder = tempFolder({
    'sites/shop/source.ts': source(
      site.origin,
      "queries: { quote: one(z.object({ price: money() }), { url: '/', read: { price: '.price' } }) }",
    ),
    'sites/shop/code.stage.ts': stage(`title: 'Give the code', for: 'quote', ${sees('form')},
      async run({ page, ask }) { await page.getByLabel('Code').fill(await ask('Which code?')); await page.click('button'); }`),
  });
  const ui = await openConsole('runs', { sites: join(folder, 'sites') });
  await ui.sees('No runs yet');
  await ui.query('mutation { startRun(request: { source: "shop", operation: "quote", screenshots: true }) { id } }');
  await ui.page.getByRole('link', { name: 'shop.quote' }).click();
  await ui.page.getByRole('heading', { name: 'Which code?' }).waitFor();
  return { ...ui, steps: () => ui.page.locator('.timeline strong').allTextContents() };
}

describe('a run in the console', () => {
  it('is watched live, answered, and ends with its output and a screenshot', async () => {
    const ui = await watchQuote();
    await ui.sees('1 waiting for you');
    expect((await ui.steps()).slice(-2)).toEqual(['Give the code', 'Asked a person']);

    await ui.page.getByLabel('Your answer').fill('4711');
    await ui.page.keyboard.press('Enter');
    await ui.sees('42.50 EUR');
    await ui.page.locator('.timeline').getByText('Succeeded').waitFor();
    expect(await ui.steps()).toContain('Answered');
    expect(await ui.page.getByLabel('Your answer').count()).toBe(0);
    await ui.page.getByRole('button', { name: /The browser at .*\/quote/ }).click();
    expect(
      await ui.page.locator('dialog img').evaluate((image) => image.decode().then(() => image.naturalWidth)),
    ).toBeGreaterThan(600);
  });

  it("is reached from its result, shows each row's fate and provenance, and is found by a search", async () => {
    const shop = await startShop(4);
    shop.toys[1].stock = 'plenty';
    shop.intercept = (path) => ({ '/toys/toy-3': { status: 503 }, '/toys/toy-4': { status: 404 } })[path];
    const ui = await openConsole('queries/stock', shop.options);
    await ui.query(
      'mutation { saveQuery(name: "stock", document: "{ shop { toys { nodes { name stock } } } }") { name } }',
    );
    await ui.page.reload();
    await ui.button('Run').click();
    expect((await ui.rowsUnder('Result')).slice(0, 3)).toEqual([
      ['Toy 1', '1'],
      ['Toy 2', 'DRIFT'],
      ['Toy 3', 'UPSTREAM'],
    ]);
    await ui.link('See its 2 runs').click();
    await ui.link('shop.Toy').click();
    const rows = await ui.rowsUnder('Output');
    expect(rows.map((row) => row[1])).toEqual(['Read', 'Partial', 'Failed', 'Not found']);
    expect([rows[1].includes('DRIFT'), rows[2][2]]).toEqual([
      true,
      expect.stringMatching(/slug: "toy-3" UPSTREAM .*503/),
    ]);
    expect((await ui.rowsUnder('Inputs'))[0]).toEqual(['4 records', expect.stringContaining('slug: "toy-4"')]);
    await ui.button('Provenance of row 2').click();
    const opened = await ui.page.locator('.opened').innerText();
    for (const part of [`Read from ${shop.site.origin}/toys/toy-2`, 'plenty', 'Toy 2']) expect(opened).toContain(part);

    await ui.link('Runs').click();
    await ui.page.getByLabel('Search the runs').fill('TOY-3 answered');
    await ui.page.keyboard.press('Enter');
    await ui.link('Show all').waitFor();
    await expect.poll(() => ui.page.locator('tbody a').allTextContents()).toEqual(['shop.Toy']);
    expect(JSON.parse(await ui.exported('JSON')).map(({ request }) => request.operation)).toEqual(['Toy']);
    vi.spyOn(ui.gateway.services.runs, 'get').mockRejectedValue(new Error('The store is away.'));
    await ui.button('Export as CSV').click();
    await ui.sees('The store is away.');
  });

  it('can be cancelled while it waits', async () => {
    const ui = await watchQuote();
    await ui.button('Cancel run').click();
    await ui.page.locator('.timeline').getByText('Cancelled', { exact: true }).waitFor();
    expect((await ui.query('{ runs { nodes { status } } }')).data.runs.nodes).toEqual([{ status: 'CANCELLED' }]);
  });

  it("shows an agent's steps, from an objective given in the playground", async () => {
    const site = await quoteSite();
    const model = scriptedModel([turn(['fill', 'Code', { value: '4711' }], ['click', 'Quote']), done('Your quote')]);
    const ui = await openConsole('playground', { model });
    await ui.page.getByLabel('Give an objective').check();
    await ui.page.getByLabel('Address').fill(site.origin);
    await ui.page.getByLabel('Objective', { exact: true }).fill('Get a quote for 4711');
    await ui.button('Start and watch').click();
    await ui.page.locator('.timeline').getByText('Succeeded').waitFor();
    await ui.sees(/^Step \d: click$/);
    await ui.page.getByRole('img', { name: /The browser at .*\/quote/ }).waitFor();
  });
});

import { dirname } from 'node:path';
import { defineSource, list, z } from 'sitegraph';
import { expect, it } from 'vitest';
import { consoleOpener } from '../console/support.js';
import { sitelabIn, startCopy } from './support/lab.js';

const openConsole = consoleOpener();

const Package = z.object({ name: z.string(), version: z.string(), description: z.string() });
const sourceOf = (origin) =>
  defineSource({
    name: 'registry',
    origin,
    login: { url: '/', open: '[data-testid=header--button-login]', signedIn: '[data-testid=logInDialogIcon]' },
    queries: {
      packages: list(Package, { api: async (_, ctx) => ({ items: await ctx.json('/-/verdaccio/data/packages') }) }),
    },
  });
const documentOf = (args) => `{ registry${args} { packages { nodes { name version description } } } }`;

it("watches Verdaccio's packages from the console, through a login and an outage", async () => {
  const { base, data, truth } = await startCopy('verdaccio');
  const lab = (...command) => sitelabIn(dirname(dirname(data)), ...command);
  const { records, private: hidden, login } = await truth();
  const ui = await openConsole('datasets', { sources: [sourceOf(base)] });
  const { page } = ui;
  async function fill(values: Record<string, string>) {
    for (const [name, value] of Object.entries(values)) await page.locator(`dialog [name=${name}]`).fill(value);
  }
  async function check(health: string) {
    await ui.link('Sources').click();
    await ui.button('Check registry now').click();
    await ui.sees(health);
  }

  await ui.button('New dataset').click();
  await page.getByText('Variables, key and detail pages').click();
  await fill({ name: 'packages', document: documentOf(''), key: 'name' });
  await ui.answer('Save and sync');
  await ui.sees(`${records.length} rows read: ${records.length} added.`);

  await ui.link('Profiles').click();
  await ui.button('New profile').click();
  await fill({ id: 'me', origin: base, username: login.username, password: login.password });
  await ui.answer('Save');
  await ui.button('Sign in to registry').click();
  await ui.sees('Signed in as me');
  await ui.link('Profiles').click();
  await page.getByText('Signed in', { exact: true }).waitFor();

  await ui.visit('datasets/packages');
  await ui.button('Edit').click();
  await fill({ document: documentOf('(profile: "me")') });
  await ui.answer('Save');
  await ui.button('Sync now').click();
  await ui.sees(`${hidden.records.length} added.`);
  await page.getByLabel('Value').fill('@VAULT');
  await ui.button('Filter').click();
  await ui.sees(`${hidden.records.length} matching rows`);
  const byName = (rows) =>
    Object.fromEntries(rows.map(({ name, version, description }) => [name, [version, description]]));
  const exported = (await ui.exported('JSONL')).trimEnd().split('\n');
  expect(byName(exported.map((line) => JSON.parse(line)))).toEqual(byName(hidden.records));

  await lab('down', 'verdaccio');
  await ui.button('Sync now').click();
  await ui.sees('the connection was refused');
  await ui.sees(`${hidden.records.length} matching rows`);
  await check('Failing');
  await lab('up', 'verdaccio', new URL(base).port);
  await ui.link('Runs').click();
  await page.getByLabel('Search the runs').fill('refused sync');
  await page.keyboard.press('Enter');
  await expect.poll(() => page.locator('tbody a').allTextContents()).toEqual(['Sync of packages']);
  await check('Healthy');
});

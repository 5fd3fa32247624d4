import { expect, it } from 'vitest';
import { playgroundOpener, startForum } from '../console/teaching.js';
import { startSite } from '../support/site.js';

const openPlayground = playgroundOpener();

it("corrects a row's array by typing, and its address by a click", async () => {
  const { origin } = await startForum();
  const ui = await openPlayground();
  await ui.openInPlayground(origin);
  await ui.page.getByLabel('Rows of a list').check();
  await ui.pick('Glue that holds', 'wood');
  await ui.page.getByLabel('text is an array').check();
  await ui.learned();
  const cells = ui.row('Rows of /?page=2', 'Loose joints').locator('.cell button');
  await cells.nth(1).click();
  await ui.page.getByLabel('The right values').fill('repair\nchairs\n');
  await ui.button('Done').click();
  await ui.learned();
  await cells.nth(2).click();
  await ui.pick('Loose joints');
  expect((await ui.read('Rows of /?page=2'))[1]).toEqual(['Loose joints', 'repair, chairs', '/t/7']);
  expect(await ui.page.locator('.file').textContent()).toMatch(
    /url: '\/\?page=2',\s+items: \[\s+\{ url: '\/t\/7', title: 'Loose joints', text: \['repair', 'chairs'\] \},\s+\]/,
  );
});

it("takes a group within a row from one of its items, and none of the other rows'", async () => {
  const line = (order: number, at: number) =>
    `<li><span class=part>Part ${order}${'abc'[at]}</span> <span class=count>${order * 10 + at}</span></li>`;
  const orders = [2, 3, 1].map(
    (count, at) =>
      `<article><h2>Order ${at + 1}</h2><ul>${Array.from({ length: count }, (_, each) => line(at + 1, each)).join('')}</ul></article>`,
  );
  const site = await startSite({ '/': `<h1>Orders</h1><main>${orders.join('')}</main>` });
  const ui = await openPlayground();
  await ui.openInPlayground(site.origin);
  await ui.page.getByLabel('Rows of a list').check();
  await ui.pick('Order 1');
  await ui.learned();
  await ui.button('Group').click();
  await ui.pick('Part 1a', '10');
  await ui.button('Done').click();
  expect(await ui.read('Rows of /')).toEqual([
    ['Order 1', 'Part 1a · 10; Part 1b · 11'],
    ['Order 2', 'Part 2a · 20; Part 2b · 21; Part 2c · 22'],
    ['Order 3', 'Part 3a · 30'],
  ]);
});

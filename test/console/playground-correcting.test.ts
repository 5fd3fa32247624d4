import { defineSource, list, z } from 'sitegraph';
import { expect, it } from 'vitest';
import { playgroundOpener, startForum } from './teaching.js';

const openPlayground = playgroundOpener();

it("corrects a cell by a click on its own page and by typing, and shows each one's confidence", async () => {
  const { origin } = await startForum();
  const ui = await openPlayground();
  await ui.openInPlayground(`${origin}/t/1`);
  await ui.page.getByLabel('One record').check();
  await ui.pick('Hinges', 'Weight: 10');
  await ui.frame.locator('u').click();
  await ui.rename('text', 'editor');
  for (const path of ['/t/2', '/t/4', '/t/5']) {
    await ui.openInPlayground(path);
    await ui.page.getByRole('link', { name: `Record ${path}` }).waitFor();
  }
  const cell = (path: string, column: number) => ui.row('Records', path).locator('.cell button').nth(column);
  expect((await ui.read('Records'))[2].slice(0, 3)).toEqual(['/t/4', 'Which chisel', 'Not read']);
  expect(await cell('/t/2', 1).textContent()).toMatch(/^Glue that holds\d\d%$/);

  await cell('/t/2', 3).click();
  await ui.pick('Cleo');
  await cell('/t/4', 2).click();
  await ui.button('It has none').click();
  expect((await ui.read('Records')).slice(1, 4)).toEqual([
    ['/t/2', 'Glue that holds', '20', 'Cleo'],
    ['/t/4', 'Which chisel', 'null', 'Ann'],
    ['/t/5', 'Warped lid', '50', 'Ben'],
  ]);

  await cell('/t/5', 3).click();
  await ui.page.getByLabel('The right value').fill('Benn');
  await ui.button('Use it').click();
  await ui.sees(/"Benn" is not on/);
  await ui.page.getByRole('textbox', { name: 'Value of editor' }).fill('Ben');
  expect((await ui.read('Records'))[3]).toEqual(['/t/5', 'Warped lid', '50', 'Ben']);
  expect(await ui.page.locator('.file').textContent()).toContain("{ url: '/t/5', editor: 'Ben' }");
});

it('asks a doubt with its choices marked on the page, and leaves out what is said to be no row', async () => {
  const { origin } = await startForum({ pinned: true });
  const ui = await openPlayground();
  await ui.openInPlayground(origin);
  await ui.page.getByLabel('Rows of a list').check();
  await ui.pick('Hinges', '14');
  await ui.rename('number', 'views');
  await ui.learned();
  await ui.row('Rows of /', 'Forum rules').getByRole('button', { name: 'Not a row' }).click();
  await ui.learned();
  await ui.sees('Which is the views of the row "Glue that holds"?');
  expect(await ui.marked('choice')).toEqual(['3', '19']);
  expect(await ui.marked('asked')).toEqual(['Glue that holds']);

  await ui.page.getByRole('list', { name: 'Questions' }).getByRole('button', { name: /19$/ }).click();
  expect((await ui.read('Rows of /')).map((row) => row.slice(0, 2).join())).toEqual([
    'Hinges,14',
    'Glue that holds,19',
    'Sanding oak,41',
    'Which chisel,27',
    'Warped lid,63',
  ]);
  expect(await ui.page.getByRole('list', { name: 'Questions' }).count()).toBe(0);
  expect((await ui.query('{ doubts { id } revisions { id } }')).data).toEqual({ doubts: [], revisions: [] });
});

it("asks a source's doubt under Review, on its page as it was", async () => {
  const site = await startForum();
  const topics = list(z.object({ title: z.string(), views: z.int() }), {
    url: '/',
    examples: [{ items: [{ title: 'Hinges', views: 14 }, { title: 'Warped lid' }] }],
  });
  const ui = await openPlayground({
    sources: [defineSource({ name: 'forum', origin: site.origin, queries: { topics } })],
  });
  const ask = () => ui.query('{ forum { topics(first: 3) { nodes { views } } } }');
  expect((await ask()).errors[0].extensions.doubt).toMatch(/^doubt_/);
  const front = site.routes['/'];
  site.routes['/'] = '<h1>Closed for the night</h1>';
  await ui.page.getByRole('link', { name: 'Review' }).click();
  await ui.sees('Which is the views of the row "Glue that holds"?');
  await ui.frame.locator('[data-choice]').first().waitFor();
  expect(await ui.marked('choice')).toEqual(['3', '19']);
  expect(await ui.page.getByText('Nothing to review').isVisible()).toBe(false);

  site.routes['/'] = front;
  await ui.pick('19');
  await ui.button('Use it').click();
  await ui.page.getByRole('region', { name: 'Questions' }).waitFor({ state: 'detached' });
  expect((await ask()).data.forum.topics.nodes).toEqual([{ views: 14 }, { views: 19 }, { views: 41 }]);
});

import { describe, expect, it } from 'vitest';
import { startShop } from '../../src/demo/shop.js';
import { startSite } from '../support/site.js';
import { playgroundOpener, startForum, TOPICS } from './teaching.js';

const openPlayground = playgroundOpener();
const shop = await startShop(0);

describe('by clicking alone, a URL becomes', () => {
  it('a source of records, whose guesses are renamed and removed like any field', async () => {
    const ui = await openPlayground({ use: ['shop'], origin: { shop } });
    await ui.openInPlayground(`${shop}/products/oak-kite`);
    await ui.pick('Oak Kite', 'outdoor');
    await ui.button('Guess the fields').click();
    for (const name of ['sku', 'date']) await ui.button(`Remove ${name}`).click();
    await ui.rename('maker', 'brand');
    expect(await ui.names()).toEqual(['title', 'tags', 'price', 'weight', 'brand', 'added']);
    await ui.button('Remove weight').click();
    expect((await ui.read('Records')).slice(1, 3)).toEqual([
      ['/products/oak-loom', 'Oak Loom', 'gift', '83.50 EUR', 'Atelier Sud', '2026-01-18'],
      ['/products/oak-easel', 'Oak Easel', 'handmade, desk', '120.50 EUR', 'North Loft', '2026-01-27'],
    ]);

    await ui.save();
    const { data } = await ui.query(
      '{ site { item(url: "/products/copper-loom") { title price { amount } brand tags } } }',
    );
    expect(data.site.item).toEqual({
      title: 'Copper Loom',
      price: { amount: '99.50' },
      brand: 'Tin & Twine',
      tags: ['outdoor'],
    });
  });

  it('a list with arrays in its rows and groups on their pages, a query for all of it, and a dataset', async () => {
    const { origin } = await startForum();
    const ui = await openPlayground();
    await ui.openInPlayground(origin);
    await ui.page.getByLabel('Rows of a list').check();
    await ui.pick('Sanding oak', 'finish', 'tools');
    await ui.rename('text', 'tags');
    expect((await ui.read('Rows of /')).slice(0, 4)).toEqual([
      ['Hinges', 'brass, doors', '/t/1'],
      ['Glue that holds', 'wood', '/t/2'],
      ['Sanding oak', 'wood, finish, tools', '/t/3'],
      ['Which chisel', 'none', '/t/4'],
    ]);
    expect(await ui.marked('found')).toContain('Warped lid');

    await ui.row('Rows of /', 'Glue').getByRole('button', { name: 'Its page' }).click();
    await ui.pick('Ben');
    await ui.rename('text', 'author');
    await ui.button('Group').click();
    await ui.pick('Jon', 'Remark 1 on Glue that holds.');
    await ui.button('Done').click();
    await ui.rename('group', 'posts');
    await ui.page.getByLabel('Name of the source').fill('forum');
    await ui.page.getByLabel('What a record is called').fill('topic');
    await ui.save();

    await ui.sees('All 8 rows.');
    const { data, errors } = await ui.query(
      '{ forum { topics { nodes { title tags author posts { title summary } } } } }',
    );
    expect(errors).toBeUndefined();
    expect(data.forum.topics.nodes).toEqual(
      TOPICS.map(({ title, tags, author, posts }) => ({
        title,
        tags,
        author,
        posts: posts.map(({ name, text }) => ({ title: name, summary: text })),
      })),
    );

    await ui.page.getByLabel('Query', { exact: true }).fill('{ forum { topics { nodes { titel } } } }');
    await ui.sees('These rows are from before the last change.');
    await ui.button('Read all rows').click();
    await ui.sees('Did you mean "title"?');
    await ui.page.getByLabel('Query', { exact: true }).fill('{ forum { topics { nodes { title } } } }');
    await ui.button('Keep as a dataset').click();
    await ui.button('Keep it').click();
    await ui.page.waitForURL(/#\/datasets\/forum$/);
    await ui.gateway.drain();
    expect((await ui.query('{ stored { forum { totalCount } } }')).data.stored.forum.totalCount).toBe(8);
  });

  it('a private source whose list is the answer to a form', async () => {
    const { origin } = await startForum({ password: 'tulip-88-brook', code: '481516' });
    const ui = await openPlayground();
    await ui.openInPlayground(`${origin}/search`);
    await ui.sees('only for those who are signed in');
    await ui.button('Sign in').click();
    const dialog = ui.page.getByRole('dialog');
    await dialog.getByLabel('Username').fill('ann');
    await dialog.getByLabel('Password').fill('mistyped-pass');
    await dialog.getByLabel('Password').press('Enter');
    await dialog.getByText(/LOGIN_REQUIRED.*Give the secrets again/).waitFor();
    expect(await ui.gateway.services.profiles.list()).toEqual([]);
    await dialog.getByLabel('Password').fill('tulip-88-brook');
    await dialog.getByLabel('Password').press('Enter');

    await dialog.getByLabel('Your answer').fill('481516');
    await ui.button('Answer').click();

    await ui.button('Fill in a form').click();
    await dialog.getByLabel('Words', { exact: true }).fill('wood');
    await dialog.getByRole('combobox').selectOption('New');
    await dialog.getByLabel('Argument for Order').fill('');
    await dialog.getByLabel('It only searches').check();
    await ui.button('Send it').click();
    await ui.pick('Warped lid');
    expect((await ui.read('Rows of Answer to “wood”')).map(([title]) => title)).toEqual([
      'Warped lid',
      'Sanding oak',
      'Glue that holds',
    ]);
    await ui.save();
    await ui.sees('All 3 rows.');

    expect(ui.textOf('site') + (await ui.page.evaluate(() => JSON.stringify(localStorage)))).not.toContain('tulip');
    expect(ui.textOf('site')).toContain("login: { url: '/login', signedIn:");
    const { data } = await ui.query('{ site(profile: "me") { items(words: "repair") { nodes { title } } } }');
    expect(data.site.items.nodes).toEqual([{ title: 'Loose joints' }, { title: 'Warped lid' }]);
  });
});

describe('the playground', () => {
  it('works by keyboard, and refuses a name that GraphQL would', async () => {
    const ui = await openPlayground();
    await ui.openInPlayground(`${shop}/products/oak-kite`);
    await ui.frame.getByRole('heading').waitFor();
    await ui.button('Fetch the pages again').focus();
    for (const key of ['Tab', 'ArrowDown', 'ArrowDown', 'Enter', 'Tab', 'Tab']) await ui.page.keyboard.press(key);
    await ui.page.keyboard.type('my name');
    await ui.sees('A name has letters, digits and _');
    await ui.page.getByLabel('Field name').fill('label');
    await ui.learned();
    expect(await ui.page.locator('.file').textContent()).toContain("label: 'Oak Kite'");
  });

  it('shows an empty shell as the browser renders and styles it, and learns its rows', async () => {
    const script = `document.getElementById('app').innerHTML = '<h1>Late</h1><ul>' +
        ['Kite', 'Loom', 'Easel'].map((name, n) => '<li><h2>' + name + '</h2><p>In stock: ' + (n + 5) + '</p>').join('');
      document.head.appendChild(document.createElement('style')).sheet.insertRule('h1 { color: rgb(1, 2, 3) }')`;
    const site = await startSite({
      '/': '<title>App</title><div id=app></div><script src=/app.js></script>',
      '/app.js': { body: script, headers: { 'content-type': 'text/javascript' } },
    });
    const ui = await openPlayground();
    await ui.openInPlayground(site.origin);
    expect(await ui.frame.locator('h1').evaluate((h1) => getComputedStyle(h1).color)).toBe('rgb(1, 2, 3)');
    await ui.page.getByLabel('Rows of a list').check();
    await ui.pick('Kite', 'In stock: 5');
    expect(await ui.read('Rows of /')).toEqual([
      ['Kite', '5'],
      ['Loom', '6'],
      ['Easel', '7'],
    ]);
    expect(await ui.page.locator('.file').textContent()).toContain('inStock: z.int()');
  });

  it('takes a click on a value that it has read as one more example, and as no new field', async () => {
    const ui = await openPlayground();
    await ui.openInPlayground((await startForum()).origin);
    await ui.page.getByLabel('Rows of a list').check();
    await ui.pick('Glue that holds');
    await expect.poll(() => ui.marked('found'), { timeout: 60_000 }).toContain('Sanding oak');
    await ui.pick('Sanding oak');
    await expect.poll(() => ui.marked('picked')).toEqual(['Glue that holds', 'Sanding oak']);
    expect(await ui.names()).toEqual(['title']);
  });

  it("opens a page whose address only looks like a form's answer", async () => {
    const ui = await openPlayground();
    await ui.openInPlayground(`${(await startForum()).origin}/t/3#:~:input=oops`);
    await ui.pick('Sanding oak');
    expect((await ui.read('Records'))[0]).toContain('Sanding oak');
  });

  it('says why a page cannot be opened, and fetches nothing for a mere link', async () => {
    const site = await startSite({ '/shut': { status: 410 } });
    const ui = await openPlayground({}, `playground?url=${site.origin}/gone`);
    await ui.sees('Open a page to begin');
    expect(site.visits).toEqual([]);
    await ui.button('Open').click();
    await ui.sees(/404.*sign in if the page is private/);
    await ui.openInPlayground('ftp://127.0.0.1/');
    await ui.sees('That is no address of a web page');
  });
});

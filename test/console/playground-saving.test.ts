import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tempFolder } from '../support/gateway.js';
import { playgroundOpener, startForum } from './teaching.js';

const openPlayground = playgroundOpener();

const handWritten = (origin: string) => `import { defineSource, entity, one, z } from 'sitegraph';

// Asked for by the library.
const Topic = entity('Topic', {
  ttl: '1h',
  fields: {
    title: z.string().min(2), // never empty
  },
  examples: [{ url: '/t/2', title: 'Glue that holds' }],
});

export default defineSource({ name: 'forum', origin: '${origin}', queries: { topic: one(Topic) } });
`;

it('keeps a draft through a reload, Back, another address, the browser and a change of mode', async () => {
  const [{ origin }, other] = [await startForum(), await startForum()];
  const ui = await openPlayground();
  async function isWhole() {
    await expect.poll(() => ui.marked('picked'), { timeout: 30_000 }).toEqual(['Glue that holds', '19', 'Sanding oak']);
    expect(await ui.names()).toEqual(['title', 'views']);
  }
  await ui.openInPlayground(origin);
  await ui.page.getByLabel('Rows of a list').check();
  await ui.pick('Glue that holds', '19', 'Sanding oak');
  await ui.rename('number', 'views');
  await ui.page.reload();
  await isWhole();

  await ui.openInPlayground('/t/3');
  await ui.frame.getByText('Weight: 30').waitFor();
  await ui.page.goBack();
  await isWhole();
  await ui.openInPlayground(other.origin);
  await ui.page.getByRole('link', { name: 'Go back to it' }).click();
  await isWhole();
  await ui.page.getByRole('link', { name: 'Profiles' }).click();
  await ui.page.getByRole('heading', { name: 'Profiles', exact: true }).waitFor();
  await ui.page.getByRole('link', { name: 'Playground' }).click();
  for (const choice of ['Give an objective', 'Click values', 'One record', 'Rows of a list'])
    await ui.page.getByLabel(choice).check();
  await isWhole();
  await ui.page.getByLabel('Render in a browser').check();
  await ui.sees('Rendering the page');
  await isWhole();
  await ui.button('Remove views').click();
  await ui.button('Undo').click();
  await isWhole();
});

it('improves a source under its own name, and keeps what a person writes in its file, even meanwhile', async () => {
  const { origin } = await startForum();
  const sites = tempFolder({ 'forum/source.ts': handWritten(origin) });
  const ui = await openPlayground({ sites });
  await ui.button('Improve forum.topic').click();
  await ui.pick('Ben');
  await ui.rename('text', 'author');
  await ui.rename('title', 'subject');
  await ui.learned();
  await ui.sees('queries and datasets that ask for title will fail');

  const edited = handWritten(origin)
    .replace("'1h'", "'2h'")
    .replace('never empty\n', 'never empty\n    editor: z.string(),\n')
    .replace("holds' }", "holds', editor: 'Cleo' }");
  writeFileSync(ui.fileOf('forum'), edited);
  await ui.button('Save').click();
  await ui.sees('was edited elsewhere, and the draft now has those edits');
  expect(ui.textOf('forum')).toBe(edited);
  await ui.save();
  expect(ui.textOf('forum')).toBe(
    edited
      .replaceAll('title:', 'subject:')
      .replace('editor: z.string(),\n', '$&    author: z.string(),\n')
      .replace("'Cleo'", "'Cleo', author: 'Ben'"),
  );
  const { data } = await ui.query('{ forum { topic(url: "/t/5") { subject author editor } } }');
  expect(data.forum.topic).toEqual({ subject: 'Warped lid', author: 'Eva', editor: 'Ben' });
});

it('opens a source from its own screen, in the draft that it has already', async () => {
  const sites = tempFolder({ 'forum/source.ts': handWritten((await startForum()).origin) });
  const ui = await openPlayground({ sites }, 'sources/forum');
  await ui.button('Improve forum.topic').click();
  await ui.pick('Ben');
  await ui.visit('sources/forum');
  await ui.button('Improve forum.topic').click();
  await ui.learned();
  expect(await ui.names()).toEqual(['title', 'text']);
});

it('offers a download where it may not write, and takes no other file for the draft', async () => {
  const { origin } = await startForum();
  const folder = new URL(origin).host.replace(/\W/g, '-');
  const sites = tempFolder({ [`${folder}/source.ts`]: handWritten(origin) });
  const ui = await openPlayground({ sites, apiKey: 'sesame-0123456789', publicHosts: ['gateway.example'] });
  await ui.openInPlayground(`${origin}/t/3`);
  await ui.page.getByLabel('One record').check();
  await ui.pick('Weight: 30');
  await ui.page.getByLabel('Name of the source').fill('forum');
  await ui.sees('The name "forum" is taken');
  await ui.page.getByLabel('Name of the source').fill('weights');
  await ui.learned();
  expect(await ui.button('Save').count()).toBe(0);
  await ui.sees(`sites/${folder}-weights/source.ts`);

  const file = join(sites, `${folder}-weights`, 'source.ts');
  mkdirSync(join(file, '..'));
  writeFileSync(file, handWritten(origin).replace("'forum'", "'weights'"));
  await ui.button('Load it').click();
  await ui.sees('"weights" is not this draft');
  async function saveDownload() {
    const [download] = await Promise.all([
      ui.page.waitForEvent('download'),
      ui.page.getByRole('link', { name: 'Download' }).click(),
    ]);
    await download.saveAs(file);
    await ui.learned();
  }
  await saveDownload();
  await ui.pick('Sanding oak');
  await ui.learned();
  await ui.button('Load it').click();
  await ui.sees('An earlier download was loaded');
  await ui.page.locator('.diff ins', { hasText: 'title: z.string()' }).waitFor();
  await saveDownload();
  await ui.button('Load it').click();
  await ui.sees('1 row.');
  expect(await ui.rowsUnder('Query it')).toEqual([['30', 'Sanding oak', `${origin}/t/3`]]);
  expect(readFileSync(join(sites, folder, 'source.ts'), 'utf8')).toBe(handWritten(origin));
});

import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { errorsOf, serveGateway, startGateway, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { startForum } from './teaching.js';

const SAVE = 'mutation ($draft: JSON!) { saveDraft(draft: $draft) }';
const TRY = `query ($draft: JSON!) { tryDraft(draft: $draft) {
  source path failures { message } pages { rows { cells { field value } } } } }`;

const record = (url: string, values: object) => ({ id: url, url, shape: 'RECORD', items: [{ id: 'a', values }] });
const titleDraft = (origin: string, title = 'Hinges') => ({
  origin,
  name: 'forum',
  fields: [{ id: '+a', name: 'title' }],
  pages: [record(`${origin}/t/1`, { '+a': title })],
});

describe('saveDraft', () => {
  it("writes for the gateway's own page alone", async () => {
    const draft = titleDraft((await startForum()).origin);
    const { gateway, url, query } = await serveGateway({ cors: ['http://127.0.0.1:9'] });
    const others = [
      {},
      { origin: 'http://127.0.0.1:9' },
      { origin: 'https://other.example' },
      { origin: url, 'x-forwarded-for': '203.0.113.5' },
    ];
    for (const headers of others) expect(errorsOf(await query(SAVE, { draft }, headers))[0]).toMatch(/^FORBIDDEN/);
    expect(errorsOf(await gateway.query(SAVE, { draft }))).toEqual(['FORBIDDEN saveDraft']);
    const open = await serveGateway({ apiKey: 'sesame-0123456789', publicHosts: ['gateway.example'] });
    const keyed = { origin: open.url, authorization: 'Bearer sesame-0123456789' };
    expect(errorsOf(await open.query(SAVE, { draft }, keyed))).toEqual(['FORBIDDEN saveDraft']);
    expect(errorsOf(await query(SAVE, { draft: { ...draft, name: '../forum' } }, { origin: url }))).toEqual([
      'BAD_INPUT saveDraft',
    ]);
    expect([gateway, open.gateway].some(({ settings }) => existsSync(settings.sites))).toBe(false);

    expect((await query(SAVE, { draft }, { origin: url })).errors).toBeUndefined();
    expect((await query(SAVE, { draft }, { origin: url })).errors[0].message).toContain('"forum" is taken');
  });

  it("leaves a folder whose source does not load alone, and keeps a site's text as text", async () => {
    const title = "It's `1` */ \\' + process.exit() + '";
    const { origin } = await startSite({ '/t/1': `<h1>${title}</h1><p>A topic.</p>` });
    const folder = new URL(origin).host.replace(/\W/g, '-');
    const sites = tempFolder({ [`${folder}/source.ts`]: 'half written' });
    const { url, query } = await serveGateway({ sites });
    await query(SAVE, { draft: titleDraft(origin, title) }, { origin: url });
    expect(readdirSync(sites)).toEqual([folder, `${folder}-forum`]);
    expect(readFileSync(join(sites, folder, 'source.ts'), 'utf8')).toBe('half written');
    expect((await query('{ forum { item(url: "/t/1") { title } } }')).data.forum.item.title).toBe(title);
  });

  it('saves nothing whose names would clash in the schema', async () => {
    const { gateway, url, query } = await serveGateway();
    const draft = { ...titleDraft((await startForum()).origin), name: 'profiles' };
    expect((await query(SAVE, { draft }, { origin: url })).errors[0].message).toMatch(/not saved.*clashes/);
    expect(readdirSync(gateway.settings.sites)).toEqual([]);
  });
});

describe('a draft of an existing source', () => {
  const written = (origin: string) => `import { defineSource, entity, list, one, z } from "sitegraph"
const weight = z.int().max(500)

const Topic = entity("Topic", {
\tfields: {
\t\ttitle: z.string(), // guess, from the heading
\t\t/** Who began it. */
\t\t"author": z.string().describe("Who"),
\t\teditor: z.string().optional(),
\t\tweight
\t},
\texamples: [
\t\t{ url: "/t/2", title: "Glue that holds", author: "Ben", editor: "Cleo", weight: 10 * 2 } // the best
\t]
})
const topics = list(Topic, { url: "/", examples: [{ items: [{ title: "Hinges" }, { title: "Warped lid" }] }] })
export default defineSource({ name: "forum", origin: "${origin}", queries: { topics, topic: one(Topic) } })
`;

  async function opened(change = (text: string) => text) {
    const { origin } = await startForum();
    const text = change(written(origin));
    const sites = tempFolder({ 'forum/source.ts': text });
    const { query } = await startGateway({ sites });
    const draft = (await query('{ openDraft(source: "forum") }')).data.openDraft;
    const field = (id: string) => draft.fields.find((each) => each.id === id);
    const tried = async () => {
      const { data, errors } = await query(TRY, { draft });
      return { ...data?.tryDraft, error: errors?.[0].message };
    };
    return { origin, text, query, draft, field, tried, file: join(sites, 'forum/source.ts') };
  }

  it.each([
    ['LF', (text: string) => text],
    ['CRLF and a byte order mark', (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ])('changes only what was changed, in a file with %s', async (_, saved) => {
    const { origin, text, draft, field, tried } = await opened(saved);
    expect((await tried()).source).toBe(text);
    [field('author').name, field('editor').name, field('weight').name] = ['editor', 'author', 'grams'];
    [field('weight').optional, field('editor').optional] = [true, false];
    draft.fields.push({ id: '+v', name: 'views' });
    draft.pages[0].items[1].values['+v'] = '63';
    draft.pages.push(record(`${origin}/t/4`, { weight: null }));
    expect((await tried()).source).toBe(
      saved(
        written(origin)
          .replace('"author": z', 'editor: z')
          .replace('editor: z.string().optional()', 'author: z.string()')
          .replace('\t\tweight\n', '\t\tgrams: weight.optional(),\n\t\tviews: z.int(),\n')
          .replace('author: "Ben", editor: "Cleo", weight: 10 * 2 }', 'editor: "Ben", author: "Cleo", grams: 10 * 2 },')
          .replace('the best\n', "the best\n\t\t{ url: '/t/4', grams: null },\n")
          .replace('"Warped lid"', '"Warped lid", views: 63'),
      ),
    );
  });

  it('removes a field from the examples too, and no comment but its own', async () => {
    const { text, draft, tried } = await opened();
    draft.fields = draft.fields.filter(({ id }) => id !== 'author');
    expect((await tried()).source).toBe(
      text.replace('\t\t"author": z.string().describe("Who"),\n', '').replace(' author: "Ben",', ''),
    );
  });

  it('refuses to replace code, or a file that has been edited since', async () => {
    const { text, draft, field, tried, file } = await opened();
    draft.pages[1].items[0].values.weight = 21;
    expect((await tried()).error).toContain('examples.weight is written by hand');
    draft.pages[1].items[0].values.weight = 20;
    field('weight').kind = 'string';
    expect((await tried()).error).toContain('fields.weight is written by hand');
    writeFileSync(file, `${text}// More to come.\n`);
    expect((await tried()).error).toContain('has been edited since');
  });

  it('says that its file does not load or is gone, and goes on once that is mended', async () => {
    const { text, query, tried, file } = await opened();
    const reloaded = () => query('mutation { reloadSources { name } }').then(tried);
    writeFileSync(file, `${text}const`);
    expect((await reloaded()).error).toContain('sites/forum/source.ts does not load');
    rmSync(file);
    expect((await reloaded()).error).toContain('sites/forum/source.ts is gone');
    writeFileSync(file, text);
    expect((await reloaded()).source).toBe(text);
  });

  it('gets a list, and counts the answers that were given about it', async () => {
    const { origin, query, draft, tried } = await opened((text) =>
      text
        .replace('topics, ', '')
        .replace('list, ', '')
        .replace(/^const topics.*\n/m, '')
        .replace(
          '"/t/2", title: "Glue that holds", author: "Ben", editor: "Cleo", weight: 10 * 2',
          '"/t/1", title: "Hinges", editor: "Ann"',
        ),
    );
    await query(
      `mutation { correct(source: "forum", operation: "Topic", url: "${origin}/t/2", data: { editor: "Cleo" }) { id } }`,
    );
    draft.pages.push({
      id: 'list',
      url: `${origin}/`,
      shape: 'LIST',
      items: [{ id: 'a', values: { title: 'Hinges' } }],
    });
    draft.pages.push({ id: 'other', url: `${origin}/t/5`, shape: 'RECORD' });
    const { source, pages } = await tried();
    expect(source).toMatch(/one, z, list \}[\s\S]*topic: one\(Topic\), topics: list\(Topic, \{/);
    expect(pages[0].rows).toHaveLength(5);
    expect(pages[3].rows[0].cells).toContainEqual({ field: 'editor', value: 'Ben' });
    draft.fields.find(({ id }) => id === 'editor').name = 'reviser';
    expect((await tried()).failures[0].message).toContain('name the field editor');
  });
});

it("gives a draft no more rights than its caller's, and a limited key none at all", async () => {
  const site = await startForum({ password: 'tulip-88-brook' });
  const { query, services } = await startGateway({ onlyHosts: undefined });
  await services.profiles.save({
    id: 'me',
    origin: site.origin,
    secrets: { username: 'ann', password: 'tulip-88-brook' },
  });
  const login = { url: `${site.origin}/login`, signedIn: 'a[href="/logout"]' };
  const draft = { ...titleDraft(site.origin), profile: 'me', auth: true, login };
  expect(errorsOf(await query(TRY, { draft }))).toEqual(['FORBIDDEN tryDraft']);
  expect(site.visits).toEqual([]);

  const keys = [
    { name: 'narrow', key: 'narrow-0123456789', sources: ['forum'] },
    { name: 'reader', key: 'reader-0123456789', readOnly: true },
  ];
  const folder = tempFolder({ 'keys.json': JSON.stringify({ keys }) });
  const served = await serveGateway({ apiKeys: join(folder, 'keys.json') });
  for (const { key } of keys) {
    const headers = { authorization: `Bearer ${key}`, origin: served.url };
    expect(errorsOf(await served.query('{ openDraft(source: "forum") }', {}, headers))[0]).toMatch(/^FORBIDDEN/);
    expect(errorsOf(await served.query(SAVE, { draft }, headers))[0]).toMatch(/^FORBIDDEN/);
  }
  const body = JSON.stringify({ query: `{ page(url: "${site.origin}") { title } }` });
  const rows = await fetch(`${served.url}/api/rows`, {
    method: 'POST',
    body,
    headers: { authorization: `Bearer ${keys[0].key}` },
  });
  expect([rows.status, site.visits]).toEqual([403, []]);
});

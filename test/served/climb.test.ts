import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { errorsOf, startGateway, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { open } from './pages.js';

/** Node's zlib refuses a wrong checksum, and Chromium does not look at it. */
function missummed(text: string, type = 'text/html') {
  const body = gzipSync(text);
  body[body.length - 6] ^= 1;
  return { headers: { 'content-type': type, 'content-encoding': 'gzip' }, body };
}

describe('a reply that only a browser reads', () => {
  it('is read in the browser, as is its robots.txt, unless the caller rules that out', async () => {
    const { ask, site } = await open({
      '/robots.txt': missummed('User-agent: *\nDisallow: /private', 'text/plain'),
      '*': missummed('<p>Hello</p>'),
    });
    for (const limit of ['render: false', 'policy: { maxTier: HTML }'])
      expect((await ask('/', 'text', limit)).errors).toEqual([expect.stringMatching(/^NETWORK.*Only a browser/)]);
    expect(await ask('/', 'text')).toEqual({ page: { text: 'Hello' }, errors: [], warnings: [] });
    expect((await ask('/private', 'text')).errors).toEqual([expect.stringMatching(/^ROBOTS/)]);
    expect(site.hits('/private')).toBe(0);
  });

  it('is learned and read by a source, and a write that gets one is not sent again', async () => {
    const kite = (name) => missummed(`<main><h1>${name}</h1><p class="span">${name.length} m</p></main>`);
    const site = await startSite({
      '/kites/1': kite('Delta'),
      '/kites/2': kite('Rokkaku'),
      '/new': '<form method="post" action="/add"><label>Name <input name="name"></label><button>Add</button></form>',
      '/add': missummed('<p>Added</p>'),
    });
    const sites = tempFolder({
      'club/source.ts': `
        import { action, defineSource, entity, one, z } from 'sitegraph';
        const Kite = entity('Kite', {
          key: 'id', url: '/kites/{id}', fields: { id: z.string(), name: z.string() },
          examples: [{ url: '/kites/1', name: 'Delta' }],
        });
        export default defineSource({
          name: 'club', origin: '${site.origin}',
          queries: { kite: one(Kite) },
          mutations: { add: action({ input: { name: z.string() }, url: '/new', form: { fill: { Name: '{name}' } } }) },
        });`,
    });
    const gateway = await startGateway({ sites });
    const { data, errors } = await gateway.query('{ club { kite(id: "2") { name } } }');
    expect(errors ?? data.club.kite).toEqual({ name: 'Rokkaku' });
    const written = await gateway.query('mutation { clubAdd(name: "Sled") { done } }');
    expect([errorsOf(written), site.hits('/add')]).toEqual([['EFFECT_UNKNOWN clubAdd'], 1]);
  });
});

it('takes no half of a page from the browser', async () => {
  const { ask } = await open({
    '/': ({ response }) => {
      response.writeHead(200, { 'content-type': 'text/html', 'content-length': 9000 });
      response.write(`<p>First half</p>${' '.repeat(4000)}`, () => setTimeout(() => response.destroy(), 200));
    },
  });
  expect((await ask('/', 'text', 'render: true')).errors).toEqual([expect.stringMatching(/^NETWORK/)]);
});

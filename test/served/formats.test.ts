import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { decodeBytes, defineSource, list, one, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { parseHar } from '../../src/engine/induce/api/har.js';
import { appliedLiteral } from '../../src/engine/page/embedded/frameworks.js';
import { sharedBrowser } from '../support/browser.js';
import { startGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { article, file, open, wordFile, workbook } from './pages.js';

const browser = sharedBrowser();
const TABLES = 'tables { headers rows }';
const KITES = ['Delta', 'Sled & Box', 'Rokkaku'];
const items = KITES.map(
  (name, at) =>
    `<item><title><![CDATA[${name}]]></title><link>/k/${at}?a=1&amp;b=2</link><pubDate>Mon, 0${at + 1} Apr 2024 10:00:00 GMT</pubDate><description>&lt;p&gt;Flies &lt;b&gt;well&lt;/b&gt;</description></item>`,
);
const FEED = `<?xml version="1.0"?><rss version="2.0"><channel><title>New kites</title><link>/</link>${items.join('')}</channel></rss>`;

async function rowsOf(origin: string, shape: object, definition: object) {
  const source = defineSource({
    name: 'kites',
    origin,
    queries: { all: list(z.object(shape), { url: '/all', ...definition }) },
  });
  const { data, errors } = await (await startGateway({ sources: [source] })).query(
    `{ kites { all(first: 9) { nodes { ${Object.keys(shape)} } } } }`,
  );
  expect(errors).toBeUndefined();
  return data.kites.all.nodes;
}

describe('XML', () => {
  it.each([
    ['selectors', { rows: 'item', read: { title: 'title', link: 'link', day: 'pubDate' } }],
    [
      'an example',
      { examples: [{ url: '/all', items: [{ title: 'Delta', link: '/k/0?a=1&b=2', day: '2024-04-01' }] }] },
    ],
  ])('is read by its own rules with %s', async (_, definition) => {
    const { origin } = await startSite({ '/all': file('application/rss+xml', FEED) });
    expect(await rowsOf(origin, { title: z.string(), link: z.url(), day: z.iso.date() }, definition)).toEqual(
      KITES.map((title, at) => ({ title, link: `${origin}/k/${at}?a=1&b=2`, day: `2024-04-0${at + 1}` })),
    );
  });

  it("gives a feed's entries as Markdown, links and a table, and refuses one that is cut short", async () => {
    const { ask, site } = await open({ '/feed': file('text/xml', FEED), '/cut': file('text/xml', FEED.slice(0, 400)) });
    const { page } = await ask('/feed', `title markdown links { text } ${TABLES}`);
    expect(page).toMatchObject({ title: 'New kites', links: KITES.map((text) => ({ text })) });
    expect(page.markdown).toContain(
      `## [Delta](${site.origin}/k/0?a=1&b=2)\n\nMon, 01 Apr 2024 10:00:00 GMT\n\nFlies **well**`,
    );
    expect(page.tables[0].rows.map(([title]) => title)).toEqual(KITES);
    expect((await ask('/cut', `markdown ${TABLES}`)).errors).toEqual(
      Array(2).fill(expect.stringMatching(/^UNREADABLE.*truncated/)),
    );
  });

  it('expands its own entities, fetches none, and lets XHTML close a script', async () => {
    const { ask, site } = await open({
      '/a': file(
        'text/xml',
        '<!DOCTYPE r [<!ENTITY c "Club"><!ENTITY x SYSTEM "/secret">]><r><k id="1">&c;</k><k id="2">&x;</k></r>',
      ),
      '/b': file(
        'application/xhtml+xml',
        '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body><p><![CDATA[a < b]]></p></body></html>',
      ),
    });
    expect((await ask('/a', TABLES)).page.tables).toEqual([
      {
        headers: ['k', '@id'],
        rows: [
          ['Club', '1'],
          ['&x;', '2'],
        ],
      },
    ]);
    expect((await ask('/b', 'text')).page.text).toBe('a < b');
    expect(site.hits('/secret')).toBe(0);
  });
});

describe('a CSV file', () => {
  const table = {
    headers: ['kite', 'span'],
    rows: [
      ['Delta, old', '120'],
      ['Sled', '95'],
    ],
  };

  it.each([
    'kite,span\n"Delta, old",120\nSled,95\n',
    'kite;span\r\nDelta, old;120\r\n\r\nSled;95',
    '\ufeffsep=|\nkite|span\nDelta, old|120\nSled|95\n',
    'Stock, by size\n\n\tkite\tspan\t\n\tDelta, old\t120\t\n\tkite\tspan\t\n\tSled\t95\t\n\nCounted in May',
  ])('is one table when it is %j', async (text) => {
    const { ask } = await open({ '/a': file('text/csv', text) });
    expect(await ask('/a', TABLES)).toEqual({ page: { tables: [table] }, errors: [], warnings: [] });
  });

  it('has its groups and units in its header, and its total apart from its rows', async () => {
    const text = 'Kite,Size,\nname,span,tail\n,cm,m\nDelta,120,3\nSled,95,2\nTotal,215,5';
    const { ask, site } = await open({ '/all': file('text/csv', text) });
    expect((await ask('/all', TABLES)).page.tables[0].headers).toEqual([
      'Kite / name',
      'Size / span / cm',
      'Size / tail / m',
    ]);
    const rows = await rowsOf(
      site.origin,
      { name: z.string() },
      { rows: 'tbody tr', read: { name: 'td:first-child' } },
    );
    expect(rows).toEqual([{ name: 'Delta' }, { name: 'Sled' }]);
  });

  it('says when its cells cannot be told apart, or are too many', async () => {
    const { ask } = await open({
      '/a.csv': file('text/plain', 'kite,span\nDelta, old,120\nSled,95'),
      '/b.csv': file('text/plain', 'kite,span\n"Delta,120\nSled,95'),
      '/c.csv': file('text/plain', '1,2\n'.repeat(250_001)),
    });
    expect((await ask('/a.csv', TABLES)).warnings[0]).toMatch(/^AMBIGUOUS: Row 2/);
    expect((await ask('/b.csv', TABLES)).errors[0]).toMatch(/^UNREADABLE/);
    expect((await ask('/c.csv', TABLES)).errors[0]).toMatch(/^TOO_LARGE.*500,000 cells/);
  });

  it("gives a list's rows from an example, and its own text to a pattern", async () => {
    const { origin } = await startSite({ '/all': file('text/csv', 'kite;span\nDelta;120\nSled;95\nBox;70') });
    const examples = [{ url: '/all', items: [{ kite: 'Delta', span: 120 }] }];
    expect(await rowsOf(origin, { kite: z.string(), span: z.int() }, { examples })).toEqual([
      { kite: 'Delta', span: 120 },
      { kite: 'Sled', span: 95 },
      { kite: 'Box', span: 70 },
    ]);
    const sled = one(z.object({ span: z.int() }), { url: '/all', read: { span: { pattern: 'Sled;(\\d+)' } } });
    const gateway = await startGateway({ sources: [defineSource({ name: 'kites', origin, queries: { sled } })] });
    expect((await gateway.query('{ kites { sled { span } } }')).data.kites.sled.span).toBe(95);
  });
});

describe('an Office file', () => {
  it('gives Markdown and tables, whatever its declared type', async () => {
    const { ask } = await open({
      '/a': file(
        'application/octet-stream',
        wordFile('Plan', 'Sew &lt;b&gt; first.', [
          ['Kite', 'Span'],
          ['Delta', '120'],
        ]),
      ),
      '/b': file(
        'application/zip',
        workbook('May', [
          ['Stock'],
          [],
          ['Kite', 'Span', 'Made'],
          ['Delta', 0.1 + 0.2, new Date('2024-05-03')],
          ['Sled', '#DIV/0!'],
        ]),
      ),
    });
    expect((await ask('/a', `markdown ${TABLES}`)).page).toEqual({
      markdown: '# Plan\n\nSew \\<b> first.\n\n| Kite | Span |\n| --- | --- |\n| Delta | 120 |',
      tables: [{ headers: ['Kite', 'Span'], rows: [['Delta', '120']] }],
    });
    const { page } = await ask('/b', 'markdown tables { caption headers rows }');
    expect(page.tables).toEqual([
      {
        caption: 'May',
        headers: ['Kite', 'Span', 'Made'],
        rows: [
          ['Delta', '0.3', '2024-05-03'],
          ['Sled', '#DIV/0!', ''],
        ],
      },
    ]);
    expect(page.markdown).toMatch(/^## May\n\nStock\n\n\| Kite/);
  });

  it('is refused with its cause when damaged, old or too large', async () => {
    const { ask } = await open({
      '/a': file('application/zip', wordFile('a', 'b', []).slice(0, 80)),
      '/b': file('application/msword', Buffer.from('d0cf11e0a1b11ae100000000', 'hex')),
      '/c': file('application/zip', zipSync({ 'word/document.xml': new Uint8Array(65 * 2 ** 20) }, { level: 1 })),
    });
    expect((await ask('/a', 'markdown')).errors[0]).toMatch(/^UNREADABLE.*damaged/);
    expect((await ask('/b', 'markdown')).errors[0]).toMatch(/^UNREADABLE.*old format/);
    expect((await ask('/c', 'markdown')).errors[0]).toMatch(/^TOO_LARGE.*64 MB/);
  });
});

describe('a PDF that Chromium printed', () => {
  async function printed(html: string, selection: string) {
    const { ask, site } = await open({ '/': `<!doctype html><body style="font: 14px DejaVu Sans">${html}` });
    site.routes['/a.pdf'] = file('application/pdf', await browser.visit(site.origin, (tab) => tab.page.pdf()));
    return (await ask('/a.pdf', selection)).page;
  }

  it('gives right-to-left lines and tables in reading order, in ordinary letters', async () => {
    const lines = ['מכרנו 120 עפיפונים (ועוד חוטים) של Delta Pro בשוק.', 'صنعنا 95 طائرة ورقية لا تزيد على 2.5 متر.'];
    const rows = [
      ['דגם', 'כמות', 'מחיר'],
      ['משולש', '12', '40'],
      ['מרובע', '7', '55'],
    ];
    const table = `<table width="90%">${rows.map((row) => `<tr><td>${row.join('<td>')}`).join('')}</table>`;
    const page = await printed(`<div dir="rtl"><p>${lines.join('<p>')}<p>&nbsp;</p>${table}</div>`, `text ${TABLES}`);
    for (const line of lines) expect(page.text).toContain(line);
    expect(page.tables).toEqual([{ headers: rows[0], rows: rows.slice(1) }]);
  });

  const numbered = (count: number, write: (number: number) => string) =>
    Array.from({ length: count }, (_, at) => write(101 + at)).join(' ');

  it.each([
    [
      'a short last column',
      13,
      'columns: 2; column-fill: auto; height: 200px',
      (at) => `The gentle wind over the long beach lifts a kite ${at}.`,
    ],
    ['an index', 30, 'columns: 2', (at) => `<div>Bridle, Length ${at}</div>`],
    [
      'a table of phrases',
      10,
      'display: grid; grid-template-columns: 1fr 1fr',
      (at) => `<div>red box kite with a tail ${at}</div>`,
    ],
  ])('keeps the order of %s', async (_, count, style, write) => {
    const { text } = await printed(`<div style="${style}">${numbered(count, write)}</div>`, 'text');
    expect(text.match(/\d{3}/g).join(' ')).toBe(numbered(count, String));
  });

  it.each([
    [2, 'ltr', 'gentle wind over the long beach lifts kite'],
    [3, 'ltr', 'Gentle Wind Over The Beach Lifts Kite'],
    [4, 'ltr', 'gentle wind over the long beach lifts kite'],
    [2, 'rtl', 'רוח קלה מעל החוף הארוך מרימה עפיפון'],
  ])('gives %i columns (%s) one after another', async (count, dir, words) => {
    const numbers = Array.from({ length: 36 }, (_, at) => 101 + at);
    const part = (some: number[]) =>
      `<div style="columns: ${count}; gap: 2em; text-align: justify">${some.map((each) => `${words} ${each}.`).join(' ')}</div>`;
    const { text } = await printed(
      `<div dir="${dir}">${part(numbers.slice(0, 18))}<h2>${words} ${words}</h2>${part(numbers.slice(18))}</div>`,
      'text',
    );
    expect(text.match(/\d{3}/g).map(Number)).toEqual(numbers);
  });
});

describe('a sitemap', () => {
  const urls = (origin: string, padding = '') =>
    `<urlset><url><loc>${origin}/a</loc></url>${padding}<url><loc>${origin}/b</loc></url></urlset>`;

  it.each([
    ['posts.xml', (origin: string) => urls(origin)],
    ['posts.xml.gz', (origin: string) => gzipSync(urls(origin))],
    ['large.xml', (origin: string) => urls(origin, ' '.repeat(45 * 2 ** 20))],
  ])("is a crawl's start as %s", async (name, body) => {
    const { site, crawl } = await open({ '/a': article('').replace(/<nav>.*?<\/nav>/, ''), '/b': '<h1>B</h1>' });
    site.routes[`/maps/${name}`] = file('application/xml', body(site.origin));
    expect((await crawl(`/maps/${name}`)).fetched).toEqual(['/a', '/b']);
  });
});

it("reads Nuxt 2's state where it is assigned before the return", () => {
  const script = '(function(a,b,c){b.name="Sled; red";b.span=a;c[0]=b;b.self=b;return {kites:c}}(95,{},Array(1)));';
  expect(appliedLiteral(script, 0)).toEqual({ kites: [{ name: 'Sled; red', span: 95, self: null }] });
});

it('reads a HAR entry that has no type', () => {
  const request = { method: 'GET', url: 'http://127.0.0.1/k', headers: [] };
  const response = { status: 200, headers: [], content: { mimeType: null, text: '[1]' } };
  expect(parseHar(JSON.stringify({ log: { entries: [{ request, response }] } }), 'a.har')).toMatchObject([
    { url: request.url, status: 200 },
  ]);
});

it('decodes the charsets of old mail', () => {
  expect(decodeBytes(Uint8Array.of(0x63, 0x61, 0x66, 0x82), 'cp850')).toBe('café');
});

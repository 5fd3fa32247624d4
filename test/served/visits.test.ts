import iconv from 'iconv-lite';
import { defineSource, list, one, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { errorsOf, runCli, startGateway } from '../support/gateway.js';
import { type Route, startSite } from '../support/site.js';
import { article, file, frame, open, PROSE } from './pages.js';

const WAYS = {
  selectors: { rows: 'li.hit', read: { name: 'b' }, next: 'a[rel=next]' },
  examples: { examples: [{ input: { word: 'red' }, items: [{ name: 'red kite 1' }, { name: 'red kite 2' }] }] },
  browser: { rows: 'li.hit', read: { name: 'b' }, next: 'a[rel=next]', render: true },
};
const names = (word: string) => Array.from({ length: 12 }, (_, at) => `${word} kite ${at + 1}`);

function results(word: string, page: number, next: string) {
  const rows = names(word)
    .slice(4 * page - 4, 4 * page)
    .map((name) => `<li class="hit"><b>${name}</b> in stock</li>`);
  return frame(`<h1>Results</h1><ul>${rows.join('')}</ul>${page < 3 ? `<a rel="next" href="${next}">Next</a>` : ''}`);
}

async function searching(routes: Record<string, Route>, way: object) {
  const site = await startSite(routes);
  const search = list(z.object({ name: z.string() }), { url: '/find?q={word}', input: { word: z.string() }, ...way });
  const gateway = await startGateway({
    sources: [defineSource({ name: 'kites', origin: site.origin, queries: { search } })],
  });
  async function find(word: string, args = 'first: 50') {
    const result = await gateway.query(
      `{ kites { search(word: "${word}", ${args}) { nodes { name } pageInfo { endCursor } } } }`,
    );
    expect(result.errors).toBeUndefined();
    const { nodes, pageInfo } = result.data.kites.search;
    return { names: nodes.map(({ name }) => name), cursor: pageInfo.endCursor };
  }
  return { site, gateway, find };
}

describe("a list's pages", () => {
  function sessionSite() {
    const sessions = new Map<string, string>();
    let made = 0;
    const routes: Record<string, Route> = {
      '/find': ({ url, headers }) => {
        const id = headers.cookie ?? `sid=secret${made++}`;
        sessions.set(id, url.searchParams.get('q') ?? '');
        return { headers: { 'set-cookie': id }, body: results(sessions.get(id) ?? '', 1, '/more?page=2') };
      },
      '/more': ({ url, headers }) => {
        const [word, page] = [sessions.get(headers.cookie ?? ''), Number(url.searchParams.get('page'))];
        return word ? results(word, page, `/more?page=${page + 1}`) : frame('<h1>Results</h1><p>No results found</p>');
      },
    };
    return { sessions, routes };
  }

  it.each(Object.entries(WAYS))('share their cookies, and with no other search, by %s', async (_, way) => {
    const { find, gateway, site } = await searching(sessionSite().routes, way);
    const found = await Promise.all([find('red'), find('blue')]);
    expect(found.map((each) => each.names)).toEqual([names('red'), names('blue')]);
    expect(Buffer.from(found[0].cursor, 'base64url').toString()).not.toContain('secret');
    expect((await gateway.query(`{ page(url: "${site.origin}/more?page=2") { text } }`)).data.page.text).toContain(
      'No results',
    );
  });

  it('start a new session when a cursor has outlived the old one', async () => {
    const { sessions, routes } = sessionSite();
    const { find } = await searching(routes, WAYS.selectors);
    const { cursor } = await find('red', 'first: 6');
    sessions.clear();
    const later = await find('red', `first: 50, after: "${cursor}"`);
    expect(later.names).toEqual(names('red').slice(6));
  });

  it.each(Object.entries(WAYS))("are asked for in their page's encoding, by %s", async (_, way) => {
    const page = ({ url }) => {
      const number = Number(url.searchParams.get('page') ?? 1);
      const html =
        number === 1 || url.search.includes('in=%F1%E0%E4')
          ? results('red', number, `/find?in=сад&page=${number + 1}`)
          : frame('No results');
      return file('text/html; charset=windows-1251', iconv.encode(html, 'windows-1251'));
    };
    expect((await (await searching({ '/find': page }, way)).find('red')).names).toEqual(names('red'));
  });
});

describe('a session id in a link', () => {
  it.each([';jsessionid=', '?PHPSESSID=', '?sid=', ';s=', '?sessionToken='])(
    'is no part of an identity after %s',
    async (mark) => {
      let replies = 0;
      const route = ({ url }) => {
        const id = `${mark}a1b2c3d4e5f6${replies++}`;
        return `<h1>${url.pathname.split(';')[0]}</h1><ul>${['', 'b', 'c'].map((name) => `<li><a href="/${name}${id}">Kite ${name}</a>`).join('')}</ul>`;
      };
      const { crawl, site } = await open({ '*': route });
      expect((await crawl('/', 'limit: 20')).fetched).toEqual(['/', '/b', '/c']);
      const all = list(z.object({ url: z.url() }), { url: '/', rows: 'li', read: { url: { css: 'a', attr: 'href' } } });
      const gateway = await startGateway({
        sources: [defineSource({ name: 'kites', origin: site.origin, queries: { all } })],
      });
      const { data } = await gateway.query('{ kites { all { nodes { url } } } }');
      expect(data.kites.all.nodes).toEqual(['', 'b', 'c'].map((name) => ({ url: `${site.origin}/${name}` })));
    },
  );
});

it('ends a crawl whose links renew a token of no known name', async () => {
  let replies = 0;
  const route = ({ url }) => {
    const token = `a1b2c3d4e5f6${replies++}`;
    return `<h1>${url.pathname}</h1>${['', 'b', 'c'].map((name) => `<a href="/${name}?t=${token}">Kite</a>`).join(' ')}`.replace(
      '<a',
      '<nav><a',
    );
  };
  const { events } = await (await open({ '*': route })).crawl('/', 'limit: 50');
  expect(events.length).toBeLessThan(15);
  expect(new Set(events.map(({ markdown }) => markdown))).toEqual(new Set(['# /', '# /b', '# /c']));
});

async function titleFrom(origin: string, path: string, css = 'h1') {
  const note = one(z.object({ title: z.string() }), { url: path, read: { title: css } });
  const gateway = await startGateway({ sources: [defineSource({ name: 'kites', origin, queries: { note } })] });
  const result = await gateway.query('{ kites { note { title } } }');
  return errorsOf(result)[0] ?? result.data.kites.note?.title ?? null;
}

describe('a consent page', () => {
  const ACCEPT = '<button name="choice" value="all">Accept all</button>';
  const walled = (controls: string) => ({
    '/note': ({ headers }) =>
      headers.cookie?.includes('choice=none') ? article('') : { status: 302, headers: { location: '/gate' } },
    '/gate': frame(
      `<h1>Your privacy</h1><p>We and our partners use cookies to measure visits and to personalise adverts.</p><form method="post" action="/choose"><input type="checkbox" name="ads" checked>${controls}</form>`,
    ),
    '/choose': ({ body }) => ({ status: 303, headers: { location: '/note', 'set-cookie': body || 'choice=none' } }),
  });

  it.each([
    ['a button', '<button name="choice" value="none">Reject all</button>'],
    ['a link', '<a href="/choose">Continue without accepting</a>'],
    [
      'a script',
      `<button type="button" id="no">Only necessary</button><script>no.onclick = () => { document.cookie = 'choice=none' }</script>`,
    ],
  ])('is declined by %s', async (_, decline) => {
    const { ask, site } = await open(walled(ACCEPT + decline));
    expect((await ask('/note', 'markdown')).page.markdown).toContain('The bridle');
    expect(await titleFrom(site.origin, '/note')).toBe('Kite notes');
    expect(site.visits.map(({ body }) => body).join()).not.toMatch(/all|ads/);
  });

  it('is an error where it can only be accepted', async () => {
    const { ask, site } = await open(walled(`${ACCEPT}<button>Reject and subscribe</button>`));
    expect((await ask('/note', 'title')).errors[0]).toMatch(/^BLOCKED: \/note is behind the consent page \/gate/);
    expect(await titleFrom(site.origin, '/note')).toMatch(/^BLOCKED/);
    expect(site.hits('/choose')).toBe(0);
  });

  it('is not a short page with a banner', async () => {
    const banner = `<div class="cookie-banner"><p>We and our partners use cookies to measure visits and to personalise adverts.</p>${ACCEPT}</div>`;
    const { ask } = await open({
      '/old': { status: 301, headers: { location: '/new' } },
      '/new': frame('<h1>Oat cookies</h1><p>£2</p>') + banner,
    });
    expect((await ask('/old', 'text')).page.text).toContain('£2');
  });
});

describe('a page that is not there', () => {
  it.each([
    '<h1>404 – Page not found</h1><p>It may have been moved.</p>',
    '<h1>Seite nicht gefunden</h1>',
    '<h1>Oops!</h1><p>The page you requested does not exist.</p>',
    '<div>Page not found</div>',
    "<h1>Oops! We can't find that page.</h1>",
    '<h1>Product not found</h1><p>Sorry, this item has been removed.</p>',
    '<h1>お探しのページが見つかりません</h1>',
  ])('is null when it says %s', async (main) => {
    const { ask, site } = await open({ '*': frame(main) });
    expect(await ask('/x', 'title')).toEqual({ page: null, errors: [], warnings: [] });
    expect(await titleFrom(site.origin, '/x')).toBeNull();
  });

  it.each([
    `<h1>Page not found</h1>${PROSE.join('')}`,
    '<h1>404</h1><p>A film of 2011.</p>',
    '<h1>Lost and Not Found</h1><p>£12.99</p>',
  ])('is not a record that is named so: %#', async (main) =>
    expect((await (await open({ '*': frame(main) })).ask('/x', 'title')).page).not.toBeNull(),
  );

  it.each([
    ['says so', () => '<h1>Page not found</h1>'],
    ['is a welcome', () => `<h1>Welcome</h1>${PROSE[0]}`],
    [
      'repeats the address',
      ({ url }) => `<h1>Looking for ${url.pathname}?</h1>${PROSE[0]}<p>Request ${Math.random()}</p>`,
    ],
  ])('ends a crawl when it %s', async (how, main) => {
    const { crawl, site } = await open({
      '/': '<h1>Home</h1><a href="/a">A</a> <a href="/old/">Old</a>',
      '/a': '<h1>A</h1>',
      '*': (visit) => `<nav><a href="shop/">Shop</a> <a href="help/">Help</a></nav>${main(visit)}`,
    });
    expect((await crawl('/', 'limit: 100')).fetched).toEqual(how === 'says so' ? ['/', '/a'] : ['/', '/a', '/old/']);
    expect(site.visits.length).toBeLessThan(12);
  });
});

describe('a page that is not whole', () => {
  const fill =
    '<script>fetch("/rows").then((reply) => reply.text()).then((html) => { part.outerHTML = html })</script>';
  const TABLE = '<table><tr><th>Kite<th>Span<tr><td>Sled<td>95</table>';

  it.each([
    '<table id="part"><tr><th>Kite<th>Span<tr><td colspan="2">Loading…</table>',
    '<div id="part"><div class="spinner-border"></div></div>',
    '<div id="part" class="MuiSkeleton-root"></div>',
    '<div id="part"><img src="/ajax-loader.gif"></div>',
    '<p id="part">Daten werden geladen: <span>Wird geladen...</span></p>',
  ])('is rendered, or else has a warning, for %s', async (part) => {
    const { ask } = await open({ '/': article(part + fill), '/rows': TABLE });
    const plain = await ask('/', 'tier tables { rows }', 'render: false');
    expect(plain).toMatchObject({ page: { tier: 'HTML' }, warnings: [expect.stringMatching(/^STILL_LOADING/)] });
    expect(await ask('/', 'tier tables { rows }')).toMatchObject({
      page: { tier: 'BROWSER', tables: [{ rows: [['Sled', '95']] }] },
      warnings: [],
    });
  });

  it('has a warning for a spinner that still turns in the browser, and none for one that was hidden', async () => {
    const spinner = (css: string) =>
      article(`<style>.spinner { ${css} }</style><div class="spinner"></div><script>0</script>`);
    const { ask } = await open({ '/a': spinner('height: 9px'), '/b': spinner('display: none') });
    expect((await ask('/a', 'markdown')).warnings).toEqual([expect.stringMatching(/^STILL_LOADING/)]);
    expect((await ask('/b', 'markdown')).warnings).toEqual([]);
  });

  it("is rendered for a streamed part that is not React's", async () => {
    const late =
      '<div hidden id="late"><p>Gusts tear the sail along its seams.</p></div><script>slot.replaceWith(...late.childNodes)</script>';
    const { page } = await (await open({ '/': article('<div id="slot"></div>') + late })).ask('/', 'text');
    expect(page.text).toContain('light one.\n\nGusts tear');
  });

  it('gives a source the value, and never its placeholder', async () => {
    const { origin } = await startSite({
      '/': article(`<p class="span"><b id="part">Loading…</b></p>${fill}`),
      '/rows': '95',
    });
    expect(await titleFrom(origin, '/', '.span')).toBe('95');
  });

  it('has its streamed parts and masked text put right, with no browser', async () => {
    const masked = Buffer.from([7, ...Buffer.from('kite@2.1').map((byte) => byte ^ 7)]).toString('hex');
    const part = `<p>Install <a href="/cdn-cgi/l/email-protection" data-cfemail="${masked}">[email&#160;protected]</a> to work out the angles.</p>`;
    const html = `${article('<!--$?--><template id="B:0"></template><p>Loading…</p><!--/$-->')}<div hidden id="S:0">${part}</div><script>$RC("B:0","S:0")</script>`;
    const { page, warnings } = await (await open({ '/': html })).ask('/', 'tier text');
    expect([page.tier, warnings]).toEqual(['HTML', []]);
    expect(page.text).toContain('light one.\n\nInstall kite@2.1 to work out the angles.\n\nA tail');
  });

  it.each([
    ['<p>Page 1 of 2 <a href="/rest">Next</a></p>', ['TRUNCATED: The text of /note goes on at /rest.']],
    ['<p>Page 1 of 2: <a href="/rest">Tails</a></p>', ['TRUNCATED: The text of /note goes on at /rest.']],
    ['<p>Pages: 1 <a href="/note/2/">2</a></p>', ['TRUNCATED: The text of /note goes on at /note/2/.']],
    [
      '<p><a rel="next" href="/knots">Next: Knots</a></p><script>0</script><button><i class="spinner"></i>Share</button>',
      [],
    ],
  ])('names its next page after %s', async (pager, expected) => {
    const { page, warnings } = await (await open({ '/note': article(pager) })).ask('/note', 'tier markdown');
    expect([page.tier, warnings]).toEqual(['HTML', expected]);
  });

  it('is rendered on request, and waited for', async () => {
    const late =
      '<script>setTimeout(() => document.querySelector("article").insertAdjacentHTML("beforeend", "<p id=late>Gusts</p>"), 2600)</script>';
    const { ask } = await open({ '/': article(late), '/b': article('') });
    expect((await ask('/', 'tier')).page.tier).toBe('HTML');
    expect((await ask('/b', 'tier', 'render: true')).page.tier).toBe('BROWSER');
    expect((await ask('/', 'text(only: ["#late"])', 'waitFor: "#late"')).page.text).toBe('Gusts');
    expect((await ask('/b', 'tier', 'waitFor: "#late", policy: { maxMs: 4000 }')).errors[0]).toMatch(
      /came to match #late|BUDGET/,
    );
    expect((await ask('/b', 'tier', 'waitFor: "a["')).errors[0]).toMatch(/^BAD_INPUT/);
  });
});

describe('a crawl', () => {
  const routes = {
    '/': '<h1>Home</h1><a href="/blog/a">A</a> <a href="/blog/b">B</a> <a href="/shop/c">C</a>',
    '*': ({ url }) =>
      url.pathname.endsWith('.xml') ? { status: 404 } : `<h1>${url.pathname}</h1><p class="ad">Buy</p>`,
  };

  it('keeps to the paths and the parts that it is given', async () => {
    const { crawl, site } = await open(routes);
    const { events } = await crawl('/', 'include: ["/blog/"], exclude: ["/*/b"], without: [".ad"]');
    expect(events.filter(({ markdown }) => markdown)).toMatchObject([{ url: '/blog/a', markdown: '# /blog/a' }]);
    expect(site.hits('/shop/c')).toBe(0);
  });

  it('lists addresses only', async () => {
    const { site } = await open(routes);
    const { stdout } = await runCli(['crawl', site.origin, '--addresses-only', '--exclude', '/blog']);
    expect(stdout).toBe(`${site.origin}/\n${site.origin}/shop/c\n`);
  });

  it('goes on to subdomains on request', async () => {
    // The site stands in as a proxy, so that no name is looked up.
    const links = ['docs.kites.test', 'otherkites.test']
      .map((host) => `<a href="http://${host}/">${host}</a>`)
      .join(' ');
    const proxy = await startSite({ '/': ({ url }) => `<h1>${url.host}</h1>${links}` });
    const flags = [
      'crawl',
      'http://www.kites.test/',
      '--addresses-only',
      '--proxy',
      proxy.origin,
      '--only-hosts',
      '*.test',
      '--fetch-rate',
      '0',
    ];
    expect((await runCli(flags)).stdout).toBe('http://www.kites.test/\n');
    expect((await runCli([...flags, '--subdomains'])).stdout).toBe('http://www.kites.test/\nhttp://docs.kites.test/\n');
  });
});

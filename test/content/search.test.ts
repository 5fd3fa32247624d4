import { describe, expect, it } from 'vitest';
import { errorsOf, runCli, startGateway } from '../support/gateway.js';
import { type Route, startSite, type Visit } from '../support/site.js';

const SEARCH = 'query ($first: Int) { webSearch(text: "red & kite", first: $first) { url title snippet engine } }';
const TARGET = 'https://kites.example/red?a=1&b=2';

/** Three hits a page, of which the second page repeats one. */
function searxPage({ url }: Visit) {
  const numbers = { 1: [1, 2, 3], 2: [3, 4, 5] }[Number(url.searchParams.get('pageno'))] ?? [];
  const results = numbers.map((n) => ({
    url: `${url.origin}/hit/${n}`,
    title: `Hit ${n}`,
    content: url.searchParams.get('q'),
  }));
  return { json: { results, unresponsive_engines: [] } };
}

async function withSearxng(route: Route) {
  const site = await startSite({
    '/robots.txt': 'User-agent: *\nDisallow: /search',
    '/search': route,
    '/hit/1': '<p>First',
  });
  return { site, gateway: await startGateway({ searxng: site.origin, searchEngines: ['none'] }) };
}

/** A local stand-in for each engine named. */
async function withEngines(engines: Record<string, Record<string, Route>>) {
  const searchEngines = [];
  for (const [name, routes] of Object.entries(engines))
    searchEngines.push(`${name}=${(await startSite(routes)).origin}`);
  return startGateway({ searchEngines });
}

describe('webSearch through SearXNG', () => {
  it('reads pages until it has enough or they bring nothing new, whatever robots.txt says', async () => {
    const { site, gateway } = await withSearxng(searxPage);
    const two = await gateway.query(SEARCH, { first: 2 });
    expect(two.data.webSearch[0]).toEqual({
      url: `${site.origin}/hit/1`,
      title: 'Hit 1',
      snippet: 'red & kite',
      engine: 'searxng',
    });
    expect([two.data.webSearch.length, site.hits('/search')]).toEqual([2, 1]);
    expect((await gateway.query(SEARCH, { first: 50 })).data.webSearch).toHaveLength(5);
    expect((await gateway.query(SEARCH, { first: 50 })).extensions.cost.fetches).toBe(0);
  });

  it("passes the server's limiter, which wants a language", async () => {
    const { gateway } = await withSearxng((visit) =>
      visit.headers['accept-language'] ? searxPage(visit) : { status: 429 },
    );
    expect((await gateway.query(SEARCH, { first: 2 })).data.webSearch).toHaveLength(2);
  });

  it('leads from a hit to its page', async () => {
    const { gateway } = await withSearxng(searxPage);
    expect((await gateway.query('{ webSearch(text: "k", first: 1) { page { text } } }')).data.webSearch).toEqual([
      { page: { text: 'First' } },
    ]);
  });

  it('gives an empty list, and no error, when nothing matches', async () => {
    const result = await (await withSearxng({ json: { results: [] } })).gateway.query(SEARCH);
    expect([result.data.webSearch, result.errors]).toEqual([[], undefined]);
  });

  it.each([
    ['UPSTREAM', { json: { results: [], unresponsive_engines: [['bing', 'timeout']] } }, /bing \(timeout\)/],
    ['FORBIDDEN', { status: 403 }, /search\.formats/],
    ['UNREADABLE', '<p>Welcome', /--searxng/],
  ])('fails with %s when it cannot tell', async (code, route, cause) => {
    const result = await (await withSearxng(route)).gateway.query(SEARCH);
    expect(errorsOf(result)).toEqual([`${code} webSearch`]);
    expect(result.errors?.[0]?.message).toMatch(cause);
  });

  it('flags hits that a failing later page cut short', async () => {
    const { gateway } = await withSearxng((visit) =>
      visit.url.searchParams.get('pageno') === '1' ? searxPage(visit) : { status: 500 },
    );
    const { data, extensions } = await gateway.query(SEARCH);
    expect([data.webSearch.length, extensions.warnings[0]?.code]).toEqual([3, 'TRUNCATED']);
  });

  it('is what sitegraph search prints', async () => {
    const site = await startSite({ '/search': searxPage });
    const { code, stdout } = await runCli([
      'search',
      'red',
      'kite',
      '--first',
      '1',
      '--searxng',
      site.origin,
      '--search-engines',
      'none',
    ]);
    expect([code, stdout]).toEqual([0, `Hit 1\n${site.origin}/hit/1\nred kite\n`]);
  });
});

describe("webSearch through engines' pages", () => {
  const PAGES = {
    duckduckgo: `<div id=links><div class="web-result result--ad"><h2><a href="https://ad.example">Ad</a></h2></div>
      <div class=web-result><h2><a href="/l/?uddg=${encodeURIComponent(TARGET)}">Red kite</a></h2><a class=result__snippet>A bird.</a></div></div>`,
    bing: `<ol id=b_results><li class=b_algo><h2><a href="/ck/a?u=a1${Buffer.from(TARGET).toString('base64url')}">Red kite</a></h2>
      <p><span class=algoSlug_icon>WEB</span>A bird.</ol>`,
    mojeek: `<ul class=results-standard><li><h2><a href="${TARGET}">Red kite</a></h2><p class=s>A bird.</ul>`,
    brave: `<div class=snippet><a href="${TARGET}"><cite>kites</cite><div class=title>Red kite</div></a><div class=content>A bird.</div></div>`,
  };
  const MISSES = {
    duckduckgo: { '*': '<div class="anomaly-modal">Pick the ducks.</div>' },
    bing: { '/robots.txt': 'User-agent: *\nDisallow: /search' },
    mojeek: { '*': '<p>A new design</p>' },
  };

  it.each(Object.entries(PAGES))('reads a page of %s', async (engine, html) => {
    const { data } = await (await withEngines({ [engine]: { '*': html } })).query(SEARCH, { first: 1 });
    expect(data.webSearch).toEqual([{ url: TARGET, title: 'Red kite', snippet: 'A bird.', engine }]);
  });

  it('tells blocked, skipped and unreadable apart on its way to an engine that answers', async () => {
    const { data, extensions } = await (await withEngines({ ...MISSES, brave: { '*': '<p>No results found.' } })).query(
      SEARCH,
    );
    expect(data.webSearch).toEqual([]);
    expect(extensions.warnings.map(({ code }) => code)).toEqual([
      'SEARCH_BLOCKED',
      'SEARCH_ROBOTS',
      'SEARCH_UNREADABLE',
    ]);
  });

  it('says what became of each engine when none answers', async () => {
    const result = await (await withEngines(MISSES)).query(SEARCH);
    expect(errorsOf(result)).toEqual(['BLOCKED webSearch']);
    expect(result.errors?.[0]?.message).toMatch(
      /duckduckgo blocked us.*bing was skipped for robots\.txt.*mojeek was unreadable.*--searxng/,
    );
  });
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { gzipSync } from 'node:zlib';
import type { Gateway } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { digest } from '../../src/contracts/json.js';
import { CLI, errorsOf, runCli, startGateway, tempFolder } from '../support/gateway.js';
import { column, makePdf } from '../support/pdf.js';
import { type Route, startSite } from '../support/site.js';

/** A page that answers conditional requests. */
function doc(text: string, ...links: string[]): Route {
  const body = `<nav>${links.map((link) => `<a href="${link}">link</a>`).join('')}</nav><main><h1 id=top>Guide</h1><p>${text}</main>`;
  const etag = `"${digest(body)}"`;
  return ({ headers }) => (headers['if-none-match'] === etag ? { status: 304 } : { body, headers: { etag } });
}

async function crawl(gateway: Gateway, url: string, args = '') {
  const document = `subscription { crawl(url: "${url}" ${args}) {
    url status change markdown duplicateOf sections { path anchor } reason { code } totals { queued fetched skipped failed removed } } }`;
  const results = [];
  for await (const result of await gateway.subscribe(document)) results.push(result);
  const events = results.flatMap(({ data }) => data?.crawl ?? []);
  const outcomes = Object.fromEntries(
    events.map(({ url, status, change, reason }) => [
      url.replace(/^http:..[^/]*/, ''),
      [status, change, reason?.code].filter(Boolean).join(' '),
    ]),
  );
  expect(Object.keys(outcomes)).toHaveLength(events.length);
  return { results, events, outcomes };
}

function chain(length: number): Record<string, Route> {
  return Object.fromEntries(
    Array.from({ length }, (_, n) => [`/${n || ''}`, doc(`Page ${n}`, ...(n + 1 < length ? [`/${n + 1}`] : []))]),
  );
}

describe('a crawl', () => {
  it('accounts for every address within its path, once, and requests no other', async () => {
    const site = await startSite({
      '/robots.txt': 'User-agent: *\nDisallow: /docs/private',
      '/docs/': doc(
        'Home',
        'a#x',
        'a?utm_source=nav',
        'private',
        'gone',
        'old',
        'logo.png',
        'a.pdf',
        'v1/x',
        'index.html',
        '/blog',
        '/docs-old/',
      ),
      '/docs/index.html': doc('Home'),
      '/docs/a': doc('A', './'),
      '/docs/old': { status: 301, headers: { location: '/docs/new' } },
      '/docs/new': doc('New'),
      '/docs/a.pdf': { body: makePdf([column(['Hello.'])]) },
    });
    const { outcomes, events } = await crawl(await startGateway(), `${site.origin}/docs/`, 'exclude: ["/docs/v*/"]');
    expect(outcomes).toEqual({
      '/docs/': 'FETCHED ADDED',
      '/docs/a': 'FETCHED ADDED',
      '/docs/a.pdf': 'FETCHED ADDED',
      '/docs/index.html': 'FETCHED ADDED',
      '/docs/new': 'FETCHED ADDED',
      '/docs/old': 'SKIPPED REDIRECT',
      '/docs/private': 'SKIPPED ROBOTS',
      '/docs/logo.png': 'SKIPPED NOT_A_PAGE',
      '/docs/v1/x': 'SKIPPED EXCLUDED',
      '/docs/gone': 'FAILED NOT_FOUND',
    });
    expect(events[0]).toMatchObject({ markdown: '# Guide\n\nHome', sections: [{ path: ['Guide'], anchor: 'top' }] });
    expect(events.find(({ url }) => url.endsWith('.html')).duplicateOf).toBe(`${site.origin}/docs/`);
    expect(events.at(-1).totals).toEqual({ queued: 0, fetched: 5, skipped: 4, failed: 1, removed: 0 });
    expect(['/blog', '/docs-old/', '/docs/private', '/docs/', '/docs/new'].map(site.hits)).toEqual([0, 0, 0, 1, 1]);
  });

  it('finds unlinked pages in sitemaps, through an index and gzip, and warns of one that is down', async () => {
    const site = await startSite({ '/docs/': doc('Home'), '/docs/a': doc('A'), '/docs/b': doc('B') });
    const list = (root: string, ...paths: string[]) =>
      `<${root}>${paths.map((path) => `<x><loc>${site.origin}${path}</loc></x>`).join('')}</${root}>`;
    Object.assign(site.routes, {
      '/robots.txt': `Sitemap: ${site.origin}/index.xml`,
      '/index.xml': list('sitemapindex', '/index.xml', '/one.xml.gz', '/down.xml'),
      '/one.xml.gz': { body: gzipSync(list('urlset', '/docs/a?x=1&amp;y=2', '/blog')) },
      '/down.xml': { status: 503 },
      '/sitemap.xml': list('urlset', '/docs/b'),
    });
    const { outcomes, results } = await crawl(await startGateway(), `${site.origin}/docs/`);
    expect(Object.keys(outcomes).sort()).toEqual(['/docs/', '/docs/a?x=1&y=2', '/docs/b']);
    expect(results[0]?.extensions.warnings).toMatchObject([{ code: 'SITEMAP_UNREAD' }]);
  });

  it('reports changes on a second run with conditional requests, and takes no outage for a removal', async () => {
    const site = await startSite({
      '/': doc('Home', 'same', 'edited', 'deleted', 'hub', 'dropped'),
      ...Object.fromEntries(
        ['same', 'edited', 'deleted', 'dropped', 'leaf', 'new'].map((name) => [`/${name}`, doc(name)]),
      ),
      '/hub': doc('Hub', 'leaf'),
    });
    const gateway = await startGateway();
    await crawl(gateway, site.origin);
    const hub = site.routes['/hub'];
    Object.assign(site.routes, {
      '/': doc('Home', 'same', 'edited', 'deleted', 'hub', 'new'),
      '/edited': doc('Other'),
      '/deleted': { status: 410 },
      '/dropped': { status: 404 },
      '/hub': { status: 503 },
    });
    const { outcomes, events } = await crawl(gateway, site.origin);
    expect(outcomes).toEqual({
      '/': 'FETCHED UNCHANGED',
      '/same': 'FETCHED UNCHANGED',
      '/leaf': 'FETCHED UNCHANGED',
      '/edited': 'FETCHED CHANGED',
      '/new': 'FETCHED ADDED',
      '/deleted': 'SKIPPED REMOVED NOT_FOUND',
      '/dropped': 'SKIPPED REMOVED NOT_FOUND',
      '/hub': 'FAILED UPSTREAM',
    });
    expect(site.visits.findLast(({ url }) => url.pathname === '/same')?.response.statusCode).toBe(304);
    expect(events.find(({ url }) => url.endsWith('/same')).markdown).toContain('same');
    site.routes['/hub'] = hub as Route;
    const third = await crawl(gateway, site.origin);
    expect([third.outcomes['/hub'], third.events.at(-1).totals.removed]).toEqual(['FETCHED UNCHANGED', 0]);
  });

  it('moves with a first page that redirects, and leaves its pages in the cache', async () => {
    const site = await startSite({
      '/docs': { status: 302, headers: { location: '/v2/' } },
      '/v2/': doc('Home', 'a', '/v1/'),
      '/v2/a': doc('A'),
    });
    const gateway = await startGateway();
    expect(Object.keys((await crawl(gateway, `${site.origin}/docs`)).outcomes)).toEqual(['/docs', '/v2/', '/v2/a']);
    expect((await gateway.query(`{ page(url: "${site.origin}/v2/a") { text } }`)).extensions.cost.fetches).toBe(0);
  });

  it.each([
    ['limit: 2', 'SKIPPED LIMIT'],
    ['depth: 1', 'SKIPPED DEPTH'],
  ])('names what %s left out', async (args, outcome) => {
    const site = await startSite(chain(5));
    const { outcomes } = await crawl(await startGateway(), site.origin, args);
    expect(outcomes).toEqual({ '/': 'FETCHED ADDED', '/1': 'FETCHED ADDED', '/2': outcome });
  });

  it('stops with an error when its budget is spent, and goes on from there', async () => {
    const site = await startSite(chain(8));
    const gateway = await startGateway();
    const first = await crawl(gateway, site.origin, 'policy: { maxFetches: 5 }');
    expect(errorsOf(first.results.at(-1) ?? {})).toEqual(['BUDGET crawl']);
    const rest = await crawl(gateway, site.origin);
    expect([first.events.length + rest.events.length, rest.events.at(-1).totals.fetched, site.hits('/')]).toEqual([
      8, 8, 1,
    ]);
  });
});

describe('sitegraph crawl', () => {
  const linesOf = (stdout: string) =>
    stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));

  it('resumes after a kill with no page lost or fetched twice, then prints only changes', async () => {
    const site = await startSite(chain(10));
    const cwd = tempFolder();
    const child = spawn(process.execPath, [CLI, 'crawl', site.origin, '--only-hosts', '127.0.0.1'], { cwd });
    const sixth = site.routes['/5'] as Route;
    site.routes['/5'] = () => void child.kill('SIGKILL');
    let before = '';
    child.stdout.on('data', (chunk) => {
      before += chunk;
    });
    await once(child, 'close');
    site.routes['/5'] = sixth;
    const { code, stdout, stderr } = await runCli(['crawl', site.origin], { cwd });
    expect(linesOf(before + stdout).map(({ markdown }) => markdown)).toEqual(
      Array.from({ length: 10 }, (_, n) => `# Guide\n\nPage ${n}`),
    );
    expect([code, site.hits('/4')]).toEqual([0, 1]);
    expect(stderr).toMatch(/Resuming after 5 .*10 fetched, 0 skipped, 0 failed; 10 added/s);
    site.routes['/9'] = doc('Other');
    const changes = await runCli(['crawl', site.origin, '--changes'], { cwd });
    expect(linesOf(changes.stdout)).toMatchObject([{ url: `${site.origin}/9`, status: 'fetched', change: 'changed' }]);
  });

  it('exits with 1 when it reaches no page', async () => {
    const site = await startSite({ '/': { status: 503 } });
    expect(await runCli(['crawl', site.origin])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('UPSTREAM'),
    });
  });
});

import { describe, expect, it } from 'vitest';
import { errorsOf, runCli, startGateway } from '../support/gateway.js';
import { column, makePdf } from '../support/pdf.js';
import { startSite } from '../support/site.js';

const ask = (fields: string, args = '') => `query ($url: URL!) { page(url: $url ${args}) { ${fields} } }`;
const SHELL = `<title>Shop</title><div id="root"></div><script>root.innerHTML = '<h1>Kites</h1><p>Made by script.</p>'</script>`;

describe('page', () => {
  it.each([
    ['the final address', '', '/v2/guide/next'],
    ['the base', '<base href="/v3/">', '/v3/next'],
  ])('resolves links against %s after a redirect', async (_, head, path) => {
    const site = await startSite({
      '/old': { status: 301, headers: { location: '/v2/guide/' } },
      '/v2/guide/': `${head}<p>See <a href="next">on</a>.`,
    });
    const { data } = await (await startGateway()).query(ask('url markdown links { url text }'), {
      url: `${site.origin}/old`,
    });
    expect(data.page).toEqual({
      url: `${site.origin}/v2/guide/`,
      markdown: `See [on](${site.origin}${path}).`,
      links: [{ url: site.origin + path, text: 'on' }],
    });
  });

  it('follows a page that only forwards, within its origin and not for ever', async () => {
    const to = (url: string) => `<meta http-equiv="Refresh" content="0; URL='${url}'"><p>Moved.`;
    const other = await startSite();
    const site = await startSite({
      '/old': to('new'),
      '/new': '<p>Here.',
      '/out': to(`${other.origin}/`),
      '/a': to('b'),
      '/b': to('a'),
    });
    const gateway = await startGateway();
    const read = (path: string) => gateway.query(ask('url text'), { url: site.origin + path });
    expect((await read('/old')).data.page).toEqual({ url: `${site.origin}/new`, text: 'Here.' });
    expect((await read('/out')).extensions.warnings[0].message).toContain(`forwards to ${other.origin}/`);
    expect((await read('/a')).errors?.[0]?.message).toContain('still forwarding');
  });

  it('fetches nothing when it is given the HTML', async () => {
    const site = await startSite();
    const { data } = await (await startGateway()).query(ask('title text', 'html: "<title>T</title><p>Mine</p>"'), {
      url: site.origin,
    });
    expect(data.page).toEqual({ title: 'T', text: 'Mine' });
    expect(site.visits).toEqual([]);
  });

  it('answers another selection from the cache, but not another profile', async () => {
    const site = await startSite({ '/a': ({ headers }) => `<title>A</title><p>${headers.cookie ?? 'stranger'}` });
    const gateway = await startGateway();
    const url = `${site.origin}/a`;
    await gateway.query(ask('title'), { url });
    const second = await gateway.query(ask('title text'), { url: `${url}#top` });
    expect([second.data.page.text, second.extensions.cost.fetches]).toEqual(['stranger', 0]);
    await gateway.services.profiles.save({
      id: 'ann',
      origin: site.origin,
      storageState: [{ name: 'who', value: 'ann', domain: '127.0.0.1', path: '/' }],
    });
    expect((await gateway.query(ask('text', 'profile: "ann"'), { url })).data.page.text).toBe('who=ann');
  });

  it('asks whether a cached page has changed, and falls back on it only if allowed', async () => {
    const site = await startSite({
      '/a': ({ headers }) =>
        headers['if-none-match'] ? { status: 304 } : { body: '<p>One', headers: { etag: '"1"' } },
    });
    const gateway = await startGateway();
    const read = (policy: string) =>
      gateway.query(ask('text', `policy: { maxAgeSeconds: 0 ${policy} }`), { url: `${site.origin}/a` });
    await read('');
    expect((await read('')).data.page.text).toBe('One');
    expect(site.visits.at(-1)?.headers['if-none-match']).toBe('"1"');
    site.routes['/a'] = { status: 503 };
    expect(errorsOf(await read(''))).toEqual(['UPSTREAM page']);
    expect(await read('staleIfError: true')).toMatchObject({
      data: { page: { text: 'One' } },
      extensions: { warnings: [{ code: 'STALE' }] },
    });
  });

  it('follows links in one run, and a broken one spoils no other', async () => {
    const site = await startSite({
      '/': '<a href=a>a</a><a href=gone>g</a><a href=down>d</a>',
      '/a': '<title>A</title>',
      '/down': { status: 500 },
    });
    const result = await (await startGateway()).query(ask('links { page { title } }'), { url: site.origin });
    expect(result.data.page.links).toEqual([{ page: { title: 'A' } }, { page: null }, { page: null }]);
    expect(errorsOf(result)).toEqual(['UPSTREAM page.links.2.page']);
    expect([result.extensions.cost.runs.length, site.hits('/a')]).toEqual([2, 1]);
  });

  it('starts the browser for an empty shell, with or without a menu, and for no whole page', async () => {
    const menu = `<nav>${'<a href="/x">A department of the shop</a>'.repeat(20)}</nav>`;
    const site = await startSite({
      '/shell': SHELL,
      '/framed': menu + SHELL,
      '/short': '<h1>Contact</h1><p>Write to us at the mill.</p><script>1</script>',
    });
    const gateway = await startGateway();
    const read = async (path: string) =>
      (await gateway.query(ask('markdown tier'), { url: site.origin + path })).data.page;
    expect(await read('/shell')).toEqual({ markdown: '# Kites\n\nMade by script.', tier: 'BROWSER' });
    expect(await read('/framed')).toEqual({ markdown: '# Kites\n\nMade by script.', tier: 'BROWSER' });
    expect((await read('/short')).tier).toBe('HTML');
  });

  it('does not pass off a shell as an empty page when the browser is not allowed', async () => {
    const site = await startSite({ '/': SHELL });
    const result = await (await startGateway()).query(ask('title markdown', 'policy: { maxTier: HTML }'), {
      url: site.origin,
    });
    expect(result.data.page).toEqual({ title: 'Shop', markdown: null });
    expect(errorsOf(result)).toEqual(['BUDGET page.markdown']);
  });

  it('reads the same in another encoding, with a byte-order mark and with other line ends', async () => {
    const html = '<meta charset="windows-1252"><h1>Café</h1>\n<pre>a\n b</pre>';
    const served = (body: Buffer) => ({ body, headers: { 'content-type': 'text/html' } });
    const site = await startSite({
      '/1': served(Buffer.from(html, 'latin1')),
      '/2': served(Buffer.from(`\ufeff${html.replaceAll('\n', '\r\n')}`)),
      '/3': served(Buffer.from(`\ufeff${html.replaceAll('\n', '\r')}`, 'utf16le')),
    });
    const gateway = await startGateway();
    for (const path of ['/1', '/2', '/3']) {
      expect((await gateway.query(ask('markdown'), { url: site.origin + path })).data.page.markdown).toBe(
        '# Café\n\n```\na\n b\n```',
      );
    }
  });

  it('knows a PDF by its content, and fails only the fields that a scan lacks', async () => {
    const site = await startSite({
      '/text': { body: makePdf([column(['Hello.'])]) },
      '/scan': { body: makePdf(['scan', 'scan']) },
    });
    const gateway = await startGateway();
    const read = (path: string) => gateway.query(ask('pageCount text html'), { url: site.origin + path });
    expect((await read('/text')).data.page).toEqual({ pageCount: 1, text: '[Page 1]\n\nHello.', html: null });
    const scan = await read('/scan');
    expect([scan.data.page.pageCount, errorsOf(scan)]).toEqual([2, ['UNREADABLE page.text']]);
  });

  it.each([
    ['/picture', 'UNREADABLE page.markdown', /binary file \(image\/png\)/],
    ['/loop', 'NETWORK page', /redirect/],
    ['/endless', 'TOO_LARGE page', /larger than/],
    ['/private', 'ROBOTS page', /robots\.txt/],
  ])('names the cause when %s cannot be read', async (path, error, cause) => {
    const site = await startSite({
      '/robots.txt': 'User-agent: *\nDisallow: /private',
      '/picture': { body: Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), headers: { 'content-type': 'image/png' } },
      '/loop': { status: 302, headers: { location: '/loop' } },
      '/endless': ({ response }) => {
        const more = () => response.write('x'.repeat(2 ** 20));
        response.on('drain', more);
        more();
        return undefined;
      },
    });
    const result = await (await startGateway()).query(ask('markdown'), { url: site.origin + path });
    expect(errorsOf(result)).toEqual([error]);
    expect(result.errors?.[0]?.message).toMatch(cause);
  });

  it('is the output of a run that has only a url', async () => {
    const site = await startSite({ '/': '<title>T</title><p>Body' });
    const { output } = await (await startGateway()).services.runs.submit({ url: `${site.origin}/` });
    expect(output).toEqual({ url: `${site.origin}/`, title: 'T', markdown: 'Body' });
  });
});

describe('sitegraph fetch', () => {
  it('prints Markdown, of a PDF too', async () => {
    const site = await startSite({
      '/': '<nav>Menu</nav><main><h1>Kites</h1><p>They fly.</main>',
      '/a.pdf': { body: makePdf([column(['Hello.'])]) },
    });
    expect(await runCli(['fetch', site.origin])).toEqual({ code: 0, stdout: '# Kites\n\nThey fly.\n', stderr: '' });
    expect(await runCli(['fetch', `${site.origin}/a.pdf`])).toEqual({
      code: 0,
      stdout: '<!-- page 1 -->\n\nHello.\n',
      stderr: '',
    });
  });

  it('exits with 1 for a missing page and 2 for what is no address', async () => {
    const site = await startSite();
    expect(await runCli(['fetch', `${site.origin}/gone`])).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('NOT_FOUND'),
    });
    expect((await runCli(['fetch', 'kites'])).code).toBe(2);
  });
});

import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import type { Tab } from '../../src/contracts/tab.js';
import { findBrowser } from '../../src/engine/web/browser/find.js';
import { openBrowser, sharedBrowser } from '../support/browser.js';
import { startGateway, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';

const body = async (tab: Tab) => (await tab.settle()).body;

/** The browsers that this test's own process has started. */
function ownBrowsers() {
  return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,command='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, parent, ...command]) => Number(parent) === process.pid && command.includes('--remote-debugging-pipe'))
    .map(([pid]) => Number(pid));
}

describe('the browser process', () => {
  function ownBrowser(options = {}) {
    const browser = openBrowser(options);
    onTestFinished(browser.close);
    return browser;
  }

  it('is gone when idle, after runs of which some crashed, hung or threw, and each of those has ended', async () => {
    const site = await startSite({
      '/hang': '<script>for (;;);</script>',
      '*': ({ url }) => `<h1>${url.pathname}</h1>`,
    });
    const { visit } = ownBrowser({ idleMs: 300, recycleAfter: 15 });
    const crash = async (tab: Tab) => (await tab.page.context().newCDPSession(tab.page)).send('Page.crash');
    const runs = Array.from({ length: 40 }, (_, n) => {
      if (n % 10 === 3) return visit(site.origin, crash);
      if (n % 10 === 5) return visit(`${site.origin}/hang`, body, { signal: AbortSignal.timeout(4000) });
      if (n % 10 === 7) return visit(site.origin, () => Promise.reject(new Error('A bug')));
      return visit(`${site.origin}/${n}`, body);
    });
    for (const [n, run] of (await Promise.allSettled(runs)).entries()) {
      const failure = { 3: { code: 'CRASH' }, 5: { name: 'TimeoutError' }, 7: { message: 'A bug' } }[n % 10];
      expect(run).toMatchObject(failure ? { reason: failure } : { value: expect.stringContaining(`<h1>/${n}</h1>`) });
    }
    await expect.poll(ownBrowsers, { timeout: 40_000 }).toEqual([]);
  });

  it("has Playwright's disabled features as well as its own", async () => {
    const { visit } = ownBrowser();
    const commands = await visit((await startSite({ '/': 'Up' })).origin, async () =>
      execFileSync('ps', ['-ww', '-o', 'command=', '-p', ownBrowsers().join()], { encoding: 'utf8' }),
    );
    const lists = [...commands.matchAll(/--disable-features=(\S+)/g)].map(([, list]) => list.split(','));
    expect(lists.at(-2).length).toBeGreaterThan(10);
    expect(lists.at(-1)).toEqual(expect.arrayContaining([...lists.at(-2), 'RenderDocument']));
  });

  it("asks for no page's icon", async () => {
    const site = await startSite({ '/': 'Plain', '/own': '<link rel="icon" href="/icon.png">Own' });
    const { visit } = ownBrowser();
    for (const path of ['/', '/own']) await visit(site.origin + path, (tab) => tab.page.waitForTimeout(500));
    expect(site.requestedPaths()).toEqual(['/', '/own']);
  });

  it('is started again after it has been killed', async () => {
    const site = await startSite({ '/': '<h1>Up</h1>' });
    const { visit } = ownBrowser();
    const killed = visit(site.origin, () => {
      // Playwright makes the browser the leader of a process group.
      for (const pid of ownBrowsers()) process.kill(-pid, 'SIGKILL');
      return new Promise(() => {});
    });
    await expect(killed).rejects.toMatchObject({ code: 'CRASH' });
    expect(await visit(site.origin, body)).toContain('Up');
  });

  it('fails as NO_BROWSER when the program is not Chromium', async () => {
    const { visit } = ownBrowser({ executable: process.execPath });
    await expect(visit('http://127.0.0.1/', body)).rejects.toMatchObject({ code: 'NO_BROWSER' });
  });
});

describe('finding Chromium', () => {
  it("prefers the newest headless shell, in Playwright's cache too, unless a window is wanted", () => {
    const root = tempFolder();
    const files = [
      'bin/chromium',
      'chromium_headless_shell-999/linux/headless_shell',
      'chromium_headless_shell-1200/linux/headless_shell',
    ];
    for (const file of files) {
      mkdirSync(dirname(join(root, file)), { recursive: true });
      writeFileSync(join(root, file), '');
      chmodSync(join(root, file), 0o755);
    }
    vi.stubEnv('PATH', join(root, 'bin')).stubEnv('PLAYWRIGHT_BROWSERS_PATH', root);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(findBrowser()).toBe(join(root, files[2]));
    expect(findBrowser(undefined, { visible: true })).toBe(join(root, files[0]));
  });

  it('says how to get one', () => {
    const failure = expect.objectContaining({ code: 'NO_BROWSER', hint: expect.stringContaining('--browser PATH') });
    expect(() => findBrowser(join(tempFolder(), 'none'))).toThrow(expect.objectContaining({ failure }));
  });
});

describe('tabs', () => {
  const { visit } = sharedBrowser();

  it("keep each profile's cookies and storage to itself, and hand back what changed", async () => {
    const site = await startSite({
      '/': ({ headers }) =>
        `<p>[${headers.cookie ?? ''}]</p><script>document.write('[' + localStorage.token + ']')</script>`,
      '/rotate': { headers: { 'set-cookie': 'sid=second' }, body: '<script>localStorage.token = "kept"</script>' },
    });
    const { profiles } = (await startGateway()).services;
    const as = async (id: string) => ({
      access: { hosts: [], robots: false, profile: await profiles.open(id, site.origin) },
    });
    for (const id of ['ada', 'bob']) await profiles.save({ id, origin: site.origin, secrets: { username: id } });
    await visit(`${site.origin}/rotate`, body, await as('ada'));

    expect(await visit(site.origin, body, { ...(await as('ada')), isolated: true })).toMatch(
      /\[sid=second\].*\[kept\]/,
    );
    expect(await visit(site.origin, body, await as('bob'))).toMatch(/\[\].*\[undefined\]/);
    expect(await visit(site.origin, body)).toMatch(/\[\].*\[undefined\]/);
    await (await as('ada')).access.profile.keepCookies(site.origin, ['sid=third']);
    expect(await visit(site.origin, body, await as('ada'))).toContain('[sid=third]');
  });

  it("send a source's headers to its own host alone", async () => {
    const other = await startSite({ '*': '' });
    const site = await startSite({
      '/': `<script src="/own.js"></script><script src="${other.origin}/lib.js"></script><iframe src="/away"></iframe>`,
      '/away': { status: 302, headers: { location: `${other.origin}/frame` } },
    });
    await visit(site.origin, body, {
      access: { hosts: [new URL(site.origin).host], robots: false, headers: { 'x-key': 'k' } },
    });
    expect(site.visits.map(({ headers }) => headers['x-key'])).toEqual(['k', 'k', 'k']);
    expect(other.visits.map(({ headers }) => headers['x-key'])).toEqual([undefined, undefined]);
  });

  it('reach no other host when confined: not by redirect, script, socket, worker or frame', async () => {
    const other = await startSite({ '*': 'secret' });
    const site = await startSite({
      '/': `<iframe src="${other.origin}/frame"></iframe><script src="${other.origin}/script"></script><script>
        fetch('/away'); new WebSocket('${other.origin.replace('http', 'ws')}/socket');
        new Worker(URL.createObjectURL(new Blob(['fetch("${other.origin}/worker")'])));</script>`,
      '/away': { status: 302, headers: { location: `${other.origin}/redirect` } },
    });
    const confined = { access: { hosts: [new URL(site.origin).host], robots: false, confined: true } };
    await visit(site.origin, body, confined);
    await expect(visit(`${site.origin}/away`, body, confined)).rejects.toMatchObject({ code: 'FORBIDDEN' });
    expect(other.visits).toEqual([]);
  });

  it('open no file, and no page that robots.txt forbids', async () => {
    const file = join(tempFolder(), 'note.html');
    writeFileSync(file, 'A note');
    await expect(visit(`file://${file}`, body)).rejects.toMatchObject({ code: 'FORBIDDEN' });
    const site = await startSite({
      '/robots.txt': 'User-agent: *\nDisallow: /private',
      '/': '<script>setTimeout(() => { location = "/private" })</script>',
    });
    await expect(visit(site.origin, body, { access: { hosts: [], robots: true } })).rejects.toMatchObject({
      code: 'ROBOTS',
    });
    expect(site.hits('/private')).toBe(0);
  });

  it('fail as NETWORK on a site that is down', async () => {
    const site = await startSite();
    site.close();
    await expect(visit(site.origin, body)).rejects.toMatchObject({ code: 'NETWORK' });
  });
});

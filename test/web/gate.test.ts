import { describe, expect, it } from 'vitest';
import { createMemoryPacer } from '../../src/engine/web/pacer.js';
import { startSite } from '../support/site.js';
import { hostOf, redirect, startClient, toLoopback } from './client.js';

const FORBIDDEN = { code: 'FORBIDDEN' };
const named = (origin: string, name: string) => origin.replace('127.0.0.1', name);
const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

describe('the gate', () => {
  it.each(['127.0.0.1', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]', 'localhost', 'inner.test'])(
    "keeps a caller's URL from a private host spelled %s",
    async (name) => {
      const site = await startSite({ '/': 'private' });
      const { fetch } = startClient({ resolve: toLoopback });
      await expect(fetch(named(site.origin, name), { access: { robots: true } })).rejects.toMatchObject(FORBIDDEN);
      expect(site.visits).toEqual([]);
    },
  );

  it('lets a source reach its own host, but not a neighbour that it redirects to', async () => {
    const neighbour = await startSite({ '/': 'private' });
    const site = await startSite({ '/': 'own', '/out': redirect(neighbour.origin) });
    const { fetch, text } = startClient({});
    const access = { hosts: [hostOf(site.origin)] };
    expect(await text(site.origin, { access })).toBe('own');
    await expect(fetch(`${site.origin}/out`, { access })).rejects.toMatchObject(FORBIDDEN);
    expect(neighbour.visits).toEqual([]);
  });

  it("never lends a source's open connection to a caller's URL", async () => {
    const url = named((await startSite({ '/': 'private' })).origin, 'inner.test');
    const { fetch } = startClient({ resolve: toLoopback });
    await fetch(url, { access: { hosts: ['inner.test'] } });
    await expect(fetch(url)).rejects.toMatchObject(FORBIDDEN);
  });

  it('connects to the very address that it checked, with one lookup', async () => {
    const site = await startSite({ '/': 'allowed' });
    let lookups = 0;
    const resolve = async () => (lookups++ === 0 ? toLoopback() : []);
    const { text } = startClient({ allowPrivate: ['127.0.0.1/32'], resolve });
    expect(await text(named(site.origin, 'shifty.test'))).toBe('allowed');
    expect(lookups).toBe(1);
  });

  it('holds even a source to --only-hosts, and a confined one to its own hosts', async () => {
    const site = await startSite({ '/': 'ok' });
    const limited = startClient({ onlyHosts: ['other.test'], resolve: toLoopback });
    await expect(limited.fetch(site.origin, { access: { hosts: ['127.0.0.1'] } })).rejects.toThrow(
      'not among the hosts',
    );
    await expect(
      startClient().fetch(site.origin, { access: { hosts: ['a.test'], confined: true } }),
    ).rejects.toMatchObject(FORBIDDEN);
    await expect(startClient({ onlyHosts: [], allowPrivate: ['127.0.0.1'] }).fetch(site.origin)).rejects.toThrow(
      'not among the hosts',
    );
    expect(site.visits).toEqual([]);
  });

  it('refuses other schemes, in a redirect too', async () => {
    const site = await startSite({ '/': redirect(import.meta.url) });
    const { fetch } = startClient();
    await expect(fetch(import.meta.url)).rejects.toMatchObject(FORBIDDEN);
    await expect(fetch(site.origin)).rejects.toMatchObject(FORBIDDEN);
    await expect(fetch('nowhere')).rejects.toMatchObject({ code: 'BAD_INPUT' });
  });
});

describe('robots.txt', () => {
  const obeying = { access: { robots: true } };

  it('is fetched once for all who ask, and governs redirect targets', async () => {
    const site = await startSite({
      '/robots.txt': 'User-agent: *\nDisallow: /\n\nUser-agent: sitegraph\nDisallow: /private',
      '/go': redirect('/private'),
      '*': 'page',
    });
    const { fetch } = startClient();
    await Promise.all(Array.from({ length: 20 }, (_, n) => fetch(`${site.origin}/${n}`, obeying)));
    await expect(fetch(`${site.origin}/go`, obeying)).rejects.toMatchObject({ code: 'ROBOTS' });
    expect([site.hits('/robots.txt'), site.hits('/private')]).toEqual([1, 0]);
  });

  it('does not govern an API called with a token, or a gateway told to ignore it', async () => {
    const site = await startSite({ '/robots.txt': 'User-agent: *\nDisallow: /', '/': 'page' });
    await startClient().fetch(site.origin, { ...obeying, headers: { authorization: 'Bearer t' } });
    await startClient({ onlyHosts: ['127.0.0.1'], ignoreRobots: true }).fetch(site.origin, obeying);
    expect(site.requestedPaths()).toEqual(['/', '/']);
  });

  it.each([
    ['is refused', { status: 403 }],
    ['redirects for ever', redirect('/robots.txt')],
  ])('allows all when it %s', async (_, reply) => {
    const site = await startSite({ '/robots.txt': reply, '/': 'page' });
    expect(await startClient().text(site.origin, obeying)).toBe('page');
  });

  it('allows nothing while it answers 5xx, and is asked again', async () => {
    const site = await startSite({ '/robots.txt': { status: 500 }, '/': 'page' });
    const { fetch, text } = startClient();
    await expect(fetch(site.origin, obeying)).rejects.toMatchObject({ code: 'UPSTREAM' });
    site.routes['/robots.txt'] = '';
    expect(await text(site.origin, obeying)).toBe('page');
    expect(site.hits('/')).toBe(1);
  });

  it('is obeyed as far as it is read when it is huge', async () => {
    const site = await startSite({ '/robots.txt': `User-agent: *\nDisallow: /a\n${'# padding\n'.repeat(300_000)}` });
    await expect(startClient().fetch(`${site.origin}/a`, obeying)).rejects.toMatchObject({ code: 'ROBOTS' });
  });

  it('still reaches the others when the run that first asked is cancelled', async () => {
    const first = new AbortController();
    const site = await startSite({
      '/robots.txt': () =>
        pause(50)
          .then(() => first.abort())
          .then(() => ''),
      '/': 'page',
    });
    const { text } = startClient();
    const results = await Promise.allSettled([
      text(site.origin, { ...obeying, signal: first.signal }),
      text(site.origin, obeying),
    ]);
    expect(results.map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
  });

  it('spaces fetches by its Crawl-delay', async () => {
    const site = await startSite({ '/robots.txt': 'User-agent: *\nCrawl-delay: 0.2', '/': 'page' });
    const { fetch } = startClient();
    const start = performance.now();
    await Promise.all([1, 2, 3].map(() => fetch(site.origin, obeying)));
    expect(performance.now() - start).toBeGreaterThan(390);
  });
});

describe('pacing', () => {
  it('gives a burst, then even turns, and none during a pause', async () => {
    let now = 1000;
    const pacer = createMemoryPacer(() => now);
    const turns = (count: number) => Promise.all(Array.from({ length: count }, () => pacer.reserve('a', 2, 3)));
    expect(await turns(5)).toEqual([0, 0, 0, 500, 1000]);
    now += 60_000;
    await pacer.pause('a', 4000);
    expect([await pacer.reserve('a', 0, 1), await pacer.reserve('b', 0, 1), ...(await turns(1))]).toEqual([
      4000, 0, 4000,
    ]);
  });

  it('limits other hosts by default, and loopback only when asked', async () => {
    const asked: unknown[] = [];
    const pacer = { pause: async () => {}, reserve: async (...turn: unknown[]) => asked.push(turn) * 0 };
    const { gate } = startClient({ pacer });
    const { signal } = new AbortController();
    await gate.admitRun('https://shop.example/a', undefined, signal);
    await gate.admitRun('http://127.0.0.1:81/', undefined, signal);
    await gate.admitRun('http://127.0.0.1:82/', { rate: 3 }, signal);
    expect(asked).toEqual([
      ['run:shop.example', 1, 5],
      ['run:127.0.0.1:82', 3, 5],
    ]);
  });

  it('keeps to the fetches at once that a host is allowed', async () => {
    let [open, most] = [0, 0];
    const site = await startSite({
      '/': async () => {
        most = Math.max(most, ++open);
        await pause(20);
        return String(--open);
      },
    });
    const { fetch } = startClient({ onlyHosts: ['127.0.0.1'], concurrency: 2 });
    await Promise.all(Array.from({ length: 10 }, () => fetch(site.origin)));
    expect([most <= 2, site.hits('/')]).toEqual([true, 10]);
  });

  it('holds back the whole host after a 429, and fails at once when the wait is long', async () => {
    const limited = (seconds: string) => ({ status: 429, headers: { 'retry-after': seconds } });
    const site = await startSite({ '/short': limited('1'), '/long': limited('600'), '/other': 'page' });
    const { fetch } = startClient();
    const start = performance.now();
    await fetch(`${site.origin}/short`);
    await fetch(`${site.origin}/other`);
    expect(performance.now() - start).toBeGreaterThan(990);
    await fetch(`${site.origin}/long`);
    await expect(fetch(`${site.origin}/other`)).rejects.toMatchObject({ code: 'RATE_LIMITED' });
    expect(site.hits('/other')).toBe(1);
  });
});

import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { startSite } from '../support/site.js';
import { hostOf, redirect, startClient } from './client.js';

const PAGE = '<h1>Grüße</h1>'.repeat(20);

/** A zstd frame with a window of 2^`windowLog` bytes. A block is text as it is, or a count of zero bytes. */
function zstd(blocks: (string | number)[], windowLog = 20) {
  const parts = blocks.flatMap((block, index) => {
    const [type, size, data] =
      typeof block === 'string' ? [0, Buffer.byteLength(block), Buffer.from(block)] : [1, block, Buffer.of(0)];
    const header = Buffer.alloc(3);
    header.writeUIntLE((size << 3) | (type << 1) | Number(index === blocks.length - 1), 0, 3);
    return [header, data];
  });
  return Buffer.concat([Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3), ...parts]);
}
const encoded = (coding: string, body: Uint8Array | string) => ({ headers: { 'content-encoding': coding }, body });

describe('a reply', () => {
  it.each([
    ['gzip', gzipSync(PAGE)],
    ['X-GZIP', gzipSync(PAGE)],
    ['deflate', deflateSync(PAGE)],
    ['deflate', deflateRawSync(PAGE)],
    ['br', brotliCompressSync(PAGE)],
    ['zstd', zstd([PAGE])],
    ['gzip, br', brotliCompressSync(gzipSync(PAGE))],
    ['gzip', Buffer.concat([gzipSync(PAGE), Buffer.from('\n<!-- cached -->')])],
    ['utf-8', PAGE],
  ])('is decompressed from %s', async (coding, body) => {
    const site = await startSite({ '/': encoded(coding, body) });
    expect(await startClient().text(site.origin)).toBe(PAGE);
  });

  it.each(['gzip', 'br', 'zstd'])('may name %s and have no body', async (coding) => {
    const site = await startSite({ '/': { status: 304, headers: { 'content-encoding': coding } } });
    expect((await startClient().fetch(site.origin)).status).toBe(304);
  });

  it.each([
    ['gzip', gzipSync(PAGE).subarray(0, 30)],
    ['br', brotliCompressSync(PAGE).subarray(0, 15)],
    ['zstd', zstd([PAGE]).subarray(0, 50)],
    ['zstd', zstd([PAGE, PAGE]).subarray(0, 9 + Buffer.byteLength(PAGE))],
    ['gzip', PAGE],
  ])('fails when its %s is cut short or garbled', async (coding, body) => {
    const site = await startSite({ '/': encoded(coding, body) });
    await expect(startClient().fetch(site.origin)).rejects.toMatchObject({ code: 'NETWORK' });
  });

  it.each([
    ['gzip', () => Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(2 ** 20))))],
    ['zstd', () => zstd(Array(8192).fill(2 ** 17))],
    ['zstd', () => zstd(['a', 'b'], 30)],
  ])('is refused when its %s would take a gigabyte', async (coding, body) => {
    const site = await startSite({ '/': encoded(coding, body()) });
    await expect(startClient().fetch(site.origin)).rejects.toMatchObject({ code: 'TOO_LARGE' });
  });

  it('is never half a page when the connection breaks', async () => {
    const site = await startSite({ '/': ({ response }) => void response.write('<p>half', () => response.destroy()) });
    await expect(startClient().fetch(site.origin)).rejects.toMatchObject({ code: 'NETWORK' });
    expect(site.hits('/')).toBe(1);
  });

  it.each([
    ['TIMEOUT', { timeoutMs: 200 }],
    ['TOO_LARGE', { maxBytes: 20 }],
  ])('that never ends is %s, and its connection is closed', async (code, options) => {
    let closed = false;
    const site = await startSite({
      '/': ({ response }) => {
        const drip = setInterval(() => response.write('more'), 5);
        response.on('close', () => {
          clearInterval(drip);
          closed = true;
        });
        return undefined;
      },
    });
    await expect(startClient().fetch(site.origin, options)).rejects.toMatchObject({ code });
    await vi.waitFor(() => expect(closed).toBe(site.visits.length > 0), 10_000);
  });

  it('that is cancelled half way is not handed on', async () => {
    const run = new AbortController();
    const site = await startSite({
      '/': ({ response }) => void response.write('<p>half', () => setTimeout(() => run.abort(new Error('enough')), 50)),
    });
    await expect(startClient().fetch(site.origin, { signal: run.signal })).rejects.toThrow('enough');
  });

  it("ends with the signal's own reason", async () => {
    const run = new AbortController();
    const reason = new Error('enough');
    const site = await startSite({ '/': () => void run.abort(reason) });
    await expect(startClient().fetch(site.origin, { signal: run.signal })).rejects.toBe(reason);
  });
});

describe('a request', () => {
  it('says who we are, and reuses its connection', async () => {
    const ports = new Set();
    const site = await startSite({ '/': ({ response }) => String(ports.add(response.socket?.remotePort).size) });
    const { fetch } = startClient();
    for (let count = 0; count < 10; count++) await fetch(site.origin);
    expect(ports.size).toBeLessThanOrEqual(2);
    expect(site.visits[0].headers['user-agent']).toContain('Sitegraph/');
  });

  it('refuses a header that would split in two', async () => {
    const site = await startSite({ '/': 'ok' });
    await expect(startClient().fetch(site.origin, { headers: { a: 'b\r\nc: d' } })).rejects.toMatchObject({
      code: 'BAD_INPUT',
    });
    expect(site.visits).toEqual([]);
  });

  it("turns an address's password into a header, and keeps it out of the reply", async () => {
    const site = await startSite({ '/': 'ok' });
    const reply = await startClient().fetch(`http://ann:p%40ss@${hostOf(site.origin)}/`);
    expect(site.visits[0].headers.authorization).toBe(`Basic ${btoa('ann:p@ss')}`);
    expect(reply.url).toBe(`${site.origin}/`);
  });
});

describe('a redirect', () => {
  it('drops credentials on the way to another origin, and keeps them within one', async () => {
    const other = await startSite({ '/end': 'end' });
    const site = await startSite({
      '/a': redirect('/b', 302, { 'set-cookie': 'step=1' }),
      '/b': redirect(`${other.origin}/end`),
    });
    const headers = { Authorization: 'Bearer one', 'X-Api-Key': 'two', cookie: 'three=3', accept: 'text/plain' };
    const access = { hosts: [hostOf(site.origin)], headers: { 'X-Source': 'four' } };
    const reply = await startClient().fetch(`${site.origin}/a`, { headers, access });
    expect(reply.url).toBe(`${other.origin}/end`);
    expect(site.visits[1].headers).toMatchObject({ 'x-api-key': 'two', 'x-source': 'four', cookie: 'three=3; step=1' });
    expect(Object.keys(other.visits[0].headers).sort()).toEqual([
      'accept',
      'accept-encoding',
      'connection',
      'host',
      'user-agent',
    ]);
  });

  it('carries a cookie that the chain set, and forgets it afterwards', async () => {
    const site = await startSite({
      '/': ({ headers }) =>
        headers.cookie ? { headers: { 'set-cookie': 'b=2' }, body: 'in' } : redirect('/', 302, { 'set-cookie': 'a=1' }),
    });
    const { fetch } = startClient();
    expect((await fetch(site.origin)).headers['set-cookie']).toBeUndefined();
    await fetch(site.origin);
    expect(site.visits.map(({ headers }) => headers.cookie)).toEqual([undefined, 'a=1', undefined, 'a=1']);
  });

  it.each([
    [302, 'GET', ''],
    [303, 'GET', ''],
    [307, 'POST', 'a=1'],
  ])('of %i turns a POST into a %s', async (status, method, body) => {
    const site = await startSite({ '/a': redirect('/b', status), '/b': 'done' });
    await startClient().fetch(`${site.origin}/a`, { method: 'POST', body: 'a=1' });
    expect(site.visits[1]).toMatchObject({ method, body });
  });

  it('never carries a body to another site', async () => {
    const other = await startSite({ '/': 'end' });
    const site = await startSite({ '/': redirect(other.origin, 307) });
    await expect(startClient().fetch(site.origin, { method: 'POST', body: 'password=x' })).rejects.toMatchObject({
      code: 'FORBIDDEN',
    });
    expect(other.visits).toEqual([]);
  });

  it('may name its target in raw UTF-8', async () => {
    const site = await startSite({ '/': redirect(Buffer.from('/café').toString('latin1')), '/caf%C3%A9': 'found' });
    expect(await startClient().text(site.origin)).toBe('found');
  });

  it('ends when it loops', async () => {
    const site = await startSite({ '/a': redirect('/b'), '/b': redirect('/a') });
    await expect(startClient().fetch(`${site.origin}/a`)).rejects.toThrow('still redirecting after 10');
  });

  it('is handed back when the caller asks', async () => {
    const site = await startSite({ '/a': redirect('/b') });
    expect(await startClient().fetch(`${site.origin}/a`, { redirect: 'manual' })).toMatchObject({
      status: 302,
      headers: { location: '/b' },
    });
  });
});

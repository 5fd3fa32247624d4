import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { GateSettings } from '../../src/engine/web/gate.js';
import { startProxy } from '../../src/engine/web/proxy.js';
import { startSite } from '../support/site.js';
import { hostOf, startClient, toLoopback } from './client.js';

async function browserProxy(hosts: string[], settings: Partial<GateSettings> = {}) {
  const proxy = await startProxy(startClient(settings).gate, () => ({ hosts, robots: false }));
  onTestFinished(proxy.close);
  const send = async (url: string, body?: string) => {
    const [reply] = await once(
      request(proxy.server, { path: url, method: body ? 'POST' : 'GET' }).end(body),
      'response',
    );
    return { cookies: reply.headers['set-cookie'], body: await text(reply) };
  };
  const tunnel = async (origin: string) => {
    const [, socket] = await once(request(proxy.server, { method: 'CONNECT', path: hostOf(origin) }).end(), 'connect');
    socket.write('GET / HTTP/1.0\r\nhost: site\r\n\r\n');
    return text(socket);
  };
  return { ...proxy, send, tunnel };
}

/** An outbound proxy that answers plain requests itself, and tunnels to one port of loopback. */
async function outboundProxy(tunnelPort = 0) {
  const seen: string[] = [];
  const note = ({ method, url, headers }) => seen.push(`${method} ${url} ${headers['proxy-authorization']}`);
  const server = createServer((asked, reply) => note(asked) && reply.end('proxied')).on('connect', (asked, client) => {
    note(asked);
    if (!tunnelPort) return client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client
      .on('error', () => {})
      .pipe(connect(tunnelPort, '127.0.0.1').on('error', () => {}))
      .pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { seen, url: `http://ann:p%40ss@127.0.0.1:${(server.address() as AddressInfo).port}` };
}
const CREDENTIALS = `Basic ${btoa('ann:p@ss')}`;

describe("the browser's proxy", () => {
  it('relays requests and tunnels to an allowed host', async () => {
    const site = await startSite({
      '/': ({ body }) => ({ headers: { 'set-cookie': ['a=1', 'b=2'] }, body: `got ${body}` }),
    });
    const proxy = await browserProxy([hostOf(site.origin)]);
    expect(await proxy.send(site.origin, 'x')).toEqual({ cookies: ['a=1', 'b=2'], body: 'got x' });
    expect(await proxy.tunnel(site.origin)).toContain('200 OK');
  });

  it.each(['127.0.0.1', 'inner.test'])('drops both to the private host %s, and says why', async (name) => {
    const site = await startSite({ '/': 'private' });
    const url = site.origin.replace('127.0.0.1', name);
    const proxy = await browserProxy([], { resolve: toLoopback });
    await expect(proxy.send(url)).rejects.toThrow();
    expect(proxy.refusalOf(url)?.code).toBe('FORBIDDEN');
    await expect(proxy.tunnel(url)).rejects.toThrow();
    expect(proxy.refusalOf(url)?.code).toBe('FORBIDDEN');
    expect(site.visits).toEqual([]);
  });

  it('says why a POST got no reply', async () => {
    const site = await startSite({ '/': ({ response }) => void response.destroy() });
    const proxy = await browserProxy([hostOf(site.origin)]);
    await expect(proxy.send(site.origin, 'x')).rejects.toThrow();
    expect(proxy.refusalOf(site.origin)?.code).toBe('NETWORK');
  });
});

describe('an outbound proxy', () => {
  it('carries HTTP, with its credentials, for names that only it can resolve', async () => {
    const outbound = await outboundProxy();
    const client = startClient({ proxy: outbound.url, resolve: () => Promise.reject(new Error('no DNS here')) });
    expect(await client.text('http://shop.test/a?b')).toBe('proxied');
    await expect(client.fetch('https://shop.test/')).rejects.toThrow('through the proxy');
    expect(outbound.seen).toEqual([`GET http://shop.test/a?b ${CREDENTIALS}`, `CONNECT shop.test:443 ${CREDENTIALS}`]);
  });

  it("carries the browser's tunnels", async () => {
    const site = await startSite({ '/': 'through' });
    const outbound = await outboundProxy(Number(new URL(site.origin).port));
    const proxy = await browserProxy(['shop.test'], { proxy: outbound.url });
    expect(await proxy.tunnel('http://shop.test:81')).toContain('through');
    expect(outbound.seen).toEqual([`CONNECT shop.test:81 ${CREDENTIALS}`]);
  });

  it('is no way to a private name, and is left out for the hosts named', async () => {
    const site = await startSite({ '/': 'direct' });
    const outbound = await outboundProxy();
    const client = startClient({
      proxy: outbound.url,
      noProxy: ['127.0.0.1'],
      allowPrivate: ['127.0.0.1'],
      resolve: toLoopback,
    });
    await expect(client.fetch('http://inner.test/')).rejects.toMatchObject({ code: 'FORBIDDEN' });
    expect(await client.text(site.origin)).toBe('direct');
    expect(outbound.seen).toEqual([]);
  });
});

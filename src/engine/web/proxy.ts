import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { SitegraphError } from '../../contracts/failure.js';
import { LIMITS } from '../../contracts/limits.js';
import type { Access } from '../../contracts/web.js';
import { createConnections, HEADER_BYTES, networkError, openTunnel } from './connections.js';
import { type Gate, type Passage, parseUrl } from './gate.js';
import { CONNECTION_HEADERS } from './headers.js';
import { portOf } from './hosts.js';

/** The browser's only way out. It sees what Playwright's routing does not: redirect targets, sockets and workers. */
export interface BrowserProxy {
  /** For Playwright's `proxy.server`. Set `bypass: '<-loopback>'` too, or Chromium goes around it for loopback. */
  server: string;
  /** Why the latest request to this address's host and port was dropped, if it was. */
  refusalOf(url: string): SitegraphError | undefined;
  close(): Promise<void>;
}

const REMEMBERED_REFUSALS = 200;

type Headers = Record<string, string | string[] | undefined>;

/** A refused request gets no reply, since a made-up error page could be read as the site's own. */
export async function startProxy(gate: Gate, access: () => Access): Promise<BrowserProxy> {
  const connections = createConnections(gate);
  const refusals = new Map<string, SitegraphError>();
  const tunnels = new Set<Duplex>();

  async function pass(address: string, client: Duplex, relay: (passage: Passage) => Promise<void>): Promise<void> {
    let passage: Passage | undefined;
    try {
      const url = parseUrl(address);
      passage = { url, trusted: false };
      refusals.delete(endpointOf(url));
      passage = gate.check(url, access());
      await relay(passage);
    } catch (error) {
      // A request that the browser gave up says nothing about the site.
      if (passage && !client.destroyed) remember(passage.url, networkError(error, passage));
      client.destroy();
    }
  }

  function remember(url: URL, refusal: SitegraphError): void {
    refusals.set(endpointOf(url), refusal);
    const [oldest] = refusals.keys();
    if (oldest && refusals.size > REMEMBERED_REFUSALS) refusals.delete(oldest);
  }

  async function relayRequest(passage: Passage, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url } = passage;
    const gone = new AbortController();
    response.on('close', () => response.writableFinished || gone.abort());
    const hasBody = 'content-length' in request.headers || 'transfer-encoding' in request.headers;
    const reply = await (await connections.dispatcherFor(passage)).request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: request.method ?? 'GET',
      headers: endToEnd(request.headers),
      body: hasBody ? request : undefined,
      signal: gone.signal,
    });
    reply.body.on('error', () => {});
    response.writeHead(reply.statusCode, endToEnd(reply.headers));
    if (reply.headers['content-length'] === undefined) response.flushHeaders();
    let size = 0;
    for await (const chunk of reply.body as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > LIMITS.replyBytes)
        throw new SitegraphError('TOO_LARGE', `${url.origin}${url.pathname} is too large to load.`);
      response.write(chunk);
    }
    response.end();
  }

  async function relayTunnel(passage: Passage, client: Duplex, head: Buffer): Promise<void> {
    const site = await openTunnel(gate, passage);
    if (client.destroyed) return void site.destroy();
    client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
    site.write(head);
    client.on('close', () => site.destroy());
    pipeline(client, site, () => {});
    pipeline(site, client, () => {});
  }

  const server = createServer({ maxHeaderSize: HEADER_BYTES, requestTimeout: 0 }, (request, response) => {
    // Chromium sends a request again when a reused connection closes with no reply, which would repeat a write.
    response.shouldKeepAlive = false;
    void pass(request.url ?? '', request.socket, (passage) => relayRequest(passage, request, response));
  });
  server.on('connect', (request: IncomingMessage, client: Duplex, head: Buffer) => {
    tunnels.add(client);
    client.on('error', () => client.destroy()).on('close', () => tunnels.delete(client));
    void pass(`https://${request.url}`, client, (passage) => relayTunnel(passage, client, head));
  });
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(0, '127.0.0.1', resolve));
  server.unref();

  return {
    server: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    refusalOf: (url) => (URL.canParse(url) ? refusals.get(endpointOf(new URL(url))) : undefined),
    async close() {
      server.close();
      server.closeAllConnections();
      for (const tunnel of tunnels) tunnel.destroy();
      await connections.close();
    },
  };
}

function endpointOf(url: URL): string {
  return `${url.hostname}:${portOf(url)}`;
}

function endToEnd(headers: Headers): Headers {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !CONNECTION_HEADERS.has(name)));
}

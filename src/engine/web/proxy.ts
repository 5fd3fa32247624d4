import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Duplex, Transform } from 'node:stream';
import { SitegraphError } from '../../contracts/failure.js';
import { filterEntries } from '../../contracts/json.js';
import { LIMITS } from '../../contracts/limits.js';
import type { Access } from '../../contracts/web.js';
import { createConnections, networkError } from './connections.js';
import { type Gate, type Passage, parseUrl } from './gate.js';
import { CONNECTION_HEADERS } from './headers.js';
import { portOf } from './hosts.js';
import { HEADER_BYTES, type Headers } from './messages.js';
import { ResendBarrier } from './resend-barrier.js';
import { openTunnel } from './sockets.js';
import { verifiedTunnel } from './verified-tunnel.js';

/** The browser's only way out. It sees what Playwright's routing does not: redirect targets, sockets and workers. */
export interface BrowserProxy {
  /** For Playwright's `proxy.server`. Set `bypass: '<-loopback>'` too, or Chromium goes around it for loopback. */
  server: string;
  /** Why the latest request to this address's host and port was dropped, if it was. */
  refusalOf(url: string): SitegraphError | undefined;
  /** Chromium does not trust this site's certificate. From now on the gateway judges it. False if it did already. */
  verify(url: string): boolean;
  /** A write is about to leave for this address. Until `answered` settles, Chromium cannot send it a second time. */
  expectWrite(url: string, answered: Promise<boolean>): void;
  close(): Promise<void>;
}

const REMEMBERED_REFUSALS = 200;

/** A refused request gets no reply, since a made-up error page could be read as the site's own. */
export async function startProxy(gate: Gate, access: () => Access): Promise<BrowserProxy> {
  const connections = createConnections(gate);
  const refusals = new Map<string, SitegraphError>();
  const tunnels = new Set<Duplex>();
  const doubted = new Set<string>();
  const barrier = new ResendBarrier();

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
    const line = barrier.line(endpointOf(url));
    await line.clear();
    const outgoing = { method: request.method ?? 'GET', headers: endToEnd(request.headers), signal: gone.signal };
    const reply = await connections
      .request(passage, { ...outgoing, body: hasBody ? request : undefined })
      .catch((error: unknown) => {
        line.close();
        throw error;
      });
    reply.body.on('error', (error) => connections.isSloppyAfter(error, passage));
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

  async function relayTunnel(passage: Passage, browser: Duplex, head: Buffer): Promise<void> {
    const { origin } = passage.url;
    const trustsMore = process.env.NODE_EXTRA_CA_CERTS || gate.quirks.get(origin)?.ca || doubted.has(origin);
    const socket = await openTunnel(gate, passage);
    if (browser.destroyed) return void socket.destroy();
    browser.on('close', () => socket.destroy()).write('HTTP/1.1 200 Connection Established\r\n\r\n');
    const ends = { site: socket, client: browser };
    // Chromium may in turn trust an authority that Node does not, so it has its say unless it has had it.
    const unverified = async (error: unknown): Promise<typeof ends> => {
      if (doubted.has(origin) || browser.destroyed) throw error;
      return { ...ends, site: await openTunnel(gate, passage) };
    };
    const { site, client } = trustsMore ? await verifiedTunnel(gate, passage, ends).catch(unverified) : ends;
    if (browser.destroyed) return void site.destroy();
    const line = barrier.line(endpointOf(passage.url));
    for (const side of [client, site]) side.on('end', line.close).on('error', line.close).on('close', line.close);
    const cleared = new Transform({ transform: (chunk, _, done) => line.clear().then(() => done(null, chunk), done) });
    if (head.length) cleared.write(head);
    client.on('close', () => site.destroy());
    for (const stream of [cleared, site]) stream.on('error', () => client.destroy());
    client.pipe(cleared).pipe(site).pipe(client);
  }

  const server = createServer({ maxHeaderSize: HEADER_BYTES, requestTimeout: 0 }, (request, response) => {
    // On a reused connection, Chromium would take a refusal for a stale connection and ask again.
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
    verify: (url) => doubted.size < doubted.add(new URL(url).origin).size,
    expectWrite: (url, answered) => barrier.expect(endpointOf(new URL(url)), answered),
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
  return filterEntries(headers, (_, name) => !CONNECTION_HEADERS.has(name));
}

import { request as httpRequest } from 'node:http';
import { connect, isIP, type LookupFunction } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import type { Duplex } from 'node:stream';
import type { Dispatcher } from 'undici';
import { messageOf, SitegraphError } from '../../contracts/failure.js';
import { unbracket } from './address.js';
import type { Gate, Passage } from './gate.js';
import { portOf } from './hosts.js';

const CONNECT_MS = 15_000;
/** Chromium's own limit; Node's 16 KB is too small for some real sites. */
export const HEADER_BYTES = 256 * 1024;

/** Kept-alive connections to the addresses that the gate allows. */
export interface Connections {
  dispatcherFor(passage: Passage): Promise<Dispatcher>;
  close(): Promise<void>;
}

export function createConnections(gate: Gate): Connections {
  // Separate pools, so that a caller's URL never rides a connection that a source opened to a private address.
  const pools = new Map<'proxied' | 'trusted' | 'public', Promise<Dispatcher>>();

  async function createPool({ proxy, trusted }: Passage): Promise<Dispatcher> {
    const { Agent, ProxyAgent } = await import('undici');
    // The caller sets one deadline for the whole exchange.
    const options = { headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: HEADER_BYTES };
    if (proxy)
      return new ProxyAgent({ ...options, uri: proxy.origin, token: basicAuthorization(proxy), proxyTunnel: false });
    return new Agent({ ...options, connect: { lookup: pinnedLookup(gate, trusted), timeout: CONNECT_MS } });
  }

  return {
    async dispatcherFor(passage) {
      if (passage.proxy) await checkBeforeProxy(gate, passage);
      const kind = passage.proxy ? 'proxied' : passage.trusted ? 'trusted' : 'public';
      const pool = pools.get(kind) ?? createPool(passage);
      pools.set(kind, pool);
      return pool;
    },
    async close() {
      const open = [...pools.values()];
      pools.clear();
      await Promise.all(open.map(async (pool) => (await pool).destroy()));
    },
  };
}

/** A raw connection to the passage's host and port, for traffic that we only relay. */
export async function openTunnel(gate: Gate, passage: Passage): Promise<Duplex> {
  const { url, trusted, proxy } = passage;
  if (proxy) {
    await checkBeforeProxy(gate, passage);
    return tunnelThrough(proxy, `${url.hostname}:${portOf(url)}`);
  }
  return new Promise((resolve, reject) => {
    const target = { host: unbracket(url.hostname), port: portOf(url), lookup: pinnedLookup(gate, trusted) };
    const socket = connect({ ...target, noDelay: true, timeout: CONNECT_MS }, () => resolve(socket.setTimeout(0)));
    socket.on('timeout', () => socket.destroy(connectTimeout())).on('error', reject);
  });
}

async function tunnelThrough(proxy: URL, authority: string): Promise<Duplex> {
  const request = proxy.protocol === 'https:' ? (await import('node:https')).request : httpRequest;
  const authorization = basicAuthorization(proxy);
  const headers = { host: authority, ...(authorization && { 'proxy-authorization': authorization }) };
  const target = { host: unbracket(proxy.hostname), port: portOf(proxy), method: 'CONNECT', path: authority };
  return new Promise((resolve, reject) => {
    const asking = request({ ...target, headers, agent: false, timeout: CONNECT_MS });
    asking.on('connect', ({ statusCode }, socket, head) => {
      if (statusCode === 200) {
        socket.unshift(head);
        return resolve(socket.setTimeout(0));
      }
      socket.destroy();
      reject(new Error(`the outbound proxy answered ${statusCode}`));
    });
    asking
      .on('timeout', () => asking.destroy(connectTimeout()))
      .on('error', reject)
      .end();
  });
}

/** The socket connects to the very addresses that were checked, so a second answer from DNS has no effect. */
function pinnedLookup(gate: Gate, trusted: boolean): LookupFunction {
  return (hostname, options, done) => {
    gate.resolve(hostname, trusted).then(
      (addresses) =>
        options.all ? done(null, addresses) : done(null, addresses[0]?.address ?? '', addresses[0]?.family),
      (error: Error) => done(error, []),
    );
  };
}

/** A proxy resolves names itself. We refuse those that we can see are private, and leave it those we cannot resolve. */
async function checkBeforeProxy(gate: Gate, { url, trusted }: Passage): Promise<void> {
  if (trusted || isIP(unbracket(url.hostname))) return;
  await gate.resolve(url.hostname, false).catch((error: unknown) => {
    if (error instanceof SitegraphError) throw error;
  });
}

/** The header for the user and password that an address holds, if it holds any. */
export function basicAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`).toString('base64')}`;
}

function connectTimeout(): Error {
  return Object.assign(new Error('connect timed out'), { code: 'ETIMEDOUT' });
}

const CAUSES: [code: RegExp, cause: string, hint: string][] = [
  [/^(ENOTFOUND|EAI_)/, 'its name does not resolve', "Check the address, and this machine's network."],
  [/^ECONNREFUSED/, 'the connection was refused', 'Check that the site is up, on that port.'],
  [
    /^(ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT)/,
    'the connection broke before the reply was whole',
    'Try again.',
  ],
  [/^(Z_|ERR__ERROR|ERR_BROTLI|ZSTD)/, 'its compressed reply is damaged', 'Try again.'],
  [/CERT|SIGNATURE/, 'its certificate is not trusted', 'For a private authority, set NODE_EXTRA_CA_CERTS.'],
];

/** The failure that an error from a socket, a parser or a decompressor stands for. */
export function networkError(error: unknown, { url, proxy }: Passage): SitegraphError {
  if (error instanceof SitegraphError) return error;
  const code = String((error as { code?: unknown } | undefined)?.code ?? '');
  const site = proxy ? `${url.host} (through the proxy ${proxy.host})` : url.host;
  if (code === 'UND_ERR_INVALID_ARG')
    return new SitegraphError('BAD_INPUT', `The request to ${site} is not valid: ${messageOf(error)}.`);
  if (/TIMEOUT|ETIMEDOUT/.test(code)) {
    return new SitegraphError('TIMEOUT', `${site} did not accept a connection in time.`, {
      hint: 'Check that the site is up.',
    });
  }
  const [, cause = messageOf(error).trim(), hint] = CAUSES.find(([pattern]) => pattern.test(code)) ?? [];
  return new SitegraphError('NETWORK', `${site} could not be read: ${cause}${code && ` (${code})`}.`, { hint });
}

import { constants } from 'node:crypto';
import { request as httpRequest } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import type { ConnectionOptions, TLSSocket } from 'node:tls';
import { SitegraphError } from '../../contracts/failure.js';
import { unbracket } from './address.js';
import type { Gate, Passage } from './gate.js';
import { portOf } from './hosts.js';

export const CONNECT_MS = 15_000;
/** As in browsers, a server need not support secure renegotiation. */
export const TLS = { secureOptions: constants.SSL_OP_LEGACY_SERVER_CONNECT } as const;
/** How long one address has to itself before the next is tried beside it. */
const HEAD_START_MS = 250;

/** A raw connection to the passage's host and port. */
export async function openTunnel(gate: Gate, passage: Passage): Promise<Socket> {
  const { url, trusted, proxy } = passage;
  if (proxy) {
    await checkBeforeProxy(gate, passage);
    return tunnelThrough(proxy, `${url.hostname}:${portOf(url)}`);
  }
  // The socket connects to the very addresses that were checked, so a second answer from DNS has no effect.
  const host = unbracket(url.hostname);
  const addresses = isIP(host) ? [host] : (await gate.resolve(host, trusted)).map(({ address }) => address);
  return connectToAny(addresses, portOf(url));
}

/** The same with TLS, verified unless the options say otherwise. */
export async function openTls(gate: Gate, passage: Passage, options: ConnectionOptions): Promise<TLSSocket> {
  const [tls, socket] = [await import('node:tls'), options.socket ?? (await openTunnel(gate, passage))];
  const host = unbracket(passage.url.hostname);
  return new Promise((resolve, reject) => {
    const secured = tls.connect({ ...TLS, ...options, socket, host, servername: isIP(host) ? undefined : host });
    secured.setTimeout(CONNECT_MS, () => secured.destroy(connectTimeout()));
    secured.on('error', reject).on('secureConnect', () => resolve(secured.setTimeout(0)));
  });
}

/** The first connection that is made. Node would give up on a slow address as soon as it tries the next. */
function connectToAny(addresses: string[], port: number): Promise<Socket> {
  const families = [true, false].map((same) =>
    addresses.filter((each) => (isIP(each) === isIP(addresses[0] ?? '')) === same),
  );
  const waiting = addresses.flatMap((_, at) => families.flatMap((family) => family[at] ?? []));
  return new Promise((resolve, reject) => {
    const trying = new Set<Socket>();
    let next: NodeJS.Timeout | undefined;
    const deadline = setTimeout(() => end(() => reject(connectTimeout())), CONNECT_MS).unref();
    function end(settle: () => void): void {
      clearTimeout(next);
      clearTimeout(deadline);
      for (const socket of trying) socket.destroy();
      settle();
    }
    function tryNext(): void {
      clearTimeout(next);
      const host = waiting.shift();
      if (!host) return;
      const socket = connect({ host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: 60_000 }, () => {
        trying.delete(socket);
        end(() => resolve(socket));
      });
      trying.add(socket);
      socket.on('error', (error) => {
        if (!trying.delete(socket)) return;
        if (waiting.length) tryNext();
        else if (!trying.size) end(() => reject(error));
      });
      if (waiting.length) next = setTimeout(tryNext, HEAD_START_MS);
    }
    tryNext();
  });
}

async function tunnelThrough(proxy: URL, authority: string): Promise<Socket> {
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

/** A proxy resolves names itself. We refuse those that we can see are private, and leave it those we cannot resolve. */
export async function checkBeforeProxy(gate: Gate, { url, trusted }: Passage): Promise<void> {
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

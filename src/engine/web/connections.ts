import { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { messageOf, NeedsBrowser, SitegraphError } from '../../contracts/failure.js';
import { Unreached } from '../../contracts/web.js';
import type { Gate, Passage, Quirks } from './gate.js';
import { HEADER_BYTES, type Incoming, type Outgoing } from './messages.js';
import { basicAuthorization, CONNECT_MS, checkBeforeProxy, openTunnel, TLS } from './sockets.js';

/** Kept-alive connections to the addresses that the gate allows. */
export interface Connections {
  /** Resolves once the reply's head has come. */
  request(passage: Passage, outgoing: Outgoing): Promise<Incoming>;
  /** Takes note of an error in a reply's body. True if a second try would read it. */
  isSloppyAfter(error: unknown, passage: Passage): boolean;
  close(): Promise<void>;
}

const MOST_QUIRKY_POOLS = 100;
const MOST_TRIES = 4;

export function createConnections(gate: Gate): Connections {
  // Separate pools, so that a caller's URL never rides a connection that a source opened to a private address.
  const pools = new Map<string, Promise<Dispatcher>>();

  async function createPool({ proxy, trusted }: Passage, { ca, http2: allowH2 = false }: Quirks): Promise<Dispatcher> {
    const { Agent, ProxyAgent, buildConnector } = await import('undici');
    // The caller sets one deadline for the whole exchange.
    const options = { headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: HEADER_BYTES, allowH2 };
    const requestTls = { ...TLS, ...(ca && { ca }), allowH2, timeout: CONNECT_MS };
    if (proxy) {
      const token = basicAuthorization(proxy);
      return new ProxyAgent({ ...options, uri: proxy.origin, token, proxyTunnel: false, requestTls });
    }
    const secure = buildConnector(requestTls);
    return new Agent({
      ...options,
      connect(target, done) {
        openTunnel(gate, { url: new URL(`${target.protocol}//${target.host}`), trusted }).then(
          (httpSocket) =>
            target.protocol === 'https:' ? secure({ ...target, httpSocket }, done) : done(null, httpSocket),
          (error: Error) => done(error, null),
        );
      },
    });
  }

  async function requestOnce(passage: Passage, outgoing: Outgoing, quirks: Quirks): Promise<Incoming> {
    const { url, proxy, trusted } = passage;
    if (quirks.sloppy) return (await import('./sloppy-http.js')).sloppyRequest(gate, passage, outgoing, quirks);
    if (proxy) await checkBeforeProxy(gate, passage);
    const kind = proxy ? 'proxied' : trusted ? 'trusted' : 'public';
    const key = quirks.ca || quirks.http2 ? `${kind} ${url.origin} ${quirks.http2} ${quirks.ca?.at(-1)}` : kind;
    const pool = pools.get(key) ?? createPool(passage, quirks);
    pools.delete(key);
    pools.set(key, pool);
    for (const [oldest, unused] of pools) {
      if (pools.size <= MOST_QUIRKY_POOLS) break;
      pools.delete(oldest);
      unused.then((each) => each.close()).catch(() => {});
    }
    return (await pool).request({ origin: url.origin, path: url.pathname + url.search, ...outgoing });
  }

  return {
    async request(passage, outgoing) {
      const { origin } = passage.url;
      const mayRepeat = /^(?:GET|HEAD)$/.test(outgoing.method) && !outgoing.body;
      for (let tries = 1; ; tries++) {
        const quirks = gate.quirks.get(origin) ?? {};
        const outcome = await requestOnce(passage, outgoing, quirks).catch((error: unknown) => ({ error }));
        const code = 'error' in outcome ? codeInHead(outcome.error) : String(outcome.statusCode);
        const isOdd = ODD_SERVER.test(code) && tries < MOST_TRIES && !outgoing.signal.aborted;
        const found = isOdd ? await (await import('./quirks.js')).quirksBehind(code, gate, passage, quirks) : undefined;
        if (found) gate.quirks.set(origin, found);
        // A handshake that failed has sent nothing. A stream cannot be read twice.
        const wasUnsent = HANDSHAKE.test(code) && !(outgoing.body instanceof Readable);
        const again = found && (mayRepeat || wasUnsent);
        if ('error' in outcome && !again) throw outcome.error;
        if ('error' in outcome) continue;
        if (!again) return outcome;
        outcome.body.on('error', () => {}).destroy();
      }
    },
    isSloppyAfter(error, { url: { origin } }) {
      const isSyntax = codeOf(error).startsWith('HPE_');
      if (isSyntax) gate.quirks.set(origin, { ...gate.quirks.get(origin), sloppy: true });
      return isSyntax;
    },
    async close() {
      const open = [...pools.values()];
      pools.clear();
      await Promise.all(open.map(async (pool) => (await pool).destroy()));
    },
  };
}

const HANDSHAKE = /^UNABLE_TO_(?:VERIFY_LEAF|GET_ISSUER)|NO_APPLICATION_PROTOCOL$/;
/** The codes and statuses that a server's quirk may be behind. */
const ODD_SERVER = new RegExp(`${HANDSHAKE.source}|^(?:HPE_|505$|426$)`);

/** undici reports any fault in a head that has a length as a wrong length. */
function codeInHead(error: unknown): string {
  return codeOf(error).replace('UND_ERR_RES_CONTENT', 'HPE');
}

/** Of a reply that undici would not read, the code starts with `HPE_`. */
function codeOf(error: unknown): string {
  const { code = '', name, message } = Object(error) as { code?: unknown; name?: string; message?: string };
  const isSyntax = name === 'HTTPParserError' || /^(?:bad response|bad upgrade)$/.test(message ?? '');
  return isSyntax && !String(code).startsWith('HPE_') ? 'HPE_INVALID' : String(code);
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

/** Faults of syntax, of the TLS handshake and of HTTP/2, over which clients differ. A lost connection is none. */
const DISPUTED = /^(?:HPE_|ERR_SSL_|EPROTO$|ERR_HTTP2_|UND_ERR_HEADERS_OVERFLOW$)/;
/** A compressed reply that is whole but for its checksum, which Chromium does not look at. */
const CHECKSUM = /^incorrect (?:data|length) check$/;

/** The failure that an error from a socket, a parser or a decompressor stands for. */
export function networkError(error: unknown, { url, proxy }: Passage): SitegraphError {
  if (error instanceof SitegraphError) return error;
  const code = codeOf(error);
  const site = proxy ? `${url.host} (through the proxy ${proxy.host})` : url.host;
  if (code === 'UND_ERR_INVALID_ARG')
    return new SitegraphError('BAD_INPUT', `The request to ${site} is not valid: ${messageOf(error)}.`);
  if (/TIMEOUT|ETIMEDOUT/.test(code)) {
    return new SitegraphError('TIMEOUT', `${site} did not accept a connection in time.`, {
      hint: 'Check that the site is up.',
    });
  }
  const [, cause = messageOf(error).trim(), hint] = CAUSES.find(([pattern]) => pattern.test(code)) ?? [];
  const message = `${site} could not be read: ${cause}${code && ` (${code})`}.`;
  if (/^(?:ENOTFOUND|EAI_|ECONNREFUSED|E(?:HOST|NET)UNREACH)/.test(code))
    return new Unreached('NETWORK', message, { hint });
  return DISPUTED.test(code) || CHECKSUM.test(messageOf(error))
    ? new NeedsBrowser('NETWORK', message, { hint: 'Only a browser may be able to read it, and only as a page.' })
    : new SitegraphError('NETWORK', message, { hint });
}

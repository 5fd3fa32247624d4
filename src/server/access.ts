import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { SitegraphError } from '../contracts/failure.js';
import type { Settings } from '../contracts/settings.js';

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/i;

export type Exposure = Pick<Settings, 'host' | 'apiKey' | 'apiKeys' | 'publicHosts' | 'cors'>;

/** A gateway holds logins and fetches what callers choose, so it is never open to the network without a key. */
export function checkExposure({ host, apiKey, apiKeys, publicHosts }: Exposure): void {
  const [name] = LOOPBACK.test(host) ? publicHosts : [host];
  if (name === undefined || apiKey || apiKeys) return;
  throw new SitegraphError('BAD_INPUT', `Serving as ${name} would let anyone on the network use the gateway.`, {
    hint: 'Set --api-key, or keep to 127.0.0.1.',
  });
}

/**
 * Why a request looks as if another site's page had made it, if it does. Such a page can send requests to a local
 * port, and can point a name of its own at 127.0.0.1 to read the answers.
 */
export function foreignFault(
  headers: IncomingHttpHeaders,
  { host, publicHosts, cors }: Exposure,
  isPage = false,
): string | undefined {
  const { host: named = '', origin } = headers;
  const hostname = named.replace(/:\d+$/, '').toLowerCase();
  const anyName = !LOOPBACK.test(host) && !publicHosts.length;
  if (!anyName && !LOOPBACK.test(hostname) && !publicHosts.includes(hostname))
    return `This gateway is not served as ${hostname}. Add that name to --public-hosts.`;
  if (origin !== undefined) {
    const isOwn =
      URL.canParse(origin) && (new URL(origin).host === named || publicHosts.includes(new URL(origin).host));
    return isOwn || allowsOrigin(origin, cors)
      ? undefined
      : `Pages of ${origin} may not call this gateway. Add that origin to --cors.`;
  }
  // An image or a link sends no Origin, and a GET can run a query. A link to one of our own pages is harmless.
  const fromElsewhere = headers['sec-fetch-site'] === 'cross-site' || headers['sec-fetch-site'] === 'same-site';
  return fromElsewhere && !(isPage && headers['sec-fetch-dest'] === 'document')
    ? "Another site's page may not call this gateway."
    : undefined;
}

/**
 * Whether the gateway's own page sent this, from this machine and through no proxy. A browser does not let a page
 * choose its Origin, so one that `--cors` admits is still told apart.
 */
export function isLocalConsole({ headers }: IncomingMessage, { host, publicHosts }: Exposure): boolean {
  const isProxied = Object.keys(headers).some((name) => /^(forwarded|via|x-forwarded-.*|x-real-ip)$/.test(name));
  const isLocal = LOOPBACK.test(host) && !publicHosts.length && LOOPBACK.test(headers.host?.replace(/:\d+$/, '') ?? '');
  return isLocal && !isProxied && headers.origin === `http://${headers.host}`;
}

function allowsOrigin(origin: string, cors: string[]): boolean {
  return cors.some((allowed) => allowed === '*' || allowed.replace(/\/$/, '') === origin);
}

/** The headers that let an origin in `--cors` read the reply. */
export function corsHeaders({ origin }: IncomingHttpHeaders, { cors }: Exposure): Record<string, string> | undefined {
  if (origin === undefined || !allowsOrigin(origin, cors)) return undefined;
  return {
    'access-control-allow-origin': origin,
    'access-control-allow-headers': 'authorization, content-type, accept, if-none-match',
    'access-control-allow-methods': 'GET, POST',
    vary: 'origin',
  };
}

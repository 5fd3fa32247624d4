import type { HeaderMap } from '../../contracts/snapshot.js';
import type { Access, WebRequest } from '../../contracts/web.js';
import { ACCEPT_ENCODING } from './body.js';
import { parseUrl } from './gate.js';
import { isAmong } from './hosts.js';
import type { Hop } from './redirect.js';
import { basicAuthorization } from './sockets.js';

/** The name that a robots.txt uses for us. */
export const PRODUCT_TOKEN = 'Sitegraph';

/** Says what we are. The prefix is the one that crawlers customarily use, and that some servers require. */
export const USER_AGENT = `Mozilla/5.0 (compatible; ${PRODUCT_TOKEN}/0.1)`;

const DEFAULT_HEADERS: HeaderMap = {
  'user-agent': USER_AGENT,
  accept: 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8',
  'accept-encoding': ACCEPT_ENCODING,
};

/** These describe one connection, so neither a caller's nor a browser's are passed on. */
export const CONNECTION_HEADERS = new Set([
  'connection',
  'expect',
  'host',
  'keep-alive',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
]);

export function firstHop({ url: address, method = 'GET', headers, body }: WebRequest): Hop {
  const url = parseUrl(address);
  const authorization = basicAuthorization(url);
  if (authorization) Object.assign(url, { username: '', password: '' });
  return {
    url,
    method: method.toUpperCase(),
    headers: { ...(authorization && { authorization }), ...tidy(headers) },
    body,
  };
}

/** The request's own headers win over the profile's, and those over the source's. Cookies add up. */
export function headersOf({ url, headers: own }: Hop, access: Access, chainCookie?: string): HeaderMap {
  const source = access.headers && isAmong(url, access.hosts) ? tidy(access.headers) : undefined;
  const profile = access.profile?.headersFor(url.href);
  const headers = { ...DEFAULT_HEADERS, ...source, ...profile, ...own };
  const cookies = [source?.cookie, profile?.cookie, own.cookie, chainCookie].filter((cookie) => cookie !== undefined);
  if (cookies.length > 0) headers.cookie = cookies.reduce(mergeCookies);
  return headers;
}

function mergeCookies(earlier: string, later: string): string {
  const nameOf = (pair: string): string | undefined => pair.split('=', 1)[0];
  const replaced = new Set(later.split(/;\s*/).map(nameOf));
  return [...earlier.split(/;\s*/).filter((pair) => !replaced.has(nameOf(pair))), later].join('; ');
}

function tidy(headers: HeaderMap = {}): HeaderMap {
  const named = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value] as const);
  return Object.fromEntries(named.filter(([name]) => !CONNECTION_HEADERS.has(name) && name !== 'content-length'));
}

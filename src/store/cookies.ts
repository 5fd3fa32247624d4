import { isUtf8 } from 'node:buffer';
import { Cookie, defaultPath, domainMatch, getPublicSuffix, pathMatch } from 'tough-cookie';
import type { StoredCookie } from '../contracts/profile.js';

// Cookies are kept in Playwright's form, so that HTTP and the browser share one list: a leading dot on `domain`
// takes in subdomains, and `expires` is in epoch seconds, or -1 for a session cookie.

const MAX_COOKIES = 300;
const MAX_BYTES = 4096;
const LONGEST_LIFE_SECONDS = 400 * 86_400;
const SAME_SITE: Record<string, StoredCookie['sameSite']> = { strict: 'Strict', none: 'None' };

export function sameSiteOf(text: string | null | undefined): StoredCookie['sameSite'] {
  return SAME_SITE[text?.toLowerCase() ?? ''] ?? 'Lax';
}

/** The registrable domain: `example.co.uk` for `www.example.co.uk`. An address or a bare name is its own site. */
function siteOf(hostname: string): string {
  return getPublicSuffix(hostname, { allowSpecialUseDomain: true, ignoreError: true }) ?? hostname;
}

/** Whether `url` may see and set the cookies of a profile for `home`: the same site and port, and no less secure. */
export function sharesCookies(home: URL, url: URL): boolean {
  if (url.origin === home.origin) return true;
  if (url.port !== home.port || (url.protocol !== home.protocol && url.protocol !== 'https:')) return false;
  return siteOf(url.hostname) === siteOf(home.hostname);
}

export function belongsTo(home: URL, { domain }: Pick<StoredCookie, 'domain'>): boolean {
  return siteOf(domain.replace(/^\./, '')) === siteOf(home.hostname);
}

/** The cookies that a reply from `url` may set. One that it deletes comes back already expired. */
export function parseSetCookies(lines: string[], url: URL): StoredCookie[] {
  return lines.flatMap((line) => {
    const cookie = Cookie.parse(textOf(line), { loose: true });
    const domain = cookie && domainOf(cookie, url.hostname);
    if (!cookie || !domain || (cookie.secure && !isSecure(url)) || (cookie.sameSite === 'none' && !cookie.secure))
      return [];
    const { key: name, value, httpOnly, secure } = cookie;
    const path = cookie.path ?? defaultPath(url.pathname);
    return {
      name,
      value,
      domain,
      path,
      expires: expiryOf(cookie),
      httpOnly,
      secure,
      sameSite: sameSiteOf(cookie.sameSite),
    };
  });
}

function domainOf({ domain }: Cookie, hostname: string): string | undefined {
  if (!domain) return hostname;
  if (!domainMatch(hostname, domain) || siteOf(domain) !== siteOf(hostname)) return undefined;
  return /^[\d.]+$|^[^.]+$/.test(domain) ? domain : `.${domain}`;
}

function expiryOf(cookie: Cookie): number {
  const time = cookie.expiryTime(new Date()) ?? Number.POSITIVE_INFINITY;
  if (time === Number.POSITIVE_INFINITY) return -1;
  return time <= Date.now() ? 0 : Math.ceil(Math.min(time / 1000, Date.now() / 1000 + LONGEST_LIFE_SECONDS));
}

export function cookieKey({ name, domain, path }: StoredCookie): string {
  return `${domain} ${path} ${name}`;
}

export function isLive({ expires }: StoredCookie): boolean {
  return expires === -1 || expires * 1000 > Date.now();
}

/** `cookies` with `changes` applied, and without those that have expired. */
export function withCookies(cookies: StoredCookie[], changes: StoredCookie[]): StoredCookie[] {
  const byKey = new Map([...cookies, ...changes].filter(isAcceptable).map((cookie) => [cookieKey(cookie), cookie]));
  return [...byKey.values()].filter(isLive).slice(-MAX_COOKIES);
}

/** Chromium drops any other, and refuses a whole list that holds one. */
function isAcceptable({ name, value, domain, path, secure }: StoredCookie): boolean {
  if (!(name || value) || Buffer.byteLength(name + value) > MAX_BYTES || /[^\t -~\x80-\uffff]|;/.test(name + value))
    return false;
  if (/^__host-/i.test(name || value)) return secure && path === '/' && !domain.startsWith('.');
  return secure || !/^__secure-/i.test(name || value);
}

// A header is bytes, and a cookie is text, in UTF-8 as a browser has it. Other bytes are kept as private characters.

function textOf(header: string): string {
  const bytes = Buffer.from(header, 'latin1');
  return isUtf8(bytes)
    ? bytes.toString()
    : header.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xf700 + byte.charCodeAt(0)));
}

function bytesOf(text: string): string {
  // Earlier releases stored the bytes themselves.
  if (!/[^\t -\xff]/.test(text) && isUtf8(Buffer.from(text, 'latin1'))) return text;
  return Buffer.from(text, /[\uf780-\uf7ff]/.test(text) ? 'latin1' : 'utf8').toString('latin1');
}

/** As in browsers, loopback counts as secure. */
function isSecure({ protocol, hostname }: URL): boolean {
  return protocol === 'https:' || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

export function cookieHeader(cookies: StoredCookie[], url: URL): string | undefined {
  const { hostname, pathname } = url;
  const secure = isSecure(url);
  const reaches = ({ domain }: StoredCookie): boolean =>
    domain.startsWith('.') ? `.${hostname}`.endsWith(domain) : domain === hostname;
  const sent = cookies
    .filter(
      (cookie) =>
        reaches(cookie) &&
        pathMatch(pathname, cookie.path) &&
        (secure || !cookie.secure) &&
        isLive(cookie) &&
        isAcceptable(cookie),
    )
    .sort((a, b) => b.path.length - a.path.length);
  return sent.map(({ name, value }) => bytesOf(name ? `${name}=${value}` : value)).join('; ') || undefined;
}

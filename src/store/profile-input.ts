import { z } from 'zod';
import { parseInput, SitegraphError } from '../contracts/failure.js';
import { isObject, type Json, type JsonObject, parsedJson } from '../contracts/json.js';
import type { StorageState, StoredCookie } from '../contracts/profile.js';
import { belongsTo, sameSiteOf } from './cookies.js';
import { type Session, sessionOf } from './identity.js';

// No message here quotes a value: it could be a secret.

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t\x20-\x7e\x80-\xff]*$/;
const CookieText = z.string().regex(/^[\x20-\x3a\x3c-\x7e\x80-\xff]*$/, 'holds a character that a cookie cannot');

/** Playwright's form, and that of the browser extensions which export cookies. */
const ImportedCookie = z.object({
  name: CookieText,
  value: CookieText,
  domain: z.string().optional(),
  url: z.url().optional(),
  path: z.string().default('/'),
  expires: z.number().nullish(),
  expirationDate: z.number().nullish(),
  httpOnly: z.boolean().default(false),
  secure: z.boolean().default(false),
  sameSite: z.string().nullish(),
});

const StoredItem = z.object({ name: z.string(), value: z.string() });
const ImportedState = z
  .object({
    cookies: z.array(ImportedCookie).optional(),
    origins: z.array(z.object({ origin: z.url(), localStorage: z.array(StoredItem).default([]) })).optional(),
  })
  .refine(({ cookies, origins }) => cookies ?? origins, 'it has neither cookies nor origins');

const HeaderSecrets = z.record(
  z.string().regex(HEADER_NAME),
  z.string().regex(HEADER_VALUE, 'holds a character that a header cannot'),
);

export interface ParsedSecrets {
  secrets: Record<string, string>;
  /** The names that were given as null. */
  dropped: string[];
  /** From `cookie`, `cookies` and a Cookie among `headers`. They join the session, where they can be rotated. */
  cookies: StoredCookie[];
}

export function parseSecrets(input: Json, home: URL): ParsedSecrets {
  if (!isObject(input)) {
    throw new SitegraphError('BAD_INPUT', 'The secrets are not an object of names and values.', {
      hint: 'Give them as { username: "…", password: "…" }, { token: "…" } or { cookie: "name=value" }.',
    });
  }
  const given = Object.entries(input).filter(([, value]) => value !== null);
  const secrets = Object.fromEntries(
    given.map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]),
  );
  const cookies = [input.cookie, input.cookies].flatMap((value) => (value ? cookiesOf(value, home) : []));
  for (const name of ['token', 'authorization']) {
    const value = secrets[name]?.trim();
    if (value !== undefined) Object.assign(secrets, parseInput(HeaderSecrets, { [name]: value }, 'A secret'));
  }
  if (secrets.headers !== undefined) {
    const headers = parseInput(HeaderSecrets, parsedJson(secrets.headers), 'The secret "headers"');
    const { cookie, ...rest } = Object.fromEntries(
      Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]),
    );
    if (cookie) cookies.push(...cookiesOf(cookie, home));
    secrets.headers = JSON.stringify(rest);
  }
  return { secrets, cookies, dropped: Object.keys(input).filter((name) => input[name] === null) };
}

/** A Cookie header, an object of names and values, or anything that `parseSession` takes. */
function cookiesOf(value: Json, home: URL): StoredCookie[] {
  if (Array.isArray(value) || (typeof value === 'string' && /\t|^\s*[[{]/.test(value)))
    return parseSession(value, home).cookies;
  if (isObject(value)) {
    const pairs =
      'name' in value && 'value' in value
        ? [value]
        : Object.entries(value).map(([name, text]) => ({ name, value: text }));
    return parseSession(pairs, home).cookies;
  }
  const pairs = String(value)
    .replace(/^cookie:/i, '')
    .split(';')
    .filter((pair) => pair.trim());
  const cookies = pairs.map((pair) => {
    const at = pair.indexOf('=');
    if (at > 0) return { name: pair.slice(0, at).trim(), value: pair.slice(at + 1).trim() };
    throw new SitegraphError('BAD_INPUT', 'A cookie in the secrets has no name.', {
      hint: 'Write cookies as "name=value; other=value".',
    });
  });
  return cookies.length ? parseSession(cookies, home).cookies : [];
}

/** Takes a Playwright storage state, a list of cookies, either of them as JSON text, or a cookies.txt. */
export function parseSession(input: Json, home: URL): Session {
  const value = typeof input === 'string' ? parseText(input) : input;
  const whole = Array.isArray(value) ? { cookies: value } : value;
  // An export holds every site's cookies, and another's may be of a kind that would be refused.
  const isForeign = (cookie: Json): boolean => {
    const { domain, url } = isObject(cookie) ? cookie : ({} as JsonObject);
    const host = typeof domain === 'string' ? domain : URL.parse(String(url))?.hostname;
    return Boolean(host) && !belongsTo(home, { domain: String(host).toLowerCase().replace(/:\d+$/, '') });
  };
  const own =
    isObject(whole) && Array.isArray(whole.cookies)
      ? { ...whole, cookies: whole.cookies.filter((cookie) => !isForeign(cookie)) }
      : whole;
  const { cookies = [], origins = [] } = parseInput(ImportedState, own, 'The storage state');
  const state: StorageState = { cookies: cookies.map((cookie) => storedCookie(cookie, home)), origins };
  const session = sessionOf(state, home);
  if (session.cookies.length + Object.keys(session.storage).length === 0) {
    throw new SitegraphError('BAD_INPUT', `The storage state holds nothing for ${home.origin} that has not expired.`, {
      hint: 'Check the origin, or sign in to the site and export it again.',
    });
  }
  return session;
}

function storedCookie(cookie: z.output<typeof ImportedCookie>, home: URL): StoredCookie {
  const { name, value, path, httpOnly, secure } = cookie;
  const domain = cookie.domain?.toLowerCase().replace(/:\d+$/, '') || new URL(cookie.url ?? home).hostname;
  const expiry = cookie.expires ?? cookie.expirationDate ?? -1;
  // Some exporters write milliseconds.
  const expires = expiry <= 0 ? -1 : expiry > 1e11 ? expiry / 1000 : expiry;
  return { name, value, domain, path, expires, httpOnly, secure, sameSite: sameSiteOf(cookie.sameSite) };
}

function parseText(text: string): Json {
  if (!/^\s*[[{]/.test(text)) return parseCookiesTxt(text);
  const value = parsedJson(text.trim());
  if (value !== undefined) return value;
  throw new SitegraphError('BAD_INPUT', 'The storage state is not valid JSON.', {
    hint: 'Export it again; it may be cut short.',
  });
}

const HTTP_ONLY = '#HttpOnly_';

function parseCookiesTxt(text: string): Json[] {
  const cookies = text
    .replace(/^\uFEFF/, '')
    .split(/\r?\n/)
    .flatMap((line, index) => {
      const httpOnly = line.startsWith(HTTP_ONLY);
      if (!line.trim() || (line.startsWith('#') && !httpOnly)) return [];
      const [host = '', subdomains, path = '/', secure, expires, name, value = ''] = line
        .slice(httpOnly ? HTTP_ONLY.length : 0)
        .split('\t');
      if (name === undefined || !Number.isFinite(Number(expires)))
        throw notCookiesTxt(`line ${index + 1} does not have seven fields parted by tabs`);
      const bare = host.replace(/^\./, '');
      const domain = subdomains?.toUpperCase() === 'TRUE' && /[a-z].*\./i.test(bare) ? `.${bare}` : bare;
      return {
        name,
        value,
        domain,
        path,
        expires: Number(expires),
        httpOnly,
        secure: secure?.toUpperCase() === 'TRUE',
      };
    });
  if (cookies.length === 0) throw notCookiesTxt('it has no cookies');
  return cookies;
}

function notCookiesTxt(why: string): SitegraphError {
  return new SitegraphError('BAD_INPUT', `The storage state is neither JSON nor a cookies.txt: ${why}.`, {
    hint: "Give Playwright's storage state, or a cookies.txt in Netscape's format.",
  });
}

import { z } from 'zod';
import { byName, mapValues } from '../contracts/json.js';
import { type LoginFindings, type StorageState, type StoredCookie, staysWithin } from '../contracts/profile.js';
import type { HeaderMap } from '../contracts/snapshot.js';
import { belongsTo, cookieHeader, cookieKey, sharesCookies, withCookies } from './cookies.js';

const Texts = z.record(z.string(), z.string());

const Cookie = z.object({
  name: z.string(),
  value: z.string(),
  domain: z.string(),
  path: z.string(),
  expires: z.number(),
  httpOnly: z.boolean(),
  secure: z.boolean(),
  sameSite: z.enum(['Strict', 'Lax', 'None']),
}) satisfies z.ZodType<StoredCookie>;

/** All that a profile holds for one origin. It is stored encrypted. */
export const Identity = z.object({
  revision: z.string(),
  session: z.string(),
  /** Counts the writes since the revision began, so that a slow read never replaces a newer one. */
  changes: z.int(),
  secrets: Texts,
  cookies: z.array(Cookie),
  /** localStorage, by origin. */
  storage: z.record(z.string(), Texts),
  findings: z
    .object({ tokenHeaders: z.record(z.string(), Texts), sessionStorage: Texts, proofUrl: z.string().optional() })
    .optional(),
  refusal: z.object({ reason: z.string(), login: z.string() }).optional(),
  /** Whether the site has accepted `session`, and since when. */
  verdict: z.object({ isIn: z.boolean(), at: z.number() }).optional(),
});
export type Identity = z.infer<typeof Identity>;

/** The part of an identity that a login gives and a logout takes. */
export type Session = Pick<Identity, 'cookies' | 'storage' | 'findings'>;

export const NO_SESSION: Session = { cookies: [], storage: {}, findings: undefined };

/** The names under which applications commonly keep a bearer token in web storage. */
const STORED_TOKEN = /^((access|auth|id|jwt|bearer)[_-]?)?token$|^jwt$/i;

export function identityHeaders(identity: Identity, home: URL, url: URL): HeaderMap {
  const cookie = sharesCookies(home, url) ? cookieHeader(identity.cookies, url) : undefined;
  const tokens = staysWithin(home, url)
    ? tokenHeadersOf(identity, home, url)
    : identity.findings?.tokenHeaders[url.origin];
  return { ...tokens, ...(cookie && { cookie }) };
}

function tokenHeadersOf({ secrets, storage, findings }: Identity, home: URL, url: URL): HeaderMap {
  const stored = Object.entries(storage[home.origin] ?? {}).find(([name]) => STORED_TOKEN.test(name));
  const token = secrets.token ?? /^"?([\w.~+/=-]{8,})"?$/.exec(stored?.[1] ?? '')?.[1];
  const authorization =
    secrets.authorization ?? (token && (/^(Bearer|Basic|Token) /i.test(token) ? token : `Bearer ${token}`));
  return {
    ...(authorization && { authorization }),
    ...findings?.tokenHeaders[url.origin],
    ...JSON.parse(secrets.headers ?? '{}'),
  };
}

/** What a browser holds for the site of `home`; other sites' cookies and storage are left out. */
export function sessionOf(state: StorageState, home: URL): Session {
  const cookies = state.cookies.filter((cookie) => belongsTo(home, cookie)).map((cookie) => Cookie.parse(cookie));
  const origins = state.origins.filter(({ origin }) => URL.canParse(origin) && sharesCookies(home, new URL(origin)));
  const storage = origins.map(({ origin, localStorage }) => [
    new URL(origin).origin,
    byName(localStorage, ({ value }) => value),
  ]);
  return { cookies: withCookies([], cookies), storage: Object.fromEntries(storage) };
}

export function storageStateOf({ cookies, storage }: Session): StorageState {
  return {
    cookies: withCookies([], cookies).map((cookie) => ({ ...cookie })),
    origins: Object.entries(storage).map(([origin, items]) => ({
      origin,
      localStorage: Object.entries(items).map(([name, value]) => ({ name, value })),
    })),
  };
}

/** `current`, with the changes that a browser made between `before` and `after`. */
export function mergeSession(current: Session, before: Session, after: Session): Session {
  const had = new Map(before.cookies.map((cookie) => [cookieKey(cookie), cookie]));
  const has = new Set(after.cookies.map(cookieKey));
  const now = new Map(current.cookies.map((cookie) => [cookieKey(cookie), cookie.value]));
  const changed = after.cookies.filter((cookie) => {
    const old = had.get(cookieKey(cookie));
    const renewed = cookie.value === now.get(cookieKey(cookie)) && cookie.expires > (old?.expires ?? 0) + 1;
    return cookie.value !== old?.value || renewed;
  });
  const deleted = before.cookies.filter(
    (cookie) => !has.has(cookieKey(cookie)) && now.get(cookieKey(cookie)) === cookie.value,
  );
  const storage = { ...current.storage };
  let { findings } = current;
  for (const origin of Object.keys({ ...before.storage, ...after.storage })) {
    const items = { ...storage[origin] };
    for (const name of Object.keys({ ...before.storage[origin], ...after.storage[origin] })) {
      const [old, value] = [before.storage[origin]?.[name], after.storage[origin]?.[name]];
      if (value === old) continue;
      if (value === undefined) delete items[name];
      else items[name] = value;
      if (findings && old && value) findings = withRenewedToken(findings, old, value);
    }
    storage[origin] = items;
  }
  const cookies = withCookies(current.cookies, [...changed, ...deleted.map((cookie) => ({ ...cookie, expires: 0 }))]);
  return { cookies, storage, findings };
}

/** When a page replaces the token in its storage, the header that carried the old one follows. */
function withRenewedToken(findings: LoginFindings, old: string, renewed: string): LoginFindings {
  const before = textsIn('', old);
  const after = new Map(textsIn('', renewed));
  const renew = (header: string): string => {
    const [name, token] = before.find(([, text]) => text === header.split(' ').at(-1)) ?? [];
    const next = name !== undefined && after.get(name);
    return token && next ? header.slice(0, -token.length) + next : header;
  };
  return { ...findings, tokenHeaders: mapValues(findings.tokenHeaders, (headers) => mapValues(headers, renew)) };
}

/** A stored value itself, or when it is JSON, the strings in it by their keys. */
export function textsIn(name: string, value: string): [name: string, text: string][] {
  if (!/^[[{"]/.test(value)) return [[name, value]];
  const texts: [string, string][] = [];
  try {
    JSON.parse(value, (key, item: unknown) => {
      if (typeof item === 'string') texts.push([key || name, item]);
      return item;
    });
    return texts;
  } catch {
    return [[name, value]];
  }
}

import type { LoginFindings } from '../../../contracts/profile.js';
import type { Exchange, HeaderMap } from '../../../contracts/snapshot.js';
import type { Tab } from '../../../contracts/tab.js';
import type { Access } from '../../../contracts/web.js';
import { isAmong } from '../hosts.js';

const TOKEN_LENGTH = 8;
const TOKEN_HEADER = /token|auth|session|key|jwt/;

/** What a signed-in page holds beyond cookies and localStorage, and how it uses that. */
export async function findingsOf(tab: Tab, access: Access, origin: string): Promise<LoginFindings> {
  const storage = await tab.page.evaluate(() => ({
    origin: location.origin,
    local: { ...localStorage },
    session: { ...sessionStorage },
  }));
  const stored = [...Object.values(storage.local), ...Object.values(storage.session)].join('\n');
  const own = tab.traffic.filter(
    ({ url, status }) => status < 400 && (url.startsWith(`${origin}/`) || isAmong(new URL(url), access.hosts)),
  );
  return {
    tokenHeaders: tokenHeadersIn(own, stored),
    sessionStorage: storage.origin === origin ? storage.session : {},
  };
}

/** A bearer token is kept wherever it came from, and any other header if its value lies in web storage. The latest wins. */
function tokenHeadersIn(traffic: Exchange[], stored: string): Record<string, HeaderMap> {
  const byOrigin: Record<string, HeaderMap> = {};
  for (const { url, requestHeaders } of traffic) {
    const { origin } = new URL(url);
    for (const [name, value] of Object.entries(requestHeaders)) {
      const token = value.split(' ').at(-1) ?? '';
      const bearer = name === 'authorization' && /^Bearer (?!undefined|null)/i.test(value);
      const kept =
        token.length >= TOKEN_LENGTH && TOKEN_HEADER.test(name) && !name.startsWith(':') && stored.includes(token);
      if (bearer || kept) byOrigin[origin] = { ...byOrigin[origin], [name]: value };
    }
  }
  return byOrigin;
}

/** Whether a header carries a JWT that says it has run out. Some APIs treat one as no token at all, and answer 200. */
export function carriesExpiredToken(headers: HeaderMap): boolean {
  return Object.entries(headers).some(([name, value]) => {
    const claims = name !== 'cookie' && /\beyJ[\w-]*\.([\w-]+)\./.exec(value)?.[1];
    const expires = claims && /"exp"\s*:\s*(\d+)/.exec(Buffer.from(claims, 'base64url').toString())?.[1];
    return Boolean(expires) && Number(expires) * 1000 <= Date.now();
  });
}

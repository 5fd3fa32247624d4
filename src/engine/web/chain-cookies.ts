import type { Profile, StoredCookie } from '../../contracts/profile.js';

/** Cookies that last for one chain of redirects. Many sites set one and redirect to see whether it comes back. */
export interface ChainCookies {
  headerFor(url: URL): string | undefined;
  keep(url: URL, setCookie: string[]): Promise<void>;
}

/** Leaves to `profile` the cookies of its own site. */
export function createChainCookies(profile: Profile | undefined): ChainCookies {
  // Browsers share cookies between a host's ports, but to us another port is another site.
  const byPort = new Map<string, StoredCookie[]>();
  let rules: typeof import('../../store/cookies.js') | undefined;
  return {
    headerFor: (url) => rules?.cookieHeader(byPort.get(url.port) ?? [], url),
    async keep(url, setCookie) {
      if (setCookie.length === 0) return;
      rules ??= await import('../../store/cookies.js');
      if (profile && rules.sharesCookies(new URL(profile.origin), url)) return;
      byPort.set(url.port, rules.withCookies(byPort.get(url.port) ?? [], rules.parseSetCookies(setCookie, url)));
    },
  };
}

import type { Profile, StoredCookie } from '../../contracts/profile.js';
import type { CookieJar } from '../../contracts/web.js';

const rules = (): Promise<typeof import('../../store/cookies.js')> => import('../../store/cookies.js');

/** Leaves to `profile` the cookies of its own site. */
export function createCookieJar(profile: Profile | undefined): CookieJar {
  // Browsers share cookies between a host's ports, but to us another port is another site.
  const byPort: Record<string, StoredCookie[]> = {};
  async function add(url: URL, cookies: StoredCookie[]): Promise<void> {
    const { sharesCookies, withCookies } = await rules();
    if (profile && sharesCookies(new URL(profile.origin), url)) return;
    byPort[url.port] = withCookies(byPort[url.port] ?? [], cookies);
  }
  return {
    byPort,
    isEmpty: () => Object.values(byPort).every((cookies) => !cookies.length),
    add,
    headerFor: async (url) => byPort[url.port] && (await rules()).cookieHeader(byPort[url.port] ?? [], url),
    async keep(url, setCookie) {
      if (setCookie.length) await add(url, (await rules()).parseSetCookies(setCookie, url));
    },
  };
}

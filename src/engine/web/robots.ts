import { LRUCache } from 'lru-cache';
import { NeedsBrowser, SitegraphError } from '../../contracts/failure.js';
import { PRODUCT_TOKEN } from './headers.js';

export interface RobotsRules {
  allows(url: URL): boolean;
  /** Seconds between fetches. */
  crawlDelay?: number;
  sitemaps: string[];
}

export const ROBOTS_LIMITS = { bytes: 1024 * 1024, redirects: 5, crawlDelaySeconds: 60 } as const;

const FRESH_MS = 3_600_000;
/** While a robots.txt that we once had cannot be reached, the old copy serves, and is checked this often. */
const RECHECK_MS = 60_000;
const CACHE = { max: 5000, maxSize: 16 * 1024 * 1024 } as const;

const NO_RULES: RobotsRules = { allows: () => true, sitemaps: [] };

export async function parseRobots(origin: string, text: string, agent: string = PRODUCT_TOKEN): Promise<RobotsRules> {
  if (!text) return NO_RULES;
  // The package's declarations describe an ES default export, but it assigns `module.exports`.
  const parse = (await import('robots-parser')).default as unknown as (url: string, text: string) => Parsed;
  // Half a byte order mark, or a star after a name, would hide a group that is meant for us.
  const tidied = text.replace(/^\uFFFD+/, '').replace(/^([ \t]*user-agent[ \t]*:[ \t]*[\w-]+)\*/gim, '$1');
  const parsed = parse(`${origin}/robots.txt`, tidied);
  const delay = parsed.getCrawlDelay(agent);
  return {
    allows: (url) => url.pathname === '/robots.txt' || parsed.isAllowed(url.href, agent) !== false,
    crawlDelay: delay && delay > 0 ? Math.min(delay, ROBOTS_LIMITS.crawlDelaySeconds) : undefined,
    sitemaps: parsed.getSitemaps(),
  };
}

interface Parsed {
  isAllowed(url: string, agent: string): boolean | undefined;
  getCrawlDelay(agent: string): number | undefined;
  getSitemaps(): string[];
}

/** The rules under `key`. All who ask at once share one `download`, which gives '' when the site has no rules. */
export type RobotsCache = (key: string, origin: string, download: () => Promise<string>) => Promise<RobotsRules>;

export function createRobotsCache(): RobotsCache {
  const known = new LRUCache<string, { rules: RobotsRules; freshUntil: number }>(CACHE);
  const loading = new Map<string, Promise<RobotsRules>>();

  async function load(key: string, origin: string, download: () => Promise<string>): Promise<RobotsRules> {
    try {
      const text = await download();
      const rules = await parseRobots(origin, text);
      known.set(key, { rules, freshUntil: Date.now() + FRESH_MS }, { size: text.length + 1 });
      return rules;
    } catch (error) {
      const old = known.get(key);
      if (!old) throw error;
      old.freshUntil = Date.now() + RECHECK_MS;
      return old.rules;
    }
  }

  return async (key, origin, download) => {
    const entry = known.get(key);
    if (entry && entry.freshUntil > Date.now()) return entry.rules;
    const pending = loading.get(key) ?? load(key, origin, download).finally(() => loading.delete(key));
    loading.set(key, pending);
    return pending;
  };
}

export function disallowed(url: URL): SitegraphError {
  return new SitegraphError('ROBOTS', `${url.origin}/robots.txt does not allow ${url.pathname}.`, {
    hint: 'If you run the site or have leave to read it, set `robots: false` in its source, or pass --ignore-robots.',
  });
}

/** Our own client cannot read a site's robots.txt. A browser that can hands it over with `take`. */
export class UnreadRobots extends NeedsBrowser {
  constructor(
    { code, failure }: NeedsBrowser,
    readonly url: string,
    readonly take: (status: number, text: string) => Promise<unknown>,
  ) {
    super(code, failure.message, failure);
  }
}

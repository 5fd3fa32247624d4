import type { Cache, Scope } from '../contracts/cache.js';
import { digest } from '../contracts/json.js';
import { type Load, validatorsOf } from '../contracts/load.js';
import type { PageData, PageResult, Rendering } from '../contracts/page.js';
import { batchOf } from './batch.js';
import { allowsStale, isFresh, MISSING_TTL_MS } from './freshness.js';

type Entry = Exclude<PageResult, { state: 'failed' }>;

export const PAGE_TTL_MS = 5 * 60_000;

/** A fragment is no part of a request, unless it is a single-page app's route. */
export function pageAddress(address: string): string {
  const url = new URL(address);
  if (!/^#[!/]/.test(url.hash)) url.hash = '';
  return url.href;
}

/** Pages from the cache, else from a load in flight, else from one new run for each site. */
export async function loadPages(
  cache: Cache,
  scope: Scope,
  urls: string[],
  { keepMs = PAGE_TTL_MS, ...rendering }: Rendering & { keepMs?: number } = {},
): Promise<PageResult[]> {
  const addresses = urls.map(pageAddress);
  const results = new Map<string, PageResult>();
  const sites = new Map<string, Set<string>>();
  for (const url of addresses) {
    const { origin } = new URL(url);
    sites.set(origin, (sites.get(origin) ?? new Set()).add(url));
  }
  await Promise.all(
    [...sites].map(async ([origin, own]) => {
      const loaded = await loadSite(cache, scope, origin, [...own], keepMs, rendering);
      for (const [index, url] of [...own].entries()) results.set(url, loaded[index] as PageResult);
    }),
  );
  return addresses.map((url) => results.get(url) as PageResult);
}

async function loadSite(
  cache: Cache,
  scope: Scope,
  origin: string,
  urls: string[],
  keepMs: number,
  { render, waitFor }: Rendering,
): Promise<PageResult[]> {
  const keyspace = await cache.keyspace(scope, { name: origin, origin });
  const way = render === undefined && waitFor === undefined ? '' : digest([render ?? null, waitFor ?? null]);
  const keyOf = (url: string): string => `${keyspace}page${way}:${digest(url, 32)}`;
  const answers = (entry: Entry): boolean =>
    isFresh(scope, entry.fetchedAt, PAGE_TTL_MS) &&
    (entry.state === 'loaded' || entry.fetchedAt > scope.startedAt - MISSING_TTL_MS);
  const stored = await Promise.all(urls.map((url) => cache.get(keyOf(url), answers)));

  function keep(url: string, result: PageResult): void {
    // A shell that could not be rendered is half a failure, and failures are not cached.
    if (result.state === 'failed' || (result.state === 'loaded' && result.unrendered)) return;
    const final = result.state === 'loaded' ? pageAddress(result.snapshot.url) : url;
    for (const address of new Set([url, final]))
      if (address.startsWith(`${origin}/`)) cache.set(keyOf(address), result, keepMs);
  }

  // Nothing is awaited between the last look at the cache and the start of a flight, or two could start.
  const load = batchOf<PageData>(scope, (loads) => ({ task: 'page', url: loads[0]?.url, loads }));
  return await Promise.all(
    urls.map(async (url, at) => {
      const entry = cache.peek<Entry>(keyOf(url)) ?? stored[at];
      if (entry && answers(entry)) return apart(entry);
      const old = entry?.state === 'loaded' ? entry : undefined;
      const { result, outcome } = await cache.share(scope, keyOf(url), async () => {
        const { result: loaded, outcome } = await load({
          input: {},
          fields: [],
          url,
          render,
          waitFor,
          validators: old && validatorsFor(old, url),
        });
        const current = loaded.state === 'unchanged' ? { ...(old as PageData), fetchedAt: loaded.fetchedAt } : loaded;
        const result = current.state === 'loaded' ? { ...current, runId: outcome?.id } : current;
        keep(url, result);
        return { result, outcome };
      });
      if (outcome) scope.count(outcome);
      return old && result.state === 'failed' && allowsStale(scope, result.failure) ? { ...old, stale: true } : result;
    }),
  );
}

/** A Snapshot keeps the tree that is parsed from it, which is many times the size that the cache counts. */
function apart(entry: Entry): Entry {
  return entry.state === 'loaded' ? { ...entry, snapshot: { ...entry.snapshot } } : entry;
}

/** "Not modified" would vouch for a shell and not for what filled it; and a redirect may now lead elsewhere. */
function validatorsFor({ snapshot }: PageData, url: string): Load['validators'] {
  return snapshot.rendered || snapshot.url !== url ? undefined : validatorsOf(snapshot);
}

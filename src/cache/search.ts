import type { Cache, Scope } from '../contracts/cache.js';
import { type Failure, SitegraphError } from '../contracts/failure.js';
import { digest } from '../contracts/json.js';
import type { SearchHit, SearchResult } from '../contracts/page.js';
import { allowsStale, isFresh } from './freshness.js';
import { PAGE_TTL_MS } from './pages.js';

type Entry = SearchResult & { fetchedAt: number };

/** A search has no profile. Its key names where hits come from, so that a change of settings is not answered from the cache. */
export async function loadSearch(
  cache: Cache,
  scope: Scope,
  input: { text: string; first: number },
  backends: unknown,
): Promise<SearchResult> {
  const key = `search:1:${digest([input, backends], 32)}`;
  const answers = ({ fetchedAt }: Entry): boolean => isFresh(scope, fetchedAt, PAGE_TTL_MS);
  const old = await cache.get(key, answers);
  if (old && answers(old)) return old;
  const outcome = await cache.share(scope, key, () => scope.submit({ task: 'search', input }));
  scope.count(outcome);
  if (outcome.output === undefined) {
    const failure = outcome.failure as Failure;
    if (!old || !allowsStale(scope, failure)) throw SitegraphError.from(failure);
    return {
      hits: old.hits,
      warnings: [{ code: 'STALE', message: `These hits are from an earlier search. ${failure.message}` }],
    };
  }
  const result = { hits: outcome.output as unknown as SearchHit[], warnings: outcome.warnings };
  if (!result.warnings.some(({ code }) => code === 'TRUNCATED'))
    cache.set(key, { ...result, fetchedAt: Date.now() }, PAGE_TTL_MS);
  return result;
}

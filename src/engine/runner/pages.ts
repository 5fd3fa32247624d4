import { loadPages } from '../../cache/pages.js';
import { loadSearch } from '../../cache/search.js';
import type { Cache } from '../../contracts/cache.js';
import type { Pages } from '../../contracts/services.js';
import type { FullDeps } from '../run/deps.js';

/** The readers and the crawler are loaded on first use. */
export function createPages(cache: Cache, deps: FullDeps): Pages {
  return {
    load: (scope, urls, rendering) => loadPages(cache, scope, urls, rendering),
    views: async () => (await import('../views/page-views.js')).pageViews,
    search: (scope, text, first) =>
      loadSearch(cache, scope, { text, first }, [deps.searxng ?? null, deps.searchEngines ?? null]),
    async *crawl(scope, input) {
      yield* (await import('../tasks/crawl/index.js')).crawl(cache, deps, scope, input);
    },
  };
}

import type { CrawlEvent, CrawlInput } from '../contracts/crawl.js';
import { failureOf, SitegraphError } from '../contracts/failure.js';
import { type Context, given } from './context.js';
import type { Path } from './reply.js';
import { openBranch, type ScopeArgs } from './scope.js';

/** What stops a crawl comes as its last event, since a subscription's stream has no way to carry an error's code. */
export async function* followCrawl(
  { profile, policy, ...input }: ScopeArgs & { url: string },
  context: Context,
  path: Path,
): AsyncGenerator<CrawlEvent | SitegraphError> {
  try {
    // A crawl looks for changes, so it asks the site about each page unless the caller says otherwise.
    const branch = openBranch(context, { profile, policy: { maxAgeSeconds: 0, ...given(policy ?? {}) } }, path);
    yield* context.services.pages.crawl(branch, given(input) as CrawlInput);
  } catch (error) {
    yield SitegraphError.from(failureOf(error));
  }
}

export function crawlEvent(event: CrawlEvent | SitegraphError, { reply }: Context, path: Path): CrawlEvent {
  if (event instanceof SitegraphError) throw event;
  for (const warning of event.warnings ?? []) reply.warn(warning, path);
  return event;
}

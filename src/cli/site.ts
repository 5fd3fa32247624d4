import type { Catalog, Source } from '../contracts/source.js';
import { isWebAddress } from '../contracts/url-template.js';
import { UsageError } from './command.js';

export interface NamedSite {
  origin: string;
  url: string;
  source?: Source;
}

/** The site that an argument means: a source's name, or any address. */
export function siteOf(given: string, { sources }: Catalog): NamedSite {
  const named = sources.get(given);
  if (named) return { origin: new URL(named.origin).origin, url: named.login?.url ?? named.origin, source: named };
  if (!isWebAddress(given)) {
    throw new UsageError(
      `"${given}" is neither an address nor a source. The sources are: ${[...sources.keys()].join(', ') || 'none'}.`,
    );
  }
  const { origin, href } = new URL(given);
  const source = [...sources.values()].find((one) => new URL(one.origin).origin === origin);
  return { origin, url: href === `${origin}/` ? (source?.login?.url ?? href) : href, source };
}

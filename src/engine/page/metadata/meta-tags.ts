import type { JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { all, documentOf, memoize } from '../dom.js';
import { addProperty, listed, tokensOf } from './items.js';

const OPEN_GRAPH = /^(?:og|fb|article|product|book|books|profile|music|video|place|business):/;

const tagsOf = memoize((snapshot: Snapshot): { openGraph: JsonObject; meta: JsonObject } => {
  const tags = { openGraph: {}, meta: {} };
  const seen = new Set<string>();
  const add = (name: string, content: string | undefined): void => {
    const value = content?.trim();
    if (!value || seen.has(`${name} ${value}`)) return;
    seen.add(`${name} ${value}`);
    addProperty(OPEN_GRAPH.test(name) ? tags.openGraph : tags.meta, name, value);
  };
  for (const { name, attribs } of snapshot.kind === 'html' ? all(documentOf(snapshot), 'link, meta') : []) {
    if (name === 'link' && attribs.rel?.toLowerCase() === 'canonical') add('canonical', attribs.href);
    if (name !== 'meta') continue;
    for (const key of [...tokensOf(attribs.property), attribs.name?.trim()]) {
      if (key) add(key.toLowerCase(), attribs.content ?? attribs.value);
    }
  }
  return tags;
});

/** OpenGraph tags by their whole name, such as `og:title` and `product:price:amount`. */
export const openGraphOf = memoize((snapshot: Snapshot): JsonObject => tagsOf(snapshot).openGraph);

/** The other meta tags by their name in lower case, and the `canonical` link. */
export const metaTagsOf = memoize((snapshot: Snapshot): JsonObject => tagsOf(snapshot).meta);

/** The contents of the meta tags with these names, of either kind, in the order of the names. */
export function metaContents(snapshot: Snapshot, ...names: string[]): string[] {
  const { openGraph, meta } = tagsOf(snapshot);
  return names.flatMap((name) => listed(openGraph[name] ?? meta[name])).map(String);
}

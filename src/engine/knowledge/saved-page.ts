import { z } from 'zod';
import { JsonObjectSchema } from '../../contracts/json.js';
import type { Credentials } from '../../contracts/profile.js';
import type { HeaderMap, Snapshot } from '../../contracts/snapshot.js';
import { withoutPageTokens } from '../page/scrub.js';

/** In characters. No larger page is kept in the store. */
export const LARGEST_PAGE = 1_000_000;

/** A whole page as it is kept, in the store or as a fixture: with no secret, no token and no header but its language. */
export const SavedPage = z.object({
  url: z.string(),
  kind: z.enum(['html', 'json', 'xml', 'text']),
  rendered: z.boolean(),
  language: z.string().optional(),
  encoding: z.string().optional(),
  /** What "yesterday" on the page is counted from. */
  fetchedAt: z.iso.datetime(),
  body: z.string(),
});
export type SavedPage = z.infer<typeof SavedPage>;

/** A page with the values that were accepted on it: one record, or a list's first rows. */
export const WholeExample = z.object({ page: SavedPage, records: z.array(JsonObjectSchema), contract: z.string() });
export type WholeExample = z.infer<typeof WholeExample>;

/** Nothing for a file that is not text. */
export function savedPageOf(snapshot: Snapshot, { redact }: Credentials): SavedPage | undefined {
  const { url, kind, rendered, headers, fetchedAt, body } = snapshot;
  if (kind === 'pdf' || kind === 'binary') return undefined;
  return {
    url: withoutPageTokens(redact(url, url)),
    kind,
    rendered,
    language: headers['content-language'],
    encoding: snapshot.encoding,
    fetchedAt: new Date(fetchedAt).toISOString(),
    body: withoutPageTokens(redact(body, url)),
  };
}

export function snapshotOfSaved({ url, kind, rendered, language, encoding, fetchedAt, body }: SavedPage): Snapshot {
  const headers: HeaderMap = language ? { 'content-language': language } : {};
  return {
    url,
    status: 200,
    headers,
    kind,
    body,
    ...(encoding && { encoding }),
    rendered,
    fetchedAt: Date.parse(fetchedAt),
  };
}

/** How a page was reached. What a model found on one view says nothing of another. */
export const VIEWS = ['static', 'rendered', 'staged'] as const;
export type View = (typeof VIEWS)[number];

export function viewOf({ staged, rendered }: Snapshot): View {
  return staged ? 'staged' : rendered ? 'rendered' : 'static';
}

/** The documents of one operation and profile: its remembered values, a page that its selectors read, and a model's pages. */
export type ExampleKind = 'values' | 'selectors' | View;

export function exampleKey(kind: ExampleKind, operation: string, profile = ''): string {
  return `${kind} ${operation} ${profile}`;
}

import { z } from 'zod';
import type { Failure, Warning } from './failure.js';
import { JsonObjectSchema, JsonSchema } from './json.js';
import type { FieldResults } from './reading.js';
import type { Snapshot } from './snapshot.js';

/** Where a page of a list is. `by` names the way of reading that made it, and that alone can follow it. */
export const PageCursor = z.object({
  by: z.string(),
  /** An API's own cursor, or the encrypted request for a page that is asked for by POST. */
  token: JsonSchema.optional(),
  url: z.string().optional(),
  /** Rows to pass over, in a list that grows by scrolling or clicking. */
  skip: z.int().optional(),
  /** The cookies that the pages before it set, encrypted. */
  session: z.string().optional(),
});
export type PageCursor = z.infer<typeof PageCursor>;

/** What lets a site answer "not modified". */
export const Validators = z.object({ etag: z.string().optional(), lastModified: z.string().optional() });
export type Validators = z.infer<typeof Validators>;

/** One record, or one page of a list, to be read. */
export const Load = z.object({
  input: JsonObjectSchema,
  /** The selected fields. They decide how far to climb; a loaded page is still read whole. */
  fields: z.array(z.string()),
  /** The record's page, when a list gave it and no template does. */
  url: z.string().optional(),
  /** What a list's row showed of this record, as a further example and a check. */
  row: JsonObjectSchema.optional(),
  cursor: PageCursor.optional(),
  /** How many rows are wanted, for lists that have no pages of their own. */
  limit: z.int().optional(),
  validators: Validators.optional(),
  /** The adapter's answer is still fresh, and lacked these fields. */
  pastApi: z.boolean().optional(),
  /** For `page`: true for the browser always, false for never. */
  render: z.boolean().optional(),
  /** For `page`: CSS that the rendered page must come to match. */
  waitFor: z.string().optional(),
});
export type Load = z.infer<typeof Load>;

interface Seen {
  /** Epoch milliseconds. */
  fetchedAt: number;
  /** Of the page that gave the values of tier HTML. */
  validators?: Validators;
}

export interface RecordData extends Seen {
  state: 'loaded';
  fields: FieldResults;
}

export interface ListData extends Seen {
  state: 'loaded';
  /** A field that the list does not show has no entry. */
  rows: FieldResults[];
  /** Rows left out because their key could not be read. */
  skipped: Failure[];
  next?: PageCursor;
  /** Why the list stops here, though the page says that it goes on. */
  unreached?: Failure;
  /** Signs of rows that the list does not give. */
  warnings?: Warning[];
}

/** `evidence` is the page's own words, where an agent found that there is none. */
export type Loaded<Data> =
  Data | { state: 'missing'; fetchedAt: number; evidence?: string } | { state: 'failed'; failure: Failure };

/** What the engine answers. `unchanged` means that the validators still hold. */
export type LoadOutcome<Data> = Loaded<Data> | { state: 'unchanged'; fetchedAt: number };

export function validatorsOf({ headers }: Snapshot): Validators | undefined {
  const { etag, 'last-modified': lastModified } = headers;
  return etag || lastModified ? { etag, lastModified } : undefined;
}

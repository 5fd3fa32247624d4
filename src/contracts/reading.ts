import type { Failure, Warning } from './failure.js';
import type { Json, JsonObject } from './json.js';
import type { Tier } from './tier.js';

/** What the judge made of a learned rule's reading. Adapters and selectors have none. */
export interface Judged {
  /** The chance that the reading is right; of a failed one, that its first choice is. */
  confidence?: number;
  /** The answers that the page allows, the likeliest first, where it allows more than one. Null is "it has none". */
  choices?: Json[];
}

/** Something that looks like a row, and that was not taken for one. */
export interface UnsureRow {
  /** What the list's rules read in it. */
  values: JsonObject;
  /** The start of its text. */
  text: string;
  /** The chance that it is a row. */
  confidence: number;
}

/** What one Snapshot or one API reply says about one field. Nothing turns a failure into null or `[]`. */
export type Reading = Judged &
  (
    | {
        state: 'found';
        value: Json;
        locator?: string;
        evidence?: string;
        inferred?: boolean;
        warning?: Warning;
        /** The records that code gave for a link, in place of bare keys. */
        embedded?: Record<string, unknown>[];
      }
    | {
        state: 'absent';
        locator?: string;
        evidence?: string;
        /** Nothing matched, which shows that there is no value only if this is the right page, and all of it. */
        unmatched?: boolean;
      }
    | { state: 'failed'; failure: Failure }
  );

/** By field name. A field that no rule covers has no entry. */
export type Readings = Record<string, Reading>;

/** How a list goes on from one page. */
export type NextPage =
  | { kind: 'url'; url: string }
  /** A control with no address: "load more", or a next button in an application. */
  | { kind: 'click'; css: string; scripted?: true }
  | { kind: 'scroll' };

/** What one Snapshot says about a list. */
export type ListReading =
  | {
      state: 'found';
      /** Empty only when the page shows signs of being an empty list. */
      rows: Readings[];
      unsure?: UnsureRow[];
      next?: NextPage;
      /** CSS that matches the rows, so that a browser can find the box that scrolls. */
      rowsCss?: string;
    }
  | { state: 'failed'; failure: Failure };

/** Where a value came from. */
export interface Provenance {
  tier: Tier;
  url: string;
  /** Epoch milliseconds. */
  fetchedAt: number;
  runId: string;
  locator?: string;
  evidence?: string;
  inferred?: boolean;
  /** The chance that a learned value is right. */
  confidence?: number;
  /** Older than the caller asked for, and served because the site is down. */
  stale?: boolean;
}

/** What came with a link of the records that it leads to, by their keys. `null` says that one has no such value. */
export type LinkedValues = Record<string, JsonObject>;

/** A reading that the ladder has accepted, or given up on. */
export type FieldResult =
  | { state: 'found'; value: Json; from: Provenance; warning?: Warning; linked?: LinkedValues }
  | { state: 'absent'; from: Provenance }
  | { state: 'failed'; failure: Failure };

/** One record's results, by field name. */
export type FieldResults = Record<string, FieldResult>;

/** The plain values of a record. A failed field is left out, since null would say that the site has none. */
export function valuesOf(results: FieldResults | Readings): JsonObject {
  const known = Object.entries<FieldResult | Reading>(results).filter(([, result]) => result.state !== 'failed');
  return Object.fromEntries(known.map(([name, result]) => [name, result.state === 'found' ? result.value : null]));
}

/** The failures among these readings, results or outcomes. */
export function failuresIn(results: ({ state: string; failure?: Failure } | undefined)[]): Failure[] {
  return results.flatMap((result) => (result?.state === 'failed' ? (result.failure ?? []) : []));
}

/** Whether any of a record's fields is in this state. */
export function hasState(record: FieldResults | Readings, state: Reading['state']): boolean {
  return Object.values<FieldResult | Reading>(record).some((result) => result.state === state);
}

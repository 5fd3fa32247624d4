import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { filterEntries, type Json, type JsonObject, JsonObjectSchema, stableJson } from '../../contracts/json.js';
import { type ApiState, newApiState } from './api-state.js';
import { Backoff } from './backoff.js';

export const MOST_ROWS = 30;
const MOST = { pages: 6, marks: 4000, characters: 100_000 } as const;
/** A remembered page gives way to a newer one after this long, since old values are less likely to be found again. */
const FRESH_MS = 3_600_000;
/** How many remembered pages should have a value for each field. */
const WITNESSES = 3;

/** A page, and the values that were last verified on it: one record, or a list's first rows. */
const KnownPage = z.object({
  url: z.string(),
  rendered: z.boolean(),
  at: z.number(),
  records: z.array(JsonObjectSchema),
});
export type KnownPage = z.infer<typeof KnownPage>;

/** Where a hand-written selector has found its value. */
const Place = z.object({ around: z.array(z.number()), labels: z.array(z.string()), records: z.int() });
export type Place = z.infer<typeof Place>;

export const StoredValues = z.object({
  /** By field: a digest of how the author defined it when its values were read. */
  meanings: z.record(z.string(), z.string()),
  pages: z.array(KnownPage),
  places: z.record(z.string(), Place),
  marks: z.array(z.number()),
  /** The list has had a next page. */
  paged: z.boolean(),
});
export type StoredValues = z.infer<typeof StoredValues>;

/** A repair that came to nothing, so that the same signs are not looked into again at once. */
export interface Inquiry {
  /** Digests of the markup of the pages that it was tried on. */
  layouts: string[];
  backoff: Backoff;
  /** By field: why its reading must not be served. */
  doubts: Record<string, string>;
}

/** What an operation's pages have been like for one profile. Its pages, places and marks are stored, in batches. */
export class Memory {
  pages: KnownPage[];
  readonly places: Record<string, Place>;
  /** The kinds of element that its pages have had. */
  readonly marks: Set<number>;
  paged: boolean;
  /** By field: the last run that found a value for it. */
  readonly foundBy = new Map<string, string>();
  /** Counts the odd pages in a row that turned out to be no change of the site. */
  readonly oddPages: Backoff;
  /** By the layers in force and the signs. */
  readonly inquiries = new LRUCache<string, Inquiry>({ max: 50 });
  readonly api: ApiState;

  /** What was read under another selector, type or example is not what the field means now. */
  constructor(
    private readonly meanings: Record<string, string>,
    stored: StoredValues | undefined,
    clock: () => number,
    /** Stores what `values` gives, soon. */
    private readonly saveSoon: (values: () => StoredValues) => void,
  ) {
    const current = <Value>(byField: Record<string, Value>): Record<string, Value> =>
      filterEntries(byField, (_, name) => stored?.meanings[name] === meanings[name]);
    this.pages = (stored?.pages ?? [])
      .map((page) => ({ ...page, records: page.records.map(current) }))
      .filter(({ records }) => records.some((record) => Object.keys(record).length));
    this.places = current(stored?.places ?? {});
    this.marks = new Set(stored?.marks);
    this.paged = stored?.paged ?? false;
    this.oddPages = new Backoff('oddPage', clock);
    this.api = newApiState(clock);
  }

  pageAt(url: string, rendered: boolean): KnownPage | undefined {
    return this.pages.find((page) => page.url === url && page.rendered === rendered);
  }

  /** Keeps a page if it is known already, or adds something: room, a rare field, or freshness. Says whether it did. */
  keep(seen: KnownPage): boolean {
    const page = { ...seen, records: seen.records.slice(0, MOST_ROWS) };
    const same = this.pageAt(page.url, page.rendered);
    const leaving = same ?? (this.pages.length < MOST.pages ? undefined : this.weakerThan(page));
    if (!leaving && this.pages.length >= MOST.pages) return false;
    const text = stableJson(page.records);
    if (text.length > MOST.characters) return false;
    if (same && same.at > page.at - FRESH_MS && stableJson(same.records) === text) return true;
    this.pages = [page, ...this.pages.filter((other) => other !== leaving)];
    this.save();
    return true;
  }

  drop(url: string): void {
    this.pages = this.pages.filter((page) => page.url !== url);
    this.save();
  }

  addMarks(marks: Iterable<number>): void {
    const before = this.marks.size;
    for (const mark of marks) if (this.marks.size < MOST.marks) this.marks.add(mark);
    if (this.marks.size > before) this.save();
  }

  save(): void {
    this.saveSoon(() => ({
      meanings: this.meanings,
      pages: this.pages,
      places: this.places,
      paged: this.paged,
      marks: [...this.marks],
    }));
  }

  /** The oldest page that no field needs as a witness, if the new one is worth more. */
  private weakerThan(page: KnownPage): KnownPage | undefined {
    const isRare = (name: string, most: number): boolean =>
      this.pages.filter((other) => shows(other, name)).length <= most;
    const names = Object.keys(this.meanings);
    const spare = this.pages.findLast((other) => !names.some((name) => shows(other, name) && isRare(name, WITNESSES)));
    const addsWitness = names.some((name) => shows(page, name) && isRare(name, WITNESSES - 1));
    return spare && (addsWitness || spare.at < page.at - FRESH_MS) ? spare : undefined;
  }
}

export function isValue(value: Json | undefined): boolean {
  return value !== undefined && value !== null && !(Array.isArray(value) && !value.length);
}

export function shows({ records }: { records: JsonObject[] }, name: string): boolean {
  return records.some((record) => isValue(record[name]));
}

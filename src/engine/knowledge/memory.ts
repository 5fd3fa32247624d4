import { z } from 'zod';
import { digest } from '../../contracts/digest.js';
import { entryOf } from '../../contracts/entry-of.js';
import { type Json, type JsonObject, JsonObjectSchema, stableJson } from '../../contracts/json.js';
import type { Revision } from '../../contracts/revision.js';
import type { Operation } from '../../contracts/source.js';
import { backgroundOf } from '../../store/background.js';
import { collection } from '../../store/collection.js';
import { memoize } from '../page/memoize.js';
import { type FullDeps, shared } from '../run/deps.js';
import { historyKey, keyOf, type Subject } from './in-force.js';
import { Variety } from './variety.js';

export const MOST_ROWS = 30;
const MOST = { pages: 6, marks: 4000, characters: 100_000 } as const;
/** A remembered page gives way to a newer one after this long, since old values are less likely to be found again. */
const FRESH_MS = 3_600_000;
/** So many remembered pages should have a value for each field. */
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

const Stored = z.object({
  /** By field: a digest of how the author defined it when its values were read. */
  meanings: z.record(z.string(), z.string()),
  pages: z.array(KnownPage),
  places: z.record(z.string(), Place),
  marks: z.array(z.number()),
  /** The list has had a next page. */
  paged: z.boolean(),
});
type Stored = z.infer<typeof Stored>;

const memoriesOf = shared(({ store }) => ({
  stored: collection(store.records, { name: 'remembered-pages', schema: Stored }),
  loaded: new Map<string, Promise<Memory>>(),
}));

const meaningsOf = memoize(({ shape, read, examples }: Operation): Record<string, string> => {
  const taught = (name: string): unknown =>
    examples.map(({ records }) => records.map((record) => record[name] ?? null));
  return Object.fromEntries(
    shape.fields.map(({ name, type }) => [name, digest([type, read[name] ?? taught(name)], 8)]),
  );
});

/** What an operation's pages have been like for one profile. It is kept in memory, and stored in batches. */
export class Memory {
  pages: KnownPage[];
  readonly places: Record<string, Place>;
  /** The kinds of element that its pages have had. */
  readonly marks: Set<number>;
  paged: boolean;
  /** By field: the last run that found a value for it. */
  readonly foundBy = new Map<string, string>();
  readonly variety: Variety;

  /** What was read under another selector, type or example is not what the field means now. */
  constructor(
    private readonly deps: FullDeps,
    readonly key: string,
    private readonly meanings: Record<string, string>,
    stored?: Stored,
  ) {
    const current = <Value>(byField: Record<string, Value>): Record<string, Value> =>
      Object.fromEntries(Object.entries(byField).filter(([name]) => stored?.meanings[name] === meanings[name]));
    this.pages = (stored?.pages ?? []).map((page) => ({ ...page, records: page.records.map(current) }));
    this.places = current(stored?.places ?? {});
    this.marks = new Set(stored?.marks);
    this.paged = stored?.paged ?? false;
    this.variety = new Variety(deps.clock);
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
    const { deps, key, meanings } = this;
    backgroundOf(deps).save(`memory ${key}`, () => {
      const { pages, places, paged } = this;
      return memoriesOf(deps).stored.put(
        key,
        deps.credentials.redact({ meanings, pages, places, paged, marks: [...this.marks] }),
      );
    });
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

export function memoryOf(subject: Subject): Promise<Memory> {
  const { run, operation } = subject;
  const { stored, loaded } = memoriesOf(run.deps);
  const key = `${keyOf(subject)} ${run.request.profile ?? ''}`;
  return entryOf(loaded, `${key} ${operation.contract}`, async () => {
    const kept = await stored.get(key).catch(run.deps.report);
    return new Memory(run.deps, key, meaningsOf(operation), kept ?? undefined);
  });
}

/** Forgets the values that a revision has read, for every profile: a wrong one must not teach the next repair. */
export async function forgetSince(deps: FullDeps, revision: Revision): Promise<void> {
  const { stored, loaded } = memoriesOf(deps);
  const prefix = `${historyKey(revision)} `;
  const isKept = ([name]: [string, Json]): boolean => !Object.hasOwn(revision.rules?.fields ?? {}, name);
  const cleaned = (page: KnownPage): KnownPage =>
    page.at < revision.at
      ? page
      : { ...page, records: page.records.map((record) => Object.fromEntries(Object.entries(record).filter(isKept))) };
  await backgroundOf(deps).flush();
  for (const { key, value } of await stored.list({ prefix }))
    await stored.put(key, { ...value, pages: value.pages.map(cleaned) });
  for (const key of loaded.keys()) if (key.startsWith(prefix)) loaded.delete(key);
}

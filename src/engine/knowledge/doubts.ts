import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { Doubt, kindOf, mostTellingFirst } from '../../contracts/doubt.js';
import { JsonObjectSchema, stableJson } from '../../contracts/json.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Catalog } from '../../contracts/source.js';
import type { Owner } from './examples.js';
import { KeptPages } from './kept-pages.js';
import { operationKey, type Sealed, type Shelf, sealed } from './shelf.js';

export const StoredDoubt = Doubt.extend({
  /** The names of the values in `row` that tell it from the page's other rows. */
  marks: z.array(z.string()).default([]),
  /** For something with no value of its own to be named by: what says that it is no row. */
  notRow: JsonObjectSchema.optional(),
  page: z.string().optional(),
  /** A model has been asked, and could not settle it. */
  asked: z.boolean().optional(),
});
export type StoredDoubt = z.infer<typeof StoredDoubt>;

/** Doubts hold while the operation's contract does. */
const Doubts = z.object({ contract: z.string(), doubts: z.array(StoredDoubt) });
type Doubts = z.infer<typeof Doubts>;

/** For each operation and profile. */
const MOST = { ofAKind: 10, doubts: 60, pages: 10 } as const;
/** Every page that is read looks for doubts to close. This is how soon those of another process are noticed. */
const RELOAD_MS = 2000;

/** The doubts of each operation and profile, with their pages. They quote those pages, so all are encrypted. */
export class DoubtStore {
  readonly #stored: Sealed<Doubts>;
  readonly #pages: KeptPages;
  readonly #recent = new LRUCache<string, Promise<StoredDoubt[]>>({ max: 5000, ttl: RELOAD_MS });

  constructor(
    private readonly shelf: Shelf,
    private readonly catalog: Catalog,
  ) {
    this.#stored = sealed(shelf, 'doubts', Doubts);
    this.#pages = new KeptPages(shelf, 'doubt-pages');
  }

  /** Of one source or of all, under every profile: the open ones, the most telling first, and then the settled. */
  async list(name?: string): Promise<StoredDoubt[]> {
    const all: StoredDoubt[] = [];
    for (const source of this.catalog.sources.values()) {
      if (name !== undefined && source.name !== name) continue;
      for (const key of await this.#stored.keys(`${source.name}/`)) {
        const stored = await this.#stored.get(key).catch(() => undefined);
        const isCurrent = ({ operation }: Doubt): boolean =>
          source.operations[operation]?.contract === stored?.contract;
        all.push(...(stored?.doubts.filter(isCurrent) ?? []));
      }
    }
    return [...mostTellingFirst(all.filter(({ settled }) => !settled)), ...all.filter(({ settled }) => settled)];
  }

  /** What cannot be decrypted is raised again by later reads. */
  async of(owner: Owner): Promise<StoredDoubt[]> {
    return currentIn(await this.#stored.get(keyOf(owner)).catch(() => undefined), owner);
  }

  /** Whether a page has an open doubt, as far as was known a moment ago. */
  async isInDoubt(owner: Owner, url: string): Promise<boolean> {
    const recent = this.#recent.get(keyOf(owner)) ?? this.of(owner);
    if (!this.#recent.has(keyOf(owner))) this.#recent.set(keyOf(owner), recent);
    return (await recent).some((doubt) => doubt.url === url && !doubt.settled);
  }

  pageOf(owner: Owner, doubt: StoredDoubt): Promise<Snapshot | undefined> {
    return this.#pages.get(keyOf(owner), doubt);
  }

  /**
   * Keeps the doubts that a page raises, as far as there is room, and closes its earlier ones of kinds that it no longer
   * raises. Gives all that are open.
   */
  async raise(owner: Owner, snapshot: Snapshot, given: StoredDoubt[]): Promise<StoredDoubt[]> {
    const raised = this.shelf.credentials.redact(given);
    const before = await this.of(owner);
    let after = withRaised(before, snapshot.url, raised);
    if (stableJson(after) !== stableJson(before)) {
      const pages = new Set(after.flatMap(({ page, settled }) => (settled ? [] : (page ?? []))));
      const isNew = after.some(({ id, page, settled }) => !page && !settled && raised.some((each) => each.id === id));
      const page = isNew && pages.size < MOST.pages ? await this.#pages.keep(keyOf(owner), snapshot) : undefined;
      const paged = raised.map((doubt) => ({ ...doubt, page }));
      after = await this.update(owner, (doubts) => withRaised(doubts, snapshot.url, paged));
      await this.#pages.prune(keyOf(owner), [{ page }], after);
    }
    return after.filter(({ settled }) => !settled);
  }

  /** Atomic across processes. `change` may be called again, so it must have no side effects. */
  async update(owner: Owner, change: (doubts: StoredDoubt[]) => StoredDoubt[]): Promise<StoredDoubt[]> {
    const key = keyOf(owner);
    let before: StoredDoubt[] = [];
    await this.#stored.get(key).catch(() => this.#stored.delete(key));
    const { doubts } = await this.#stored.update(key, (old) => {
      before = old?.doubts ?? [];
      return { contract: owner.operation.contract, doubts: trimmed(change(currentIn(old, owner))) };
    });
    this.#recent.delete(key);
    await this.#pages.prune(key, before, doubts);
    return doubts;
  }
}

function keyOf(owner: Owner): string {
  return `${operationKey(owner)} ${encodeURIComponent(owner.profile ?? '')}`;
}

function currentIn(stored: Doubts | undefined, { operation }: Owner): StoredDoubt[] {
  return stored?.contract === operation.contract ? stored.doubts : [];
}

/** A doubt stays as it was first asked for as long as its page raises any of its kind, so that its id stays good. */
function withRaised(known: StoredDoubt[], url: string, raised: StoredDoubt[]): StoredDoubt[] {
  const kinds = new Set(raised.map(kindOf));
  let doubts = known.map((doubt) =>
    doubt.url === url && !kinds.has(kindOf(doubt)) ? { ...doubt, settled: true } : doubt,
  );
  for (const doubt of raised) {
    const open = doubts.filter(({ settled }) => !settled);
    const ofItsKind = open.filter((other) => kindOf(other) === kindOf(doubt));
    // The first of a kind always has room, since each error in doubt names one of its kind.
    const isFull = ofItsKind.length >= (open.length < MOST.doubts ? MOST.ofAKind : 1);
    if (!isFull && !open.some(({ id }) => id === doubt.id))
      doubts = [...doubts.filter(({ id }) => id !== doubt.id), doubt];
  }
  return doubts;
}

/** Settled doubts give up their room and their pages to open ones, the oldest first. */
function trimmed(doubts: StoredDoubt[]): StoredDoubt[] {
  const kept = [...doubts];
  const isOver = (): boolean =>
    kept.length > MOST.doubts || new Set(kept.flatMap(({ page }) => page ?? [])).size > MOST.pages;
  for (const doubt of doubts) if (doubt.settled && isOver()) kept.splice(kept.indexOf(doubt), 1);
  return kept;
}

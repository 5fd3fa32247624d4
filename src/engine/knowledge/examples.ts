import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { byName, digest, type Json, type JsonObject, mapValues } from '../../contracts/json.js';
import { isByModel, type Layer, type Revision } from '../../contracts/revision.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Operation, Subject } from '../../contracts/source.js';
import { collection } from '../../store/collection.js';
import { memoize } from '../page/dom.js';
import { type KnownPage, Memory, StoredValues } from './memory.js';
import { type ExampleKind, exampleKey, LARGEST_PAGE, savedPageOf, VIEWS, WholeExample } from './saved-page.js';
import { operationKey, operationKeyOf, type Sealed, type Shelf, sealed } from './shelf.js';
import type { Upgrade } from './upgrade.js';

/** An operation, as one profile or an anonymous visitor reads it. */
export interface Owner extends Subject {
  profile?: string;
}

/** Callers choose what a model is asked, so its pages are kept for only so many operations, the latest. */
const MOST_MODEL_DOCUMENTS = 50;

const meaningsOf = memoize(({ shape, read, examples }: Operation): Record<string, string> => {
  const taught = (name: string): unknown =>
    examples.map(({ records }) => records.map((record) => record[name] ?? null));
  return byName(shape.fields, ({ name, type }) => digest([type, read[name] ?? taught(name)], 8));
});

/** The store of examples: pages, and the values that were accepted on them. They may be a profile's own, so all are encrypted. */
export class ExampleStore {
  readonly #values: Sealed<StoredValues>;
  readonly #pages: Sealed<WholeExample[]>;
  readonly #memories = new LRUCache<string, Promise<Memory>>({ max: 5000 });

  constructor(
    private readonly shelf: Shelf,
    private readonly upgrade: Upgrade,
  ) {
    this.#values = sealed(shelf, 'examples', StoredValues);
    this.#pages = sealed(shelf, 'examples', z.array(WholeExample));
  }

  /** `answered` is the layer that answers have taught. What its fields read before it, they may have read wrongly. */
  memoryOf(owner: Owner, answered?: Layer): Promise<Memory> {
    const key = exampleKey('values', operationKey(owner), owner.profile);
    const name = `${key} ${owner.operation.contract} ${answered?.answers ?? ''}`;
    const memory = this.#memories.get(name) ?? this.#load(key, owner.operation, answered);
    this.#memories.set(name, memory);
    return memory;
  }

  /** Newest first. What cannot be decrypted is seen again on later visits. */
  async pages(owner: Owner, kind: Exclude<ExampleKind, 'values'>): Promise<WholeExample[]> {
    await this.upgrade.done();
    if (kind === 'selectors') await this.shelf.background.flush();
    else await this.upgrade.adoptPages(owner, kind);
    const kept = await this.#pages.get(exampleKey(kind, operationKey(owner), owner.profile)).catch(() => undefined);
    return kept?.filter(({ contract }) => contract === owner.operation.contract) ?? [];
  }

  /** Nothing for a page that is too large to keep, or not text. */
  exampleOf({ operation }: Owner, snapshot: Snapshot, records: JsonObject[]): WholeExample | undefined {
    const { credentials } = this.shelf;
    const page = snapshot.body.length <= LARGEST_PAGE ? savedPageOf(snapshot, credentials) : undefined;
    return page && { page, records: credentials.redact(records), contract: operation.contract };
  }

  async keepPages(owner: Owner, kind: Exclude<ExampleKind, 'values'>, examples: WholeExample[]): Promise<void> {
    const key = exampleKey(kind, operationKey(owner), owner.profile);
    await this.#pages.put(key, examples);
    if (kind === 'selectors') return;
    const order = collection(this.shelf.records, { name: 'example-order', schema: z.array(z.string()) });
    const keys = await order.update('keys', (old = []) =>
      [...new Set([key, ...old])].slice(0, MOST_MODEL_DOCUMENTS + 1),
    );
    if (keys[MOST_MODEL_DOCUMENTS]) await this.#pages.delete(keys[MOST_MODEL_DOCUMENTS]);
  }

  /** Forgets, for every profile, the values that a revision has read or was made from: a wrong one must teach nothing more. */
  async forget(revision: Revision): Promise<void> {
    const prefixOf = (kind: ExampleKind): string => exampleKey(kind, operationKeyOf(revision));
    const isKept = ([name]: [string, Json]): boolean => !Object.hasOwn(revision.rules?.fields ?? {}, name);
    const cleaned = (page: KnownPage): KnownPage =>
      page.at < revision.at
        ? page
        : { ...page, records: page.records.map((record) => Object.fromEntries(Object.entries(record).filter(isKept))) };
    await this.shelf.background.flush();
    for (const key of await this.#values.keys(prefixOf('values'))) {
      const stored = await this.#values.get(key).catch(() => undefined);
      if (stored) await this.#values.put(key, { ...stored, pages: stored.pages.map(cleaned) });
    }
    for (const name of [...this.#memories.keys()]) if (name.startsWith(prefixOf('values'))) this.#memories.delete(name);
    for (const view of isByModel(revision) ? VIEWS : [])
      for (const key of await this.#pages.keys(prefixOf(view))) await this.#pages.delete(key);
  }

  async #load(key: string, operation: Operation, answered?: Layer): Promise<Memory> {
    const { clock, background, credentials } = this.shelf;
    const stored = await this.upgrade
      .done()
      .then(() => this.#values.get(key))
      .catch(() => undefined);
    const meanings = mapValues(meaningsOf(operation), (meaning, name) =>
      answered?.rows || answered?.overrules?.includes(name) ? digest([meaning, answered.answers], 8) : meaning,
    );
    return new Memory(meanings, stored, clock, (values) =>
      background.save(key, () => this.#values.put(key, credentials.redact(values()))),
    );
  }
}

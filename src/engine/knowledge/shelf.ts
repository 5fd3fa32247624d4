import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Site } from '../../contracts/knowledge.js';
import type { Credentials } from '../../contracts/profile.js';
import type { Revision } from '../../contracts/revision.js';
import type { Subject } from '../../contracts/source.js';
import type { Records } from '../../contracts/store.js';
import type { Background } from '../../store/background.js';
import { collection } from '../../store/collection.js';
/** What every part of the knowledge is made from. */
export interface Shelf {
  records: Records;
  credentials: Credentials;
  background: Background;
  /** Epoch milliseconds. */
  clock(): number;
  report(error: unknown): void;
}

export interface Sealed<Value> {
  get(key: string): Promise<Value | undefined>;
  put(key: string, value: Value): Promise<void>;
  /** Atomic across processes. `change` may be called again, so it must have no side effects. */
  update(key: string, change: (current: Value | undefined) => Value): Promise<Value>;
  delete(key: string): Promise<boolean>;
  keys(prefix: string): Promise<string[]>;
  list(prefix: string): Promise<Value[]>;
}

/** Stored documents that are encrypted. Each is bound to its key, so none can be passed off as another. */
export function sealed<Value>({ records, credentials }: Shelf, name: string, schema: z.ZodType<Value>): Sealed<Value> {
  const texts = collection(records, { name, schema: z.string() });
  const labelOf = (key: string): string => `${name} entry "${key.trim()}"`;
  const open = (key: string, text: string): Value =>
    schema.parse(JSON.parse(credentials.vault.open(text, labelOf(key))));
  const seal = (key: string, value: Value): string => credentials.vault.seal(JSON.stringify(value), labelOf(key));
  return {
    async get(key) {
      const text = await texts.get(key);
      return text === undefined ? undefined : open(key, text);
    },
    put: async (key, value) => texts.put(key, seal(key, value)),
    update: async (key, change) =>
      open(key, await texts.update(key, (text) => seal(key, change(text === undefined ? undefined : open(key, text))))),
    delete: (key) => texts.delete(key),
    keys: async (prefix) => (await texts.list({ prefix })).map(({ key }) => key),
    list: async (prefix) => (await texts.list({ prefix })).map(({ key, value }) => open(key, value)),
  };
}

const originOf = new LRUCache<string, string>({ max: 1000, memoMethod: (address) => new URL(address).origin });

/** The key of what is known about a site. Any address on the site will do for its origin. */
export function siteKey({ origin, profile }: Site): string {
  return `${originOf.memo(origin)} ${encodeURIComponent(profile ?? '')} `;
}

/** The key of what is known about an operation. */
export function operationKey({ source, operation }: Subject): string {
  return `${source.name}/${operation.name}/${source.origin}`;
}

export function operationKeyOf({ source, operation, origin }: Revision): string {
  return `${source}/${operation}/${origin}`;
}

/** The key of what a set of examples taught `page.extract`, which serves any site. */
export function extractionKey(lesson: string): string {
  return `/examples_${lesson}/`;
}

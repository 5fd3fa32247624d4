import type { z } from 'zod';
import { describeIssues, SitegraphError } from '../contracts/failure.js';
import { isObject, type Json } from '../contracts/json.js';
import type { KeyRange, Records } from '../contracts/store.js';

export interface CollectionFormat<Value> {
  name: string;
  schema: z.ZodType<Value>;
  /** `upgrades[0]` turns a document of version 1 into version 2, and so on. */
  upgrades?: ((value: Json) => Json)[];
}

export interface Collection<Value> {
  get(key: string): Promise<Value | undefined>;
  put(key: string, value: Value): Promise<void>;
  /** Atomic across processes. `change` may be called again, so it must have no side effects. */
  update(key: string, change: (current: Value | undefined) => Value): Promise<Value>;
  delete(key: string): Promise<boolean>;
  list(range?: KeyRange): Promise<{ key: string; value: Value }[]>;
}

/** A typed view of one kind of stored document. Each is saved with its version and validated when read. */
export function collection<Value>(records: Records, format: CollectionFormat<Value>): Collection<Value> {
  const { name, schema, upgrades = [] } = format;
  const version = upgrades.length + 1;
  const wrap = (value: Value): Json => ({ version, value: value as Json });

  function unwrap(key: string, stored: Json): Value {
    const unreadable = (why: string): SitegraphError =>
      new SitegraphError('UNREADABLE', `The stored ${name} entry "${key}" ${why}.`, {
        hint: 'It was left as it is. Upgrade Sitegraph, or restore the data folder from a backup.',
      });
    if (!isObject(stored) || typeof stored.version !== 'number') throw unreadable('has no version');
    if (stored.version > version) throw unreadable('was written by a newer Sitegraph');
    const current = upgrades.slice(stored.version - 1).reduce((value, upgrade) => upgrade(value), stored.value ?? null);
    const parsed = schema.safeParse(current);
    if (!parsed.success) throw unreadable(`is damaged (${describeIssues(parsed.error)})`);
    return parsed.data;
  }

  const unwrapIfAny = (key: string, stored: Json | undefined): Value | undefined =>
    stored === undefined ? undefined : unwrap(key, stored);

  return {
    get: async (key) => unwrapIfAny(key, await records.get(name, key)),
    put: (key, value) => records.put(name, key, wrap(value)),
    update: async (key, change) =>
      unwrap(key, await records.update(name, key, (old) => wrap(change(unwrapIfAny(key, old))))),
    delete: (key) => records.delete(name, key),
    list: async (range) =>
      (await records.list(name, range)).map(({ key, value }) => ({ key, value: unwrap(key, value) })),
  };
}

import { z } from 'zod';
import { collection } from '../../store/collection.js';
import type { FullDeps } from '../run/deps.js';

export interface Sealed<Value> {
  get(key: string): Promise<Value | undefined>;
  put(key: string, value: Value): Promise<void>;
  delete(key: string): Promise<boolean>;
  list(prefix: string): Promise<Value[]>;
}

/** Stored documents that are encrypted. Each is bound to its key, so none can be passed off as another. */
export function sealed<Value>({ store, credentials }: FullDeps, name: string, schema: z.ZodType<Value>): Sealed<Value> {
  const texts = collection(store.records, { name, schema: z.string() });
  const labelOf = (key: string): string => `${name} entry "${key.trim()}"`;
  const open = (key: string, text: string): Value =>
    schema.parse(JSON.parse(credentials.vault.open(text, labelOf(key))));
  return {
    async get(key) {
      const text = await texts.get(key);
      return text === undefined ? undefined : open(key, text);
    },
    put: async (key, value) => texts.put(key, credentials.vault.seal(JSON.stringify(value), labelOf(key))),
    delete: (key) => texts.delete(key),
    list: async (prefix) => (await texts.list({ prefix })).map(({ key, value }) => open(key, value)),
  };
}

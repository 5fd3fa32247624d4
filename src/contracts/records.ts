import type { Json } from './json.js';

/** JSON documents by collection and key. Use them through `collection()`, which validates and versions them. */
export interface Records {
  get(collection: string, key: string): Promise<Json | undefined>;
  put(collection: string, key: string, value: Json): Promise<void>;
  /** Atomic across processes. `change` may be called again, so it must have no side effects. */
  update(collection: string, key: string, change: (current: Json | undefined) => Json): Promise<Json>;
  delete(collection: string, key: string): Promise<boolean>;
  /** In order of key. */
  list(collection: string, range?: KeyRange): Promise<{ key: string; value: Json }[]>;
}

export interface KeyRange {
  prefix?: string;
  after?: string;
  limit?: number;
}

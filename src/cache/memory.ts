import { LRUCache } from 'lru-cache';

const CHARACTERS = 32_000_000;
const LARGE = { characters: CHARACTERS / 4, entries: 100 } as const;

/** The cache's first tier. All who ask for an entry get the same object. */
export interface Memory {
  get(key: string): object | undefined;
  /** `entry` is the text, parsed. Unless given, it is parsed when first asked for, as most entries never are. */
  set(key: string, text: string, entry?: object): void;
  delete(key: string): void;
}

export function createMemory(): Memory {
  // An entry's own strings are cut from its page, and would keep that whole in memory. Its JSON does not.
  const entries = new LRUCache<string, { value: string | object }>({ maxSize: CHARACTERS });
  /** Those that would push out all others are not kept, but are shared while any query has them. */
  const large = new LRUCache<string, WeakRef<object>>({ max: LARGE.entries });

  function remove(key: string): void {
    entries.delete(key);
    large.delete(key);
  }

  return {
    delete: remove,
    get(key) {
      const held = entries.get(key);
      if (!held) return large.get(key)?.deref();
      if (typeof held.value === 'string') held.value = JSON.parse(held.value) as object;
      return held.value;
    },
    set(key, text, entry) {
      remove(key);
      if (text.length <= LARGE.characters) entries.set(key, { value: entry ?? text }, { size: text.length });
      else if (entry) large.set(key, new WeakRef(entry));
    },
  };
}

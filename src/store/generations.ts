import { z } from 'zod';
import type { Records } from '../contracts/store.js';
import { collection } from './collection.js';

export interface Generations {
  current(owner: string): Promise<number>;
  advance(owner: string): Promise<void>;
}

/** How often each owner's cache has been invalidated. It is kept in the store, so that deleting the cache is safe. */
export function createGenerations(records: Records): Generations {
  const counts = collection(records, { name: 'generations', schema: z.int() });
  return {
    current: async (owner) => (await counts.get(owner)) ?? 0,
    advance: async (owner) => void (await counts.update(owner, (count = 0) => count + 1)),
  };
}

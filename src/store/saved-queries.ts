import { z } from 'zod';
import type { SavedQueries } from '../contracts/services.js';
import type { Records } from '../contracts/store.js';
import { collection } from './collection.js';

export function createSavedQueries(records: Records): SavedQueries {
  const queries = collection(records, {
    name: 'queries',
    schema: z.object({ name: z.string(), document: z.string() }),
  });
  return {
    get: (name) => queries.get(name),
    put: (query) => queries.put(query.name, query),
    list: async () => (await queries.list()).map(({ value }) => value),
    remove: (name) => queries.delete(name),
  };
}

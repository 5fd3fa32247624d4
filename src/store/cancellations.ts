import { z } from 'zod';
import type { Records } from '../contracts/store.js';
import { type Collection, collection } from './collection.js';

/** When each run's cancellation was asked for, by its id, for a worker that the bus does not reach. */
export function cancellationsIn(records: Records): Collection<number> {
  return collection(records, { name: 'cancellations', schema: z.number() });
}

import { z } from 'zod';
import { PageCursor } from '../contracts/load.js';

/** The place of a row in a list, with enough of the way there to notice a repeat in the next request. */
export const Position = z.object({
  version: z.literal(1),
  page: PageCursor.optional(),
  /** How many of that page's rows come up to and with this one. */
  offset: z.int(),
  /** Marks of the latest rows, this one last. */
  rows: z.array(z.string()),
  /** Marks of the first and the latest pages before this one. */
  pages: z.array(z.string()),
});
export type Position = z.infer<typeof Position>;

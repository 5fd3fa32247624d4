import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import type { Records } from '../contracts/store.js';
import { collection } from './collection.js';

/** The key that signs cursors. It is stored, so that a cursor outlives a restart and serves on any machine. */
export function cursorKeyOf(records: Records): Promise<string> {
  const fresh = randomBytes(32).toString('base64url');
  return collection(records, { name: 'keys', schema: z.string() }).update('cursors', (key = fresh) => key);
}

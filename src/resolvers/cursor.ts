import { createHmac, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import { SitegraphError } from '../contracts/failure.js';
import { PageCursor } from '../contracts/load.js';

/** The place of a row in a list, with enough of the way there to notice a repeat in the next request. */
const Position = z.object({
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

/** `list` names the list, its input and its profile: a cursor opens no other. */
export interface Signer {
  key: string;
  list: string;
}

function signature(payload: string, { key, list }: Signer): string {
  return createHmac('sha256', key).update(`${list}\n${payload}`).digest('base64url').slice(0, 22);
}

export function writeCursor(position: Position, signer: Signer): string {
  const payload = Buffer.from(JSON.stringify(position)).toString('base64url');
  return `${payload}.${signature(payload, signer)}`;
}

export function readCursor(cursor: string, signer: Signer): Position {
  const [payload = ''] = cursor.split('.');
  const [given, expected] = [Buffer.from(cursor), Buffer.from(`${payload}.${signature(payload, signer)}`)];
  if (given.length === expected.length && timingSafeEqual(given, expected)) {
    return Position.parse(JSON.parse(Buffer.from(payload, 'base64url').toString()));
  }
  throw new SitegraphError('BAD_INPUT', '"after" is not a cursor of this list.', {
    hint: 'Pass an endCursor from the same list, with the same input and profile.',
  });
}

import { createHmac, timingSafeEqual } from 'node:crypto';
import { SitegraphError } from '../contracts/failure.js';

/** `list` names the list, its input and its profile: a cursor opens no other. */
export interface Signer {
  key: string;
  list: string;
}

function signature(payload: string, { key, list }: Signer): string {
  return createHmac('sha256', key).update(`${list}\n${payload}`).digest('base64url').slice(0, 22);
}

export function writeCursor(position: object, signer: Signer): string {
  const payload = Buffer.from(JSON.stringify(position)).toString('base64url');
  return `${payload}.${signature(payload, signer)}`;
}

export function readCursor(cursor: string, signer: Signer): unknown {
  const [payload = ''] = cursor.split('.');
  const [given, expected] = [Buffer.from(cursor), Buffer.from(`${payload}.${signature(payload, signer)}`)];
  if (given.length === expected.length && timingSafeEqual(given, expected)) {
    return JSON.parse(Buffer.from(payload, 'base64url').toString());
  }
  throw new SitegraphError('BAD_INPUT', '"after" is not a cursor of this list.', {
    hint: 'Pass an endCursor from the same list, with the same input and profile.',
  });
}

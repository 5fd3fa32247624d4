import type { Readable } from 'node:stream';

/** Chromium's own limit; Node's 16 KB is too small for some real sites. */
export const HEADER_BYTES = 256 * 1024;

export type Headers = Record<string, string | string[] | undefined>;

export interface Outgoing {
  method: string;
  headers: Headers;
  body?: string | Uint8Array | Readable;
  signal: AbortSignal;
}

export interface Incoming {
  statusCode: number;
  headers: Headers;
  body: Readable;
}

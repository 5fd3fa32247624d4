import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { explain, type Failure, type FailureCode, SitegraphError } from '../contracts/failure.js';
import { checkJsonSize, HEAP_BYTES } from '../contracts/heap.js';
import { LIMITS } from '../contracts/limits.js';
import { createSlots } from '../contracts/slots.js';
import type { Gateway } from '../gateway.js';
import type { Context } from '../resolvers/context.js';

export interface Call {
  gateway: Gateway;
  /** The gateway as the caller's key sees it. */
  context: Context;
  request: IncomingMessage;
  response: ServerResponse;
  url: URL;
  /** The groups of the route's path, decoded. */
  parameters: string[];
}

export interface Route {
  /** GET unless given. */
  method?: 'POST';
  path: RegExp;
  /** It needs no API key. */
  open?: boolean;
  /** A page for people, which any site may link to. */
  page?: boolean;
  /** A SitegraphError that it throws is sent as JSON, with the status that its code stands for. */
  handle(call: Call): void | Promise<void>;
}

const STATUSES: Partial<Record<FailureCode, number>> = {
  BAD_INPUT: 400,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  TOO_LARGE: 413,
  RATE_LIMITED: 429,
};

export function statusOf(code: unknown, otherwise = 500): number {
  return STATUSES[code as FailureCode] ?? otherwise;
}

export function textHeaders(type: string): Record<string, string> {
  return { 'content-type': `${type}; charset=utf-8`, 'x-content-type-options': 'nosniff' };
}

export function send(response: ServerResponse, status: number, type: string, body: string | Uint8Array): void {
  response.writeHead(status, textHeaders(type)).end(body);
}

/**
 * A fault before the first part is answered as any other. A later one breaks the connection, so that some of the text
 * cannot pass for all.
 */
export async function sendStream(
  response: ServerResponse,
  headers: OutgoingHttpHeaders,
  parts: AsyncGenerator<string>,
): Promise<void> {
  const { value: first = '' } = await parts.next();
  response.writeHead(200, headers).write(first);
  await pipeline(parts, response);
}

/** Calls `act` once the reply has ended or its caller has gone, which may have been during an earlier wait. */
export function whenClosed(response: ServerResponse, act: () => void): void {
  if (response.closed) act();
  else response.once('close', act);
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  send(response, status, 'application/json', JSON.stringify(body));
}

/** Every route fails in the shape of a GraphQL reply. */
export function sendFailure(response: ServerResponse, failure: Failure, status = statusOf(failure.code)): void {
  sendJson(response, status, { errors: [{ message: explain(failure), extensions: { code: failure.code } }] });
}

/** A body this large waits until the others that are being answered come to less than a share of the heap. */
const LARGE_BODY = { bytes: 2 ** 20, together: HEAP_BYTES / 16 } as const;
const largeBodies = createSlots();

/** Resolves once there is room to parse it. Throws TOO_LARGE for one that there will never be room for. */
export async function readBody(request: IncomingMessage, response: ServerResponse): Promise<Buffer> {
  const body = await readBytes(request);
  checkJsonSize(body, 'request');
  if (body.length < LARGE_BODY.bytes) return body;
  const release = await largeBodies.take('bodies', LARGE_BODY.together, undefined, { size: body.length });
  // A stream of events may never end.
  if (request.headers.accept?.includes('text/event-stream')) setImmediate(release);
  else whenClosed(response, () => setImmediate(release));
  return body;
}

/** Past the limit the rest is read and dropped, so that the caller gets the refusal and not a broken connection. */
function readBytes(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    let [chunks, size]: [Buffer[], number] = [[], 0];
    const refuse = (): void => {
      chunks = [];
      reject(
        new SitegraphError('TOO_LARGE', `The request is larger than ${LIMITS.requestBytes / 2 ** 20} MB.`, {
          hint: 'Send less at a time.',
        }),
      );
    };
    if (Number(request.headers['content-length']) > LIMITS.requestBytes) size = Number.POSITIVE_INFINITY;
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > LIMITS.requestBytes) refuse();
      else chunks.push(chunk);
    });
    if (size > LIMITS.requestBytes) refuse();
    request.on('end', () => resolve(Buffer.concat(chunks))).on('error', reject);
  });
}

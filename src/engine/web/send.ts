import { SitegraphError } from '../../contracts/failure.js';
import type { HeaderMap } from '../../contracts/snapshot.js';
import type { WebRequest } from '../../contracts/web.js';
import { type Body, readBody, streamBody } from './body.js';
import { type Connections, networkError } from './connections.js';
import type { Passage } from './gate.js';
import { untilAborted } from './waiting.js';

export interface Message {
  passage: Passage;
  method: string;
  headers: HeaderMap;
  body?: string | Uint8Array;
  maxBytes: number;
  timeoutMs: number;
  stream?: WebRequest['stream'];
  signal: AbortSignal;
}

export interface Answer extends Body {
  status: number;
  /** Without `set-cookie`, so that no Snapshot or cache entry holds a session. */
  headers: HeaderMap;
  setCookie: string[];
}

/** One request and its reply, under one deadline. It follows no redirect, and sends no write twice. */
export async function send(connections: Connections, message: Message): Promise<Answer> {
  const { passage, method, body, maxBytes, timeoutMs, signal } = message;
  const { url } = passage;
  signal.throwIfAborted();
  const exchange = new AbortController();
  const cancel = (): void => exchange.abort(signal.reason);
  signal.addEventListener('abort', cancel, { once: true });
  const timer = setTimeout(() => exchange.abort(tooSlow(url, timeoutMs)), timeoutMs);

  async function exchangeBytes(isFirst = true): Promise<Answer> {
    const reply = await connections.request(passage, {
      method,
      headers: message.headers,
      body,
      signal: exchange.signal,
    });
    const { 'set-cookie': setCookie = [], ...rest } = reply.headers;
    const headers = flatten(rest);
    try {
      const take = message.stream?.(reply.statusCode, headers);
      await take?.(streamBody(reply.body, headers['content-encoding']));
      const content = take
        ? { bytes: new Uint8Array(), whole: true }
        : await readBody(reply.body, headers['content-encoding'], maxBytes);
      return { status: reply.statusCode, headers, setCookie: [setCookie].flat(), ...content };
    } catch (error) {
      // Chunks can be as sloppy as headers.
      if (!isFirst || !connections.isSloppyAfter(error, passage) || method !== 'GET') throw error;
      return await exchangeBytes(false);
    } finally {
      if (!reply.body.readableEnded) reply.body.on('error', () => {}).destroy();
    }
  }

  try {
    // undici heeds a signal only once it has a connection.
    return await untilAborted(exchangeBytes(), exchange.signal);
  } catch (error) {
    throw exchange.signal.aborted ? exchange.signal.reason : networkError(error, passage);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', cancel);
  }
}

function flatten(headers: Record<string, string | string[] | undefined>): HeaderMap {
  const flat: HeaderMap = {};
  for (const [name, value = ''] of Object.entries(headers)) {
    flat[name] = typeof value === 'string' ? value : name === 'location' ? (value[0] ?? '') : value.join(', ');
  }
  return flat;
}

function tooSlow(url: URL, timeoutMs: number): SitegraphError {
  const message = `${url.origin}${url.pathname} did not finish answering in ${timeoutMs / 1000} s.`;
  return new SitegraphError('TIMEOUT', message, { hint: 'Try again when the site is less busy.' });
}

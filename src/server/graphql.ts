import { hash } from 'node:crypto';
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { LRUCache } from 'lru-cache';
import type { Basis } from '../contracts/cache.js';
import type { Gateway } from '../gateway.js';
import { createContext } from '../resolvers/context.js';
import { type Exposure, isLocalConsole } from './access.js';
import type { HandlerParts } from './handler.js';
import { readBody, whenClosed } from './http.js';
import type { Yoga } from './yoga.js';

const KEPT_BYTES = 16 * 2 ** 20;
/** What a kept reply's headers and basis take, beside its body. */
const OVERHEAD_BYTES = 2048;
const LONGEST_KEPT_REQUEST = 16_384;

interface Ready {
  body: Uint8Array;
  headers: OutgoingHttpHeaders;
  schema: unknown;
  basis: Basis;
}

/**
 * `/graphql` over HTTP. A reply that came wholly from the cache is kept as bytes, and is sent again for the same
 * request from the same key for exactly as long as the cache would give the same entries.
 */
export function createGraphqlRoute(gateway: Gateway, yoga: Yoga, exposure: Exposure): HandlerParts['graphql'] {
  const kept = new LRUCache<string, Ready>({
    maxSize: KEPT_BYTES,
    sizeCalculation: ({ body }, key) => body.length + key.length + OVERHEAD_BYTES,
  });

  return async (request, response, { grant }) => {
    const { method, url, headers } = request;
    const body = method === 'POST' ? await readBody(request, response) : undefined;
    const isSmall = (body?.length ?? 0) <= LONGEST_KEPT_REQUEST;
    const key =
      isSmall &&
      [
        grant && JSON.stringify(grant),
        method,
        url,
        headers.accept,
        headers['content-type'],
        body?.toString('latin1'),
      ].join('\n');
    const known = key ? kept.get(key) : undefined;
    if (known?.schema === gateway.schema && (await gateway.services.cache.holds(known.basis))) {
      for (const counts of known.basis.hits) counts.hits += 1;
      return sendReady(request, response, known);
    }

    const { schema } = gateway;
    const context = createContext(gateway.services, grant);
    context.isLocalConsole = !gateway.settings.redis && isLocalConsole(request, exposure);
    const reply = await yoga.fetch(
      `http://gateway${url}`,
      { method, headers: headers as Record<string, string>, body: body as BodyInit },
      { sitegraph: context },
    );
    const { basis, isRepeatable } = context.reply;
    if (!key || !isRepeatable || reply.status !== 200 || !isJson(reply)) return sendReply(response, reply);

    // A small Buffer would keep the whole slab that it was cut from.
    const bytes = new TextEncoder().encode(await reply.text());
    const ready = {
      body: bytes,
      schema,
      basis,
      headers: { ...Object.fromEntries(reply.headers), etag: `"${hash('sha1', bytes, 'base64url')}"` },
    };
    kept.set(key, ready);
    sendReady(request, response, ready);
  };
}

function isJson(reply: Response): boolean {
  return reply.headers.get('content-type')?.startsWith('application/') === true;
}

function sendReady({ headers: asked }: IncomingMessage, response: ServerResponse, { headers, body }: Ready): void {
  if (asked['if-none-match'] === headers.etag) response.writeHead(304, { etag: headers.etag }).end();
  else response.writeHead(200, headers).end(body);
}

async function sendReply(response: ServerResponse, reply: Response): Promise<void> {
  response.writeHead(reply.status, Object.fromEntries(reply.headers));
  if (!reply.body || isJson(reply)) return void response.end(await reply.text());
  response.flushHeaders();
  // A caller that goes away must end its subscription now, not at the next event.
  const reader = reply.body.getReader();
  whenClosed(response, () => void reader.cancel().catch(() => {}));
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for (let step = await reader.read(); !step.done; step = await reader.read()) yield step.value;
  }
  await pipeline(chunks(), response).catch(() => {});
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { messageOf, SitegraphError } from '../contracts/failure.js';
import { LIMITS } from '../contracts/limits.js';
import type { Gateway } from '../gateway.js';
import { checkExposure } from './access.js';
import { createGraphqlRoute } from './graphql.js';
import { handle } from './handler.js';
import { loadKeys } from './keys.js';
import { startMetrics } from './metrics.js';
import { serveSockets } from './sockets.js';
import { createGraphqlServer } from './yoga.js';

export interface ServeOptions {
  host?: string;
  port?: number;
}

export interface Listening {
  /** The gateway's origin. GraphQL is at `/graphql`. */
  url: string;
  /** Stops listening, finishes the replies under way and the runs that were accepted, and shuts the gateway down. */
  close(): Promise<void>;
}

export async function serve(gateway: Gateway, options: ServeOptions = {}): Promise<Listening> {
  const { host = gateway.settings.host, port = gateway.settings.port } = options;
  const exposure = { ...gateway.settings, host };
  checkExposure(exposure);
  const keys = await loadKeys(gateway.settings);
  startMetrics(gateway);
  const yoga = createGraphqlServer(gateway);
  const parts = { gateway, exposure, keys, graphql: createGraphqlRoute(gateway, yoga, exposure) };
  const replying = new Set<Promise<void>>();

  const server = createServer(
    // With Node's five seconds, a busy moment resets a kept connection on which a request has just come.
    {
      requestTimeout: LIMITS.slowCallerMs,
      headersTimeout: LIMITS.slowCallerMs / 2,
      keepAliveTimeout: LIMITS.slowCallerMs,
    },
    (request, response) => {
      const done = handle(parts, request, response);
      // A stream of events has no end to wait for.
      if (request.headers.accept?.includes('text/event-stream')) return;
      replying.add(done);
      void done.then(() => replying.delete(done));
    },
  );
  // A connection may be quiet while a run works. One that leaves our bytes unread, or idles between requests, is dropped.
  server.setTimeout(LIMITS.slowCallerMs, (socket: Socket) => {
    if (socket.writableLength || socket.timeout !== LIMITS.slowCallerMs) socket.destroy();
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new SitegraphError('BAD_INPUT', `Could not listen on ${host}:${port}: ${messageOf(error)}.`, {
      hint: 'Choose another --port.',
    });
  }
  const sockets = serveSockets(server, yoga, parts);

  async function close(): Promise<void> {
    server.close();
    // A sync can take hours, and the next gateway goes on with it.
    gateway.services.datasets.stop();
    await Promise.all(replying);
    // Runs in a shared queue are not lost with this process.
    if (!gateway.settings.redis) await gateway.drain();
    await sockets.close();
    server.closeAllConnections();
    await gateway.shutdown();
  }
  let closing: Promise<void> | undefined;

  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    close() {
      closing ??= close();
      return closing;
    },
  };
}

import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { failureOf, messageOf, SitegraphError } from '../contracts/failure.js';
import type { Gateway } from '../gateway.js';
import { checkExposure, isAuthorized } from './access.js';
import { ROUTES, sendJson } from './routes.js';
import { serveSockets } from './sockets.js';
import { createGraphqlServer } from './yoga.js';

export interface ServeOptions {
  host?: string;
  port?: number;
}

export interface Listening {
  /** The gateway's origin. GraphQL is at `/graphql`. */
  url: string;
  /** Stops listening, lets the replies under way finish, and shuts the gateway down. */
  close(): Promise<void>;
}

export async function serve(gateway: Gateway, options: ServeOptions = {}): Promise<Listening> {
  const { host = gateway.settings.host, port = gateway.settings.port } = options;
  const { apiKey } = gateway.settings;
  checkExposure({ host, apiKey });
  const yoga = createGraphqlServer(gateway);
  const replying = new Set<Promise<unknown>>();

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? '/', 'http://gateway');
    const route = ROUTES.find(({ path }) => path.test(url.pathname));
    if (!route?.open && !isAuthorized(request.headers.authorization, apiKey)) {
      return sendJson(response, 401, {
        errors: [{ message: 'Send the API key as "Authorization: Bearer KEY".', extensions: { code: 'FORBIDDEN' } }],
      });
    }
    if (route) return route.handle({ gateway, request, response, url });
    if (url.pathname === '/graphql') return yoga.handle(request, response);
    sendJson(response, 404, { errors: [{ message: `Nothing is served at ${url.pathname}. GraphQL is at /graphql.` }] });
  }

  const server = createServer((request, response) => {
    const done = handle(request, response).catch((error) => {
      const { message, code } = failureOf(error);
      if (response.headersSent) response.destroy();
      else sendJson(response, 500, { errors: [{ message, extensions: { code } }] });
    });
    // A stream of events has no end to wait for.
    if (!request.headers.accept?.includes('text/event-stream')) replying.add(done);
    void done.then(() => replying.delete(done));
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new SitegraphError('BAD_INPUT', `Could not listen on ${host}:${port}: ${messageOf(error)}.`, {
      hint: 'Choose another --port.',
    });
  }
  const sockets = serveSockets(server, yoga, apiKey);

  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close();
      await Promise.all(replying);
      await sockets.close();
      server.closeAllConnections();
      await gateway.shutdown();
    },
  };
}

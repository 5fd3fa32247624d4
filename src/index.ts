import type { Gateway, GatewayOptions } from './gateway.js';
import type { Listening, ServeOptions } from './server/serve.js';

export * from './authoring.js';
export type { Result } from './resolvers/reply.js';
export type { Gateway, GatewayOptions, Listening, ServeOptions };

// These load on first use, so that a program which only defines a source or parses a price pays for no more.

/** Loads the sources and opens the store. The gateway answers `query` at once; `serve` puts it on a port. */
export async function createGateway(settings?: GatewayOptions): Promise<Gateway> {
  return (await import('./gateway.js')).createGateway(settings);
}

/** Serves a gateway over HTTP and sockets, on its settings' host and port unless others are given. */
export async function serve(gateway: Gateway, options?: ServeOptions): Promise<Listening> {
  return (await import('./server/serve.js')).serve(gateway, options);
}

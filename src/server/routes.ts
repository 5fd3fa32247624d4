import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Gateway } from '../gateway.js';

export interface Call {
  gateway: Gateway;
  request: IncomingMessage;
  response: ServerResponse;
  url: URL;
}

export interface Route {
  path: RegExp;
  /** It needs no API key. */
  open?: boolean;
  /** A SitegraphError that it throws is sent as JSON. */
  handle(call: Call): void | Promise<void>;
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json; charset=utf-8' }).end(JSON.stringify(body));
}

/** All that is served beside `/graphql`. */
export const ROUTES: readonly Route[] = [
  { path: /^\/health$/, open: true, handle: ({ response }) => sendJson(response, 200, { status: 'ok' }) },
];

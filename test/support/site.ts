import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export interface Visit {
  method: string;
  url: URL;
  headers: IncomingMessage['headers'];
  body: string;
  /** For a reply that the shapes below cannot give; return nothing then. */
  response: ServerResponse;
}
/** A string is HTML. */
export type Reply =
  string | { status?: number; headers?: Record<string, string | string[]>; body?: string | Uint8Array; json?: unknown };
export type Route = Reply | ((visit: Visit) => Reply | undefined | Promise<Reply | undefined>);

/**
 * A real server on loopback, closed when the test ends. Routes are looked up by path and query, then by path,
 * then as `*`; the test may change them as it goes. With `tls`, a key and a certificate, it serves HTTPS.
 */
export async function startSite(routes: Record<string, Route> = {}, tls?: { key: string; cert: string }) {
  const visits: Visit[] = [];
  const server = (tls ? createTlsServer(tls) : createServer()).on('request', async (request, response) => {
    const url = new URL(request.url ?? '/', `http://${request.headers.host}`);
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    const body = Buffer.concat(chunks).toString();
    const visit = { method: request.method ?? 'GET', url, headers: request.headers, body, response };
    visits.push(visit);
    const fallback = url.pathname === '/robots.txt' ? undefined : routes['*'];
    const route = routes[url.pathname + url.search] ?? routes[url.pathname] ?? fallback ?? { status: 404 };
    const answer = typeof route === 'function' ? await route(visit) : route;
    if (answer === undefined) return;
    const reply = typeof answer === 'string' ? { body: answer } : answer;
    const type = 'json' in reply ? 'application/json' : 'text/html; charset=utf-8';
    response.writeHead(reply.status ?? 200, { 'content-type': type, ...reply.headers });
    response.end('json' in reply ? JSON.stringify(reply.json) : reply.body);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(close);
  return {
    origin: `${tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    routes,
    visits,
    close,
    requestedPaths: () => visits.map(({ url }) => url.pathname + url.search),
    hits: (path: string) => visits.filter(({ url }) => url.pathname === path).length,
  };
}

export type Site = Awaited<ReturnType<typeof startSite>>;

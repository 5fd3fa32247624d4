import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createGateway, type Gateway, type GatewayOptions } from 'sitegraph';

/** Saved pages of one site, on loopback. Any other address there is not found. */
export interface Served {
  origin: string;
  /** Serves a page at its own path, in place of any that was there. */
  put(url: string, html: string): void;
  redirect(from: string, to: string): void;
  /** Turns the site's addresses in a text into those on loopback, and back. */
  toLocal(text: string): string;
  toSite(text: string): string;
  close(): void;
}

export async function serve(siteUrl: string): Promise<Served> {
  const pages = new Map<string, string>();
  const moves = new Map<string, string>();
  const pathOf = (url: string): string => new URL(url).pathname + new URL(url).search;
  const server = createServer(({ url = '' }, reply) => {
    if (moves.has(url)) reply.writeHead(302, { location: moves.get(url) });
    else reply.writeHead(pages.has(url) ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' });
    reply.end(pages.get(url));
  });
  await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const site = new URL(siteUrl);
  const own = new RegExp(`(?:https?:)?//${site.host.replaceAll('.', '\\.')}(?![\\w.:-])`, 'gi');
  const toLocal = (text: string): string => text.replace(own, origin);
  return {
    origin,
    put: (url, html) => pages.set(pathOf(url), toLocal(html)),
    redirect: (from, to) => moves.set(pathOf(from), pathOf(to)),
    toLocal,
    toSite: (text) => text.replaceAll(origin, site.origin),
    close: () => server.close().closeAllConnections(),
  };
}

/** Runs some work on a new gateway with these sources. Its queries must keep to the tier HTML, so that no saved script runs. */
export async function withGateway<Result>(
  sources: GatewayOptions['sources'],
  work: (gateway: Gateway) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'sitegraph-eval-'));
  const gateway = await createGateway({
    sites: folder,
    data: join(folder, '.sitegraph'),
    onlyHosts: ['127.0.0.1'],
    sources,
  });
  try {
    return await work(gateway);
  } finally {
    await gateway.shutdown();
    rmSync(folder, { recursive: true, force: true });
  }
}

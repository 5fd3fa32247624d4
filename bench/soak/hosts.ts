// Five hosts with the same items: a healthy one, and four that each make trouble of one kind.
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { itemOf } from './site.js';

export const TABLE_ROWS = 3000;
/** Sources that are learned one after another, each on a table of its own. */
export const LEARNINGS = 20;
const SLOW_MS = 1000;
/** The limited host answers so many requests a second, and asks the rest to wait. */
const LIMITED = { perSecond: 2, retryAfter: 5 } as const;
/** About 8 MB. */
const FILLER = Buffer.from(
  Array.from(
    { length: 60_000 },
    (_, n) =>
      `<div class="post"><h2><a href="/posts/${n}">Post ${n}</a></h2><p>Words about <b>thing</b> ${n}, and some more of them.</p></div>`,
  ).join(''),
);

const pageOf = (id: number): string =>
  `<!doctype html><html lang="en"><title>Shop</title><h1>${itemOf(id).name}</h1><p class="price">€${itemOf(id).price}</p>`;

function tableFrom(start: number): string {
  const rows = Array.from({ length: TABLE_ROWS }, (_, n) => itemOf(start + n)).map(
    ({ name, price }) => `<tr><td>${name}</td><td>€${price}</td></tr>`,
  );
  return `<!doctype html><html lang="en"><title>Stock</title><table><thead><tr><th>Name</th><th>Price</th></tr></thead><tbody>${rows.join('')}</tbody></table>`;
}

let second = { at: 0, requests: 0 };

const ANSWERS = {
  healthy: (response, id) => response.end(pageOf(id)),
  slow: (response, id) => setTimeout(() => response.end(pageOf(id)), SLOW_MS),
  limited(response, id) {
    if (Date.now() - second.at > 1000) second = { at: Date.now(), requests: 0 };
    if (++second.requests <= LIMITED.perSecond) return response.end(pageOf(id));
    return response.writeHead(429, { 'retry-after': LIMITED.retryAfter }).end();
  },
  heavy: (response, id) => response.write(pageOf(id), () => response.end(FILLER)),
  tables: (response, id) => response.end(tableFrom(id)),
} satisfies Record<string, (response: ServerResponse, id: number) => unknown>;

function itemSource(name: string, origin: string): string {
  return `import { defineSource, entity, money, one, z } from 'sitegraph';
const fields = { id: z.int(), name: z.string(), price: money() };
const Item = entity('Item', { key: 'id', url: '/{id}', fields, read: { name: 'h1', price: '.price' } });
export default defineSource({ name: '${name}', origin: '${origin}', robots: false, queries: { item: one(Item) } });`;
}

function tableSource(start: number, origin: string): string {
  const items = [start + 1, start + 4].map(itemOf).map(({ name, price }) => ({ name, price: `€${price}` }));
  return `import { defineSource, list, money, z } from 'sitegraph';
const rows = list(z.object({ name: z.string(), price: money() }), { url: '/${start}', examples: [{ items: ${JSON.stringify(items)} }] });
export default defineSource({ name: 'table${start}', origin: '${origin}', robots: false, queries: { rows } });`;
}

/** `sources` has the text of each `source.ts`, by its folder. */
export async function startHosts(): Promise<{ sources: Record<string, string>; close(): void }> {
  const sources: Record<string, string> = {};
  const servers = await Promise.all(
    Object.entries(ANSWERS).map(async ([name, answer]) => {
      const server = createServer(({ url = '' }, response) => {
        const id = Number(url.slice(1).split('?')[0]);
        if (id > 0) answer(response.setHeader('content-type', 'text/html; charset=utf-8'), id);
        else response.writeHead(404).end();
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
      if (name !== 'tables') sources[name] = itemSource(name, origin);
      else for (let start = 1; start <= LEARNINGS; start++) sources[`table${start}`] = tableSource(start, origin);
      return server;
    }),
  );
  return {
    sources,
    close() {
      for (const server of servers) server.close().closeAllConnections();
    },
  };
}

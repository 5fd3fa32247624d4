import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';

export const ITEMS = 2000;
export const PAGE_SIZE = 10;
const FAULT_SHARE = 0.1;
const STALL_MS = 3000;

export interface Item {
  id: number;
  name: string;
  price: string;
  note: string | null;
}

export function itemOf(id: number): Item {
  return {
    id,
    name: `Żółty item ${id}`,
    price: (((id * 7919) % 90_000) / 100 + 10).toFixed(2),
    note: id % 3 ? `Ships in ${id % 9} days` : null,
  };
}

/** The same numbers in the same order for a seed, from 0 up to 1. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

const FILLER = Array.from({ length: 30 }, (_, n) => `<li><a href="/topic/${n}">Topic ${n}</a></li>`).join('');
const layout = (main: string): string =>
  `<!doctype html><html lang="en"><title>Shop</title><nav><ul>${FILLER}</ul></nav><main>${main}</main><footer>The shop</footer></html>`;

function answer({ pathname, searchParams }: URL): string | object | undefined {
  const [, section, id] = pathname.split('/');
  if (section === 'api') return itemOf(Number(id));
  if (section === 'items') {
    const { name, price, note } = itemOf(Number(id));
    return layout(`<h1>${name}</h1><p class="price">€${price}</p>${note ? `<p class="note">${note}</p>` : ''}`);
  }
  if (section !== 'from') return undefined;
  const page = Number(searchParams.get('page') ?? 0);
  const rows = Array.from({ length: PAGE_SIZE }, (_, n) => itemOf(Number(id) + page * PAGE_SIZE + n));
  const cards = rows.map((item) => `<div class="card"><a href="/items/${item.id}">${item.name}</a></div>`);
  return layout(`${cards.join('')}${page < 2 ? `<a rel="next" href="?page=${page + 1}">Next</a>` : ''}`);
}

type Fault = (response: ServerResponse, body: Buffer, at: number) => void;

/** `at` is a place within the body. */
const FAULTS: Fault[] = [
  (response) => response.destroy(),
  (response) => void setTimeout(() => response.destroy(), STALL_MS),
  (response, body, at) =>
    response.writeHead(200, { 'content-length': body.length }).write(body.subarray(0, at), () => response.destroy()),
  (response, body, at) => response.write(body.subarray(0, at), () => setTimeout(() => response.destroy(), STALL_MS)),
  (response, body, at) => {
    const packed = gzipSync(body);
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(packed.subarray(0, at % packed.length));
  },
  (response, body, at) => response.end(body.map((byte, index) => (byte * 31 + index * at) % 256)),
  (response) => response.end(),
  (response) => response.end(layout('<h1>Back soon</h1><p>We are down for maintenance.</p>')),
  (response) => response.writeHead(503).end('Try later'),
];

/** A shop that drops, stalls or garbles a tenth of its replies, once `isFaulty` is set. */
export async function startFaultySite(): Promise<{
  origin: string;
  isFaulty: boolean;
  counts: { replies: number; faults: number };
  close(): void;
}> {
  const random = seeded(1);
  const server = createServer((request, response) => {
    const found = answer(new URL(request.url ?? '/', 'http://site'));
    if (found === undefined) return void response.writeHead(404).end();
    response.setHeader('content-type', typeof found === 'string' ? 'text/html; charset=utf-8' : 'application/json');
    const body = Buffer.from(typeof found === 'string' ? found : JSON.stringify(found));
    site.counts.replies += 1;
    if (!site.isFaulty || random() >= FAULT_SHARE) return void response.end(body);
    site.counts.faults += 1;
    FAULTS[Math.floor(random() * FAULTS.length)]?.(response, body, 1 + Math.floor(random() * (body.length - 1)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const site = {
    origin,
    isFaulty: false,
    counts: { replies: 0, faults: 0 },
    close: () => void server.close().closeAllConnections(),
  };
  return site;
}

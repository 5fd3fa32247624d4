import { once } from 'node:events';
import { createServer } from 'node:http';
import * as brewly from './brewly.mjs';
import * as hearth from './hearth.mjs';
import * as kruse from './kruse.mjs';

const MISSING = { status: 404, body: '<h1>Not found</h1>' };
const OUTAGE = { status: 503, body: '<h1>Back soon</h1><p>Take €5.00 off your next order for the trouble.' };

async function open(site) {
  const shop = { ...site, down: false, requests: 0 };
  const server = createServer((request, response) => {
    shop.requests++;
    const reply = shop.down ? OUTAGE : site.reply(new URL(request.url, shop.origin)) || MISSING;
    response.writeHead(reply.status ?? 200, { 'content-type': reply.type ?? 'text/html; charset=utf-8' });
    response.end(reply.body);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  shop.origin = `http://127.0.0.1:${server.address().port}`;
  return shop;
}

/** The three shops, each on a free port. */
export async function openShops() {
  return { hearth: await open(hearth), brewly: await open(brewly), kruse: await open(kruse) };
}

// npm install --prefix bench/content/peers --no-package-lock && npm run build && npx jiti bench/content/speed.ts CORPORA_PATH
// Times main content as Markdown: the served gateway against Readability, jsdom and turndown, on the `articles` set.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createGateway, serve } from 'sitegraph';
import { openCorpora } from '../eval/corpora.js';

const ROUNDS = 2;
const WARM_UP = 15;
const MARKDOWN = 'query ($url: URL!) { page(url: $url, policy: { maxAgeSeconds: 0, maxTier: HTML }) { markdown } }';

const require = createRequire(new URL('peers/', import.meta.url));
const { Readability } = require('@mozilla/readability');
const { JSDOM, VirtualConsole } = require('jsdom');
const Turndown = require('turndown');

const corpora = await openCorpora(resolve(process.argv[2] ?? '.'));
const pages = corpora.load('articles').cases.map((item) => corpora.read(item));
const site = createServer(({ url = '' }, response) => {
  const page = pages[Number(url.slice(1))];
  response.writeHead(page ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' }).end(page);
});
await once(site.listen(0, '127.0.0.1'), 'listening');
const urls = pages.map((_, index) => `http://127.0.0.1:${(site.address() as AddressInfo).port}/${index}`);
const folder = mkdtempSync(join(tmpdir(), 'sitegraph-speed-'));
const gateway = await createGateway({ sites: folder, data: join(folder, 'data'), onlyHosts: ['127.0.0.1'], port: 0 });
const server = await serve(gateway);
const turndown = new Turndown({ codeBlockStyle: 'fenced' });

const contenders: Record<string, (url: string) => Promise<string | undefined>> = {
  async sitegraph(url) {
    const body = JSON.stringify({ query: MARKDOWN, variables: { url } });
    const reply = await fetch(`${server.url}/graphql`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    });
    return (await reply.json()).data.page?.markdown;
  },
  // jsdom runs no script and loads no resource unless it is told to.
  async readability(url) {
    const { window } = new JSDOM(await (await fetch(url)).text(), { url, virtualConsole: new VirtualConsole() });
    const markdown = turndown.turndown(new Readability(window.document).parse()?.content ?? '');
    window.close();
    return markdown;
  },
};

const totals = Object.fromEntries(Object.keys(contenders).map((name) => [name, { cpuMs: 0, wallMs: 0, answered: 0 }]));
for (const read of Object.values(contenders)) for (const url of urls.slice(0, WARM_UP)) await read(url);
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, read] of Object.entries(contenders)) {
    const [cpu, started] = [process.cpuUsage(), performance.now()];
    for (const url of urls) if (await read(url)) totals[name].answered++;
    const { user, system } = process.cpuUsage(cpu);
    totals[name].cpuMs += (user + system) / 1000;
    totals[name].wallMs += performance.now() - started;
  }
}

const reads = ROUNDS * urls.length;
for (const [name, { cpuMs, wallMs, answered }] of Object.entries(totals)) {
  console.log(
    `${name}: ${(cpuMs / reads).toFixed(1)} ms CPU and ${(wallMs / reads).toFixed(1)} ms wall a page; answered ${answered} of ${reads}`,
  );
}
console.log(`CPU ratio: ${(totals.readability.cpuMs / totals.sitegraph.cpuMs).toFixed(1)}`);

await server.close();
await gateway.shutdown();
site.close();
site.closeAllConnections();
rmSync(folder, { recursive: true, force: true });

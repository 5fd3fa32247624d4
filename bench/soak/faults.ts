// Mixed queries through the served endpoint, against a site that spoils a tenth of its replies.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createGateway, serve } from 'sitegraph';
import { nextQuestion, type Question, questionFor, sourcesFor, wrongPlaces } from './questions.js';
import { ITEMS, seeded, startFaultySite } from './site.js';

const total = Number(process.argv.slice(2).find((word) => /^\d+$/.test(word)) ?? 20_000);
const CALLERS = 32;
const LONGEST_MS = 30 * 60_000;
const MOST_GROWTH = 0.1;

setFlagsFromString('--expose-gc');
const collect: () => void = runInNewContext('gc');

const data = mkdtempSync(join(tmpdir(), 'sitegraph-soak-'));
const site = await startFaultySite();
const sources = sourcesFor(site.origin);
const gateway = await createGateway({
  data,
  sites: join(data, 'sites'),
  sources,
  onlyHosts: ['127.0.0.1'],
  port: 0,
  concurrency: 64,
  workers: 64,
});
const server = await serve(gateway);
const tally = { right: 0, refused: 0, wrong: 0 };
const deadline = Date.now() + LONGEST_MS;
const random = seeded(2);

async function ask({ document, expected }: Question): Promise<void> {
  const request = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ query: document }),
  };
  const { data: given, errors = [] } = await (await fetch(`${server.url}/graphql`, request)).json();
  const wrong = wrongPlaces(
    given,
    expected,
    errors.map(({ path = [] }) => path),
  );
  if (wrong.length && tally.wrong < 10) console.error(`${document}\n  ${wrong.join('\n  ')}`);
  tally[wrong.length ? 'wrong' : errors.length ? 'refused' : 'right'] += 1;
}

/** Asks so many questions, waits for every run, and gives the memory that is then in use. */
async function phase(count: number): Promise<{ heap: number; rss: number }> {
  let left = count;
  const caller = async (): Promise<void> => {
    while (left-- > 0 && Date.now() < deadline) await ask(nextQuestion(random));
  };
  await Promise.all(Array.from({ length: CALLERS }, caller));
  await gateway.drain();
  collect();
  const { heapUsed, external, rss } = process.memoryUsage();
  return { heap: (heapUsed + external) / 2 ** 20, rss: rss / 2 ** 20 };
}

// Every page is read once first, so that the bounded caches are as full as they will get.
await Promise.all(
  sources.map(async ({ name }) => {
    for (let id = 1; id <= ITEMS; id += 1) await ask(questionFor(name, 'list', id));
  }),
);
Object.assign(tally, { right: 0, refused: 0 });
Object.assign(site.counts, { replies: 0 });
site.isFaulty = true;
const warm = await phase(total / 4);
const end = await phase(total - total / 4);
const open = (await gateway.services.runs.list({ statuses: ['QUEUED', 'RUNNING', 'WAITING'], limit: 1000 })).length;
const revisions = (await gateway.query('{ revisions { id } }')).data.revisions.length;
await server.close();
site.close();
rmSync(data, { recursive: true });

const growth = (kind: 'heap' | 'rss'): string =>
  `${warm[kind].toFixed(0)} to ${end[kind].toFixed(0)} MB (${((end[kind] / warm[kind] - 1) * 100).toFixed(1)}%)`;
console.log(`${site.counts.faults} of the site's ${site.counts.replies} replies were spoiled.`);
console.log(
  `Queries: ${tally.right} right, ${tally.refused} with an error, ${tally.wrong} wrong. Unfinished runs: ${open}. Revisions: ${revisions}.`,
);
console.log(`Memory after the first quarter and at the end: heap ${growth('heap')}, resident ${growth('rss')}.`);
const isWhole = tally.right + tally.refused === total;
export const passed = isWhole && !open && !tally.wrong && end.heap < warm.heap * (1 + MOST_GROWTH);

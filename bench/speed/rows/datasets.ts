import { lacksServers, startPostgres, startRedis } from '../../../test/support/servers.js';
import { figure } from '../race.js';
import type { Inputs } from '../row.js';
import { PRODUCT_FIELDS, shopPage } from '../shop.js';
import type { Endpoint, Stage, Usage } from '../stage.js';
import { treeCpuMs } from '../usage.js';

const [SMALL, LARGE] = [10_000, 100_000];
const PAGE_ROWS = 100;
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);
const DOCUMENT = `{ shop { cards { nodes { ${PRODUCT_FIELDS} } } } }`;

/** Each is asked 21 times, with a `$n` that half of the prices are below, and that differs so that no answer is a repeat. */
const FILTERS: Record<string, string> = {
  'a range, by name': 'where: { price: { lt: $n } }, orderBy: [{ name: ASC }]',
  'two fields, by price': 'where: { maker: { eq: "Maker 3" }, price: { lt: $n } }, orderBy: [{ price: DESC }]',
  'a part of a name': 'where: { name: { contains: "ber 77" }, price: { lt: $n } }, orderBy: [{ stock: DESC }]',
  'as of a time': 'where: { price: { lt: $n } }, orderBy: [{ added: DESC }, { name: ASC }], asOf: "NOW"',
};

interface Backing {
  name: string;
  /** The flags for a new, empty store. */
  flags(): Promise<string[]>;
  /** What the database's own processes have used so far. */
  serverCpuMs(): number;
}

const sourceOf = (origin: string): string => `import { defineSource, list, z } from 'sitegraph';
const Card = z.object({ name: z.string(), maker: z.string(), town: z.string(), price: z.number(), stock: z.int(), added: z.iso.date() });
const read = { name: 'h2', maker: '.maker', town: '.town', price: '.price', stock: '.stock', added: 'time@datetime' };
const cards = list(Card, { url: '/cards', rows: '.card', next: 'a[rel=next]', read });
export default defineSource({ name: 'shop', origin: '${origin}', queries: { cards } });`;

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] as number;

/** A sync against only reading the same rows, at two sizes, and then queries of what it stored. */
export async function datasets({ stage }: Inputs): Promise<void> {
  await measure(stage, { name: 'SQLite', flags: async () => [], serverCpuMs: () => 0 });
  if (lacksServers) return console.log('  PostgreSQL and Redis are not installed.');
  const postgres = await startPostgres();
  let redis: Awaited<ReturnType<typeof startRedis>> | undefined;
  async function flags(): Promise<string[]> {
    await redis?.stop();
    redis = await startRedis();
    return ['--database', await postgres.database(), '--redis', redis.url];
  }
  try {
    await measure(stage, { name: 'PostgreSQL and Redis', flags, serverCpuMs: () => treeCpuMs(postgres.pid) });
  } finally {
    await Promise.all([postgres.stop(), redis?.stop()]);
  }
}

async function measure(stage: Stage, backing: Backing): Promise<void> {
  const sources = [sourceOf(await shopOf(stage, SMALL)), sourceOf(await shopOf(stage, LARGE))];
  const usages: Record<string, (Usage & { serverMs: number })[]> = {};
  let place = { project: '', flags: [] as string[] };
  const renew = async (source = ''): Promise<void> => {
    place = { project: stage.project([source]), flags: await backing.flags() };
  };
  async function timed(name: string, args: string[], expected: string): Promise<void> {
    const before = backing.serverCpuMs();
    const usage = await stage.command(place.project, [...args, ...place.flags]);
    if (!usage.lastWords.includes(expected)) throw new Error(`Expected "${expected}", and got: ${usage.lastWords}`);
    usages[name] = [...(usages[name] ?? []), { ...usage, serverMs: backing.serverCpuMs() - before }];
  }
  async function firstSync(name: string, source: string | undefined, rows: number): Promise<void> {
    await renew(source);
    await stage.command(place.project, ['dataset', 'save', 'cards', DOCUMENT, '--key', 'name', ...place.flags]);
    await timed(name, ['dataset', 'sync', 'cards'], `${rows} added`);
  }
  for (let round = 0; round < ROUNDS; round++) {
    await renew(sources[1]);
    await timed('reading', ['query', DOCUMENT, '--all'], `${LARGE} rows`);
    await firstSync('small', sources[0], SMALL);
    await firstSync('first', sources[1], LARGE);
    await timed('second', ['dataset', 'sync', 'cards'], `${LARGE} rows: 0 added, 0 changed`);
  }

  const of = (name: string, what: 'cpuMs' | 'peakMb' | 'serverMs'): number =>
    median((usages[name] ?? []).map((usage) => usage[what]));
  const times = (one: string, other: string): string => `${figure(of(one, 'cpuMs') / of(other, 'cpuMs'))}×`;
  const lines = [
    ['reading', `query --all of ${LARGE}`, ''],
    ['small', `first sync of ${SMALL}`, ''],
    [
      'first',
      `first sync of ${LARGE}`,
      `: ${times('first', 'reading')} reading, ${times('first', 'small')} the smaller`,
    ],
    ['second', 'a sync with no change', `: ${times('second', 'reading')} reading`],
  ] as const;
  console.log(`  ${backing.name}`);
  for (const [name, label, ratios] of lines) {
    const server = of(name, 'serverMs') ? ` (and ${figure(of(name, 'serverMs') / 1000)} s in PostgreSQL)` : '';
    const used = `${figure(of(name, 'cpuMs') / 1000)} s CPU${server}, ${figure(of(name, 'peakMb'))} MB`;
    console.log(`    ${label.padEnd(24)} ${used}${ratios}`);
  }
  const gateway = await stage.gateway(place.project, place.flags);
  for (const [name, filter] of Object.entries(FILTERS)) {
    const [page, counted] = [await pageMs(gateway, filter, ''), await pageMs(gateway, filter, 'totalCount')];
    console.log(`    ${name.padEnd(24)} ${figure(page)} ms a page, ${figure(counted)} ms with its count`);
  }
  await gateway.stop();
}

function shopOf(stage: Stage, rows: number): Promise<string> {
  // Prices that rose from row to row would spare the database its hardest work.
  const scatter = (n: number): number => (n * 7919) % rows;
  const pages = Array.from({ length: rows / PAGE_ROWS }, (_, page) => {
    const next = (page + 1) * PAGE_ROWS < rows ? `<a rel="next" href="/cards?page=${page + 1}">Next</a>` : '';
    return Buffer.from(shopPage(PAGE_ROWS, page * PAGE_ROWS, scatter) + next);
  });
  return stage.site((path) => (path.startsWith('/cards') ? pages[Number(path.split('=')[1] ?? 0)] : undefined));
}

async function pageMs(gateway: Endpoint, filter: string, count: string): Promise<number> {
  const args = filter.replace('NOW', new Date().toISOString());
  const document = `query ($n: Float) { stored { cards(${args}) { ${count} nodes { ${PRODUCT_FIELDS} } } } }`;
  const times: number[] = [];
  for (let step = 0; step <= 20; step++) {
    const began = performance.now();
    const reply = await gateway.query<{ stored: { cards: { nodes: unknown[] } } }>(document, { n: LARGE / 2 + step });
    times.push(performance.now() - began);
    if (reply.data?.stored.cards?.nodes.length !== 20) throw new Error(reply.errors?.[0]?.message ?? 'Too few rows.');
  }
  return median(times);
}

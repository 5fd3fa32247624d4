import { figure, type Result, race } from '../race.js';
import { fetched } from '../records.js';
import type { Inputs } from '../row.js';
import { PRODUCT_FIELDS, shopPage, shopSource } from '../shop.js';
import { type Endpoint, inLanes, type Stage } from '../stage.js';
import { peakMb } from '../usage.js';

const FRESH = 'shop(policy: { maxAgeSeconds: 0 })';
const PRODUCT = `query ($slug: ID!) { ${FRESH} { product(slug: $slug) { name tags } } }`;
const HISTORY = '{ runs(first: 20) { nodes { id status } } failed: runs(status: FAILED) { nodes { id } } }';

interface Check {
  /** The smaller of the two sizes. */
  size: number;
  /** The rows of every page on the site. */
  rows(size: number): number;
  prepare?(gateway: Endpoint, size: number): Promise<unknown>;
  work(gateway: Endpoint, size: number): Promise<unknown>;
}

async function readProduct(gateway: Endpoint, slug = 'kite'): Promise<void> {
  const { shop } = fetched(await gateway.query<{ shop: { product: { name: string } } }>(PRODUCT, { slug }));
  if (shop.product.name !== 'Products') throw new Error('The page was misread.');
}

const CHECKS: Record<string, Check> = {
  rows: {
    size: 100,
    rows: (size) => size,
    async work(gateway, size) {
      const query = `{ ${FRESH} { cards(first: ${size}) { nodes { ${PRODUCT_FIELDS} } } } }`;
      const { shop } = fetched(await gateway.query<{ shop: { cards: { nodes: unknown[] } } }>(query));
      if (shop.cards.nodes.length !== size) throw new Error('Some rows are missing.');
    },
  },
  'KB of page': {
    size: 200,
    rows: (size) => Math.round((size * 1e6) / shopPage(1000).length),
    work: (gateway) => readProduct(gateway),
  },
  'stored runs': {
    size: 1000,
    rows: () => 1,
    prepare: (gateway, size) => inLanes([...Array(size).keys()], (n) => readProduct(gateway, `item-${n}`)),
    async work(gateway) {
      await readProduct(gateway);
      const { errors } = await gateway.query(HISTORY);
      if (errors) throw new Error(errors[0]?.message);
    },
  },
};

/** The same work at one size and at ten times that size, each in a gateway of its own. */
export async function scaling({ stage }: Inputs): Promise<void> {
  for (const [name, check] of Object.entries(CHECKS)) {
    const sizes = [check.size, check.size * 10];
    const contenders = [];
    for (const size of sizes) {
      const gateway = await prepared(stage, check, size);
      const round = (): Promise<unknown[]> => inLanes(Array(20).fill(size), (each) => check.work(gateway, each));
      contenders.push({ name, pid: gateway.pid, round });
    }
    const [small, large] = (await race(contenders, { warm: 2, timed: 4 })) as [Result, Result];
    const [lean, heavy] = contenders.map(({ pid }) => peakMb(pid)) as [number, number];
    const growth = (from: number, to: number, unit: string): string =>
      `${figure(to / from)}× (${figure(from)} to ${figure(to)} ${unit})`;
    console.log(
      `  ${sizes.join(' to ')} ${name}: CPU ${growth(small.cpuMs, large.cpuMs, 'ms')}, ` +
        `wall ${growth(small.wallMs, large.wallMs, 'ms')}, memory ${growth(lean, heavy, 'MB')}`,
    );
  }
}

async function prepared(stage: Stage, { rows, prepare }: Check, size: number): Promise<Endpoint> {
  const page = Buffer.from(shopPage(rows(size)));
  const project = stage.project([shopSource(await stage.site((path) => (path === '/robots.txt' ? undefined : page)))]);
  if (prepare) {
    const earlier = await stage.gateway(project);
    await prepare(earlier, size);
    await earlier.stop();
  }
  return stage.gateway(project);
}

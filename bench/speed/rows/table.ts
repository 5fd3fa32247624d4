import { figure } from '../race.js';
import { fetched } from '../records.js';
import type { Inputs } from '../row.js';
import { treeCpuMs } from '../usage.js';

const ROWS = 20_000;
const WOODS = ['oak', 'elm', 'ash', 'fir', 'yew', 'box', 'bay'];
const QUERY = '{ site { rows(first: 1000) { nodes { sku name price { amount } stock day town } } } }';

function rowOf(n: number): Record<string, string | number> {
  return {
    sku: `SKU-${10_000 + n}`,
    name: `${WOODS[n % 7]} thing ${n}`,
    price: `€${(((n * 37) % 9000) / 100 + 1).toFixed(2)}`,
    stock: (n * 13) % 500,
    day: `2024-0${1 + (n % 9)}-1${n % 10}`,
    town: `${WOODS[(n * 3) % 7]}ville`,
  };
}

function sourceOf(origin: string, way: object): string {
  return `import { defineSource, list, money, z } from 'sitegraph';
const Row = z.object({ sku: z.string(), name: z.string(), price: money(), stock: z.int(), day: z.iso.date(), town: z.string() });
export default defineSource({ name: 'site', origin: '${origin}', queries: { rows: list(Row, { url: '/stock', ...${JSON.stringify(way)} }) } });`;
}

/** The first query to a new gateway, which learns the table from two rows and then reads it, or reads it by selectors. */
export async function table({ stage }: Inputs): Promise<void> {
  const names = Object.keys(rowOf(0));
  const line = (tag: string, cells: unknown[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join('')}</tr>\n`;
  const lines = Array.from({ length: ROWS }, (_, n) => line('td', Object.values(rowOf(n))));
  const page = `<!doctype html><html lang="en"><title>Stock</title><table><thead>${line('th', names)}</thead><tbody>${lines.join('')}</tbody></table>`;
  const origin = await stage.site((path) => (path === '/stock' ? page : undefined));
  const ways = [
    { examples: [{ items: [rowOf(1), rowOf(4)] }] },
    { rows: 'tbody tr', read: Object.fromEntries(names.map((name, at) => [name, `td:nth-child(${at + 1})`])) },
  ];
  const results = [];
  for (const way of ways) {
    const gateway = await stage.gateway(stage.project([sourceOf(origin, way)]));
    const before = treeCpuMs(gateway.pid);
    const data = JSON.stringify(fetched(await gateway.query(QUERY)));
    results.push({ data, cpuMs: treeCpuMs(gateway.pid) - before });
    await gateway.stop();
  }
  const [learned, written] = results as [(typeof results)[0], (typeof results)[0]];
  if (learned.data !== written.data) throw new Error('The recipe and the selectors read other rows.');
  const ratio = figure(learned.cpuMs / written.cpuMs);
  console.log(
    `  Learning and reading ${ROWS} rows: ${figure(learned.cpuMs)} ms CPU; by selectors ${figure(written.cpuMs)} ms: ${ratio} times the CPU`,
  );
}

import { figure } from '../race.js';
import type { Inputs } from '../row.js';
import { shopSource } from '../shop.js';
import { peakMb, treeCpuMs } from '../usage.js';

const SOURCES = 50;
const TRIALS = 3;

/** A cold start has an empty data folder. A warm one finds the store and the compiled site files there. */
export async function start({ stage }: Inputs): Promise<void> {
  const sources = Array.from({ length: SOURCES }, (_, n) => shopSource(`http://127.0.0.1:${9000 + n}`, `shop${n}`));
  const trials = { cold: [] as number[][], warm: [] as number[][] };
  for (let trial = 0; trial < TRIALS; trial++) {
    const project = stage.project(sources);
    for (const figures of Object.values(trials)) {
      const started = performance.now();
      const gateway = await stage.gateway(project);
      const { data } = await gateway.query<{ sources: unknown[] }>('{ sources { name } }');
      figures.push([performance.now() - started, treeCpuMs(gateway.pid), peakMb(gateway.pid)]);
      if (data.sources.length !== SOURCES) throw new Error(`Only ${data.sources.length} sources loaded.`);
      await gateway.stop();
    }
  }
  for (const [name, figures] of Object.entries(trials)) {
    const [wall, cpu, memory] = [0, 1, 2].map((column) => figure(median(figures.map((row) => row[column] as number))));
    console.log(
      `  ${name}: ${cpu} ms CPU, ${wall} ms wall and ${memory} MB to the first answer, with ${SOURCES} sources`,
    );
  }
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] as number;
}

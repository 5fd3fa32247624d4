import { treeCpuMs } from './usage.js';

export interface Contender<Output = unknown> {
  name: string;
  /** The top of the process tree that does the work. */
  pid: number;
  /** Does one round, and gives one output for each unit of work. */
  round(): Promise<Output[]>;
}

/** Times are for one unit of work. */
export interface Result<Output = unknown> {
  name: string;
  cpuMs: number;
  wallMs: number;
  /** Of every round that was timed. */
  outputs: Output[];
}

export interface Rounds {
  /** Rounds that are not timed, in which code is compiled, browsers start and recipes are learned. */
  warm: number;
  timed: number;
}

/** Contenders take turns, in an order that is reversed each round, so that a busy spell falls on all alike. */
export async function race<Output>(
  contenders: Contender<Output>[],
  { warm, timed }: Rounds,
): Promise<Result<Output>[]> {
  for (let round = 0; round < warm; round++) for (const contender of contenders) await contender.round();
  // CPU time is read only at the two ends, so that work put off until after a reply is counted too.
  const lanes = contenders.map((contender) => ({
    contender,
    cpuBefore: treeCpuMs(contender.pid),
    wallMs: 0,
    outputs: [] as Output[],
  }));
  for (let round = 0; round < timed; round++) {
    for (const lane of round % 2 ? lanes.toReversed() : lanes) {
      const started = performance.now();
      const outputs = await lane.contender.round();
      lane.wallMs += performance.now() - started;
      lane.outputs = lane.outputs.concat(outputs);
    }
  }
  return lanes.map(({ contender: { name, pid }, cpuBefore, wallMs, outputs }) => ({
    name,
    cpuMs: (treeCpuMs(pid) - cpuBefore) / outputs.length,
    wallMs: wallMs / outputs.length,
    outputs,
  }));
}

export function figure(value: number): string {
  return value >= 100 ? value.toFixed(0) : value.toPrecision(3);
}

/** Prints each contender's times, and how many times as fast as each other one the first is. */
export function report(results: Result[], unit: string): void {
  const [ours] = results as [Result];
  for (const { name, cpuMs, wallMs } of results) {
    const ratios = `: ${figure(cpuMs / ours.cpuMs)}× by CPU, ${figure(wallMs / ours.wallMs)}× by wall`;
    const times = `${figure(cpuMs)} ms CPU, ${figure(wallMs)} ms wall ${unit}`;
    console.log(`  ${name.padEnd(28)} ${times}${name === ours.name ? '' : ratios}`);
  }
}

/** Compares records field by field. Readers part blocks differently, so white space does not count. */
export function compare(ours: Result, theirs: Result): void {
  const plain = (value: unknown): string =>
    JSON.stringify(value ?? null, (_, each) => (typeof each === 'string' ? each.replace(/\s/g, '') : each));
  const differences = new Set<string>();
  let [same, all] = [0, 0];
  for (const [index, output] of theirs.outputs.entries()) {
    if (!output) throw new Error(`${theirs.name} gave no record for a page.`);
    for (const [field, value] of Object.entries(output)) {
      const own = (ours.outputs[index % ours.outputs.length] as Record<string, unknown> | null)?.[field];
      all++;
      if (plain(own) === plain(value)) same++;
      else differences.add(`${field}: ${plain(own).slice(0, 70)} against ${plain(value).slice(0, 70)}`);
    }
  }
  console.log(`  ${same} of ${all} values are equal`);
  for (const difference of [...differences].slice(0, 5)) console.log(`    ${difference}`);
}

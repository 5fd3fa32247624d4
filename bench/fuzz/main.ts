// npm run fuzz -- [PARSER…] [--seconds N] [--seed N]: feeds spoiled input to the parsers that we wrote.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createContext, Script } from 'node:vm';
import fc from 'fast-check';
import { messageOf, SitegraphError } from '../../src/contracts/failure.js';
import { seeded } from '../soak/site.js';
import { TARGETS, type Target } from './targets.js';

const LONGEST_INPUT = 200_000;
/** An input that takes more CPU than this is a hang. One that has not ended at `cutOffMs` is stopped. */
const HANG = { cpuMs: 3000, cutOffMs: 15_000 } as const;
/** The share of inputs that have a piece many times over, which finds deep recursion and quadratic time. */
const SWOLLEN = 0.01;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: 'string', default: '600' }, seed: { type: 'string', default: String(Date.now() % 1e9) } },
});
const [seconds, seed] = [Number(values.seconds), Number(values.seed)];
const random = seeded(seed);
const below = (limit: number): number => Math.floor(random() * limit);
const pick = <Value>(some: Value[]): Value => some[below(some.length)] as Value;

function spoiled(input: string, others: string[], { tokens }: Target): string {
  let text = input;
  const sliceOf = (whole: string, from = below(whole.length)): string => whole.slice(from, from + 1 + below(30));
  const splice = (piece: string, removed = 0, at = below(text.length + 1)): void => {
    text = text.slice(0, at) + piece + text.slice(at + removed);
  };
  const changes = [
    () => splice('', 1 + below(10)),
    () => splice('', text.length),
    () => splice(pick(tokens)),
    () => splice(pick(tokens), 1),
    () => splice(sliceOf(pick(others))),
    () => splice(String.fromCharCode(below(random() < 0.8 ? 128 : 65_536))),
  ];
  for (let left = below(5); left > 0; left--) pick(changes)();
  for (let left = random() < SWOLLEN ? 1 + below(2) : 0; left > 0; left--) {
    const piece = pick([pick(tokens), pick(tokens) + pick(tokens), sliceOf(text)]) || ' ';
    splice(piece.repeat(below(LONGEST_INPUT / 2 / piece.length)));
  }
  return text;
}

const [script, context] = [new Script('work()'), createContext({})];
const cpuMs = (): number => Object.values(process.cpuUsage()).reduce((sum, time) => sum + time / 1000, 0);

function faultOf(target: Target, input: string): string | undefined {
  const before = cpuMs();
  try {
    context.work = () => target.run(input);
    script.runInContext(context, { timeout: HANG.cutOffMs });
  } catch (error) {
    if (!(error instanceof SitegraphError)) return messageOf(error).slice(0, 100);
  }
  return cpuMs() - before > HANG.cpuMs ? `It took over ${HANG.cpuMs} ms of CPU.` : undefined;
}

/** Gives the number of different faults. The first input of each is saved. */
function fuzz(name: string, target: Target): number {
  const [faults, until] = [new Set<string>(), Date.now() + seconds * 1000];
  let count = 0;
  while (Date.now() < until) {
    const seeds = fc.sample(target.seeds, { numRuns: 50, seed: below(2 ** 31) });
    for (let round = 0; round < 500 && Date.now() < until; round++, count++) {
      const input = spoiled(pick(seeds), seeds, target);
      const fault = faultOf(target, input);
      if (fault === undefined || faults.has(fault)) continue;
      faults.add(fault);
      const path = join(mkdtempSync(join(tmpdir(), 'sitegraph-fuzz-')), `${name}.json`);
      writeFileSync(path, JSON.stringify(input));
      console.log(`  ${fault} The input is in ${path}`);
    }
  }
  console.log(`${name}: ${count} inputs in ${seconds} s with seed ${seed}, ${faults.size} faults`);
  return faults.size;
}

const names = positionals.length ? positionals : Object.keys(TARGETS);
if (!(seconds > 0 && seed >= 0) || names.some((name) => !Object.hasOwn(TARGETS, name))) {
  console.error(`Usage: npm run fuzz -- [${Object.keys(TARGETS).join('|')}]… [--seconds N] [--seed N]`);
  process.exitCode = 2;
} else process.exitCode = Number(names.filter((name) => fuzz(name, TARGETS[name] as Target)).length > 0);

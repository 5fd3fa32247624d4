import { readdirSync, readFileSync } from 'node:fs';

/** Linux counts CPU time in hundredths of a second. */
const TICK_MS = 10;

interface Entry {
  pid: number;
  parent: number;
  ticks: number;
}

/** The CPU time of a process and all its descendants, those that have ended included. */
export function treeCpuMs(root: number): number {
  const entries = readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? entryOf(Number(name)) : []));
  const below = ({ pid, ticks }: Entry): number =>
    entries.filter(({ parent }) => parent === pid).reduce((sum, child) => sum + below(child), ticks);
  const top = entries.find(({ pid }) => pid === root);
  if (!top) throw new Error(`The process ${root} has ended.`);
  return below(top) * TICK_MS;
}

/** The most memory that a process has held. */
export function peakMb(pid: number): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

function entryOf(pid: number): Entry[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    // After the name come the state and the parent; then, at 11 to 14, its own times and its ended children's.
    const parts = stat
      .slice(stat.lastIndexOf(')') + 2)
      .split(' ')
      .map(Number);
    return [{ pid, parent: parts[1] as number, ticks: parts.slice(11, 15).reduce((sum, each) => sum + each) }];
  } catch {
    return [];
  }
}

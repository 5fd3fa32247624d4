import type { Column } from '../../../judge/forest.js';
import type { Box } from '../block.js';

export function ratio(part: number, whole: number): number {
  return whole > 0 ? part / whole : 0;
}

/** Sums of a column over any stretch of blocks, each in constant time. */
export class Tally {
  readonly total: number;
  private readonly running: Float64Array;

  constructor(column: Column) {
    this.running = new Float64Array(column.length + 1);
    let total = 0;
    for (let index = 0; index < column.length; index++) {
      total += column[index] as number;
      this.running[index + 1] = total;
    }
    this.total = total;
  }

  /** The stretch may run off either end of the page. */
  between(start: number, end: number): number {
    const last = this.running.length - 1;
    const at = (index: number): number => this.running[Math.max(0, Math.min(index, last))] as number;
    return at(end) - at(start);
  }

  within({ start, end }: Pick<Box, 'start' | 'end'>): number {
    return (this.running[end] as number) - (this.running[start] as number);
  }

  shareOf(box: Pick<Box, 'start' | 'end'>): number {
    return ratio(this.within(box), this.total);
  }
}

/** For each block, the sum of `column` over all blocks with the same key. */
export function sumsByKey(keys: unknown[], column: Column): number[] {
  const sums = new Map<unknown, number>();
  for (const [index, key] of keys.entries()) sums.set(key, (sums.get(key) ?? 0) + (column[index] as number));
  return keys.map((key) => sums.get(key) as number);
}

/** Each block's value of the block `by` places on, or -1 past the end of the page. */
export function shifted(column: Column, by: number): number[] {
  return Array.from(column, (_, index) => column[index + by] ?? -1);
}

import { type FieldResults, valuesOf } from '../contracts/reading.js';

/** The rows at the head of a page that the page before it had too. */
export interface Overlap {
  count: number;
  /** They are the same records, and not others that read alike. */
  isSure: boolean;
}

/**
 * Rows with no key may well be equal, as two sales of one thing are. So they count as repeats only in a list whose rows
 * otherwise all differ, and surely so only if they have an address, or if several end one page and open the next.
 */
export function overlapOf(earlier: FieldResults[], rows: FieldResults[]): Overlap {
  const write = (row: FieldResults): string => JSON.stringify(valuesOf(row));
  const [before, now] = [earlier.map(write), rows.map(write)];
  const known = new Set(before);
  if (known.size < before.length || new Set(now).size < now.length) return { count: 0, isSure: false };
  const fresh = now.findIndex((row) => !known.has(row));
  const count = fresh < 0 ? now.length : fresh;
  const isRun = count > 1 && before.slice(-count).every((row, at) => row === now[at]);
  return { count, isSure: isRun || rows.slice(0, count).every(({ url }) => url?.state === 'found') };
}

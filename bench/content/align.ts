import { wordsOf } from '../../src/engine/page/content/main/survey.js';

const RUN = 3;
/** How far past the last match a short block may be and still be the label's next line. */
const NEARBY = 25;

/**
 * The share of each block's words that are in the labelled text. Each labelled word is found at most once, so the
 * copy of a heading in a menu does not count.
 */
export function align(texts: string[], label: string): number[] {
  const blocks = texts.map(wordsOf);
  const words = blocks.flat();
  const owners = blocks.flatMap((block, index) => block.map(() => index));
  const wanted = wordsOf(label);
  const keyAt = (list: string[], at: number): string => list.slice(at, at + RUN).join(' ');
  const starts = new Map<string, number[]>();
  for (let at = 0; at < words.length; at++) {
    const key = keyAt(words, at);
    if (!starts.has(key)) starts.set(key, []);
    starts.get(key)?.push(at);
  }
  const found = new Uint8Array(words.length);
  const runFrom = (at: number, from: number): number => {
    let length = 0;
    while (at + length < words.length && !found[at + length] && words[at + length] === wanted[from + length]) length++;
    return length;
  };
  const isWholeBlock = (at: number, length: number): boolean =>
    owners[at - 1] !== owners[at] && length >= blocks[owners[at]].length;
  let last = 0;
  for (let from = 0; from < wanted.length; ) {
    const nearby = Array.from({ length: NEARBY }, (_, step) => last + step);
    let best = { at: 0, length: 0, score: 0 };
    for (const at of [...(starts.get(keyAt(wanted, from)) ?? []), ...nearby]) {
      const length = runFrom(at, from);
      if (!length || (length < RUN && !isWholeBlock(at, length))) continue;
      const score = length + 1 / (2 + Math.abs(at - last));
      if (score > best.score) best = { at, length, score };
    }
    found.fill(1, best.at, best.at + best.length);
    if (best.length) last = best.at + best.length;
    from += best.length || 1;
  }
  const counts = blocks.map(() => 0);
  for (const [at, owner] of owners.entries()) counts[owner] += found[at];
  return counts.map((count, index) => count / (blocks[index].length || 1));
}

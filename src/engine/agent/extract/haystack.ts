/** Text in which to look for what a model copied, whatever it did to spaces, case, quotes and dashes. */
export interface Haystack {
  text: string;
  folded: string;
  /** For each place in `folded`, the one in `text`. */
  offsets: Int32Array;
}

const PLAIN: Record<string, string> = {
  ...Object.fromEntries([...'‘’‚′`'].map((mark) => [mark, "'"])),
  ...Object.fromEntries([...'“”„″«»'].map((mark) => [mark, '"'])),
  ...Object.fromEntries([...'‐‑‒–—−'].map((mark) => [mark, '-'])),
};
const UNSEEN = /[\s\p{Cf}]|\ufe0f/u;
/** Scripts that put spaces between words. In the others a value may start anywhere. */
const LETTER = /[\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}]/u;

/** Where `needle` stands as whole words, at or after the offset `from`. */
export function spotIn(
  { text, folded, offsets }: Haystack,
  needle: string,
  from = 0,
): { start: number; end: number } | undefined {
  const wanted = haystackOf(needle).folded;
  if (!wanted) return undefined;
  for (let at = folded.indexOf(wanted); at >= 0; at = folded.indexOf(wanted, at + 1)) {
    const start = offsets[at] as number;
    const last = offsets[at + wanted.length - 1] as number;
    const end = last + String.fromCodePoint(text.codePointAt(last) as number).length;
    if (start >= from && isEdge(text, start) && isEdge(text, end)) return { start, end };
  }
  return undefined;
}

export function haystackOf(text: string): Haystack {
  const offsets: number[] = [];
  let folded = '';
  let offset = 0;
  for (const character of text) {
    const plain = UNSEEN.test(character) ? '' : (PLAIN[character] ?? character.normalize('NFKD').toLowerCase());
    folded += plain;
    for (let unit = 0; unit < plain.length; unit++) offsets.push(offset);
    offset += character.length;
  }
  return { text, folded, offsets: Int32Array.from(offsets) };
}

/** "15" is not in "2015" or "15.99", nor "Pro" in "Product". */
function isEdge(text: string, at: number): boolean {
  const before = text.slice(Math.max(0, at - 2), at);
  const after = text.slice(at, at + 2);
  if (/\d\|[.,]?\d|\d[.,]\|\d/.test(`${before}|${after}`)) return false;
  return !(LETTER.test(before.at(-1) ?? '') && LETTER.test(after[0] ?? ''));
}

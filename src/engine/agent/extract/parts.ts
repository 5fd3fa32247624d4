/** The lines `start` up to `end` of a page's text. */
export interface Part {
  start: number;
  end: number;
}

const LONGEST_LINE = 1500;
/** Parts share this much, so that a row cut by the end of one is whole in the next. */
const OVERLAP_LINES = 12;
const OVERLAP_SHARE = 0.2;
const TABLE_RULE = /^\|[\s:|-]+\|$/;

/** Lines short enough for any part. */
export function linesOf(text: string): string[] {
  const piece = new RegExp(`.{1,${LONGEST_LINE}}(?:\\s|$)|.{1,${LONGEST_LINE}}`, 'gu');
  return text.split('\n').flatMap((line) => (line.length > LONGEST_LINE ? (line.match(piece) ?? []) : [line]));
}

/** `whole` in overlapping parts of about `size` characters. */
export function partsOf(lines: string[], whole: Part, size: number): Part[] {
  const parts: Part[] = [];
  for (let start = whole.start; ; ) {
    let end = start;
    for (let used = 0; end < whole.end; end++) {
      used += (lines[end] as string).length + 1;
      if (used > size && end > start) break;
    }
    parts.push({ start, end });
    if (end >= whole.end) return parts;
    start = end - Math.min(OVERLAP_LINES, Math.floor((end - start) * OVERLAP_SHARE));
  }
}

export function sizeOf(lines: string[], { start, end }: Part): number {
  return lines.slice(start, end).reduce((size, line) => size + line.length + 1, 0);
}

/** A part that starts within a table has the table's header again. */
export function textOfPart(lines: string[], { start, end }: Part): string {
  let rule = start - 1;
  while (lines[rule]?.startsWith('|') && !TABLE_RULE.test(lines[rule] as string)) rule--;
  const header = TABLE_RULE.test(lines[rule] ?? '') ? lines.slice(Math.max(0, rule - 1), rule + 1) : [];
  return [...header, ...lines.slice(start, end)].join('\n');
}

import type { Fragment } from './fragments.js';
import type { Row } from './order.js';

export type Part =
  | { kind: 'heading'; level: number; lines: string[] }
  | { kind: 'paragraph'; lines: string[] }
  | { kind: 'table'; rows: string[][] };

/** How many times the body's size a heading of level 1, 2 and 3 is at least. */
const HEADING_SIZES = [1.6, 1.3, 1.14];
const LONGEST_HEADINGS = [160, 120, 60];
const ITEM_MARKER = /^(?:[•◦▪‣●■–*-]|\(?(?:\d{1,3}|[a-z])[.)]|\[\d+\])(?: |$)/;

/** The size in which most of the text is set. */
export function bodySizeOf(rows: Row[]): number {
  const lengths = new Map<number, number>();
  for (const { size, text } of rows.flat()) {
    const rounded = Math.round(size * 2) / 2;
    lengths.set(rounded, (lengths.get(rounded) ?? 0) + text.length);
  }
  return [...lengths].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 1;
}

/** Rows as headings, paragraphs and tables. */
export function partsOf(rows: Row[], bodySize: number): Part[] {
  const groups: Row[][] = [];
  for (const row of withJustifiedJoined(rows).map(withMarkerJoined)) {
    const group = groups.at(-1);
    if (group && continues(group, row)) group.push(row);
    else groups.push([row]);
  }
  return groups.map((group): Part => {
    if ((group[0] as Row).length > 1) return { kind: 'table', rows: aligned(group) };
    const fragments = group.flat();
    const lines = fragments.map(({ text }) => text);
    const level = HEADING_SIZES.findIndex((scale) => (fragments[0] as Fragment).size >= scale * bodySize) + 1;
    const text = lines.join(' ');
    const isHeading =
      text.length <= (LONGEST_HEADINGS[level - 1] ?? 0) && /\p{L}{2}/u.test(text) && !/[.,;]$/.test(text);
    return isHeading ? { kind: 'heading', level, lines } : { kind: 'paragraph', lines };
  });
}

/** Justified text can have gaps as wide as a table's. Such a line ends flush with the plain line next to it. */
function withJustifiedJoined(original: Row[]): Row[] {
  const rows = [...original];
  const indexes = [...rows.keys()];
  for (const index of [...indexes, ...indexes.toReversed()]) {
    const row = rows[index] as Row;
    const [first, last] = [row[0] as Fragment, row.at(-1) as Fragment];
    if (row.length === 1 || row.some((cell, at) => at && cell.left - (row[at - 1] as Fragment).right > 2.5 * cell.size))
      continue;
    const isFlush = ([line, more]: Row = []): boolean =>
      line !== undefined &&
      !more &&
      Math.abs(line.y - first.y) < 1.7 * line.size &&
      Math.abs(line.right - last.right) < line.size &&
      Math.abs(line.left - first.left) < 2.5 * line.size;
    if (isFlush(rows[index - 1]) || isFlush(rows[index + 1])) {
      rows[index] = [{ ...first, right: last.right, text: row.map(({ text }) => text).join(' ') }];
    }
  }
  return rows;
}

/** A bullet or a section's number is set apart from its text, but the two are no row of a table. */
function withMarkerJoined(row: Row): Row {
  const [marker, rest] = row;
  if (!marker || !rest || row.length > 2 || rest.left - marker.right > 2 * rest.size) return row;
  const isMarker =
    marker.text.replace(ITEM_MARKER, '') === '' || (/^\d[\d.]{0,7}$/.test(marker.text) && /^\p{L}/u.test(rest.text));
  return isMarker ? [{ ...rest, left: marker.left, text: `${marker.text} ${rest.text}` }] : row;
}

function continues(group: Row[], row: Row): boolean {
  const above = group.at(-1) as Row;
  const [last, next] = [above[0] as Fragment, row[0] as Fragment];
  const drop = (next.y - last.y) / last.size;
  if (above.length > 1 || row.length > 1) return above.length > 1 && row.length > 1 && drop > 0 && drop < 3.2;
  // The sizes in a scan's text layer are guesses, so a sentence that runs on is given more slack.
  const slack = /^\p{Ll}/u.test(next.text) ? 0.35 : 0.1;
  if (drop <= 0 || drop > 1.6 + slack || Math.abs(next.size - last.size) > slack * last.size) return false;
  if (ITEM_MARKER.test(next.text)) return false;
  const isIndented = next.left - last.left > 0.8 * last.size;
  return !(isIndented && /[.!?:]["”’)]?$/.test(last.text));
}

/** Puts each cell under the column of the fullest row that it overlaps most, so that a blank cell shifts nothing. */
function aligned(rows: Row[]): string[][] {
  const columns = rows.reduce((fullest, row) => (row.length > fullest.length ? row : fullest));
  return rows.map((row) => {
    const cells = columns.map(() => '');
    let from = 0;
    for (const [index, cell] of row.entries()) {
      const open = columns.slice(from, columns.length - (row.length - 1 - index));
      const overlaps = open.map(({ left, right }) => Math.min(right, cell.right) - Math.max(left, cell.left));
      from += overlaps.indexOf(Math.max(...overlaps));
      cells[from++] = cell.text;
    }
    return cells;
  });
}

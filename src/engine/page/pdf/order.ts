import { cellsOf, type Fragment, rowsOf } from './fragments.js';

/** The cells on one line of one column. */
export type Row = Fragment[];

/** Rows `start` to `end` leave a clear strip just left of `x`. */
interface Gutter {
  x: number;
  start: number;
  end: number;
}

const FEWEST_LINES = 3;
/** A column of prose has lines of at least this many characters; a table's cells seldom do. */
const PROSE_LINE = 22;
const MOST_CANDIDATES = 12;
const MOST_CUTS = 12;

/** A page's rows in reading order: down each column, then on to the next. A table is read across. */
export function inReadingOrder(fragments: Fragment[], cuts = 0): Row[] {
  const rows = rowsOf(fragments);
  for (const { x, start, end } of cuts < MOST_CUTS ? guttersOf(rows) : []) {
    const band = rows.slice(start, end);
    const inside = band.flat();
    const sides = [inside.filter(({ left }) => left < x), inside.filter(({ left }) => left >= x)] as const;
    if (!areColumns(band, x, sides)) continue;
    const parts = [rows.slice(0, start).flat(), ...sides, rows.slice(end).flat()];
    return parts.flatMap((part) => inReadingOrder(part, cuts + 1));
  }
  return rows.map(cellsOf);
}

/** Tallest first. A column shows itself by many lines that start at the same place. */
function guttersOf(rows: Row[]): Gutter[] {
  const edges = new Map<number, number>();
  for (const { left } of rows.flat()) edges.set(Math.floor(left), (edges.get(Math.floor(left)) ?? 0) + 1);
  const candidates = [...edges].filter(([, lines]) => lines > 1).sort((a, b) => b[1] - a[1]);
  const gutters: Gutter[] = [];
  for (const [edge] of candidates.slice(0, MOST_CANDIDATES)) {
    const x = edge - 1;
    let start = 0;
    for (let end = 0; end <= rows.length; end++) {
      if (rows[end]?.every(({ left, right }) => left >= x || right < x - 2)) continue;
      if (end - start >= FEWEST_LINES) gutters.push(trimmed({ x, start, end }, rows));
      start = end + 1;
    }
  }
  return gutters.sort((a, b) => b.end - b.start - (a.end - a.start) || a.x - b.x);
}

/** A running head or a page number that stands well apart belongs to neither column. */
function trimmed({ x, start, end }: Gutter, rows: Row[]): Gutter {
  const isApart = (upper: number): boolean => {
    const [above, below] = [rows[upper]?.[0], rows[upper + 1]?.[0]];
    return above !== undefined && below !== undefined && below.y - above.y > 2.2 * Math.max(above.size, below.size);
  };
  const isShort = (row: Row | undefined): boolean => row?.length === 1 && (row[0]?.text.length ?? 0) < PROSE_LINE;
  const head = start === 0 && isApart(0) && !isApart(1);
  const foot = end === rows.length && isApart(end - 2) && isShort(rows[end - 1]);
  return { x, start: start + Number(head), end: end - Number(foot) };
}

function areColumns(band: Row[], x: number, sides: readonly [Fragment[], Fragment[]]): boolean {
  if (sides[0].length < FEWEST_LINES || !sides[1].length) return false;
  const drawn = band.flat().sort((a, b) => a.order - b.order);
  const crossings = drawn.filter(
    (next, index) => index && next.left < x !== (drawn[index - 1] as Fragment).left < x,
  ).length;
  const isProse = sides.every((side) => shareOf(side, ({ text }) => text.length >= PROSE_LINE, true) > 0.6);
  // The last column of a text may have only a line or two, which is drawn after all the rest.
  if (sides[1].length < FEWEST_LINES) return isProse && crossings === 1 && fills(sides[0], x);
  if (crossings > Math.max(2, 0.3 * Math.min(sides[0].length, sides[1].length))) {
    // Drawn across, as a table is. Only sentences that run on from line to line say otherwise.
    return (
      isProse && fills(sides[0], x) && sides.every((side) => shareOf(side, ({ text }) => /^\p{Ll}/u.test(text)) > 0.4)
    );
  }
  const paired = band.filter((row) => row.some(({ left }) => left < x) && row.some(({ left }) => left >= x));
  const fewerLines = Math.min(...sides.map((side) => rowsOf(side).length));
  return isProse || sides.every(runsOn) || (crossings === 1 && areAlike(sides)) || paired.length < 0.7 * fewerLines;
}

/** Prose is broken into lines where it meets the gutter. A cell ends where its text does. */
function fills(side: Fragment[], x: number): boolean {
  const start = side.reduce((least, { left }) => Math.min(least, left), x);
  return shareOf(side, ({ right }) => right - start > 0.7 * (x - start), true) > 0.4;
}

/** One list in two columns, such as an index, has the same kind of entry in both. A table has not. */
function areAlike(sides: readonly [Fragment[], Fragment[]]): boolean {
  const [one = 0, other = 0] = sides.map((side) => {
    const lines = rowsOf(side);
    const letters = side.reduce((sum, { text }) => sum + (text.match(/\p{L}/gu)?.length ?? 0), 0);
    return lines.length >= 2 * FEWEST_LINES && lines.every((line) => cellsOf(line).length === 1)
      ? letters / lines.length
      : 0;
  });
  return Math.min(one, other) > Math.max(5, 0.8 * Math.max(one, other));
}

/** A narrow column has short lines, with gaps if it is justified. They are still phrases that go on from the line above. */
function runsOn(side: Fragment[]): boolean {
  const lines = rowsOf(side).map((row) => row.map(({ text }) => text).join(' '));
  const going = lines.filter((line) =>
    /^(?:[\p{Ll}\p{Lo}].*\S \S*\p{L}.*[^:]|.*[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}]{8}.*)$/u.test(line),
  );
  return going.length > 0.5 * lines.length;
}

function shareOf(fragments: Fragment[], test: (fragment: Fragment) => boolean, byLength = false): number {
  const weigh = (list: Fragment[]): number => list.reduce((sum, { text }) => sum + (byLength ? text.length : 1), 0);
  return weigh(fragments.filter(test)) / weigh(fragments);
}

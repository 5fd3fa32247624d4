import { isObject, type Json, stableJson } from '../../../contracts/json.js';
import { haystackOf, spotIn } from './haystack.js';
import type { Part } from './parts.js';

/** The items of one array, gathered from the answers for several parts of a page. */
export interface Rows {
  /** Adds an answer. Returns the stretches of `part` that look like further rows, which the answer left out. */
  add(part: Part, items: Json[]): Part[];
  /** Each once, in the page's order. A single answer keeps its own order. */
  items(): Json[];
}

interface Placed {
  item: Json;
  identity: string;
  line: number;
  /** Lines to the nearer edge of its part. Of two readings of a row, the one with more room saw all of it. */
  margin: number;
  part: Part;
}

/** A title can stand twice in one card, as a picture's text and as a heading. */
const SAME_ROW_LINES = 4;
/** Fewer items than this say too little about what a row looks like. */
const FEWEST = { objects: 3, scalars: 10 };
/** A row or two passed over between others is a choice, such as an advert. More is a stretch that was not read. */
const SKIPPED_BETWEEN = 3;
const LEAD_IN_LINES = 6;

export function gatherRows(lines: string[]): Rows {
  const placed: Placed[] = [];
  let anchor: string | undefined;

  function add(part: Part, items: Json[]): Part[] {
    anchor ??= anchorOf(items);
    const answer = place(lines, part, items, anchor);
    const earlier = new Set(placed);
    let fresh = 0;
    for (const row of answer) {
      const twin = [...earlier].find((other) => isSameRow(other, row));
      if (twin) earlier.delete(twin);
      else fresh++;
      if (!twin) placed.push(row);
      else if (row.margin > twin.margin) Object.assign(twin, row);
    }
    const enough = placed.length >= (items.some(isObject) ? FEWEST.objects : FEWEST.scalars);
    return fresh && enough ? unread(lines, part, placed) : [];
  }

  function items(): Json[] {
    const several = placed.some(({ part }) => part !== placed[0]?.part);
    return (several ? placed.toSorted((a, b) => a.line - b.line) : placed).map(({ item }) => item);
  }

  return { add, items };
}

/** The property that best tells rows apart. */
function anchorOf(items: Json[]): string | undefined {
  const rows = items.filter(isObject);
  const score = (name: string): number => {
    const values = new Set(rows.map((row) => row[name]).filter((value) => value && typeof value !== 'object'));
    return values.size + Math.min(0.9, [...values].join('').length / (100 * rows.length));
  };
  return Object.keys(rows[0] ?? {}).sort((a, b) => score(b) - score(a))[0];
}

function place(lines: string[], part: Part, items: Json[], anchor: string | undefined): Placed[] {
  const haystack = haystackOf(
    lines
      .slice(part.start, part.end)
      .join('\n')
      .replace(/\\(?=\S)/g, ''),
  );
  let cursor = 0;
  let line = part.start;
  return items.map((item) => {
    const value = isObject(item) ? item[anchor ?? ''] : item;
    const text = value === null || value === undefined || typeof value === 'object' ? '' : String(value);
    const spot = spotIn(haystack, text, cursor) ?? spotIn(haystack, text);
    if (spot) {
      cursor = spot.end;
      line = part.start + haystack.text.slice(0, spot.start).split('\n').length - 1;
    }
    const margin = Math.min(line - part.start, part.end - 1 - line);
    return { item, identity: text || stableJson(item), line, margin, part };
  });
}

function isSameRow(earlier: Placed, row: Placed): boolean {
  const overlaps = earlier.part.start < row.part.end && row.part.start < earlier.part.end;
  if (!overlaps || earlier.identity !== row.identity) return false;
  const near = Math.abs(earlier.line - row.line) <= SAME_ROW_LINES;
  const shared = ({ line }: Placed, { part }: Placed): boolean => line >= part.start && line < part.end;
  return near && (shared(row, earlier) || shared(earlier, row));
}

/** A server may drop what does not fit without a word, and a model may tire of a long list. */
function unread(lines: string[], part: Part, placed: Placed[]): Part[] {
  const shapes = new Set(placed.map(({ line }) => shapeOf(lines[line] ?? '')));
  const read = [...new Set(placed.map(({ line }) => line))].filter((line) => line >= part.start && line < part.end);
  const fences = [part.start - 1, ...read.sort((a, b) => a - b), part.end];
  return fences.slice(1).flatMap((to, index) => {
    const from = (fences[index] as number) + 1;
    const alike = lines.slice(from, to).flatMap((line, at) => (line && shapes.has(shapeOf(line)) ? [from + at] : []));
    const atEdge = from === part.start || to === part.end;
    if (alike.length < (atEdge ? 1 : SKIPPED_BETWEEN)) return [];
    return [{ start: Math.max(from, (alike[0] as number) - LEAD_IN_LINES), end: to }];
  });
}

/** A line's markup, and whether it starts with a number, without its words. */
function shapeOf(line: string): string {
  const markup = line.replace(/\]\([^)]*\)/g, ']').replace(/[^#|*[\]!>]/g, '');
  return `${/^\s*(?:-|\d+\.)?/.exec(line)?.[0].replace(/\d+/, '0')}${markup}${/\d/.test(line) ? '0' : ''}`;
}

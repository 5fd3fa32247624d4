import type { TextItem } from 'pdfjs-dist/types/src/display/api.js';
import { entryOf } from '../../../contracts/entry-of.js';
import { asRead, flipped, rightToLeftShare } from './direction.js';

/** Words that stand together on one line: a line of a column, or a cell. `y` is the baseline, and grows downwards. */
export interface Fragment {
  text: string;
  left: number;
  right: number;
  y: number;
  size: number;
  /** When it was drawn. Most programs draw in reading order, so this is evidence, though not proof. */
  order: number;
}

/** Gaps, in units of the font's size. */
const WORD_GAP = 0.15;
const CELL_GAP = 0.9;
const SAME_LINE = 0.5;
const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';
/** Word's bullet, a glyph of the Symbol font. */
const PRIVATE_BULLET = '\uf0b7';
/** TeX draws an accent and its letter apart. */
const ACCENTS: Record<string, string> = {
  '´': '\u0301',
  '¨': '\u0308',
  ˇ: '\u030c',
  ˆ: '\u0302',
  '˜': '\u0303',
  '˘': '\u0306',
  '˚': '\u030a',
  '¸': '\u0327',
};
const LOOSE_ACCENT = /([´¨ˇˆ˜˘˚¸])([a-zA-Zı])/g;

/** A page's fragments, in one group for each direction in which text runs. The group with most text comes first. */
export function fragmentsOf(items: TextItem[]): Fragment[][] {
  const groups = new Map<number, Fragment[]>();
  for (const [order, item] of items.entries()) {
    if (!item.str.trim()) continue;
    const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = item.transform as number[];
    const turns = (Math.round(Math.atan2(b, a) / (Math.PI / 12)) + 24) % 24;
    const [cos, sin] = [Math.cos((turns * Math.PI) / 12), Math.sin((turns * Math.PI) / 12)];
    const left = x * cos + y * sin;
    const piece = {
      text: item.dir === 'rtl' ? flipped(item.str) : item.str,
      left,
      right: left + item.width,
      y: x * sin - y * cos,
      size: Math.hypot(c, d) || 1,
      order,
    };
    const group = entryOf(groups, turns, () => []);
    const last = group.at(-1);
    if (last && isOverprint(last, piece)) continue;
    if (last && adjoins(last, piece)) absorb(last, piece);
    else group.push(piece);
  }
  const lengthOf = (group: Fragment[]): number => group.reduce((length, { text }) => length + text.length, 0);
  for (const fragment of [...groups.values()].flat()) fragment.text = tidied(fragment.text);
  return [...groups.values()].sort((a, b) => lengthOf(b) - lengthOf(a)).map(inReadingDirection);
}

/** A right-to-left page is mirrored, so that its columns, cells and indents too are read from where they start. */
function inReadingDirection(fragments: Fragment[]): Fragment[] {
  const share = rightToLeftShare(fragments.map(({ text }) => text).join(''));
  if (!share) return fragments;
  const isMirrored = share > 0.5;
  return rowsOf(fragments)
    .flatMap(cellsOf)
    .map((cell) => ({
      ...cell,
      text: asRead(cell.text, isMirrored),
      ...(isMirrored && { left: -cell.right, right: -cell.left }),
    }));
}

/** Fragments on one baseline, from top to bottom and each from left to right. */
export function rowsOf(fragments: Fragment[]): Fragment[][] {
  const rows: Fragment[][] = [];
  for (const fragment of fragments.toSorted((a, b) => a.y - b.y)) {
    const row = rows.at(-1);
    const first = row?.[0];
    if (row && first && onOneLine(first, fragment)) row.push(fragment);
    else rows.push([fragment]);
  }
  return rows.map((row) => row.sort((a, b) => a.left - b.left));
}

/** A row with its neighbouring fragments joined, for those that were drawn out of order. */
export function cellsOf(row: Fragment[]): Fragment[] {
  const cells: Fragment[] = [];
  for (const fragment of row) {
    const last = cells.at(-1);
    if (last && isOverprint(last, fragment)) continue;
    if (last && fragment.left - last.right < CELL_GAP * last.size) absorb(last, fragment);
    else cells.push({ ...fragment });
  }
  return cells;
}

function onOneLine(a: Fragment, b: Fragment): boolean {
  return Math.abs(a.y - b.y) < SAME_LINE * Math.min(Math.max(a.size, b.size), 1.6 * Math.min(a.size, b.size));
}

function adjoins(last: Fragment, next: Fragment): boolean {
  const gap = next.left - last.right;
  return onOneLine(last, next) && gap > -last.size && gap < CELL_GAP * Math.max(last.size, next.size);
}

/** Bold is sometimes faked by drawing the same text twice. */
function isOverprint(last: Fragment, next: Fragment): boolean {
  return last.text === next.text && Math.hypot(last.left - next.left, last.y - next.y) < 0.1 * last.size;
}

function absorb(last: Fragment, next: Fragment): void {
  const space = next.left - last.right > WORD_GAP * Math.min(last.size, next.size) ? ' ' : '';
  // Written plainly, a footnote's number would become one more digit of the figure before it.
  const isRaised = next.size < 0.85 * last.size && last.y - next.y > 0.15 * last.size && /^\d{1,3}$/.test(next.text);
  const text = isRaised ? next.text.replace(/\d/g, (digit) => SUPERSCRIPTS.charAt(Number(digit))) : next.text;
  // A drop capital, or the number that opens a footnote, does not set the line's size.
  if (!isRaised && text.length > last.text.length) Object.assign(last, { y: next.y, size: next.size });
  last.text += space + text;
  last.right = Math.max(last.right, next.right);
}

function tidied(text: string): string {
  return text
    .replace(LOOSE_ACCENT, (loose, accent: string, letter: string) => {
      const joined = (letter.replace('ı', 'i') + ACCENTS[accent]).normalize('NFC');
      return joined.length === 1 && !/^´[st]$/.test(loose) ? joined : loose;
    })
    .replaceAll(PRIVATE_BULLET, '•')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

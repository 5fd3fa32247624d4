import { escapeAttribute, escapeText } from 'entities/escape';
import { SitegraphError, type Warning } from '../../../contracts/failure.js';
import { LIMITS } from '../../../contracts/limits.js';

/** A file as simple HTML. */
export interface Written {
  html: string;
  title?: string;
  warnings?: Warning[];
}

const NUMBER = /^[-+(]?\p{Sc}? ?\d[\d.,' /:-]*(?:[%)]| ?\p{Sc})?$/u;
const PERIOD = /^(?:19|20)\d\d(?:[-/]\d\d){0,2}$/;
const UNIT = /^(?!n\/?a$|null$|none$|nan$|tb[ad]$)(?:[([].{1,12}[)\]]|[\p{L}\p{Sc}%°²³/]{1,6})$/iu;
const TOTAL = /^(?:(?:grand )?totals?|totale|totaal|sum|summe|gesamt|razem|итого|всего|合計|合计|总计|합계):?$/i;

export function tagged(name: string, text: string): string {
  return `<${name}>${escapeText(text).replace(/\r?\n|\r/g, '<br>')}</${name}>`;
}

export function checkCells(count: number, url: string): void {
  if (count <= LIMITS.sheetCells) return;
  throw new SitegraphError('TOO_LARGE', `${url} has more than ${LIMITS.sheetCells.toLocaleString('en')} cells.`, {
    hint: 'Split it into smaller files.',
  });
}

function filledIn(row: string[]): number {
  return row.filter(Boolean).length;
}

/** Whether a first row names the columns: it holds no number, but for years over other figures. */
export function isHeader([first = [], ...rest]: string[][]): boolean {
  const isName = (cell: string, column: number): boolean =>
    !NUMBER.test(cell) || (PERIOD.test(cell) && rest.length > 0 && !rest.some((row) => PERIOD.test(row[column] ?? '')));
  return first.every(isName);
}

/**
 * Cells as people keep them, as one table. Empty rows and columns are left out, and so is a repeat of the header. Titles
 * above the table and notes under it become paragraphs.
 */
export function sheetAsHtml(cells: string[][], name?: string): string {
  const all = cells.map((row) => row.map((cell) => cell.trim()));
  const rows = all.filter(filledIn);
  const widest = rows.reduce((most, row) => Math.max(most, filledIn(row)), 0);
  const [start, end] = [startOf(all, widest), endOf(all, widest)];
  const table = all.slice(start, end).filter(filledIn);
  const used = new Set<number>();
  for (const row of table) for (const [column, cell] of row.entries()) if (cell) used.add(column);
  const columns = [...used].sort((a, b) => a - b);
  const grid = table.map((row) => columns.map((column) => row[column] ?? ''));
  const head = grid.slice(0, headerRowsOf(grid));
  const body = grid.filter((row) => head.every((names) => row.some((cell, column) => cell !== names[column])));
  const foot = body.length > 1 && isTotal(body.at(-1) as string[]) ? body.splice(-1) : [];
  const line = (tag: string) => (row: string[]) => `<tr>${row.map((cell) => tagged(tag, cell)).join('')}</tr>\n`;
  const notes = (part: string[][]): string =>
    part
      .filter(filledIn)
      .map((row) => tagged('p', row.filter(Boolean).join(' ')))
      .join('');
  const label = name ? ` aria-label="${escapeAttribute(name)}"` : '';
  const part = (name: string, tag: string, some: string[][]): string =>
    some.length ? `<${name}>${some.map(line(tag)).join('')}</${name}>` : '';
  const parts = part('thead', 'th', asStacked(head)) + part('tbody', 'td', body) + part('tfoot', 'td', foot);
  const html = parts && `<table${label}>${parts}</table>`;
  return notes(all.slice(0, start)) + html + notes(all.slice(end));
}

/** A header may have a row of groups over it, and a row of units under it. */
function headerRowsOf(grid: string[][]): number {
  if (!isHeader(grid)) return 0;
  const [top = [], second = []] = grid;
  const names =
    grid.length > 2 &&
    filledIn(second) > filledIn(top) &&
    isHeader(grid.slice(1)) &&
    grid.slice(2, 4).some((row) => !isHeader([row]))
      ? 2
      : 1;
  const [units = [], ...rest] = grid.slice(names, names + 20);
  const isOverNumbers = (unit: string, column: number): boolean =>
    !unit || ((unit === '-' || UNIT.test(unit)) && rest.every((row) => !row[column] || NUMBER.test(row[column])));
  return names + Number(rest.length > 0 && units.some((unit) => UNIT.test(unit)) && units.every(isOverNumbers));
}

/** A group's name stands over the first of its columns, and is meant for them all. */
function asStacked(head: string[][]): string[][] {
  const [top = [], second = []] = head;
  const isGroups = filledIn(second) > filledIn(top);
  const groups = top.map((cell, column) =>
    isGroups && second[column] ? (top.slice(0, column + 1).findLast(Boolean) ?? '') : cell,
  );
  return head.map((row, at) => (at ? row.map((cell) => (cell === '-' ? '' : cell)) : groups));
}

function isTotal(row: string[]): boolean {
  const [name = '', ...figures] = row.filter(Boolean);
  return TOTAL.test(name) && figures.length > 0 && figures.every((cell) => NUMBER.test(cell));
}

/** A title fills one cell. A block such as "Date:, 3 May" is narrower than the table, and an empty row ends it. */
function startOf(rows: string[][], widest: number): number {
  const full = rows.findIndex((row) => filledIn(row) === widest);
  const gap = rows.slice(0, Math.max(0, full)).findLastIndex((row) => !filledIn(row));
  const above = rows.slice(0, gap + 1).filter(filledIn);
  const isPreamble = above.length <= 10 && above.every((row) => filledIn(row) <= Math.min(2, widest - 1));
  const from = isPreamble && isHeader(rows.slice(gap + 1)) ? gap + 1 : 0;
  const start = rows.findIndex((row, at) => at >= from && filledIn(row) >= Math.min(2, widest));
  // A header over an unnamed first column fills one cell too, but not the first.
  const before = rows[start - 1];
  return widest === 2 && before?.[1] && rows[start]?.[0] && !isHeader(rows.slice(start))
    ? start - 1
    : Math.max(0, start);
}

/** A note fills one cell, and stands under an empty row or has no separators. */
function endOf(rows: string[][], widest: number): number {
  if (widest < 2) return rows.length;
  const last = rows.findLastIndex((row) => filledIn(row) > 1);
  const note = rows.findIndex((row, at) => at > last && (!filledIn(row) || row.length === 1));
  return note < 0 ? rows.length : note;
}

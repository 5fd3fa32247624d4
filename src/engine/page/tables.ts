import { Element, Text } from 'domhandler';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Table } from '../../contracts/structured.js';
import { all, type ChildNode, isElement, type ParentNode } from './dom.js';
import { picturedText, tickOf } from './icons.js';
import { formulaOf, shiftedNumber } from './notation.js';
import { markOf } from './notes.js';
import { elementsOf, textOf } from './text.js';
import { isHidden } from './visibility.js';

/** Every row has the same length, and a cell that spans rows or columns stands in each of its places. */
export interface Grid {
  head: (Element | undefined)[][];
  body: (Element | undefined)[][];
  /** Rows or columns past the size limit were left out. */
  truncated: boolean;
}

type Row = (Element | undefined)[];

const MOST_COLUMNS = 1000;
/** Spans let a few bytes of HTML describe millions of places. */
const MOST_CELLS = 1_000_000;
const TABLE_ROLE = /^(?:table|grid|treegrid)$/;
const CELL_ROLE = /^(?:cell|gridcell|columnheader|rowheader)$/;

const roleOf = (element: Element): string => element.attribs.role ?? '';
const isTable = (element: Element): boolean => element.name === 'table' || TABLE_ROLE.test(roleOf(element));
const isRow = (element: Element): boolean => element.name === 'tr' || roleOf(element) === 'row';
const isCell = (element: Element): boolean =>
  element.name === 'td' || element.name === 'th' || CELL_ROLE.test(roleOf(element));
const isHeader = (cell: Element): boolean =>
  (cell.name === 'th' && cell.attribs.scope !== 'row') || roleOf(cell) === 'columnheader';

/** A page's tables of data, those made of ARIA roles too. Tables that only lay the page out are left out. */
export function tablesOf(snapshot: Snapshot): Table[] {
  return elementsOf(snapshot)
    .filter((element) => isTable(element) && !isLayout(element))
    .map(tableOf)
    .filter(({ headers, rows }) => headers.length > 0 || rows.length * (rows[0]?.length ?? 0) > 1);
}

export function tableOf(table: Element): Table {
  const { head, body, truncated } = gridOf(table);
  const texts = new Map<Element | undefined, string>([[undefined, '']]);
  const textIn = (cell: Element | undefined): string => {
    if (cell && !texts.has(cell)) texts.set(cell, shownText(cell) || picturedText(cell));
    return texts.get(cell) ?? '';
  };
  const headerOf = (column: number): string =>
    [...new Set(head.map((row) => textIn(row[column]).replace(/\s+/g, ' ')))].filter(Boolean).join(' / ');
  const caption = table.children.filter(isElement).find(({ name }) => name === 'caption');
  return {
    caption: (caption ? textOf(caption) : table.attribs['aria-label']) || null,
    headers: head[0]?.map((_, column) => headerOf(column)) ?? [],
    rows: body.map((row) => row.map(textIn)).filter((row) => row.some(Boolean)),
    truncated,
  };
}

/** Cells often hide a key to sort by, which would run into their value. One that hides all has only that to give. */
function shownText(cell: Element): string {
  if (!cell.children.some(isElement)) return textOf(cell);
  const writtenAs = (part: Element): string | undefined => {
    const mark = markOf(part);
    return mark ? `[${mark}]` : (formulaOf(part)?.text ?? shiftedNumber(part) ?? ligatureOf(part));
  };
  if (!all(cell, '*').some((part) => isHidden(part) || writtenAs(part) !== undefined)) return textOf(cell);
  const shown = (node: ChildNode): ChildNode[] => {
    if (!isElement(node)) return [node];
    const text = writtenAs(node);
    if (text !== undefined) return [new Text(text)];
    return isHidden(node) || node.name === 'rt' ? [] : [new Element(node.name, {}, node.children.flatMap(shown))];
  };
  return textOf(new Element(cell.name, {}, cell.children.flatMap(shown))) || textOf(cell);
}

/** An icon font draws the word "check" as a tick. */
function ligatureOf(element: Element): string | undefined {
  return element.attribs.class?.includes('material-') ? tickOf(element) : undefined;
}

export function gridOf(table: Element): Grid {
  const order = (row: Element): number => ({ thead: 0, tfoot: 2 })[(row.parent as Element).name] ?? 1;
  const rows = nearest(table, isRow).sort((a, b) => order(a) - order(b));
  const columns = Math.max(1, Math.min(MOST_COLUMNS, Math.floor(MOST_CELLS / rows.length)));
  const { places, width, truncated } = placed(rows, columns);
  const grid = places.map((row) => Array.from({ length: width }, (_, column) => row[column]));
  const declared = rows.filter((row) => order(row) === 0).length;
  const headRows =
    declared ||
    Math.max(
      0,
      grid.findIndex((row) => !isHeaderRow(row)),
    );
  return { head: grid.slice(0, headRows), body: grid.slice(headRows), truncated };
}

function placed(rows: Element[], columns: number): { places: Row[]; width: number; truncated: boolean } {
  const places: Row[] = rows.map(() => []);
  let width = 0;
  let truncated = false;
  let left = 2 * MOST_CELLS;
  for (const [top, row] of rows.entries()) {
    let column = 0;
    for (const cell of nearest(row, isCell)) {
      while (places[top]?.[column]) column++;
      truncated ||= column >= columns || left < 0;
      if (column >= columns || left < 0) break;
      // A column counts only if a cell starts in it: colspan="100" is a way to say "all the rest".
      width = Math.max(width, column + 1);
      const end = Math.min(columns, column + (spanOf(cell, 'colspan') || 1));
      const bottom = top + (spanOf(cell, 'rowspan') || rows.length);
      for (let at = top; at < bottom && rows[at]?.parent === row.parent; at++) {
        const line = places[at] as Row;
        for (let each = column; each < end; each++, left--) line[each] ??= cell;
      }
      column = end;
    }
  }
  return { places, width, truncated };
}

function spanOf({ attribs }: Element, name: 'colspan' | 'rowspan'): number {
  const span = Number.parseInt(attribs[name] ?? attribs[`aria-${name}`] ?? '', 10);
  return span >= 0 ? span : 1;
}

/** The corner above the row headers is often an empty `td`. */
function isHeaderRow(row: Row): boolean {
  const cells = row.filter((cell) => cell !== undefined);
  return cells.some(isHeader) && cells.every((cell, column) => isHeader(cell) || (column === 0 && !textOf(cell)));
}

/** The outermost descendants that pass, without entering another table. */
function nearest(parent: ParentNode, passes: (element: Element) => boolean): Element[] {
  return parent.children
    .filter(isElement)
    .flatMap((child) => (passes(child) ? [child] : isTable(child) ? [] : nearest(child, passes)));
}

function isLayout(table: Element): boolean {
  if (/^(?:presentation|none)$/.test(roleOf(table))) return true;
  const cells = nearest(table, isCell);
  return !cells.some(({ name }) => name === 'th') && nearest(table, isTable).length > 0;
}

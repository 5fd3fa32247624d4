import { all, type Element, isElement, memoize, type ParentNode } from './dom.js';

const MOST_SPANNED = 1000;

export function isCell(element: Element): boolean {
  return element.name === 'td' || element.name === 'th';
}

function cellsOf(row: ParentNode): Element[] {
  return row.children.filter(isElement).filter(isCell);
}

function widthOf(cell: Element): number {
  const { colspan } = cell.attribs;
  return colspan === undefined ? 1 : Math.max(1, Number.parseInt(colspan, 10) || 1);
}

function columnOf(cell: Element): number {
  const cells = cellsOf(cell.parent as ParentNode);
  return cells.slice(0, cells.indexOf(cell)).reduce((sum, before) => sum + widthOf(before), 0);
}

function cellAt(row: Element, column: number): Element | undefined {
  let end = 0;
  return cellsOf(row).find((cell) => {
    end += widthOf(cell);
    return end > column;
  });
}

function tableOf(row: Element): ParentNode {
  const parent = row.parent as Element;
  return /^t(head|body|foot)$/.test(parent.name) && parent.parent ? parent.parent : parent;
}

function* rowsOf(table: ParentNode): Generator<Element> {
  for (const child of table.children) {
    if (!isElement(child)) continue;
    if (child.name === 'tr') yield child;
    else if (/^t(head|body|foot)$/.test(child.name)) yield* rowsOf(child);
  }
}

/** A row that names the columns under it. */
export function isHeaderRow(row: Element): boolean {
  if ((row.parent as Element | null)?.name === 'thead') return true;
  const cells = cellsOf(row);
  // The corner above a column of row headers is often an empty `td`.
  const isHeader = (cell: Element, index: number): boolean => cell.name === 'th' || (!index && !cell.children.length);
  return cells.some((cell) => cell.name === 'th') && cells.every(isHeader);
}

/** The cells under a header cell, down to the next row of headers. */
export function cellsUnder(header: Element): Element[] {
  const row = header.parent as Element;
  const rows = [...rowsOf(tableOf(row))];
  const column = columnOf(header);
  const cells: Element[] = [];
  for (const below of rows.slice(rows.indexOf(row) + 1)) {
    if (isHeaderRow(below) && cells.length) break;
    const cell = isHeaderRow(below) ? undefined : cellAt(below, column);
    if (cell) cells.push(cell);
  }
  return cells;
}

/** Each cell of a row, and any that reaches down into it, with the cell that heads its column. Empty when the table has no row of headers. */
export const headedCells = memoize((row: Element): { header: Element; cell: Element }[] => {
  const headers = row.parent && !isHeaderRow(row) ? headersFor(tableOf(row)) : undefined;
  if (!headers) return [];
  let column = 0;
  return (spannedIn(row.parent as ParentNode).get(row) ?? cellsOf(row)).flatMap((cell) => {
    const header = cellAt(headers, column);
    column += widthOf(cell);
    return header ? [{ header, cell }] : [];
  });
});

/** The cells of each row that has one from a row above among them. */
export const spannedIn = memoize((section: ParentNode): Map<Element, Element[]> => {
  const spanned = new Map<Element, Element[]>();
  const carried: { cell: Element; until: number }[] = [];
  for (const [index, row] of section.children.filter(isElement).entries()) {
    const own = cellsOf(row);
    const cells: Element[] = [];
    for (let column = 0, next = 0; ; column += Math.min(MOST_SPANNED, widthOf(cells.at(-1) as Element))) {
      const above = carried[column];
      const cell = above && above.until > index ? above.cell : own[next++];
      if (!cell) break;
      if (cell !== above?.cell) carried[column] = { cell, until: index + (Number(cell.attribs.rowspan) || 1) };
      cells.push(cell);
    }
    if (cells.length > own.length) spanned.set(row, cells);
  }
  return spanned;
});

/** The last of the rows of headers that a table opens with. */
const headersOf = memoize((table: ParentNode): Element | undefined => {
  let headers: Element | undefined;
  for (const above of rowsOf(table)) {
    if (!isHeaderRow(above)) break;
    headers = above;
  }
  return headers;
});

function headersFor(table: ParentNode): Element | undefined {
  let root = table;
  while (root.parent) root = root.parent;
  return headersOf(table) ?? continuedIn(root).get(table);
}

/** A table with no headers goes on from the one before it, if that has as many columns. Two are as often a list of facts. */
const continuedIn = memoize((root: ParentNode): Map<ParentNode, Element> => {
  const continued = new Map<ParentNode, Element>();
  let headers: Element | undefined;
  for (const table of all(root, 'table')) {
    const [first] = rowsOf(table);
    const columns = first ? cellsOf(first).length : 0;
    const goesOn = headers && columns > 2 && columns === cellsOf(headers).length;
    headers = headersOf(table) ?? (goesOn ? headers : undefined);
    if (headers) continued.set(table, headers);
  }
  return continued;
});

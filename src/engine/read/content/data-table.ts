import { type Element, isElement, isText } from '../html.js';

/** A Markdown table's cell is one line, which cannot hold these. */
const TOO_BIG_FOR_A_CELL = new Set(['table', 'pre', 'h1', 'h2', 'blockquote', 'form', 'article', 'nav']);
/** With no header to say otherwise, a cell with more text than this is a column of the page's layout. */
const LONGEST_CELL = 500;

/** Whether a table holds rows of data, as opposed to laying out a page or numbering lines of code. */
export function isDataTable(table: Element): boolean {
  if (table.attribs.role === 'presentation' || table.attribs.role === 'none') return false;
  const seen = { rows: 0, cells: 0, headers: 0, longest: 0, tooBig: false };
  const measure = (element: Element): number => {
    let length = 0;
    for (const child of element.children) {
      if (isText(child)) length += child.data.trim().length;
      if (!isElement(child) || child.name === 'script' || child.name === 'style') continue;
      seen.tooBig ||= TOO_BIG_FOR_A_CELL.has(child.name);
      if (seen.tooBig) break;
      const inner = measure(child);
      length += inner;
      if (child.name === 'tr') seen.rows++;
      if (child.name === 'th') seen.headers++;
      if (child.name === 'th' || child.name === 'td') {
        seen.cells++;
        seen.longest = Math.max(seen.longest, inner);
      }
    }
    return length;
  };
  measure(table);
  if (seen.tooBig || seen.cells < 2) return false;
  return seen.headers > 0 || (seen.rows > 1 && seen.cells > seen.rows && seen.longest <= LONGEST_CELL);
}

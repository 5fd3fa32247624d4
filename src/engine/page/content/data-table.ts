import { type Element, isElement, isText } from '../dom.js';
import { gridOf } from '../tables.js';
import { type Span, textOfSpans } from './block.js';

/** A Markdown table's cell is one line, which cannot hold these. */
const TOO_BIG_FOR_A_CELL = new Set(['table', 'pre', 'h1', 'h2', 'blockquote', 'form', 'article', 'nav']);
/** With no header to say otherwise, a cell with more text than this is a column of the page's layout. */
const LONGEST_CELL = 500;
/** A spanning cell is written in each of its places, so a small page could ask for gigabytes. */
const MOST_REPEATED = 1_000_000;

interface TableContent {
  head: Span[][];
  rows: Span[][][];
  text: string;
  truncated: boolean;
}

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

/** A table's cells as a rectangle, with stacked headers joined into one row. */
export function readTable(table: Element, spansOf: (cell: Element) => Span[]): TableContent {
  const grid = gridOf(table);
  const read = new Map<Element, { spans: Span[]; size: number }>();
  let repeated = 0;
  const cell = (element: Element | undefined): Span[] => {
    if (!element) return [];
    const known = read.get(element);
    if (known) {
      repeated += known.size;
      return repeated > MOST_REPEATED ? [] : known.spans;
    }
    const spans = spansOf(element);
    const size = spans.reduce(
      (sum, { text, style, image = '' }) => sum + text.length + image.length + (style.href?.length ?? 0),
      0,
    );
    read.set(element, { spans, size });
    return spans;
  };
  const head = (grid.head[0] ?? []).map((_, column) =>
    [...new Set(grid.head.map((row) => row[column]))]
      .map(cell)
      .filter((spans) => spans.length)
      .flatMap((spans, index) => (index ? [{ text: ' / ', style: {} }, ...spans] : spans)),
  );
  const rows = grid.body.map((row) => row.map(cell)).filter((row) => row.some((spans) => spans.length));
  const lines = (head.length ? [head, ...rows] : rows).map((row) => row.map(textOfSpans).join('\t'));
  return { head, rows, text: lines.join('\n'), truncated: grid.truncated || repeated > MOST_REPEATED };
}

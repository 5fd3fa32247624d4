import { type Element, isElement } from '../html.js';

type Row = (Element | undefined)[];

const childrenOf = (parent: Element, names: RegExp): Element[] =>
  parent.children.filter((child): child is Element => isElement(child) && names.test(child.name));
const spanOf = (text: string | undefined): number => Math.min(Math.max(Number.parseInt(text ?? '', 10) || 1, 1), 100);

/** A table's cells as a rectangle, in which a spanning cell repeats. */
export function gridOf(table: Element): { head: Row[]; body: Row[] } {
  const trs = childrenOf(table, /^t(?:head|body|foot)$/).flatMap((section) => childrenOf(section, /^tr$/));
  const rows: Row[] = trs.map(() => []);
  trs.forEach((tr, top) => {
    let left = 0;
    for (const cell of childrenOf(tr, /^t[dh]$/)) {
      while (rows[top]?.[left]) left++;
      const right = left + spanOf(cell.attribs.colspan);
      for (const row of rows.slice(top, top + spanOf(cell.attribs.rowspan)))
        for (let x = left; x < right; x++) row[x] = cell;
    }
  });
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  const full = rows.map((row) => Array.from({ length: width }, (_, x) => row[x]));
  const isHead = (tr: Element): boolean => (tr.parent as Element).name === 'thead' || !childrenOf(tr, /^td$/).length;
  const heads = Math.max(
    0,
    trs.findIndex((tr) => !isHead(tr)),
  );
  return { head: full.slice(0, heads), body: full.slice(heads) };
}

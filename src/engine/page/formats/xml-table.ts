import { entryOf } from '../../../contracts/entry-of.js';
import { LIMITS } from '../../../contracts/limits.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Table } from '../../../contracts/structured.js';
import { all, documentOf, type Element, isElement, isXml } from '../dom.js';
import { parentOf, textOf } from '../text.js';

/** An XML document's records, which are its outermost repeated elements: a table for each name, a column for each field. */
export function xmlTablesOf(snapshot: Snapshot): Table[] {
  const records = new Map<string, Element[]>();
  const visit = (parent: Element): void => {
    const named = new Map<string, Element[]>();
    for (const child of parent.children.filter(isElement)) entryOf(named, child.name, () => []).push(child);
    for (const [name, group] of named) {
      const isRecord = group.length > 1 || name === 'item' || name === 'entry';
      for (const element of group) isRecord ? entryOf(records, name, () => []).push(element) : visit(element);
    }
  };
  for (const root of documentOf(snapshot).children.filter(isElement)) visit(root);
  return [...records].flatMap(([caption, elements]) => {
    const fields = elements.map(fieldsOf);
    const names = [...new Set(fields.flatMap((each) => [...each.keys()]))];
    const headers = names.slice(0, Math.max(1, LIMITS.sheetCells / fields.length));
    const rows = fields.map((each) => headers.map((name) => each.get(name)?.join('; ') ?? ''));
    // A feed's own links and categories are repeated too, and are not what it lists.
    const isAside = records.size > 1 && !elements.some(({ children }) => children.some(isElement));
    return headers.length && !isAside ? { caption, headers, rows, truncated: headers.length < names.length } : [];
  });
}

function fieldsOf(record: Element): Map<string, string[]> {
  const fields = new Map<string, string[]>();
  const paths = new Map<Element | undefined, string>([[record, '']]);
  for (const element of [record, ...all(record, '*')]) {
    const above = paths.get(parentOf(element));
    if (element !== record && (above === undefined || !isXml(element))) continue;
    const path = element === record ? '' : [above, element.name].filter(Boolean).join('/');
    paths.set(element, path);
    const text = element.children.some((child) => isElement(child) && isXml(child)) ? '' : textOf(element);
    if (text) entryOf(fields, path || record.name, () => []).push(text);
    for (const [name, value] of Object.entries(element.attribs))
      if (!name.startsWith('xmlns')) entryOf(fields, `${path}@${name}`, () => []).push(value);
  }
  return fields;
}

import { digest, isObject, type Json } from '../../contracts/json.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { all, documentOf, type Element, isText, memoize } from './dom.js';
import { jsonDocuments } from './json-documents.js';
import { collapse } from './text.js';

const LABEL_TAGS = new Set(['th', 'dt', 'label']);
const LABEL = /^\s*([^:：\d]{2,30})[:：]/;
const JSON_DEPTH = 6;

/** A kind of element as a number: its tag, its names and its label. Digits are left out, as they name records. */
export function markOf({ name, attribs, children }: Element, withLabel = false): number {
  const text = withLabel ? (children.find(isText)?.data ?? '') : '';
  const label = LABEL_TAGS.has(name) ? text.trim() : (LABEL.exec(text)?.[1] ?? '');
  const { class: classes = '', id = '', itemprop = '', property = '' } = attribs;
  // Later class names often say what a record is about, as `tag-vintage` does.
  return hash(`${name} ${classes.split(' ', 2)} ${id} ${itemprop}${property}${attribs['data-testid'] ?? ''} ${label}`);
}

/** Each kind of element that a page has, with one of that kind; for JSON, each path of keys. */
export const marksOf = memoize((snapshot: Snapshot): Map<number, Element | undefined> => {
  if (snapshot.kind === 'json')
    return new Map(
      jsonDocuments(snapshot)
        .flatMap(({ value }) => pathsIn(value, '', 0))
        .map((path) => [hash(path), undefined]),
    );
  if (snapshot.kind !== 'html' && snapshot.kind !== 'xml') return new Map();
  const marks = new Map<number, Element>();
  for (const element of all(documentOf(snapshot), '*')) marks.set(markOf(element, true), element);
  return marks;
});

function pathsIn(value: Json, path: string, depth: number): string[] {
  if (depth < JSON_DEPTH && Array.isArray(value))
    return value.slice(0, 3).flatMap((item) => pathsIn(item, path, depth + 1));
  if (depth >= JSON_DEPTH || !isObject(value)) return [path];
  return Object.entries(value).flatMap(([key, item]) => pathsIn(item, `${path}.${key}`, depth + 1));
}

/** FNV-1a, over all but the digits. It is taken of every element, so a digest would cost too much. */
function hash(text: string): number {
  let sum = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code < 48 || code > 57) sum = Math.imul(sum ^ code, 0x01000193);
  }
  return sum >>> 0;
}

/**
 * A page's kinds of element and its labels, as short digests. It is finer than `marksOf`, with every class name and more
 * kinds of label, since a field is taken for absent on its word alone.
 */
export function markupOf(snapshot: Snapshot): string[] {
  if (snapshot.kind !== 'html') return [];
  const marks = all(documentOf(snapshot), 'body *').map(({ name, attribs, children }) => {
    const text = collapse(children.find(isText)?.data ?? '');
    const label =
      LABEL_TAGS.has(name) || name === 'legend' || name === 'summary' ? text : (LABEL.exec(text)?.[1] ?? '');
    return `${name} ${attribs.class ?? ''} ${attribs.itemprop ?? ''} ${label}`.replace(/\d+/g, '');
  });
  return [...new Set(marks)].map((mark) => digest(mark, 8));
}

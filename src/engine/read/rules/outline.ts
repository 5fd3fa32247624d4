import { type Element, isElement } from '../../page/dom.js';
import { classesOf, parentOf } from '../../page/text.js';

const LEVELS = 8;

function markOf(element: Element): string {
  const count = classesOf(element).length;
  return `${element.name}${'id' in element.attribs ? '#' : ''}${count ? `.${count}` : ''}`;
}

function isWrapper({ name, children }: Element): boolean {
  return name === 'div' && children.filter(isElement).length === 1;
}

/**
 * An element and those around it, each by its tag and how many classes it has: `main div#.2 p span.1`. It stays the
 * same when a build renames every class, when wrappers are added and when siblings change places.
 */
export function outlineOf(element: Element): string {
  const marks = [markOf(element)];
  for (let at = parentOf(element); at && at.name !== 'body' && marks.length < LEVELS; at = parentOf(at)) {
    if (!isWrapper(at)) marks.push(markOf(at));
  }
  return marks.reverse().join(' ');
}

import type { Snapshot } from '../../../contracts/snapshot.js';
import { type AnyNode, documentOf, type Element, isElement } from '../html/index.js';
import { memoize } from '../memoize.js';

/** A page's elements in document order; none if it is not HTML. */
export const elementsOf = memoize((snapshot: Snapshot): Element[] => {
  const elements: Element[] = [];
  const visit = (nodes: AnyNode[]): void => {
    for (const node of nodes) {
      if (!isElement(node)) continue;
      elements.push(node);
      visit(node.children);
    }
  };
  if (snapshot.kind === 'html') visit(documentOf(snapshot).children);
  return elements;
});

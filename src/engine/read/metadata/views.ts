import type { Snapshot } from '../../../contracts/snapshot.js';
import { type AnyNode, documentOf, type Element, isElement } from '../html.js';
import { remembered } from '../remembered.js';

/** `view`, worked out once for each Snapshot. Its result is shared, so no caller may change it. */
export function perSnapshot<View>(view: (snapshot: Snapshot) => View): (snapshot: Snapshot) => View {
  return remembered(view);
}

/** A page's elements in document order; none if it is not HTML. */
export const elementsOf = perSnapshot((snapshot): Element[] => {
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

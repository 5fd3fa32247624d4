import { is, selectAll, selectOne } from 'css-select';
import type { AnyNode, Element, ParentNode } from './html.js';

/** The descendants of `root` that match, in document order. */
export function all(root: ParentNode, css: string): Element[] {
  return selectAll<AnyNode, Element>(css, root);
}

export function first(root: ParentNode, css: string): Element | undefined {
  return selectOne<AnyNode, Element>(css, root) ?? undefined;
}

export function matches(element: Element, css: string): boolean {
  return is<AnyNode, Element>(element, css);
}

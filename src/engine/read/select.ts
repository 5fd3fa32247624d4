import { compile, is, selectAll, selectOne } from 'css-select';
import { messageOf } from '../../contracts/failure.js';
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

/** What is wrong with a selector, if anything is. */
export function checkCss(css: string): string | undefined {
  if (!css.trim()) return 'The selector is empty';
  try {
    compile(css);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

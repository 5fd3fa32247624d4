import type { AnyNode, Element, ParentNode } from 'domhandler';

/** What one run of a selector knows. */
export interface Query {
  /** `:scope`. */
  scope: Element | undefined;
  /** What a leading combinator starts from: the scope, or the subject of `:has`. */
  anchor: Element | undefined;
  quirks: boolean;
  /** For each `~`, the element that it last looked back from and what it found, so that a long list is read once. */
  lookbacks?: Map<object, { from: Element; outcome: number }>;
}

export type Test = (element: Element, query: Query) => boolean;

/** Where, seen from the anchor, a match can be. */
export interface Reach {
  /** Levels inside the anchor. */
  inside: number;
  /** Siblings after the anchor, and levels inside those. */
  siblings: number;
  insideSiblings: number;
}

/** Several times quicker than domhandler's own, which matters in these loops. */
const isTag = (node: AnyNode): node is Element => (node as Element).attribs !== undefined;

export function parentOf({ parent }: AnyNode): Element | undefined {
  return parent && isTag(parent) ? parent : undefined;
}

export function siblingOf(element: Element, side: 'prev' | 'next'): Element | undefined {
  let node: AnyNode | null = element[side];
  while (node && !isTag(node)) node = node[side];
  return node ?? undefined;
}

/** Visits the elements within reach in document order, until `visit` says true. */
export function someInReach(root: ParentNode, reach: Reach, visit: (element: Element) => boolean): boolean {
  if (reach.inside > 0 && someInside(root, reach.inside, visit)) return true;
  let sibling = isTag(root) ? root : undefined;
  for (let count = 0; sibling && count < reach.siblings; count++) {
    sibling = siblingOf(sibling, 'next');
    if (!sibling) break;
    if (visit(sibling) || (reach.insideSiblings > 0 && someInside(sibling, reach.insideSiblings, visit))) return true;
  }
  return false;
}

/** A template's content is not an element, so it is passed over, as in a browser. */
export function someInside(parent: ParentNode, levels: number, visit: (element: Element) => boolean): boolean {
  for (const child of parent.children) {
    if (!isTag(child)) continue;
    if (visit(child) || (levels > 1 && someInside(child, levels - 1, visit))) return true;
  }
  return false;
}

import { type Element, isElement, memoize, type ParentNode } from '../../page/dom.js';
import { contentElements, elementsIn, isHidden, textOf } from '../../page/text.js';

/** What an element is made of: its inner tags and class names, whatever their number and order. */
export type Makeup = ReadonlySet<string>;

const MAKEUP_DEPTH = 6;
const NEVER_ROWS = new Set('p br hr option td th input label button span b i em strong code h1 svg'.split(' '));

export const makeupOf = memoize((element: Element): Makeup => {
  const parts = new Set<string>();
  collect(element, 0, parts);
  return parts;
});

function collect(element: Element, depth: number, parts: Set<string>): void {
  for (const child of elementsIn(element)) {
    parts.add(`${depth}:${child.name}`);
    const name = /[^\s\d]+/.exec(child.attribs.class ?? '')?.[0];
    if (name) parts.add(`${child.name}.${name}`);
    if (depth < MAKEUP_DEPTH && child.name !== 'svg') collect(child, depth + 1, parts);
  }
}

/** From 0, nothing in common, to 1. */
export function likeness(a: Makeup, b: Makeup): number {
  if (!a.size && !b.size) return 1;
  let shared = 0;
  for (const part of a) if (b.has(part)) shared++;
  return shared / (a.size + b.size - shared);
}

/** Runs of like siblings in a page's content: whatever a person would take for a list. */
export function repeatsIn(root: ParentNode, atLeast = 2): Element[][] {
  return [...(isElement(root) ? [root] : []), ...contentElements(root)].flatMap((parent) =>
    groupsUnder(parent)
      .filter((group) => group.length >= atLeast)
      .map((group) => group.filter((element) => textOf(element) !== ''))
      .filter((group) => group.length >= atLeast),
  );
}

function groupsUnder(parent: Element): Element[][] {
  const children = elementsIn(parent).filter((child) => !NEVER_ROWS.has(child.name) && !isHidden(child));
  if (children.length < 2) return [];
  const groups: Element[][] = [];
  for (const child of children) {
    const group = groups.find(
      ([other]) => other?.name === child.name && likeness(makeupOf(other), makeupOf(child)) >= 0.5,
    );
    if (group) group.push(child);
    else groups.push([child]);
  }
  return groups;
}

import { Element } from 'domhandler';
import { entryOf } from '../../../contracts/entry-of.js';
import { flatMap } from '../../../contracts/flat-map.js';
import type { Way } from '../../../contracts/rule.js';
import { all, type ChildNode, first, isElement, matches, memoize, type ParentNode } from '../../page/dom.js';
import { labelKey, labelled } from '../../page/labels.js';
import { isFrame, lineOf, textOf } from '../../page/text.js';
import { rememberedByText } from '../../page/values/plain.js';
import { elementsAbove } from './above.js';
import { outlineOf } from './outline.js';
import { rootsOf, type Scope } from './scope.js';

export const HEADINGS = 'h2, h3, h4, h5, h6';
const LONGEST_HEADING = 60;

const keys = new WeakMap<Way, string>();
const foundIn = memoize((_: Scope) => new Map<string, Element[]>());

/** The elements that a locator points at. Locators that differ only in how they read them share the search. */
export function elementsAt(way: Way, scope: Scope): Element[] {
  return entryOf(
    foundIn(scope),
    entryOf(keys, way, () => keyOf(way)),
    () => search(way, scope),
  );
}

function keyOf(way: Way): string {
  return `${way.node}|${way.above}|${way.label}|${way.heading}|${way.prose}|${way.css}|${way.outline}|${'standby' in way}`;
}

function search(
  { node, above, label, heading, prose, css, outline, sum, standby }: Way & { standby?: true },
  scope: Scope,
): Element[] {
  const roots = node === undefined ? rootsOf(scope) : rootsOf(scope).slice(node, node + 1);
  if (prose) return [];
  if (above !== undefined) return elementsAbove(above, scope);
  if (outline !== undefined) return elementsAt({ css }, scope).filter((element) => outlineOf(element) === outline);
  let holders = roots;
  if (label !== undefined)
    holders = flatMap(sum ? label.split('|') : [label], (each) => valuesOfLabel(roots, each, standby));
  else if (heading !== undefined) holders = roots.flatMap((root) => sectionUnder(root, heading));
  if (css === undefined) return holders.filter(isElement);
  const withOwn = (holder: ParentNode): Element[] =>
    isElement(holder) && !css.startsWith(':scope') && matches(holder, css)
      ? [holder, ...all(holder, css)]
      : all(holder, css);
  const found = holders.length === 1 ? withOwn(holders[0] as ParentNode) : holders.flatMap(withOwn);
  return found[0]?.name === 'li' && found.length > 1 ? unnested(found) : found;
}

/** "Director" turns into "Directors" on a page that has two. */
export const spellingsOf = rememberedByText((label): string[] => {
  const one = label.replace(/(?<=\p{L}{3})(?:\(s\)|s)$/u, '').replace(/ie$/, 'y');
  return [...new Set([label, one, `${one}s`, `${one}(s)`, one.replace(/y$/, 'ies')])];
});

function valuesOfLabel(roots: ParentNode[], label: string, isGuess = false): Element[] {
  for (const spelling of spellingsOf(label)) {
    // A label that no example had must be marked as a label, or "Authors" in a menu would do for a missing "Author".
    const values = flatMap(roots, (root) =>
      labelled(root, spelling, isGuess || (spelling !== label && !isSetOff(spelling, root))),
    );
    if (values.length) return values;
  }
  return [];
}

function isSetOff(label: string, root: ParentNode): boolean {
  const isLabel = (element: Element): boolean =>
    element.children.length === 1 &&
    !first(element, 'a') &&
    !lineOf(element).some((at) => at.name === 'a' || isFrame(at));
  return (
    labelled(root, label).length > 0 &&
    all(root, 'h4, h5, h6, b, strong').some((element) => labelKey(textOf(element)) === label && isLabel(element))
  );
}

const headingsIn = memoize((root: ParentNode) =>
  all(root, HEADINGS)
    .map((element) => ({ element, text: textOf(element).toLowerCase() }))
    .filter(({ text }) => text.length <= LONGEST_HEADING),
);

/** The elements after the first heading that has the word and is followed by text, up to its next equal. */
function sectionUnder(root: ParentNode, word: string): Element[] {
  const headings = headingsIn(root)
    .filter(({ text }) => word.split('|').some((each) => text.includes(each)))
    // "Ingredients" heads the list itself, and "Notes on the ingredients" a talk about it.
    .sort((a, b) => a.text.length - b.text.length);
  for (const { element } of headings) {
    const section = sectionAfter(element);
    if (section.length) return section;
  }
  return [];
}

function sectionAfter(heading: Element): Element[] {
  const ends = HEADINGS.slice(0, HEADINGS.indexOf(heading.name) + 2);
  let start: ChildNode = heading;
  // A heading is often wrapped, alone or with a few controls.
  while (start.parent instanceof Element && textOf(start.parent).length < textOf(heading).length + 40) {
    if (first(start.parent, 'li, p, td')) break;
    start = start.parent;
  }
  const section: Element[] = [];
  for (let next = start.next; next; next = next.next) {
    if (!isElement(next)) continue;
    if (matches(next, ends) || (section.length && first(next, ends))) break;
    if (textOf(next)) section.push(next);
  }
  return section;
}

/** An item with a list in it is either that list's heading, or one item with its details. It is never both. */
function unnested(items: Element[]): Element[] {
  const outerOf = (item: Element): Element | undefined => {
    const outer = item.parent?.parent;
    return outer && isElement(outer) && outer.name === 'li' && items.includes(outer) ? outer : undefined;
  };
  const dropped = new Set<Element>();
  for (const item of items) {
    const outer = outerOf(item);
    if (outer)
      dropped.add(textOf(outer).length - textOf(item.parent as Element).length < LONGEST_HEADING ? outer : item);
  }
  return dropped.size ? items.filter((item) => !dropped.has(item)) : items;
}

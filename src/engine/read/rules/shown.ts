import { Element } from 'domhandler';
import type { Way } from '../../../contracts/rule.js';
import { type AnyNode, isElement, isText, matches, memoize, type ParentNode } from '../../page/dom.js';
import { collapse, isHidden, rawTextOf, textOf } from '../../page/text.js';

const FOR_SCREEN_READERS = /(?:^|[\s_-])(?:sr-only|visually-?hidden|screen-reader-text)(?:[\s_]|$)/i;
const CLIPPED = /clip:\s*rect\(\s*[01]/;

const LIGATURE = /(?:^|\s)material-(?:icons|symbols)/;
/** In characters. */
const [LONGEST_CONCEALED, LONGEST_WITH_CONCEALED] = [40, 200];

/** Text that only a screen reader says, such as "opens in a new tab". Nobody would put it in an example. */
export function isUnspoken({ attribs }: Element): boolean {
  return (
    (attribs.class !== undefined && FOR_SCREEN_READERS.test(attribs.class)) ||
    (attribs.style !== undefined && CLIPPED.test(attribs.style))
  );
}

/** A key to sort by, a hint that a script will show, or an icon's name. */
function isConcealed(element: Element): boolean {
  const isMarked = LIGATURE.test(element.attribs.class ?? '') || (isHidden(element) && !goesOn(element));
  return isMarked && textOf(element).length <= LONGEST_CONCEALED;
}

/** It follows words as their next one would, or from within a word, so it may be the rest of a folded text. */
function goesOn(element: Element): boolean {
  const before = element.prev ? rawTextOf(element.prev) : '';
  return /\p{L}/u.test(before) && (/\s$/.test(before) || /^[\s\p{Ll}\p{Lo}]/u.test(rawTextOf(element)));
}

function holds(element: Element, test: (inner: Element) => boolean): boolean {
  return element.children.some((child) => isElement(child) && (test(child) || holds(child, test)));
}

function pruned(element: Element, test: (inner: Element) => boolean): Element {
  if (!holds(element, test)) return element;
  const kept = element.children.filter((child) => !isElement(child) || !test(child));
  return new Element(
    element.name,
    element.attribs,
    kept.map((child) => (isElement(child) ? pruned(child, test) : child)),
  );
}

/** What a person sees in an element. */
export const shownText = memoize(
  (node: ParentNode): string => (isElement(node) && textOf(pruned(node, isUnspoken))) || textOf(node),
);

/** An element's short text, less what is concealed in it. A part of that text stays as it is. */
export function withoutConcealed(text: string, element: Element): string {
  if (text.length > LONGEST_WITH_CONCEALED || !holds(element, isConcealed) || text !== shownText(element)) return text;
  return shownText(pruned(element, isConcealed)) || text;
}

/** The text that is in none of an element's children: together, or stretch by stretch. */
export function ownTexts(element: Element, how: 'own' | 'stretches'): string[] {
  const stretches = element.children.filter(isText).map((node) => node.data);
  return (how === 'own' ? [stretches.join(' ')] : stretches).map(collapse).filter(Boolean);
}

/** An element's text without one kind of child, after the first of them, or before it. One with no such child has nothing after it. */
export function textAround(element: Element, { without, since, until }: Way): string[] {
  const { name, attribs, children } = element;
  const isMark = (child: AnyNode): boolean => isElement(child) && matches(child, (without ?? since ?? until) as string);
  const at = children.findIndex(isMark);
  if (at < 0) return since === undefined ? [shownText(element)] : [];
  const kept = without
    ? children.filter((child) => !isMark(child))
    : since
      ? children.slice(at + 1)
      : children.slice(0, at);
  return [shownText(new Element(name, attribs, kept))];
}

export function firstText(node: AnyNode): AnyNode | undefined {
  if (isText(node)) return node.data.trim() ? node : undefined;
  if (!isElement(node)) return undefined;
  for (const child of node.children) {
    const text = firstText(child);
    if (text) return text;
  }
  return undefined;
}

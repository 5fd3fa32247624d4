import { Element } from 'domhandler';
import { type AnyNode, isElement, isText, type ParentNode } from '../html.js';
import { collapse, textOf } from '../text.js';
import { remembered } from './scope.js';

const FOR_SCREEN_READERS = /(?:^|[\s_-])(?:sr-only|visually-?hidden|screen-reader-text)(?:[\s_]|$)/i;
const CLIPPED = /clip:\s*rect\(\s*[01]/;

/** Text that only a screen reader says, such as "opens in a new tab". Nobody would put it in an example. */
export function isUnspoken({ attribs }: Element): boolean {
  return (
    (attribs.class !== undefined && FOR_SCREEN_READERS.test(attribs.class)) ||
    (attribs.style !== undefined && CLIPPED.test(attribs.style))
  );
}

function withoutUnspoken(element: Element): Element {
  if (!element.children.some(isElement)) return element;
  const children = element.children.flatMap((child): AnyNode[] =>
    !isElement(child) ? [child] : isUnspoken(child) ? [] : [withoutUnspoken(child)],
  );
  const isSame =
    children.length === element.children.length && children.every((child, index) => child === element.children[index]);
  return isSame ? element : new Element(element.name, element.attribs, children);
}

/** What a person sees in an element. */
export const shownText = remembered(
  (node: ParentNode): string => (isElement(node) && textOf(withoutUnspoken(node))) || textOf(node),
);

/** The text that is in none of an element's children: together, or stretch by stretch. */
export function ownTexts(element: Element, how: 'own' | 'stretches'): string[] {
  const stretches = element.children.filter(isText).map((node) => node.data);
  return (how === 'own' ? [stretches.join(' ')] : stretches).map(collapse).filter(Boolean);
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

import { type Element, isElement } from '../../page/html/index.js';

/** An element and its siblings of the same tag. */
export function fellowsOf({ parent, name }: Element): Element[] {
  return parent?.children.filter(isElement).filter((child) => child.name === name) ?? [];
}

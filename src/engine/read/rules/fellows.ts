import { type Element, isElement } from '../html.js';

/** An element and its siblings of the same tag. */
export function fellowsOf({ parent, name }: Element): Element[] {
  return parent?.children.filter(isElement).filter((child) => child.name === name) ?? [];
}

import { type AnyNode, type Element, isElement, type ParentNode } from './html/index.js';
import { UNSEEN } from './text.js';

const HIDDEN_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;
const HIDDEN_CLASS = /(^|\s)([a-z]+-)?(hidden|hide|d-none)(\s|$)/;
/** Utility classes hide a thing at one screen width and show it at another. */
const SHOWN_AT_SOME_WIDTH = /(^|\s)(\w+:(block|flex|grid|inline|table)|d-(sm|md|lg|xl)-(?!none))/;
const FRAME_ROLES = new Set(['navigation', 'banner', 'contentinfo', 'complementary', 'dialog', 'menu', 'menubar']);
const FRAME_TAGS = new Set(['nav', 'aside', 'dialog', 'select', 'datalist']);
const FRAME_NAME =
  /(^|\s)((site|page|main|global|top|left|right)[-_]?)?(side-?bar|navbar|nav|menu|dropdown|modal|mini-?cart|breadcrumbs?|widget-area)(\s|$)/i;
const EDGE_NAME = /(^|\s)((site|global)[-_]?)?(header|footer|masthead)(\s|$)/i;

export function elementsIn(parent: ParentNode): Element[] {
  return parent.children.filter((child): child is Element => isElement(child) && !UNSEEN.has(child.name));
}

export function parentOf(node: AnyNode): Element | undefined {
  return node.parent && isElement(node.parent) ? node.parent : undefined;
}

/** The element, then its parent, and so on to the root. */
export function lineOf(element: Element): Element[] {
  const line: Element[] = [];
  for (let at: Element | undefined = element; at; at = parentOf(at)) line.push(at);
  return line;
}

export function classesOf(element: Element): string[] {
  return element.attribs.class?.split(/\s+/).filter(Boolean) ?? [];
}

export function namesOf(element: Element): string {
  return `${element.attribs.id ?? ''} ${element.attribs.class ?? ''}`;
}

/** As far as the markup tells: style sheets are not read. */
export function isHidden({ attribs }: Element): boolean {
  const classes = attribs.class ?? '';
  if (attribs.hidden !== undefined || HIDDEN_STYLE.test(attribs.style ?? '')) return true;
  return HIDDEN_CLASS.test(classes) && !SHOWN_AT_SOME_WIDTH.test(classes);
}

/** Part of what surrounds a page's content: its menus, sidebars, header and footer. */
export function isFrame(element: Element): boolean {
  if (element.name === 'body' || element.name === 'html' || element.name === 'main') return false;
  if (FRAME_TAGS.has(element.name) || FRAME_ROLES.has(element.attribs.role ?? '')) return true;
  if (FRAME_NAME.test(namesOf(element))) return true;
  const atEdge = element.name === 'header' || element.name === 'footer' || EDGE_NAME.test(namesOf(element));
  return atEdge && lineOf(element).length <= 5 && !lineOf(element).some(isContentBox);
}

function isContentBox({ name, attribs }: Element): boolean {
  return ['main', 'article', 'section', 'li', 'table'].includes(name) || attribs.role === 'main';
}

/** The visible elements outside the page's frame, in document order. */
export function contentElements(root: ParentNode): Element[] {
  const found: Element[] = [];
  const stack = elementsIn(root).reverse();
  for (let element = stack.pop(); element; element = stack.pop()) {
    if (element.name === 'svg' || isHidden(element) || isFrame(element)) continue;
    found.push(element);
    for (const child of elementsIn(element).reverse()) stack.push(child);
  }
  return found;
}

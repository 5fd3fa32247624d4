// What a reader sees in a tree: its text, its visible elements, and the frame around its content.

import type { Snapshot } from '../../contracts/snapshot.js';
import { parentOf } from './css/query.js';
import { everyElement } from './css/select.js';
import { type AnyNode, documentOf, type Element, isElement, isText, isXml, type ParentNode } from './html/index.js';

const names = (list: string): Set<string> => new Set(list.split(' '));

/** Elements whose content a reader of the page never sees as text. */
export const UNSEEN = names('script style template noscript head title desc metadata');
export const BLOCKS = names(
  'address article aside blockquote body caption dd details dialog div dl dt fieldset figcaption figure footer form ' +
    'h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol option p pre section summary table tr ul',
);

const LINE = '\u0001';
const BLOCK = '\u0002';
/** A lone plain space is left out, since replacing each would rebuild every sentence. */
const SPACES = /[\t\n\f\r\u00a0][\t\n\f\r \u00a0]*| [\t\n\f\r \u00a0]+/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they stand for breaks until the spaces are collapsed
const BREAKS = / ?[\u0001\u0002][\u0001\u0002 ]*/g;

/** In XML, a `title` or a `desc` is data like any other. */
export function isUnseen(element: Element): boolean {
  return UNSEEN.has(element.name) && !isXml(element);
}

export function collapse(text: string): string {
  return text.replace(SPACES, ' ').trim();
}

/** What a person reads in a node: trimmed, its spaces collapsed, its blocks parted by blank lines. */
export function textOf(node: AnyNode): string {
  if (isText(node)) return collapse(node.data);
  return gather(node)
    .replace(SPACES, ' ')
    .replace(BREAKS, (breaks) => (breaks.trim() === LINE ? '\n' : '\n\n'))
    .trim();
}

/** `textOf`, if that has at most so many characters. Of a long page it reads only the start. */
export function shortTextOf(node: ParentNode, most: number): string | undefined {
  let room = most;
  const overflows = ({ children }: ParentNode): boolean =>
    children.some((child) => {
      if (isText(child)) room -= collapse(child.data).length;
      return room < 0 || (isElement(child) && !isUnseen(child) && !isReading(child) && overflows(child));
    });
  const text = overflows(node) ? undefined : textOf(node);
  return text !== undefined && text.length <= most ? text : undefined;
}

/** The characters as they are, for code and scripts. */
export function rawTextOf(node: AnyNode): string {
  if (isText(node)) return node.data;
  return 'children' in node ? node.children.map(rawTextOf).join('') : '';
}

/** The pronunciation above a word. Run on, it would break the word up. */
function isReading(element: Element): boolean {
  const { name } = element;
  return (name === 'rt' || name === 'rp' || name === 'rtc') && !isXml(element);
}

/** Whether an XML element marks up a part of a sentence, and is not a field of its own. */
function isInText({ prev, next }: Element): boolean {
  return [prev, next].some((node) => node && isText(node) && node.data.trim());
}

function gather(node: AnyNode): string {
  if (!('children' in node)) return '';
  let text = '';
  for (const child of node.children) {
    if (isText(child)) text += child.data;
    else if (!isElement(child) || isUnseen(child) || isReading(child)) continue;
    else if (isXml(child) && !isInText(child)) text += BLOCK + gather(child) + BLOCK;
    else if (child.name === 'br') text += LINE;
    else if (BLOCKS.has(child.name)) text += BLOCK + gather(child) + BLOCK;
    else if (child.name === 'td' || child.name === 'th') text += ` ${gather(child)} `;
    else text += gather(child);
  }
  return text;
}

/** What a person reads on a page of any kind. */
export function pageText(snapshot: Snapshot): string {
  return snapshot.original ?? (snapshot.kind === 'html' ? textOf(documentOf(snapshot)) : snapshot.body);
}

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
  return parent.children.filter((child): child is Element => isElement(child) && !isUnseen(child));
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

/** A page's elements in document order; none if it is not HTML. */
export function elementsOf(snapshot: Snapshot): Element[] {
  return snapshot.kind === 'html' ? everyElement(documentOf(snapshot)) : [];
}

export { parentOf };

import { createHash } from 'node:crypto';
import { type Document, Element, isTag, isText, type ParentNode, Text } from 'domhandler';
import { append, appendChild, findAll, removeElement, replaceElement } from 'domutils';
import { parseHtml } from '../../../src/engine/page/html/index.js';
import { htmlOf } from '../../../src/engine/page/html/serialize.js';
import { textOf } from '../../../src/engine/page/text.js';

/** Changes a tree in place. Its choices depend on the seed and the markup alone, so a site's pages change alike. */
type Mutation = (document: Document, seed: string) => void;

const SYNONYMS: Record<string, string> = {
  price: 'Cost',
  author: 'Written by',
  publisher: 'Published by',
  phone: 'Telephone',
  director: 'Directed by',
  location: 'Place',
  company: 'Employer',
  manufacturer: 'Made by',
  servings: 'Portions',
  instructions: 'Method',
  ingredients: 'You will need',
};
const NO_WRAPPER_IN = /^(?:html|head|table|thead|tbody|tfoot|tr|ul|ol|dl|p|select|svg|a|span|h\d)$/;

function hash(...parts: unknown[]): number {
  return createHash('sha1').update(parts.join('|')).digest().readUInt32BE();
}

function elementsIn(root: ParentNode, names = /./): Element[] {
  return findAll(({ name }) => names.test(name), root.children);
}

function signatureOf({ name, attribs }: Element): string {
  return `${name}.${attribs.class ?? ''}`.replace(/\d+/g, '');
}

function reorder(parent: ParentNode, children: Element[]): void {
  for (const child of children) removeElement(child);
  for (const child of children) appendChild(parent, child);
}

function renameClasses(document: Document, seed: string): void {
  const renamed = (name: string): string => `x${hash(seed, name).toString(36)}`;
  for (const { attribs } of elementsIn(document, /^(?!script$)/)) {
    for (const key of ['class', 'id']) {
      if (attribs[key]) attribs[key] = attribs[key].trim().split(/\s+/).map(renamed).join(' ');
    }
  }
}

function addWrappers(document: Document, seed: string): void {
  for (const element of elementsIn(document, /^(?:div|section|article|ul|ol|table|h1|dl|header)$/)) {
    const { parent } = element;
    if (!parent || !isTag(parent) || NO_WRAPPER_IN.test(parent.name) || hash(seed, signatureOf(element)) % 2) continue;
    const wrapper = new Element('div', { class: 'layout-box' });
    replaceElement(element, wrapper);
    appendChild(wrapper, element);
  }
}

/** Moves the first of some parts to the end: the rows of a table of facts, a table's columns, or a box's blocks. */
function reorderSiblings(document: Document, seed: string): void {
  for (const parent of elementsIn(document, /^(?:div|section|main|article|tbody|ul)$/)) {
    const children = parent.children.filter(isTag);
    const isBoxes = children.every(({ name }) => /^(?:div|section|aside|tr|li|table)$/.test(name));
    const hasText = parent.children.some((child) => isText(child) && child.data.trim());
    const isLabelled = children.length === 2 && textOf(children[0] as Element).length < 30;
    if (children.length < 2 || !isBoxes || hasText || isLabelled || hash(seed, signatureOf(parent)) % 2) continue;
    const isHeaded =
      children[0]?.name === 'tr' && children[0].children.filter(isTag).every(({ name }) => name === 'th');
    if (!isHeaded) reorder(parent, children.slice(0, 1));
    else for (const row of children) reorder(row, row.children.filter(isTag).slice(0, 1));
  }
}

function rewordLabels(document: Document): void {
  const reworded = (label: string): string => SYNONYMS[label.toLowerCase()] ?? `${label} details`;
  for (const element of elementsIn(document, /^(?!script$|style$|title$|h1$)/)) {
    for (const node of element.children.filter(isText)) {
      const isHeader = /^(?:th|dt|label)$/.test(element.name) || SYNONYMS[node.data.trim().toLowerCase()];
      node.data = node.data.replace(
        isHeader ? /^(\s*)([a-z][a-z ]{1,24}?)(:?\s*)$/i : /^(\s*)([a-z][a-z ]{1,24}?)(:\s*)$/i,
        (_, before, label, after) => `${before}${reworded(label)}${after}`,
      );
    }
  }
}

function removeStructuredData(document: Document): void {
  for (const element of elementsIn(document)) {
    if (element.name === 'script' || element.name === 'meta') removeElement(element);
    for (const key of ['itemprop', 'itemscope', 'itemtype', 'property']) delete element.attribs[key];
  }
}

export const MUTATIONS: Record<string, Mutation[]> = {
  'classes renamed': [renameClasses],
  'wrappers added': [addWrappers],
  'siblings and columns reordered': [reorderSiblings],
  'labels reworded': [rewordLabels],
  'structured data removed': [removeStructuredData],
  'classes, wrappers and order at once': [reorderSiblings, addWrappers, renameClasses],
};

export function mutated(html: string, mutations: Mutation[], seed: string): string {
  const document = parseHtml(html);
  for (const mutation of mutations) mutation(document, seed);
  return htmlOf(document);
}

/** Gives a page a price with another first digit, in its text, attributes and scripts alike. */
export function repriced(html: string, price: string, next: string): string {
  const [whole = '', fraction] = price.replaceAll(',', '').split('.');
  const grouped = whole.replace(/\B(?=(?:\d{3})+$)/g, '(?:[.,\\s]|&nbsp;)?');
  const spelled = new RegExp(`(?<![\\d.,])${grouped}${fraction ? `[.,]${fraction}` : ''}(?!\\d|[.,]0*[1-9])`, 'g');
  return html.replace(spelled, (found) => `${next[0]}${found.slice(1)}`);
}

/** On a page that has been repriced: the former price stays, struck through, in the element that held it. */
export function strikeThrough(next: string, former: string): Mutation {
  const digits = (text: string): string => text.replace(/\D/g, '').replace(/0+$/, '');
  const shows = (element: Element): boolean =>
    textOf(element).length < next.length + 8 && digits(textOf(element)) === digits(next);
  return (document) => {
    const holders = elementsIn(document, /^(?:span|div|td|p|b|strong|dd|font|h\d)$/).filter(shows);
    for (const holder of holders.filter((element) => !holders.includes(element.parent as Element))) {
      const current = new Element(holder.name === 'td' ? 'td' : 'span', { class: 'offer' });
      appendChild(current, new Text(textOf(holder)));
      for (const element of [holder, ...elementsIn(holder)]) {
        for (const node of element.children.filter(isText)) node.data = repriced(node.data, next, former);
      }
      holder.attribs.style = 'text-decoration: line-through';
      append(holder, current);
    }
  };
}

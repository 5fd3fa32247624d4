import { escapeAttribute } from 'entities/escape';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { all, documentOf, type Element, first, innerHtmlOf, isElement, parseHtml } from '../dom.js';
import { collapse, rawTextOf, textOf } from '../text.js';
import { tagged, type Written } from './sheet.js';

/** RSS and Atom: the feed's title, then each entry as an article under a link to its page. */
export function feedAsHtml(snapshot: Snapshot): Written {
  const document = documentOf(snapshot);
  const channel = first(document, 'channel, feed');
  const title = textIn(channel && childOf(channel, 'title'));
  const entries = all(document, 'item, entry').map((entry) => {
    const address = addressOf(entry);
    const name = tagged('span', textIn(childOf(entry, 'title')) || address || '');
    const date = textIn(childOf(entry, 'pubdate', 'published', 'dc:date', 'updated'));
    const heading = address ? `<a href="${escapeAttribute(address)}">${name}</a>` : name;
    const content = htmlIn(childOf(entry, 'content:encoded', 'content', 'description', 'summary'));
    return `<article><h2>${heading}</h2>${tagged('p', date)}${content}</article>`;
  });
  return { title, html: tagged('h1', title) + entries.join('\n') };
}

/** The first of these that the element has, with something in it. */
function childOf({ children }: Element, ...names: string[]): Element | undefined {
  const elements = children.filter(isElement).filter((child) => child.children.length);
  return names.map((name) => elements.find((child) => child.name === name)).find(Boolean);
}

function textIn(element: Element | undefined): string {
  if (!element) return '';
  return collapse(element.attribs.type === 'html' ? textOf(parseHtml(rawTextOf(element))) : rawTextOf(element));
}

/** Parsed by itself, so that a tag which one entry leaves open swallows no other. */
function htmlIn(element: Element | undefined): string {
  if (!element) return '';
  const { name, attribs, children } = element;
  const isText = (name === 'content' || name === 'summary') && !/html/.test(attribs.type ?? '');
  if (isText) return tagged('p', textOf(element));
  const html = children.some(isElement) ? innerHtmlOf(element) : rawTextOf(element);
  return innerHtmlOf(first(parseHtml(html), 'body') ?? element);
}

function addressOf(entry: Element): string | undefined {
  const atom = first(entry, ':scope > link[href]:is([rel=alternate], :not([rel]))')?.attribs.href;
  const id = textIn(childOf(entry, 'guid', 'id'));
  return atom || textIn(childOf(entry, 'link')) || (/^https?:/.test(id) ? id : undefined);
}

// What a browser does to a page as it loads, where that needs no script to be run.
import { createRequire } from 'node:module';
import { type ChildNode, type Document, type Element, isComment, type ParentNode, Text } from 'domhandler';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { someInside } from '../css/query.js';
import { detach, setChildren } from './nodes.js';

const require = createRequire(import.meta.url);

/** React's calls that move a late part into its place: a boundary's content, or a segment of one. */
const STREAMED = /\$R([CRS])\(\s*["']([^"']+)["']\s*,\s*["']([^"']+)["']/g;
const MASKED_LINK = /\/cdn-cgi\/l\/email-protection#((?:[\da-f]{2})+)$/i;
const ADDRESSES = ['href', 'src', 'action'];

export function complete(document: Document, { body, encoding }: Snapshot): Document {
  if (body.includes('$R')) placeStreamedParts(document, body);
  if (body.includes('email-protection') || body.includes('data-cfemail')) unmask(document);
  if (encoding) encodeQueries(document, encoding);
  return document;
}

function elementsIn(document: Document): Element[] {
  const elements: Element[] = [];
  someInside(document, Infinity, (element) => !elements.push(element));
  return elements;
}

function replace(old: ChildNode[], nodes: ChildNode[]): void {
  const parent = old[0]?.parent as ParentNode;
  const at = parent.children.indexOf(old[0] as ChildNode);
  setChildren(parent, [...parent.children.slice(0, at), ...nodes, ...parent.children.slice(at + old.length)]);
  for (const node of old) node.parent = null;
}

function placeStreamedParts(document: Document, body: string): void {
  const calls = [...body.matchAll(STREAMED)].slice(0, 2000);
  if (!calls.length) return;
  const byId = new Map(elementsIn(document).map((element) => [element.attribs.id, element]));
  for (const [, kind, one, other] of calls) {
    const [place, part] = (kind === 'S' ? [other, one] : [one, other]).map((id) => byId.get(id));
    if (place?.name !== 'template' || !place.parent || !part?.parent || holds(part, place)) continue;
    detach(part);
    replace(kind === 'S' ? [place] : withFallback(place), part.children);
  }
}

function holds(outer: Element, inner: Element): boolean {
  for (let node: ParentNode | null = inner; node; node = node.parent) if (node === outer) return true;
  return false;
}

/** A boundary's fallback runs to the comment `/$` that matches it. */
function withFallback(place: Element): ChildNode[] {
  const nodes: ChildNode[] = [];
  let depth = 0;
  for (let node: ChildNode | null = place; node; node = node.next) {
    if (isComment(node) && node.data === '/$' && depth-- === 0) return nodes;
    if (isComment(node) && /^\$[?!~]?$/.test(node.data)) depth++;
    nodes.push(node);
  }
  return [place];
}

/** Cloudflare hides all that looks like an e-mail address, `graft@2.4.1` too. The first byte is the key to the rest. */
function unmask(document: Document): void {
  const revealed = (hex: string): string => {
    const bytes = Buffer.from(hex, 'hex');
    return Buffer.from(bytes.subarray(1).map((byte) => byte ^ (bytes[0] as number))).toString();
  };
  for (const element of elementsIn(document)) {
    const { 'data-cfemail': masked, href = '' } = element.attribs;
    const link = MASKED_LINK.exec(href)?.[1];
    if (link) element.attribs.href = `mailto:${revealed(link)}`;
    if (masked && element.parent) {
      // Renamed and not replaced, which in a long list would take quadratic time.
      Object.assign(element, { name: 'span', attribs: {} });
      setChildren(element, [new Text(revealed(masked))]);
    }
  }
}

/** A link's query is sent in the encoding of its page, and its path in UTF-8. */
function encodeQueries(document: Document, encoding: string): void {
  const iconv: typeof import('iconv-lite') = require('iconv-lite');
  if (!iconv.encodingExists(encoding)) return;
  const encoded = (character: string): string => {
    const bytes = iconv.encode(character, encoding);
    if (iconv.decode(bytes, encoding) !== character) return encodeURIComponent(`&#${character.codePointAt(0)};`);
    // The second byte of a Japanese or Chinese character may be a letter, and stays one.
    return bytes
      .toString('latin1')
      .replace(/\W/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);
  };
  for (const { attribs } of elementsIn(document)) {
    for (const name of ADDRESSES) {
      const address = attribs[name];
      if (address?.includes('?') && !/^\s*(?!http)[a-z]+:/i.test(address))
        attribs[name] = address.replace(
          /^([^?#]*)(\?[^#]*)/,
          (_, path, query) => path + query.replace(/\P{ASCII}/gu, encoded),
        );
    }
  }
}

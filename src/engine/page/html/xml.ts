// XML, as the same kind of tree as HTML, so that selectors and the learner work on both.
import { createRequire } from 'node:module';
import { Document, Element, type ParentNode } from 'domhandler';
import { decodeHTMLStrict } from 'entities/decode';
import { escapeText } from 'entities/escape';
import { LIMITS } from '../../../contracts/limits.js';
import { PAGE_LIMITS, tooLarge } from './limits.js';
import { append, appendText, HTML, XML } from './nodes.js';

const require = createRequire(import.meta.url);

const DECLARED_ENTITY = /<!ENTITY\s+([\w.-]+)\s+(?:"([^"<]{0,200})"|'([^'<]{0,200})')\s*>/g;
const VOID = /^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;

/** Names are in lower case, as selectors have them. No entity is fetched, and none expands another. */
export function parseXml(xml: string): Document {
  const { Parser }: typeof import('htmlparser2') = require('htmlparser2');
  const subset = /<!DOCTYPE[^>[]*\[.*?\]\s*>/s.exec(xml.slice(0, 65_536))?.[0] ?? '';
  const declared = new Map(
    [...subset.matchAll(DECLARED_ENTITY)].map(([, name, one, other]) => [`&${name};`, one ?? other]),
  );
  let expansions = 0;
  const decoded = (text: string): string =>
    text.replace(/&#?[\w.-]+;/g, (entity) => {
      if (declared.has(entity) && ++expansions > 100_000)
        throw tooLarge('uses its own entities more than 100,000 times');
      return decodeHTMLStrict(declared.get(entity) ?? entity);
    });
  const document = new Document([]);
  const open: ParentNode[] = [document];
  const top = (): ParentNode => open.at(-1) as ParentNode;
  let [count, inCdata] = [0, false];
  const handler: Partial<import('htmlparser2').Handler> = {
    onopentag(name, attribs) {
      if (open.length > LIMITS.htmlDepth) throw tooLarge(`is more than ${LIMITS.htmlDepth} tags deep`);
      if (++count > PAGE_LIMITS.nodes) throw tooLarge(`has more than ${PAGE_LIMITS.nodes} elements`);
      for (const key in attribs) attribs[key] = decoded(attribs[key] as string);
      const element = new Element(name, attribs);
      element.namespace = (attribs.xmlns ?? (top() as Element).namespace) === HTML ? HTML : XML;
      append(top(), element);
      open.push(element);
    },
    onclosetag: () => void open.pop(),
    ontext: (text) => open.length > 1 && appendText(top(), inCdata ? text : decoded(text)),
    oncdatastart: () => {
      inCdata = true;
    },
    oncdataend: () => {
      inCdata = false;
    },
  };
  const options = { xmlMode: true, decodeEntities: false, lowerCaseTags: true, lowerCaseAttributeNames: true };
  new Parser(handler, options).end(xml.replace(subset, '').replace(/\r\n?/g, '\n'));
  return document;
}

/** Whether the root element never closes. What came before the cut would pass for the whole. */
export function isCutShort(xml: string, { children: [root] }: Document): boolean {
  if (!(root instanceof Element) || !root.children.length) return false;
  return !xml.slice(-65_536).toLowerCase().includes(`</${root.name}`);
}

/** XHTML with what only XML allows, `<script/>` and CDATA, written as HTML has it. */
export function xhtmlAsHtml(xhtml: string): string {
  return xhtml
    .replace(/<([a-z][\w:-]*)((?:\s[^<>]*)?)\/>/gi, (tag, name, rest) =>
      VOID.test(name) ? tag : `<${name}${rest}></${name}>`,
    )
    .split('<![CDATA[')
    .map((part, at) => {
      const end = at ? part.indexOf(']]>') : -1;
      if (end < 0) return part;
      const isCode = /^(?:\s|\/\/|\/\*|\*\/)*<\/(?:script|style)/i.test(part.slice(end + 3, end + 100));
      return (isCode ? part.slice(0, end) : escapeText(part.slice(0, end))) + part.slice(end + 3);
    })
    .join('');
}

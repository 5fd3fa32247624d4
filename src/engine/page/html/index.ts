import type { Document } from 'domhandler';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { memoize } from '../memoize.js';
import { complete } from './completed.js';
import { parseHtml } from './parse.js';
import { parseXml, xhtmlAsHtml } from './xml.js';

export type { AnyNode, ChildNode, Document, Element, ParentNode, Text } from 'domhandler';
export { isTag as isElement, isText } from 'domhandler';
export { isXml } from './nodes.js';
export { htmlOf, innerHtmlOf } from './serialize.js';

export { parseHtml };

/** A Snapshot's tree, parsed once. Every reader shares it, so none may change it. */
export const documentOf = memoize((snapshot: Snapshot): Document => {
  const { kind, body, rendered, headers } = snapshot;
  if (kind === 'xml') return parseXml(body);
  const isXhtml = !rendered && /^application\/xhtml/i.test(headers['content-type'] ?? '');
  return complete(parseHtml(isXhtml ? xhtmlAsHtml(body) : body), snapshot);
});

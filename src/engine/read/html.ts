import type { Document } from 'domhandler';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import type { Snapshot } from '../../contracts/snapshot.js';

export type { AnyNode, ChildNode, Document, Element, ParentNode, Text } from 'domhandler';
export { isTag as isElement, isText } from 'domhandler';
export { htmlOf, innerHtmlOf } from './html/serialize.js';

/** The tree that Chromium builds from this HTML. */
export function parseHtml(html: string): Document {
  return parse(html, { treeAdapter: adapter });
}

const documents = new WeakMap<Snapshot, Document>();

/** A Snapshot's tree, parsed once. Every reader shares it, so none may change it. */
export function documentOf(snapshot: Snapshot): Document {
  let document = documents.get(snapshot);
  if (!document) {
    document = parseHtml(snapshot.body);
    documents.set(snapshot, document);
  }
  return document;
}

import type { Document } from 'domhandler';
import type { Snapshot } from '../../contracts/snapshot.js';
import { parseHtml } from './html/parse.js';

export type { AnyNode, ChildNode, Document, Element, ParentNode, Text } from 'domhandler';
export { isTag as isElement, isText } from 'domhandler';
export { htmlOf, innerHtmlOf } from './html/serialize.js';

export { parseHtml };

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

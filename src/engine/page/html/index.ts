import type { Document } from 'domhandler';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { memoize } from '../memoize.js';
import { parseHtml } from './parse.js';

export type { AnyNode, ChildNode, Document, Element, ParentNode, Text } from 'domhandler';
export { isTag as isElement, isText } from 'domhandler';
export { htmlOf, innerHtmlOf } from './serialize.js';

export { parseHtml };

/** A Snapshot's tree, parsed once. Every reader shares it, so none may change it. */
export const documentOf = memoize((snapshot: Snapshot): Document => parseHtml(snapshot.body));

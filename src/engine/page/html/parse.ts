// The HTML standard's parser (html.spec.whatwg.org/multipage/parsing.html) for a whole page, with scripting enabled.
import type { Document } from 'domhandler';
import { inBody } from './body.js';
import { addDoctype } from './doctype.js';
import { inForeign } from './foreign.js';
import { endTemplate } from './head.js';
import { FOREIGN, HOLDS_HTML, MATH_TEXT } from './names.js';
import { afterBody, afterFrameset, afterHead, beforeHead, beforeHtml, inFrameset, inHead, initial } from './outline.js';
import { openShadowRoots } from './shadow.js';
import { inCaption, inCell, inColumns, inRow, inSection, inTable, inTemplate } from './table.js';
import { type Mode, Tree } from './tree.js';

const RULES: Record<Mode, (tree: Tree) => void> = {
  initial,
  beforeHtml,
  beforeHead,
  head: inHead,
  afterHead,
  body: inBody,
  table: inTable,
  caption: inCaption,
  columns: inColumns,
  section: inSection,
  row: inRow,
  cell: inCell,
  template: inTemplate,
  frameset: inFrameset,
  afterFrameset,
  afterBody,
};
const BEFORE_BODY = new Set<Mode>(['initial', 'beforeHtml', 'beforeHead', 'head', 'afterHead']);

/** The tree that Chromium builds from this HTML. Throws TOO_LARGE for a page past the limits. */
export function parseHtml(html: string): Document {
  const tree = new Tree(html);
  const { token, open } = tree;
  for (;;) {
    const foreign = open.is(open.top, FOREIGN);
    token.next(foreign && !open.is(open.top, HOLDS_HTML | MATH_TEXT));
    if (token.kind === 'eof') return finish(tree);
    if (tree.skipNewline && skipNewline(tree)) continue;
    if (token.kind === 'comment') comment(tree, foreign);
    else if (token.kind === 'doctype') doctype(tree);
    else if (!foreign || !inForeign(tree)) followRules(tree);
  }
}

function followRules(tree: Tree): void {
  do {
    tree.pending = false;
    if (tree.mode === 'body') inBody(tree);
    else RULES[tree.mode](tree);
  } while (tree.pending);
}

/** Drops a line end that comes straight after `<pre>`, and says whether that was the whole token. */
function skipNewline(tree: Tree): boolean {
  const { token } = tree;
  tree.skipNewline = false;
  if (token.kind !== 'text' || !token.data.startsWith('\n')) return false;
  token.data = token.data.slice(1);
  return token.data === '';
}

function comment(tree: Tree, foreign: boolean): void {
  if (foreign) tree.addComment();
  else if (tree.ended) tree.addComment(tree.document);
  else tree.addComment(tree.mode === 'afterBody' ? tree.open.at(0) : undefined);
}

function doctype(tree: Tree): void {
  if (tree.mode !== 'initial') return;
  addDoctype(tree.document, tree.token.data);
  tree.mode = 'beforeHtml';
}

function finish(tree: Tree): Document {
  while (tree.open.templates > 0) endTemplate(tree);
  if (BEFORE_BODY.has(tree.mode)) followRules(tree);
  openShadowRoots(tree.shadowTemplates);
  return tree.document;
}

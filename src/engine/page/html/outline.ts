// The modes before and after the body, which supply the html, head and body elements that a page leaves out.
import type { Element } from 'domhandler';
import { addBodyText, inBody } from './body.js';
import { endTemplate, startHeadElement } from './head.js';
import { isBlank } from './tokenizer.js';
import type { Tree } from './tree.js';

const starts = ({ token }: Tree, name: string): boolean => token.kind === 'start' && token.tag.name === name;
const ends = ({ token }: Tree, name: string): boolean => token.kind === 'end' && token.tag.name === name;

function isStrayEndTag(tree: Tree): boolean {
  return tree.token.kind === 'end' && !ends(tree, 'body') && !ends(tree, 'html') && !ends(tree, 'br');
}

/** Drops the white space that a text starts with, and says whether that was all of it. */
function isOnlySpace({ token }: Tree): boolean {
  if (token.kind !== 'text') return false;
  token.takeLeadingSpace();
  return token.data === '';
}

export function initial(tree: Tree): void {
  if (!isOnlySpace(tree)) tree.retryIn('beforeHtml');
}

export function beforeHtml(tree: Tree): void {
  if (isOnlySpace(tree) || (isStrayEndTag(tree) && !ends(tree, 'head'))) return;
  tree.enterImplied('html');
  tree.retryIn('beforeHead');
}

export function beforeHead(tree: Tree): void {
  if (isOnlySpace(tree) || (isStrayEndTag(tree) && !ends(tree, 'head'))) return;
  if (starts(tree, 'html')) inBody(tree);
  else {
    tree.head = starts(tree, 'head') ? tree.enter() : tree.enterImplied('head');
    tree.retryIn('head');
  }
}

export function inHead(tree: Tree): void {
  const { kind, tag } = tree.token;
  if (kind === 'text' && !tree.addLeadingSpace()) return;
  if (kind === 'start' && (tag.group === 'head' || tag.name === 'noscript')) startHeadElement(tree);
  else if (starts(tree, 'html')) inBody(tree);
  else if (ends(tree, 'template')) endTemplate(tree);
  else if (ends(tree, 'head') || !(starts(tree, 'head') || isStrayEndTag(tree))) {
    tree.open.pop();
    tree.retryIn('afterHead');
  }
}

export function afterHead(tree: Tree): void {
  const { token, open } = tree;
  if (token.kind === 'text' && !tree.addLeadingSpace()) return;
  if (starts(tree, 'html')) inBody(tree);
  else if (starts(tree, 'frameset')) {
    tree.enter();
    tree.mode = 'frameset';
  } else if (token.kind === 'start' && token.tag.group === 'head') {
    open.push(tree.head as Element, 0);
    startHeadElement(tree);
    open.remove(1);
  } else if (!starts(tree, 'head') && !isStrayEndTag(tree)) {
    tree.enterImplied('body');
    tree.retryIn('body');
  }
}

export function afterBody(tree: Tree): void {
  const { token } = tree;
  if (token.kind === 'text' && isBlank(token.data)) addBodyText(tree, token.data);
  else if (starts(tree, 'html')) inBody(tree);
  else if (ends(tree, 'html')) tree.ended = true;
  else {
    tree.ended = false;
    tree.retryIn('body');
  }
}

export function inFrameset(tree: Tree): void {
  if (starts(tree, 'frameset')) tree.enter();
  else if (starts(tree, 'frame')) tree.add();
  else if (ends(tree, 'frameset')) {
    tree.open.pop();
    if (tree.open.top === 0) tree.mode = 'afterFrameset';
  } else if (!ends(tree, 'html')) afterFrameset(tree);
}

export function afterFrameset(tree: Tree): void {
  if (tree.token.kind === 'text') tree.addSpacesOnly();
  else if (starts(tree, 'html')) inBody(tree);
  else if (starts(tree, 'noframes')) startHeadElement(tree);
  else if (ends(tree, 'html')) tree.ended = true;
}

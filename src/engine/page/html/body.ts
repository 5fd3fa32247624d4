import type { Element } from 'domhandler';
import { startForeign } from './foreign.js';
import { clearFormatting, endFormatting, reopenFormatting, startFormatting } from './formatting.js';
import { endTemplate, startHeadElement } from './head.js';
import { CONTENT, HEADING, ITEM_PASSES, LIST, nameOf, SCOPE, SPECIAL } from './names.js';
import { detach, MATHML, SVG } from './nodes.js';
import { isBlank, noAttributes, type Tokenizer } from './tokenizer.js';
import type { Tree } from './tree.js';

export function inBody(tree: Tree): void {
  const { token } = tree;
  if (token.kind === 'start') startTag(tree);
  else if (token.kind === 'end') endTag(tree);
  else if (token.kind === 'text') addBodyText(tree, token.data);
}

export function addBodyText(tree: Tree, text: string): void {
  if (!text) return;
  reopenFormatting(tree);
  tree.addText(text);
  if (tree.framesetOk && !isBlank(text)) tree.framesetOk = false;
}

export function isHiddenInput({ tag, attributes }: Tokenizer): boolean {
  return tag.name === 'input' && attributes.type?.toLowerCase() === 'hidden';
}

function startTag(tree: Tree): void {
  const { open } = tree;
  const { name, group, classes } = tree.token.tag;
  if (classes & CONTENT) tree.framesetOk = false;
  switch (group) {
    case 'block':
    case 'paragraph':
      enterBlock(tree);
      break;
    case 'formatting':
      startFormatting(tree);
      break;
    case 'ordinary':
      enterInline(tree);
      break;
    case 'item':
      closeItem(tree, name);
      enterBlock(tree);
      break;
    case 'void':
      addInline(tree);
      break;
    case 'heading':
      open.closeParagraph();
      if (open.is(open.top, HEADING)) open.pop();
      tree.enter();
      break;
    case 'head':
      startHeadElement(tree);
      break;
    case 'raw':
      tree.addWithRawText();
      break;
    case 'object':
      enterInline(tree);
      tree.formatting.push(null);
      break;
    case 'unique':
      START_RULES[name]?.(tree);
      break;
    case 'ignored':
  }
}

function enterBlock(tree: Tree): Element {
  tree.open.closeParagraph();
  return tree.enter();
}

function enterInline(tree: Tree): void {
  reopenFormatting(tree);
  tree.enter();
}

function addInline(tree: Tree): void {
  reopenFormatting(tree);
  tree.add();
}

function closeItem({ open }: Tree, name: string): void {
  let place = open.top;
  while (!open.is(place, SPECIAL) || open.is(place, ITEM_PASSES)) place--;
  open.spend(open.top - place);
  const found = open.at(place).name;
  if (name === 'li' ? found === 'li' : found === 'dd' || found === 'dt') open.close(place);
}

const START_RULES: Record<string, (tree: Tree) => void> = {
  html(tree) {
    if (tree.open.templates === 0) adoptAttributes(tree, tree.open.at(0));
  },
  body(tree) {
    if (tree.open.templates > 0 || !tree.open.isNamed(1, 'body')) return;
    tree.framesetOk = false;
    adoptAttributes(tree, tree.open.at(1));
  },
  frameset(tree) {
    if (!tree.framesetOk || !tree.open.isNamed(1, 'body')) return;
    detach(tree.open.at(1));
    tree.open.close(1);
    tree.enter();
    tree.mode = 'frameset';
  },
  form(tree) {
    if (tree.open.templates > 0) enterBlock(tree);
    else tree.form ??= enterBlock(tree);
  },
  button(tree) {
    tree.open.close(tree.open.find('button', SCOPE));
    enterInline(tree);
  },
  table(tree) {
    if (tree.document['x-mode'] !== 'quirks') tree.open.closeParagraph();
    tree.enter();
    tree.mode = 'table';
  },
  input(tree) {
    tree.open.close(tree.open.find('select', SCOPE));
    if (!isHiddenInput(tree.token)) tree.framesetOk = false;
    addInline(tree);
  },
  select(tree) {
    if (!tree.open.close(tree.open.find('select', SCOPE))) enterInline(tree);
  },
  hr(tree) {
    tree.open.closeParagraph();
    if (tree.open.find('select', SCOPE) >= 0) tree.open.closeImplied();
    tree.add();
  },
  image(tree) {
    tree.token.tag = nameOf('img');
    addInline(tree);
  },
  xmp(tree) {
    tree.open.closeParagraph();
    reopenFormatting(tree);
    tree.addWithRawText();
  },
  plaintext(tree) {
    enterBlock(tree);
    addBodyText(tree, tree.token.rest());
  },
  pre: startPreformatted,
  listing: startPreformatted,
  option: (tree) => startOption(tree, 'optgroup'),
  optgroup: (tree) => startOption(tree),
  rb: (tree) => startRubyPart(tree),
  rtc: (tree) => startRubyPart(tree),
  rp: (tree) => startRubyPart(tree, 'rtc'),
  rt: (tree) => startRubyPart(tree, 'rtc'),
  param: (tree) => tree.add(),
  source: (tree) => tree.add(),
  track: (tree) => tree.add(),
  svg: (tree) => startForeignRoot(tree, SVG),
  math: (tree) => startForeignRoot(tree, MATHML),
};

function adoptAttributes({ token }: Tree, element: Element): void {
  for (const [name, value] of Object.entries(token.attributes)) element.attribs[name] ??= value;
}

function startPreformatted(tree: Tree): void {
  enterBlock(tree);
  tree.skipNewline = true;
}

function startOption(tree: Tree, staysOpen?: string): void {
  const { open } = tree;
  if (open.find('select', SCOPE) >= 0) open.closeImplied(staysOpen);
  else if (open.isNamed(open.top, 'option')) open.pop();
  enterInline(tree);
}

function startRubyPart(tree: Tree, staysOpen?: string): void {
  if (tree.open.find('ruby', SCOPE) >= 0) tree.open.closeImplied(staysOpen);
  tree.enter();
}

function startForeignRoot(tree: Tree, namespace: string): void {
  reopenFormatting(tree);
  startForeign(tree, namespace);
}

const CLOSE_AS_BLOCKS = new Set(['button', 'listing', 'pre', 'select']);

function endTag(tree: Tree): void {
  const { open } = tree;
  const { name, group } = tree.token.tag;
  if (group === 'formatting') endFormatting(tree, name);
  else if (group === 'ordinary') open.close(open.find(name, SPECIAL));
  else if (group === 'block') open.close(open.find(name, SCOPE));
  else if (group === 'item') open.close(open.find(name, name === 'li' ? SCOPE | LIST : SCOPE));
  else if (group === 'heading') open.close(open.findClass(HEADING, SCOPE));
  else if (group === 'paragraph') endParagraph(tree);
  else if (group === 'object') endObject(tree, name);
  else if (name === 'form') endForm(tree);
  else if (name === 'template') endTemplate(tree);
  else if (name === 'body' || name === 'html') endBody(tree, name);
  else if (name === 'br') endLineBreak(tree);
  else open.close(open.find(name, CLOSE_AS_BLOCKS.has(name) ? SCOPE : SPECIAL));
}

function endParagraph(tree: Tree): void {
  if (!tree.open.closeParagraph()) tree.attach(tree.create('p', noAttributes()), true);
}

function endObject(tree: Tree, name: string): void {
  if (tree.open.close(tree.open.find(name, SCOPE))) clearFormatting(tree);
}

function endForm(tree: Tree): void {
  const { open, form } = tree;
  if (open.templates > 0) {
    open.close(open.find('form', SCOPE));
    return;
  }
  tree.form = undefined;
  const place = form ? open.placeOf(form) : -1;
  if (!open.isInScope(place)) return;
  open.closeImplied();
  open.remove(place);
}

function endBody(tree: Tree, name: string): void {
  if (tree.open.find('body', SCOPE) < 0) return;
  tree.mode = 'afterBody';
  tree.ended = name === 'html';
}

function endLineBreak(tree: Tree): void {
  tree.token.attributes = noAttributes();
  startTag(tree);
}

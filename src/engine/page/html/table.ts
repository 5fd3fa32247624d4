import { inBody, isHiddenInput } from './body.js';
import { clearFormatting } from './formatting.js';
import { endTemplate, resetMode, startHeadElement } from './head.js';
import { CELL, ROW, SECTION, TABLE_FRAME, TABLE_PART, TABLE_SCOPE } from './names.js';
import { isBlank } from './tokenizer.js';
import type { Mode, Tree } from './tree.js';

const starts = ({ token }: Tree, classes: number): boolean =>
  token.kind === 'start' && (token.tag.classes & classes) !== 0;
const ends = ({ token }: Tree, classes: number): boolean => token.kind === 'end' && (token.tag.classes & classes) !== 0;
const endsNamed = ({ token }: Tree, name: string): boolean => token.kind === 'end' && token.tag.name === name;
const isOpen = ({ token, open }: Tree): boolean => open.find(token.tag.name, TABLE_SCOPE) >= 0;

export function inTable(tree: Tree): void {
  const { token, open } = tree;
  if (token.kind === 'text') tableText(tree);
  else if (starts(tree, TABLE_PART)) startTablePart(tree);
  else if (token.tag.name === 'table') {
    if (!open.close(open.find('table', TABLE_SCOPE))) return;
    resetMode(tree);
    tree.pending = token.kind === 'start';
  } else if (token.kind === 'start') startStrayTag(tree);
  else if (!ends(tree, TABLE_PART)) fosterInBody(tree);
}

function tableText(tree: Tree): void {
  const { token, open } = tree;
  if (open.is(open.top, TABLE_FRAME) && isBlank(token.data)) tree.addText(token.data);
  else fosterInBody(tree);
}

function startTablePart(tree: Tree): void {
  const { name } = tree.token.tag;
  tree.open.closeDownTo(TABLE_SCOPE);
  if (name === 'caption') {
    tree.formatting.push(null);
    enter(tree, 'caption');
  } else if (name === 'colgroup') enter(tree, 'columns');
  else if (name === 'col') imply(tree, 'colgroup', 'columns');
  else if (starts(tree, SECTION)) enter(tree, 'section');
  else imply(tree, 'tbody', 'section');
}

function startStrayTag(tree: Tree): void {
  const { name } = tree.token.tag;
  if (name === 'script' || name === 'style' || name === 'template') startHeadElement(tree);
  else if (isHiddenInput(tree.token)) tree.add();
  else if (name !== 'form') fosterInBody(tree);
  else if (tree.open.templates > 0) tree.add();
  else tree.form ??= tree.add();
}

function fosterInBody(tree: Tree): void {
  tree.fostering = true;
  inBody(tree);
  tree.fostering = false;
}

function enter(tree: Tree, mode: Mode): void {
  tree.enter();
  tree.mode = mode;
}

function imply(tree: Tree, name: string, mode: Mode): void {
  tree.enterImplied(name);
  tree.retryIn(mode);
}

/** Closes the table part at a place. The token is spent only if it is that part's own end tag. */
function leave(tree: Tree, place: number, mode: Mode): boolean {
  if (place < 0) return false;
  tree.pending = !endsNamed(tree, tree.open.at(place).name);
  tree.mode = mode;
  return tree.open.close(place);
}

export function inCaption(tree: Tree): void {
  if (starts(tree, TABLE_PART) || endsNamed(tree, 'caption') || endsNamed(tree, 'table')) {
    if (leave(tree, tree.open.find('caption', TABLE_SCOPE), 'table')) clearFormatting(tree);
  } else if (!ends(tree, TABLE_PART)) inBody(tree);
}

export function inColumns(tree: Tree): void {
  const { token, open } = tree;
  const name = token.kind === 'text' ? '' : token.tag.name;
  if (token.kind === 'text' && !tree.addLeadingSpace()) return;
  if (name === 'template') (token.kind === 'start' ? startHeadElement : endTemplate)(tree);
  else if (name === 'html' && token.kind === 'start') inBody(tree);
  else if (name === 'col') {
    if (token.kind === 'start') tree.add();
  } else if (open.isNamed(open.top, 'colgroup')) leave(tree, open.top, 'table');
  else if (token.kind === 'text') tree.addSpacesOnly();
}

export function inSection(tree: Tree): void {
  const { open } = tree;
  if (starts(tree, ROW | CELL)) {
    open.closeDownTo(SECTION | TABLE_SCOPE);
    if (starts(tree, ROW)) enter(tree, 'row');
    else imply(tree, 'tr', 'row');
  } else if (starts(tree, TABLE_PART) || endsNamed(tree, 'table') || (ends(tree, SECTION) && isOpen(tree))) {
    leave(tree, open.findClass(SECTION, TABLE_SCOPE), 'table');
  } else inTable(tree);
}

export function inRow(tree: Tree): void {
  const { open } = tree;
  if (starts(tree, CELL)) {
    open.closeDownTo(ROW | TABLE_SCOPE);
    enter(tree, 'cell');
    tree.formatting.push(null);
  } else if (starts(tree, TABLE_PART) || endsNamed(tree, 'table') || (ends(tree, ROW | SECTION) && isOpen(tree))) {
    leave(tree, open.findClass(ROW, TABLE_SCOPE), 'section');
  } else inTable(tree);
}

export function inCell(tree: Tree): void {
  if (starts(tree, TABLE_PART) || (ends(tree, CELL | TABLE_FRAME) && isOpen(tree))) {
    if (leave(tree, tree.open.findClass(CELL, TABLE_SCOPE), 'row')) clearFormatting(tree);
  } else if (!ends(tree, TABLE_PART | TABLE_FRAME)) inBody(tree);
}

/** A template may hold any part of a table on its own: its first tag decides how the rest is read. */
export function inTemplate(tree: Tree): void {
  const { kind, tag } = tree.token;
  if (kind === 'text') inBody(tree);
  else if (kind === 'end') {
    if (tag.name === 'template') endTemplate(tree);
  } else if (tag.group === 'head') startHeadElement(tree);
  else {
    tree.retryIn(modeAround(tree));
    tree.templateModes[tree.templateModes.length - 1] = tree.mode;
  }
}

function modeAround(tree: Tree): Mode {
  if (starts(tree, CELL)) return 'row';
  if (starts(tree, ROW)) return 'section';
  if (tree.token.tag.name === 'col') return 'columns';
  return starts(tree, TABLE_PART) ? 'table' : 'body';
}

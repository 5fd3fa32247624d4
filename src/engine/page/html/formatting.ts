// Formatting elements (a, b, font and the like) outlive the blocks that cut through them.
import type { Element } from 'domhandler';
import { SCOPE, SPECIAL } from './names.js';
import { append, detach, setChildren } from './nodes.js';
import type { Tree } from './tree.js';

// The standard's own bounds.
const MOST_TWINS = 3;
const MOST_ROUNDS = 8;
const MOST_COPIES = 3;

/** A copy costs no markup, so it is charged as this many steps. */
const COPY_STEPS = 200;

export function startFormatting(tree: Tree): void {
  const { open, formatting } = tree;
  const { name } = tree.token.tag;
  const link = name === 'a' ? lastNamed(tree, name) : undefined;
  if (link) {
    endFormatting(tree, name);
    forget(tree, link);
    open.remove(open.placeOf(link));
  }
  reopenFormatting(tree);
  if (name === 'nobr' && open.find(name, SCOPE) >= 0) {
    endFormatting(tree, name);
    reopenFormatting(tree);
  }
  const element = tree.enter();
  if (formatting.length >= MOST_TWINS) forgetSurplusTwin(tree, element);
  formatting.push(element);
}

export function reopenFormatting(tree: Tree): void {
  const { open, formatting } = tree;
  let index = formatting.length;
  for (; index > 0; index--) {
    const element = formatting[index - 1];
    if (!element || open.placeOf(element) >= 0) break;
  }
  for (; index < formatting.length; index++) {
    formatting[index] = tree.enterElement(copy(tree, formatting[index] as Element), 0);
  }
}

/** Forgets the formatting that began inside the cell, caption, object or template that has just closed. */
export function clearFormatting({ formatting }: Tree): void {
  while (formatting.pop());
}

/** The standard's "adoption agency algorithm". */
export function endFormatting(tree: Tree, name: string): void {
  const { open, formatting } = tree;
  if (open.isNamed(open.top, name) && formatting.at(-1) === open.current) {
    formatting.pop();
    open.pop();
    return;
  }
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const element = lastNamed(tree, name);
    if (!element) {
      open.close(open.find(name, SPECIAL));
      return;
    }
    const place = open.placeOf(element);
    if (place >= 0 && !open.isInScope(place)) return;
    let block = place + 1;
    while (place >= 0 && block <= open.top && !open.is(block, SPECIAL)) block++;
    if (place < 0 || block > open.top) {
      open.close(place);
      forget(tree, element);
      return;
    }
    moveBlockOut(tree, place, block);
  }
}

/** Turns `<b>1<p>2` into `<b>1</b><p><b>2`, given the places of the two. */
function moveBlockOut(tree: Tree, place: number, blockPlace: number): void {
  const { open, formatting } = tree;
  const element = open.at(place);
  const block = open.at(blockPlace);
  let follows = element;
  let outermost = block;
  open.spend((block.parent?.children.length ?? 0) + block.children.length);
  detach(block);
  for (let between = blockPlace - 1; between > place; between--) {
    if (blockPlace - between > MOST_COPIES) forget(tree, open.at(between));
    const index = indexOf(tree, open.at(between));
    if (index < 0) {
      open.remove(between);
      continue;
    }
    const wrapper = copy(tree, open.at(between));
    formatting[index] = wrapper;
    open.replace(between, wrapper);
    if (outermost === block) follows = wrapper;
    append(wrapper, outermost);
    outermost = wrapper;
  }
  tree.attachAt(place - 1, outermost);

  const inner = copy(tree, element);
  setChildren(inner, block.children);
  setChildren(block, [inner]);
  formatting.splice(indexOf(tree, follows) + 1, 0, inner);
  forget(tree, element);
  open.remove(place);
  open.insert(open.placeOf(block) + 1, inner, 0);
}

function copy(tree: Tree, element: Element): Element {
  tree.open.spend(COPY_STEPS);
  return tree.create(element.name, element.attribs);
}

function lastNamed({ open, formatting }: Tree, name: string): Element | undefined {
  for (let index = formatting.length - 1; index >= 0; index--) {
    const element = formatting[index];
    if (!element || element.name === name) return element ?? undefined;
    open.spend(1);
  }
  return undefined;
}

function indexOf({ open, formatting }: Tree, element: Element): number {
  const index = formatting.lastIndexOf(element);
  open.spend(formatting.length - index);
  return index;
}

function forget(tree: Tree, element: Element): void {
  const index = indexOf(tree, element);
  if (index >= 0) tree.formatting.splice(index, 1);
}

function forgetSurplusTwin({ open, formatting }: Tree, element: Element): void {
  let twins = 0;
  for (let index = formatting.length - 1; index >= 0; index--) {
    const other = formatting[index];
    if (!other) return;
    open.spend(1);
    if (other.name !== element.name) continue;
    const keys = Object.keys(element.attribs);
    const otherCount = Object.keys(other.attribs).length;
    open.spend(5 * (keys.length + otherCount));
    if (keys.length !== otherCount || keys.some((key) => other.attribs[key] !== element.attribs[key])) continue;
    if (++twins === MOST_TWINS) formatting.splice(index, 1);
  }
}

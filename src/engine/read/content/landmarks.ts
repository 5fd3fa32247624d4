import type { Box, Flow } from './block.js';
import { bitsOf, hintReader } from './hints.js';

const CHROME_TAGS = new Set(['nav', 'aside', 'footer', 'dialog']);
const CHROME_ROLES = new Set([
  'navigation',
  'banner',
  'contentinfo',
  'complementary',
  'search',
  'dialog',
  'alertdialog',
]);
const CHROME_HINTS = bitsOf(
  'navigation',
  'trail',
  'footer',
  'sidebar',
  'overlay',
  'advert',
  'sharing',
  'signup',
  'related',
);

export function isMain({ element }: Box): boolean {
  return element.name === 'main' || element.attribs.role === 'main';
}

/** For each block, whether the page's own markup says that it is content: in `main`, and in no menu, banner or advert. */
export function byLandmarks({ blocks, boxes }: Flow): boolean[] {
  const hintsOf = hintReader();
  const prose = [0];
  for (const block of blocks) prose.push((prose.at(-1) ?? 0) + block.text.length - block.linkLength);
  const proseIn = (box: Box): number => (prose[box.end] ?? 0) - (prose[box.start] ?? 0);
  const root = boxes.find(isMain) ?? boxes[0];
  const kept = blocks.map((_, index) => root !== undefined && index >= root.start && index < root.end);
  for (const box of boxes) {
    if (!root || (box.start <= root.start && box.end >= root.end)) continue;
    const { name, attribs } = box.element;
    const declared = CHROME_TAGS.has(name) || CHROME_ROLES.has(attribs.role ?? '') || isBanner(box);
    const hinted = (hintsOf(box.element) & CHROME_HINTS) !== 0 && proseIn(box) * 2 < proseIn(root);
    if (declared || hinted) kept.fill(false, box.start, box.end);
  }
  return kept;
}

function isBanner(box: Box): boolean {
  if (box.element.name !== 'header') return false;
  for (let outer = box.parent; outer; outer = outer.parent) {
    if (isMain(outer) || outer.element.name === 'article' || outer.element.name === 'section') return false;
  }
  return true;
}

import type { Box, Flow } from '../block.js';
import { bitsOf } from './hints.js';
import { Tally } from './tally.js';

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
/** Sphinx and others put footnotes and call-outs in an `aside`. */
const NOTE = /\b(?:footnote|note|admonition|callout|topic|doc-\w+|warning|tip|caution)\b/;
const CHROME = bitsOf('navigation', 'trail', 'footer', 'sidebar', 'overlay', 'advert', 'sharing', 'signup', 'related');
/** The whole of a page's comments, as opposed to one of them: some forums call each post a comment. */
const COMMENT_SECTION =
  /(?:^|\s)(?:(?:post|blog|article|entry)[-_]?)?(?:comments(?:[-_]?(?:area|section|block|wrap\w*|container))?|comments?[-_]?list|disqus_thread)(?:\s|$)/i;
/** With less than this above them, the comments are the page. */
const SHORTEST_POST = 250;
const OVERLAY = bitsOf('overlay');

export function isMain({ element }: Box): boolean {
  return element.name === 'main' || element.attribs.role === 'main';
}

/** For each block, whether the page's own markup leaves it as content: in `main`, and in no menu, banner or advert. */
export function byLandmarks({ blocks, boxes }: Flow, hints: Map<Box, number>): boolean[] {
  const prose = new Tally(blocks.map(({ text, linkLength }) => text.length - linkLength));
  const root = boxes.find((box) => isMain(box) && prose.shareOf(box) > 0.02) ?? boxes[0];
  if (!root) return [];
  const kept = blocks.map((_, index) => index >= root.start && index < root.end);
  const headline = blocks.findIndex((block, index) => kept[index] && block.kind === 'heading' && block.level === 1);
  const code = new Tally(blocks.map(({ kind }) => Number(kind === 'code')));
  for (const box of boxes) {
    if (box.start <= root.start && box.end >= root.end) continue;
    const bits = hints.get(box) ?? 0;
    const holdsHeadline = box.start <= headline && headline < box.end;
    // A name such as `sidebar-layout` on most of the page describes the layout, not the box.
    const isMinor = prose.within(box) * 2 < prose.within(root) || (bits & OVERLAY && headline >= 0);
    const isAfterword =
      isCommentSection(box) && prose.between(Math.max(root.start, headline), box.start) >= SHORTEST_POST;
    const isHinted = !holdsHeadline && ((bits & CHROME && isMinor && !isNote(box)) || isAfterword);
    const isExample = isMain(root) && code.within(box) > 0 && !isAfterword;
    if ((isHinted || isChrome(box)) && !isExample) kept.fill(false, box.start, box.end);
  }
  return kept;
}

function isCommentSection({ element: { attribs } }: Box): boolean {
  return COMMENT_SECTION.test(attribs.id ?? '') || COMMENT_SECTION.test(attribs.class ?? '');
}

function isNote({ element: { attribs } }: Box): boolean {
  return NOTE.test(`${attribs.class} ${attribs.role}`);
}

function isChrome(box: Box): boolean {
  const { name, attribs } = box.element;
  if (CHROME_ROLES.has(attribs.role ?? '')) return true;
  if (CHROME_TAGS.has(name)) return name !== 'aside' || !isNote(box);
  if (name !== 'header') return false;
  for (let outer = box.parent; outer; outer = outer.parent) {
    if (isMain(outer) || outer.element.name === 'article' || outer.element.name === 'section') return false;
  }
  return true;
}

import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Block } from '../content/block.js';

import { mainBlocksIn } from '../content/index.js';

import { classesOf, lineOf } from '../list/regions.js';
import { remembered } from '../remembered.js';

/** Of the main content, a kind of paragraph with less than this share is a lead, a caption, a credit or a box. */
const LEAST_SHARE = 0.2;

/** Where a paragraph stands and how it is styled, in terms that the rest of the same text shares. */
function kindOf({ box }: Block): string {
  const line = lineOf(box.element);
  const styleOf = (index: number): string => (line[index] && classesOf(line[index])[0]?.replace(/\d+/g, '')) ?? '';
  return `${line.length} ${box.element.name} ${line[1]?.name} ${styleOf(1)} ${styleOf(0)}`;
}

/** A pointer to another story, or a heading that is only a paragraph in bold. */
function isInterruption(block: Block): boolean {
  const { text, linkLength } = block;
  const isSetOff =
    block.kind === 'paragraph' &&
    block.spans.every((span) => span.style.strong || span.style.emphasis || !span.text.trim());
  return linkLength > text.length * 0.7 || (isSetOff && text.length < 80 && !/[?:]$/.test(text));
}

/** The paragraphs of the page's running text, wherever a template puts them. */
export const proseIn = remembered((snapshot: Snapshot): Block[] => {
  const blocks = mainBlocksIn(snapshot).filter(
    (block) => block.kind === 'paragraph' && block.text && !isInterruption(block),
  );
  const masses = new Map<string, number>();
  for (const block of blocks) masses.set(kindOf(block), (masses.get(kindOf(block)) ?? 0) + block.text.length);
  const most = Math.max(...masses.values());
  const isBody = (block: Block): boolean => (masses.get(kindOf(block)) ?? 0) >= most * LEAST_SHARE;
  const [first, last] = [blocks.findIndex(isBody), blocks.findLastIndex(isBody)];
  const isWithin = (block: Block, index: number): boolean => index > first && index < last && block.nest !== undefined;
  return blocks.filter((block, index) => isBody(block) || isWithin(block, index));
});

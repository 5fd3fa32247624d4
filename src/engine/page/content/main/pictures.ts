import type { Block, Box, Flow } from '../block.js';
import { bitsOf, hintReader } from './hints.js';
import { ratio, Tally } from './tally.js';

const DECORATION = bitsOf(
  'navigation',
  'trail',
  'footer',
  'sidebar',
  'overlay',
  'advert',
  'sharing',
  'signup',
  'related',
  'byline',
);
/** An image beside more dropped text than a caption belongs to that text. */
const CAPTION = 400;

/** The kept text, with the images and rules that stand in it. */
export function withPictures({ blocks }: Flow, keptText: Set<Block>): Block[] {
  const hintsOf = hintReader();
  const text = new Tally(blocks.map((block) => block.text.length));
  const links = new Tally(blocks.map((block) => block.linkLength));
  const kept = new Tally(blocks.map((block) => (keptText.has(block) ? block.text.length : 0)));

  function standsInText(block: Block, index: number): boolean {
    let box: Box | undefined = block.box;
    for (; box && !kept.within(box); box = box.parent) {
      const isBanner = box.element.name === 'header' && !kept.between(0, index);
      const isTeaser = text.within(box) > CAPTION || links.within(box) * 2 > text.within(box);
      if (isBanner || isTeaser || hintsOf(box.element) & DECORATION) return false;
    }
    if (!box) return false;
    const isBetween = kept.between(box.start, index) > 0 && kept.between(index, box.end) > 0;
    return isBetween || (block.kind !== 'rule' && ratio(kept.within(box), text.within(box)) > 0.5);
  }

  return blocks.filter((block, index) => (block.text ? keptText.has(block) : standsInText(block, index)));
}

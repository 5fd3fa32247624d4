import { entryOf } from '../../../../contracts/entry-of.js';
import type { Box, Flow } from '../block.js';

/** Sibling boxes cut from one pattern: a listing's cards, a thread's posts, a FAQ's entries. */
export type Series = Box[];

export interface Place {
  series: Series;
  item: Box;
}

const FEWEST = 3;
/** A box with more blocks than this is a section of the page, not an item. */
const LARGEST_ITEM = 60;

/** For each block, the longest series that it is part of, and its own item there. */
export function placesOf(flow: Flow): (Place | undefined)[] {
  const places = new Array<Place | undefined>(flow.blocks.length).fill(undefined);
  for (const series of seriesOf(flow).sort((a, b) => a.length - b.length)) {
    for (const item of series) places.fill({ series, item }, item.start, item.end);
  }
  return places;
}

function seriesOf({ boxes }: Flow): Series[] {
  const families = new Map<Box | undefined, Map<string, Box[]>>();
  for (const box of boxes) {
    const size = box.end - box.start;
    if (size < 2 || size > LARGEST_ITEM) continue;
    const family = entryOf(families, box.parent, () => new Map<string, Box[]>());
    entryOf(family, patternOf(box), () => []).push(box);
  }
  return [...families.values()].flatMap((family) => [...family.values()].filter((members) => members.length >= FEWEST));
}

/** The tag and the first class, less the digits that number an item. */
export function patternOf({ element }: Box): string {
  const classes = element.name === 'p' ? undefined : element.attribs.class;
  return classes ? `${element.name} ${/^\s*([^\s\d]*)/.exec(classes)?.[1]}` : element.name;
}

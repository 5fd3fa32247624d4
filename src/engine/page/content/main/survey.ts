import type { Block, Box, Flow } from '../block.js';
import type { About } from './about.js';
import { hintReader } from './hints.js';
import { byLandmarks } from './landmarks.js';
import { type Place, patternOf, placesOf } from './series.js';
import { ratio, Tally } from './tally.js';

/** The measurements of a page that several features share. Only blocks with text are judged. */
export interface Survey extends Flow {
  about: About;
  lengths: number[];
  /** Text outside links and controls, counted in full only when it is long enough to be a sentence. */
  proseLengths: number[];
  text: Tally;
  links: Tally;
  prose: Tally;
  /** For each block, the nearest boxes around it that hold more than the one before, innermost first. */
  rings: Box[][];
  /** The same number for blocks that the page's template treats alike. */
  kinds: number[];
  /** The index of the heading that each block comes under, or -1. */
  headings: number[];
  /** The index of the heading that reads most like the page's title, or -1. */
  headline: number;
  hints: Map<Box, number>;
  /** Whether the page's landmarks leave each block as content. */
  declared: boolean[];
  places: (Place | undefined)[];
}

export const RINGS = 4;
const SENTENCE = 80;
/** A cookie notice can be longer than the page, and must not become its centre of gravity. */
const CHROME_WEIGHT = 0.15;

export function surveyOf(page: Flow, about: About): Survey {
  const flow = withTextOnly(page);
  const { blocks, boxes } = flow;
  const lengths = blocks.map(({ text }) => text.length);
  const hintsOf = hintReader();
  const hints = new Map(boxes.map((box) => [box, hintsOf(box.element)]));
  const declared = byLandmarks(flow, hints);
  const proseLengths = blocks.map(({ text, linkLength, controlLength }, index) => {
    const own = Math.max(0, text.length - linkLength - controlLength);
    return own * Math.min(1, own / SENTENCE) * (declared[index] ? 1 : CHROME_WEIGHT);
  });
  let heading = -1;
  return {
    ...flow,
    about,
    lengths,
    proseLengths,
    text: new Tally(lengths),
    links: new Tally(blocks.map(({ linkLength }) => linkLength)),
    prose: new Tally(proseLengths),
    rings: ringsOf(flow),
    kinds: kindsOf(flow),
    headings: blocks.map(({ kind }, index) => {
      if (kind === 'heading') heading = index;
      return heading;
    }),
    headline: headlineOf(blocks, about.title),
    hints,
    declared,
    places: placesOf(flow),
  };
}

/** Gives each box a value made from its parent's, and each block the value of its box. */
export function inherited<Value>(
  { blocks, boxes }: Flow,
  derive: (box: Box, outer: Value | undefined) => Value,
): Value[] {
  const values = new Map<Box | undefined, Value>();
  for (const box of boxes) values.set(box, derive(box, values.get(box.parent)));
  return blocks.map(({ box }) => values.get(box) as Value);
}

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** The share of a text's words that are among `known`. */
export function overlap(text: string, known: Set<string>): number {
  const words = wordsOf(text);
  return ratio(words.filter((word) => known.has(word)).length, words.length);
}

function ringsOf(flow: Flow): Box[][] {
  return inherited<Box[]>(flow, (box, outer) => {
    if (!outer) return new Array(RINGS).fill(box);
    const size = box.end - box.start;
    const inner = outer[0] as Box;
    return size === 1 || size === inner.end - inner.start ? outer : [box, ...outer.slice(0, RINGS - 1)];
  });
}

function kindsOf(flow: Flow): number[] {
  const numbers = new Map<string, number>();
  return inherited<number>(flow, (box, outer) => {
    const path = `${outer} ${patternOf(box)}`;
    if (!numbers.has(path)) numbers.set(path, numbers.size);
    return numbers.get(path) as number;
  });
}

function headlineOf(blocks: Block[], title: string): number {
  const titleWords = new Set(wordsOf(title));
  let best = { index: -1, score: 0.5 };
  for (const [index, block] of blocks.entries()) {
    if (block.kind !== 'heading' || block.level > 3) continue;
    const share = overlap(block.text, titleWords);
    const covered = Math.min(1, ratio(share * wordsOf(block.text).length, titleWords.size));
    const score = (share + covered) / 2 + (block.level === 1 ? 0.6 : 0) - (block.linkLength ? 0.05 : 0);
    if (score > best.score) best = { index, score };
  }
  return best.index;
}

/** Images and rules would stand between neighbours, and have nothing to be judged by. */
function withTextOnly({ blocks, boxes }: Flow): Flow {
  const counts = new Tally(blocks.map(({ text }) => Number(text !== '')));
  const copies = new Map<Box | undefined, Box>();
  for (const box of boxes) {
    const [start, end] = [counts.between(0, box.start), counts.between(0, box.end)];
    if (end > start) copies.set(box, { element: box.element, parent: copies.get(box.parent), start, end });
  }
  return {
    blocks: blocks.filter(({ text }) => text).map((block) => ({ ...block, box: copies.get(block.box) as Box })),
    boxes: [...copies.values()],
  };
}

import type { Column, Columns } from '../../../judge/forest.js';
import type { Box } from '../block.js';
import { RINGS, type Survey } from './survey.js';
import { ratio, shifted, sumsByKey, Tally } from './tally.js';

/** How the first round judged the blocks around each block, so that a second can keep an article in one piece. */
export function consensusFeatures(
  { blocks, rings, kinds, headings, lengths, text, places, declared }: Survey,
  first: Column,
): Columns {
  const masses = lengths.map((length, index) => length * (first[index] as number));
  const mass = new Tally(masses);
  const mean = (start: number, end: number): number => ratio(mass.between(start, end), text.between(start, end));
  const meanByKey = (keys: unknown[]): number[] => {
    const totals = sumsByKey(keys, lengths);
    return sumsByKey(keys, masses).map((sum, index) => ratio(sum, totals[index] as number));
  };
  const columns: Columns = {
    first,
    'first.previous': shifted(first, -1),
    'first.next': shifted(first, 1),
    'first.justBefore': blocks.map((_, index) => mean(index - 4, index)),
    'first.justAfter': blocks.map((_, index) => mean(index + 1, index + 5)),
    'first.around': blocks.map((_, index) => mean(index - 12, index + 13)),
    'first.before': blocks.map((_, index) => ratio(mass.between(0, index), mass.total)),
    'first.after': blocks.map((_, index) => ratio(mass.between(index + 1, blocks.length), mass.total)),
    'first.kind': meanByKey(kinds),
    'first.section': meanByKey(headings),
    'first.series': meanByKey(places.map((place) => place?.series)).map((mean, index) => (places[index] ? mean : -1)),
    'first.declared': meanByKey(declared),
    'first.total': blocks.map(() => mass.total),
    'first.share': blocks.map(() => ratio(mass.total, text.total)),
  };
  for (let ring = 0; ring < RINGS; ring++) {
    const boxes = rings.map((around) => around[ring] as Box);
    columns[`first.ring${ring}`] = boxes.map((box) => mean(box.start, box.end));
    columns[`first.ring${ring}.share`] = boxes.map((box) => mass.shareOf(box));
  }
  return columns;
}

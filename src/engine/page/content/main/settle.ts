import type { Column } from '../../../judge/forest.js';
import {
  dropActions,
  dropComments,
  dropPointers,
  fillGaps,
  keepCode,
  keepHeadings,
  keepHeadline,
  keepListsWhole,
  keepPlainLists,
  keepPrice,
  keepSeriesWhole,
  trustManuals,
  trustShortContent,
  trustSmallPages,
} from './rules.js';
import type { Survey } from './survey.js';

/** Adds to `kept`, or takes from it. */
type Rule = (kept: boolean[], survey: Survey, chances: Column) => void;

/** The model judges blocks one by one. These keep whole what a reader would miss a part of, and mend its known slips. */
const RULES: Rule[] = [
  trustSmallPages,
  trustShortContent,
  trustManuals,
  keepSeriesWhole,
  keepListsWhole,
  keepPlainLists,
  fillGaps,
  keepCode,
  keepPrice,
  keepHeadings,
  keepHeadline,
  dropPointers,
  dropActions,
  dropComments,
];

/** Which of the survey's blocks to keep, given the chance that each is content. */
export function settle(survey: Survey, chances: Column): boolean[] {
  const threshold = thresholdOf(survey.lengths, chances);
  const kept = survey.blocks.map((_, index) => (chances[index] as number) >= threshold);
  for (const rule of RULES) rule(kept, survey, chances);
  return kept;
}

/**
 * Near one half on a clear page, and lower where the model is unsure. In theory the best cut is half the expected F1;
 * squaring that F1 did better in cross-validation, since a model that is unsure of a page is unsure of all of it.
 */
function thresholdOf(lengths: number[], chances: Column): number {
  const blocks = lengths.map((length, index) => ({ length, chance: chances[index] as number }));
  const expected = blocks.reduce((sum, { length, chance }) => sum + length * chance, 0);
  let best = { score: 0, chance: 0 };
  let [taken, right] = [0, 0];
  for (const { length, chance } of blocks.sort((a, b) => b.chance - a.chance)) {
    taken += length;
    right += length * chance;
    if (right / (taken + expected) > best.score) best = { score: right / (taken + expected), chance };
  }
  return Math.min(best.chance, (2 * best.score) ** 2 / 2);
}

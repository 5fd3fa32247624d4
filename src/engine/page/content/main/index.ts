import type { Columns, Forest } from '../../../judge/forest.js';
import { chancesOf } from '../../../judge/forest.js';
import type { Block, Flow } from '../block.js';
import type { About } from './about.js';
import { consensusFeatures } from './consensus.js';
import { MODEL } from './generated/model.js';
import { withPictures } from './pictures.js';
import { settle } from './settle.js';
import { structureFeatures } from './structure.js';
import { type Survey, surveyOf } from './survey.js';
import { wordingFeatures } from './wording.js';

/** Two rounds: the second sees how the first judged each block's neighbours. */
export interface ContentModel {
  first: Forest;
  second: Forest;
}

let shipped: ContentModel | undefined;

function shippedModel(): ContentModel {
  shipped ??= JSON.parse(MODEL) as ContentModel;
  return shipped;
}

/** The blocks that a reader came for. */
export function mainBlocks(flow: Flow, about: About, model: ContentModel = shippedModel()): Block[] {
  const survey = surveyOf(flow, about);
  if (!survey.blocks.length) return flow.blocks;
  const kept = settle(survey, judge(model, survey));
  return withPictures(flow, new Set(flow.blocks.filter(({ text }) => text).filter((_, index) => kept[index])));
}

export function featuresOf(survey: Survey): Columns {
  return { ...wordingFeatures(survey), ...structureFeatures(survey) };
}

/** The chance that each block of the survey is content. */
function judge({ first, second }: ContentModel, survey: Survey): Float64Array {
  const features = featuresOf(survey);
  const count = survey.blocks.length;
  const alone = chancesOf(first, features, count);
  const together = chancesOf(second, { ...features, ...consensusFeatures(survey, alone) }, count);
  // The second round follows the neighbours too readily, so the first keeps a third of the say.
  return together.map((chance, index) => (2 * chance + (alone[index] as number)) / 3);
}

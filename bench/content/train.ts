// The main-content model.
import { writeFileSync } from 'node:fs';
import { htmlSnapshot } from '../../src/contracts/snapshot.js';
import { type Columns, chancesOf, type Forest } from '../../src/engine/judge/forest.js';
import type { Flow } from '../../src/engine/page/content/block.js';
import { flowOf } from '../../src/engine/page/content/flow.js';
import { aboutOf } from '../../src/engine/page/content/main/about.js';
import { consensusFeatures } from '../../src/engine/page/content/main/consensus.js';
import { type ContentModel, featuresOf, mainBlocks } from '../../src/engine/page/content/main/index.js';
import { type Survey, surveyOf, wordsOf } from '../../src/engine/page/content/main/survey.js';
import { writeText } from '../../src/engine/page/content/write.js';
import { documentOf } from '../../src/engine/page/html/index.js';
import type { Case, Corpora } from '../eval/corpora.js';
import { boost, seeded } from '../judge/boost.js';
import { tableOf } from '../judge/table.js';
import { align } from './align.js';
import { CONTENT_SETS, foldOf, isSetAside } from './sites.js';

interface Page {
  columns: Columns;
  targets: number[];
  weights: number[];
  set: string;
  item: Case;
  flow: Flow;
  survey: Survey;
}

const MODEL_FILE = 'src/engine/page/content/main/generated/model.ts';
const SETTINGS = {
  trees: 140,
  depth: 5,
  rate: 0.08,
  featureShare: 0.25,
  pageShare: 0.7,
  smoothing: 3,
  leafWeight: 0.6,
};
/** Lighter blocks are sampled, and the drawn ones stand for the rest. */
const LIGHTEST = 0.01;
const INNER_FOLDS = 3;
const OUTER_FOLDS = 4;
/** The smaller sets count for a little more a page. */
const SET_WEIGHTS: Record<string, number> = { articles: 15, wcxb: 10, 'wcxb-raw': 12 };

function pagesOf(corpora: Corpora, set: string): Page[] {
  const { cases, labels } = corpora.load<unknown, string>(set);
  return cases.flatMap((item) => {
    const snapshot = htmlSnapshot(item.url || 'https://page.example/', corpora.read(item).toString());
    const flow = flowOf(documentOf(snapshot));
    const survey = surveyOf(flow, aboutOf(snapshot));
    if (!survey.blocks.length) return [];
    const texts = survey.blocks.map(({ text }) => text);
    const targets = align(texts, labels[item.id]);
    // A block weighs about as much as getting it wrong would move its page's F1.
    const sizes = texts.map((text) => wordsOf(text).length + 1);
    const unwanted = sizes.reduce((sum, size, index) => sum + size * (1 - targets[index]), 0);
    const scale = SET_WEIGHTS[set] / (wordsOf(labels[item.id]).length + 50 + unwanted / 4);
    const weights = sizes.map((size) => Math.min(size * scale, 2));
    return { set, item, flow, survey, columns: featuresOf(survey), targets, weights };
  });
}

function forestOf(pages: Page[]): Forest {
  const random = seeded(1);
  const blocks = pages.map(({ columns, targets, weights }) =>
    weights.flatMap((weight, block) => {
      if (random() * LIGHTEST >= weight) return [];
      const features = Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, column[block]]));
      return { features, target: targets[block], weight: Math.max(weight, LIGHTEST) };
    }),
  );
  return boost(tableOf(blocks), SETTINGS);
}

/** The second round learns from first-round verdicts on sites that the first round had not seen, as it will meet them. */
function train(pages: Page[]): ContentModel {
  const foldFor = ({ item }: Page): number => foldOf(item, INNER_FOLDS);
  const partial = Array.from({ length: INNER_FOLDS }, (_, fold) =>
    forestOf(pages.filter((page) => foldFor(page) !== fold)),
  );
  const judged = pages.map((page) => {
    const first = chancesOf(partial[foldFor(page)], page.columns, page.targets.length);
    return { ...page, columns: { ...page.columns, ...consensusFeatures(page.survey, first) } };
  });
  return { first: forestOf(pages), second: forestOf(judged) };
}

/** Scores every page with a model that saw no page of its site. */
function crossValidate(corpora: Corpora, pages: Page[]): void {
  const predictions: Record<string, Record<string, string>> = Object.fromEntries(CONTENT_SETS.map((set) => [set, {}]));
  for (let fold = 0; fold < OUTER_FOLDS; fold++) {
    const isTested = ({ item }: Page): boolean => foldOf(item, OUTER_FOLDS) === fold;
    const model = train(pages.filter((page) => !isTested(page)));
    for (const { set, item, flow, survey } of pages.filter(isTested)) {
      predictions[set][item.id] = writeText(mainBlocks(flow, survey.about, model));
    }
  }
  for (const set of CONTENT_SETS) console.log(JSON.stringify(corpora.score(set, predictions[set])));
}

/** Writes the model into src/. With `isCheck`, cross-validates it and writes nothing. */
export function trainContent(corpora: Corpora, isCheck: boolean): void {
  const pages = CONTENT_SETS.flatMap((set) => pagesOf(corpora, set));
  if (isCheck) crossValidate(corpora, pages);
  else {
    const model = JSON.stringify(train(pages.filter(({ item }) => !isSetAside(item))));
    writeFileSync(MODEL_FILE, `// Written by bench/content/train.ts.\nexport const MODEL: string = '${model}';\n`);
  }
}

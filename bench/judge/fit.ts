import { writeFileSync } from 'node:fs';
import { entryOf } from '../../src/contracts/entry-of.js';
import { type Features, type Forest, oddsFor, type Tree } from '../../src/engine/judge/forest.js';
import type { Question } from '../../src/engine/judge/judge.js';
import { boost, type Sample, type Settings } from './boost.js';
import { FOLDS, FOLDS_FOLDER, foldOf, forgetFolds, isSealed } from './families.js';
import { fitLine } from './line.js';

/** One thing that the judge was asked about, with the true answer. */
export interface Labelled {
  family: string;
  features: Features;
  /** From 0, no, to 1. */
  target: number;
  /** About 1 for one independent piece of evidence. */
  weight: number;
}

export interface Fitting extends Partial<Omit<Settings, 'directions'>> {
  /** Features of which more speaks for a yes, and against one. With few sites, chance would suggest otherwise. */
  rising?: string;
  falling?: string;
  ridge?: number;
}

const DEFAULTS = {
  trees: 80,
  depth: 3,
  rate: 0.1,
  featureShare: 0.5,
  pageShare: 0.7,
  smoothing: 5,
  leafWeight: 1,
  ridge: 1,
};

/**
 * Trains a question's forest and writes it into src/, with one for each fold into generated/. All are calibrated on
 * what each fold's forest says of the families that it did not see.
 */
export function train(question: Question, things: Labelled[], fitting: Fitting = {}): void {
  if (things.some(({ family }) => isSealed(family))) throw new Error('A sealed family must not be trained on.');
  const features = [
    ...new Set(things.flatMap((thing) => Object.keys(thing.features).filter((name) => thing.features[name]))),
  ].sort();
  const families = new Map<string, Labelled[]>();
  for (const thing of things) entryOf(families, thing.family, () => []).push(thing);
  const samples = [...families].map(([family, own]) => ({ fold: foldOf(family), own, ...sampleOf(own, features) }));
  const folds = Array.from({ length: FOLDS }, (_, fold) =>
    fit(
      samples.filter((sample) => sample.fold !== fold),
      fitting,
    ),
  );
  const unseen = samples.map((sample) => ({
    ...sample,
    columns: { odds: sample.own.map((thing) => oddsFor(folds[sample.fold], thing.features)) },
  }));
  const {
    bias,
    slopes: [slope],
  } = fitLine(unseen, 0.01);
  const text = JSON.stringify(rescaled(fit(samples, fitting), slope, bias));
  const file = new URL(`../../src/engine/judge/generated/${question}.ts`, import.meta.url);
  writeFileSync(file, `// Written by npm run train.\nexport default '${text}' as string;\n`);
  writeFileSync(
    new URL(`${question}.json`, FOLDS_FOLDER),
    `${JSON.stringify(folds.map((each) => rescaled(each, slope, bias)))}\n`,
  );
  forgetFolds();
  let [loss, total] = [0, 0];
  for (const { columns, targets, weights } of unseen) {
    for (const [row, odds] of columns.odds.entries()) {
      const calibrated = odds * slope + bias;
      loss += weights[row] * (Math.log1p(Math.exp(calibrated)) - targets[row] * calibrated);
      total += weights[row];
    }
  }
  console.log(
    `${question}: ${things.length} things of ${families.size} families; cross-validated log loss ${(loss / total).toFixed(4)}`,
  );
}

function sampleOf(things: Labelled[], features: string[]): Sample {
  const column = (name: string): Float64Array =>
    Float64Array.from(things, (thing) => Number(thing.features[name]) || 0);
  return {
    columns: Object.fromEntries(features.map((name) => [name, column(name)])),
    targets: things.map(({ target }) => target),
    weights: things.map(({ weight }) => weight),
  };
}

/** A line carries over to sites that are unlike all of these, and the trees then learn what it cannot say. */
function fit(samples: Sample[], { rising = '', falling = '', ...given }: Fitting): Forest {
  const { ridge, ...settings } = { ...DEFAULTS, ...given };
  const named = (names: string, direction: number): [string, number][] =>
    names.split(/\s+/).map((name) => [name, direction]);
  const directions = Object.fromEntries([...named(rising, 1), ...named(falling, -1)]);
  const { bias, slopes } = fitLine(samples, ridge, directions);
  const started = samples.map((sample) => {
    const columns = Object.values(sample.columns);
    const start = sample.targets.map((_, row) =>
      columns.reduce((odds, column, at) => odds + column[row] * slopes[at], bias),
    );
    return { ...sample, start };
  });
  return { ...boost(started, { ...settings, directions }), bias, slopes };
}

function rescaled({ features, bias = 0, slopes = [], trees }: Forest, slope: number, shift: number): Forest {
  const round = (number: number): number => Number(number.toFixed(3));
  const scaled = (tree: Tree): Tree =>
    typeof tree === 'number' ? round(tree * slope) : [tree[0], tree[1], scaled(tree[2]), scaled(tree[3])];
  return {
    features,
    bias: round(bias * slope + shift),
    slopes: slopes.map((each) => round(each * slope)),
    trees: trees.map(scaled),
  };
}

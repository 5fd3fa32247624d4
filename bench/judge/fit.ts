import { writeFileSync } from 'node:fs';
import { entryOf } from '../../src/contracts/entry-of.js';
import { type Forest, oddsFor, type Tree } from '../../src/engine/judge/forest.js';
import type { Question } from '../../src/engine/judge/judge.js';
import { boost, type Settings } from './boost.js';
import { FOLDS, FOLDS_FOLDER, foldOf, forgetFolds, isSealed } from './families.js';
import { fitLine } from './line.js';
import { type Table, type Thing, tableOf } from './table.js';

/** One thing that the judge was asked about, with the true answer. */
export interface Labelled extends Thing {
  family: string;
}

export interface Fitting extends Partial<Omit<Settings, 'directions'>> {
  /** Features of which more speaks for a yes, and against one. With few sites, chance would suggest otherwise. */
  rising?: string;
  falling?: string;
  ridge?: number;
  /** Features that a large `ridge` spares, since all depends on them or few things have them. */
  spared?: string[];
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
  const families = new Map<string, Labelled[]>();
  for (const thing of things) entryOf(families, thing.family, () => []).push(thing);
  const table = tableOf([...families.values()]);
  const foldOfGroup = [...families.keys()].map(foldOf);
  const without = (fold: number): Table => ({
    ...table,
    weights: table.weights.map((weight, row) => (foldOfGroup[table.groups[row]] === fold ? 0 : weight)),
  });
  const folds = Array.from({ length: FOLDS }, (_, fold) => fit(without(fold), fitting));
  const unseen = things.map((thing) => ({
    ...thing,
    features: { odds: oddsFor(folds[foldOf(thing.family)], thing.features) },
  }));
  const {
    bias,
    slopes: [slope],
    odds,
  } = fitLine(tableOf([unseen]), () => 0.01);
  const text = JSON.stringify(rescaled(fit(table, fitting), slope, bias));
  const file = new URL(`../../src/engine/judge/generated/${question}.ts`, import.meta.url);
  writeFileSync(file, `// Written by npm run train.\nexport default '${text}' as string;\n`);
  writeFileSync(
    new URL(`${question}.json`, FOLDS_FOLDER),
    `${JSON.stringify(folds.map((each) => rescaled(each, slope, bias)))}\n`,
  );
  forgetFolds();
  let [loss, total] = [0, 0];
  for (const [row, { target, weight }] of things.entries()) {
    loss += weight * (Math.log1p(Math.exp(odds[row])) - target * odds[row]);
    total += weight;
  }
  console.log(
    `${question}: ${things.length} things of ${families.size} families; cross-validated log loss ${(loss / total).toFixed(4)}`,
  );
}

/** A line carries over to sites that are unlike all of these, and the trees then learn what it cannot say. */
function fit(table: Table, { rising = '', falling = '', spared = [], ...given }: Fitting): Forest {
  const { ridge, ...settings } = { ...DEFAULTS, ...given };
  const named = (names: string, direction: number): [string, number][] =>
    names.split(names.includes(',') ? /\s*,\s*/ : /\s+/).map((name) => [name, direction]);
  const directions = Object.fromEntries([...named(rising, 1), ...named(falling, -1)]);
  const { bias, slopes, odds } = fitLine(table, (name) => (spared.includes(name) ? DEFAULTS.ridge : ridge), directions);
  return { ...boost(table, { ...settings, directions }, odds), bias, slopes };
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

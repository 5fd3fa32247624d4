import { entryOf } from '../../src/contracts/entry-of.js';
import type { Features } from '../../src/engine/judge/forest.js';

/** One thing to learn from, with the true answer. */
export interface Thing {
  features: Features;
  /** From 0, no, to 1. */
  target: number;
  /** About 1 for one independent piece of evidence. */
  weight: number;
}

/** Things as numbers. Most features of most things are 0, so only the others are kept, row after row. */
export interface Table {
  names: string[];
  /** Where each row's entries start, and at last where they all end. */
  starts: Int32Array;
  features: Int16Array;
  values: Float64Array;
  targets: Float64Array;
  weights: Float64Array;
  /** The things of one group, such as a page's blocks, are not independent evidence. */
  groups: Int32Array;
}

export function tableOf(groups: Thing[][]): Table {
  const things = groups.flat();
  const places = new Map<string, number>();
  const [starts, features, values]: number[][] = [[0], [], []];
  for (const thing of things) {
    for (const name in thing.features) {
      const value = Number(thing.features[name]);
      if (!value) continue;
      features.push(entryOf(places, name, () => places.size));
      values.push(value);
    }
    starts.push(values.length);
  }
  const names = [...places.keys()].sort();
  const sorted = [...places.keys()].map((name) => names.indexOf(name));
  return {
    names,
    starts: Int32Array.from(starts),
    features: Int16Array.from(features).map((place) => sorted[place]),
    values: Float64Array.from(values),
    targets: Float64Array.from(things, ({ target }) => target),
    weights: Float64Array.from(things, ({ weight }) => weight),
    groups: Int32Array.from(groups.flatMap((own, group) => own.map(() => group))),
  };
}

/** For each feature, the rows that have it and their values. Rows that weigh nothing are left out. */
export function columnsOf({
  names,
  starts,
  features,
  values,
  weights,
}: Table): { rows: Int32Array; values: Float64Array }[] {
  const columns = names.map((): [number[], number[]] => [[], []]);
  for (let row = 0; row < weights.length; row++) {
    for (let at = starts[row]; weights[row] && at < starts[row + 1]; at++) {
      columns[features[at]][0].push(row);
      columns[features[at]][1].push(values[at]);
    }
  }
  return columns.map(([rows, values]) => ({ rows: Int32Array.from(rows), values: Float64Array.from(values) }));
}

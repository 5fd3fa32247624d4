import type { Forest, Tree } from '../../src/engine/judge/forest.js';
import { columnsOf, type Table } from './table.js';

export interface Settings {
  trees: number;
  depth: number;
  rate: number;
  featureShare: number;
  pageShare: number;
  smoothing: number;
  leafWeight: number;
  /** 1 for a feature of which more may only raise the odds, and -1 for one that may only lower them. */
  directions?: Record<string, number>;
}

const BINS = 32;

interface Growth {
  table: Table;
  settings: Settings;
  random(): number;
  /** For each feature, the thresholds between its bins, and each row's bin. */
  cuts: number[][];
  bins: Uint8Array[];
  /** For each of the table's entries, its place in a histogram. */
  places: Int32Array;
  /** Each row's gradient and curvature. */
  slopes: Float64Array;
}

/** Gradient boosting of the logistic loss, on binned features, from the odds of `start`. The same table gives the same forest. */
export function boost(table: Table, settings: Settings, start = table.targets.map(() => 0)): Forest {
  const { names, starts, features, values, targets, weights, groups } = table;
  const cuts = columnsOf(table).map((column) => cutsOf(column.values));
  const bins = cuts.map((own) => new Uint8Array(targets.length).fill(binOf(0, own)));
  const places = new Int32Array(values.length);
  for (let row = 0; row < targets.length; row++) {
    for (let at = starts[row]; at < starts[row + 1]; at++) {
      bins[features[at]][row] = binOf(values[at], cuts[features[at]]);
      places[at] = (features[at] * BINS + bins[features[at]][row]) * 2;
    }
  }
  const growth = {
    table,
    settings,
    cuts,
    bins,
    places,
    random: seeded(1),
    slopes: new Float64Array(targets.length * 2),
  };
  const rows = Int32Array.from(targets.keys()).filter((row) => weights[row] > 0);
  const odds = start.slice();
  const trees: Tree[] = [];
  while (trees.length < settings.trees) {
    const drawn = Array.from({ length: (groups.at(-1) ?? 0) + 1 }, () => growth.random() < settings.pageShare);
    const members = rows.filter((row) => drawn[groups[row]]);
    for (const row of members) {
      const chance = 1 / (1 + Math.exp(-odds[row]));
      growth.slopes[row * 2] = (targets[row] - chance) * weights[row];
      growth.slopes[row * 2 + 1] = chance * (1 - chance) * weights[row];
    }
    const tree = grow(growth, members, settings.depth, histogram(growth, members));
    for (const row of rows) odds[row] += voteOf(tree, bins, row);
    trees.push(withThresholds(tree, cuts));
  }
  return { features: names, trees };
}

/** Quantiles of the values that are not 0, short enough to print. 0 has a bin of its own. */
function cutsOf(values: Float64Array): number[] {
  const sorted = values.toSorted();
  const quantiles = Array.from(
    { length: BINS - 3 },
    (_, bin) => sorted[Math.floor((bin * sorted.length) / (BINS - 3))] ?? 0,
  );
  const cuts = [0, sorted[0] < 0 ? -1e-6 : 0, ...quantiles].map((value) => Number(value.toPrecision(3)));
  return [...new Set(cuts)].sort((a, b) => a - b);
}

function binOf(value: number, cuts: number[]): number {
  let bin = 0;
  while (bin < cuts.length && value > cuts[bin]) bin++;
  return bin;
}

/** The gradient and curvature in each bin of each feature but that of 0, and at last those of all the members. */
function histogram({ table: { starts, names }, places, slopes }: Growth, members: Int32Array): Float64Array {
  const sums = new Float64Array(names.length * BINS * 2 + 2);
  for (let index = 0; index < members.length; index++) {
    const row = members[index];
    const gradient = slopes[row * 2];
    const curvature = slopes[row * 2 + 1];
    for (let at = starts[row], end = starts[row + 1]; at < end; at++) {
      sums[places[at]] += gradient;
      sums[places[at] + 1] += curvature;
    }
    sums[sums.length - 2] += gradient;
    sums[sums.length - 1] += curvature;
  }
  return sums;
}

/** A tree whose thresholds are still bins. */
function grow(growth: Growth, members: Int32Array, depth: number, sums: Float64Array): Tree {
  const { smoothing, leafWeight, featureShare, rate, directions = {} } = growth.settings;
  const [gradient, curvature] = sums.slice(-2);
  const worth = (g: number, h: number): number => (g * g) / (h + smoothing);
  let best = { gain: worth(gradient, curvature) + 0.02, feature: -1, bin: 0 };
  for (let feature = 0; depth > 0 && feature < growth.cuts.length; feature++) {
    if (growth.random() > featureShare) continue;
    const [cuts, direction] = [growth.cuts[feature], directions[growth.table.names[feature]] ?? 0];
    const own = sums.slice(feature * BINS * 2, (feature + 1) * BINS * 2);
    const rest = [gradient, curvature];
    for (let at = 0; at < own.length; at++) rest[at % 2] -= own[at];
    own.set(rest, binOf(0, cuts) * 2);
    for (let bin = 0, g = 0, h = 0; bin < cuts.length; bin++) {
      g += own[bin * 2];
      h += own[bin * 2 + 1];
      const gain = worth(g, h) + worth(gradient - g, curvature - h);
      const rise = (gradient - g) / (curvature - h + smoothing) - g / (h + smoothing);
      if (gain > best.gain && Math.min(h, curvature - h) >= leafWeight && rise * direction >= 0)
        best = { gain, feature, bin };
    }
  }
  if (best.feature < 0) return Number(((rate * gradient) / (curvature + smoothing)).toFixed(3));
  const bins = growth.bins[best.feature];
  const sides = [members.filter((row) => bins[row] <= best.bin), members.filter((row) => bins[row] > best.bin)];
  const lesser = sides[0].length < sides[1].length ? sides[0] : sides[1];
  const counted = histogram(growth, lesser);
  const [low, high] = sides.map((side) =>
    grow(growth, side, depth - 1, side === lesser ? counted : minus(sums, counted)),
  );
  return [best.feature, best.bin, low, high];
}

function minus(sums: Float64Array, part: Float64Array): Float64Array {
  const rest = sums.slice();
  for (let at = 0; at < rest.length; at++) rest[at] -= part[at];
  return rest;
}

function voteOf(tree: Tree, bins: Uint8Array[], row: number): number {
  let node = tree;
  while (typeof node !== 'number') node = bins[node[0]][row] <= node[1] ? node[2] : node[3];
  return node;
}

function withThresholds(tree: Tree, cuts: number[][]): Tree {
  if (typeof tree === 'number') return tree;
  const [feature, bin, low, high] = tree;
  return [feature, cuts[feature][bin], withThresholds(low, cuts), withThresholds(high, cuts)];
}

export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

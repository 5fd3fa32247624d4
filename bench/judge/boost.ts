import type { Columns, Forest, Tree } from '../../src/engine/judge/forest.js';

/** Things that are not independent evidence, such as a page's blocks: their features, their answers, and how much each matters. */
export interface Sample {
  columns: Columns;
  targets: number[];
  weights: number[];
  /** The log-odds that the trees start from. */
  start?: number[];
}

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
/** Lighter blocks are sampled, and the drawn ones stand for the rest. */
const LIGHTEST = 0.01;

interface Table {
  /** For each feature, the thresholds between its bins, and each row's bin. */
  cuts: number[][];
  bins: Uint8Array[];
  rows: { page: number; target: number; weight: number; start: number }[];
  settings: Settings;
  directions: number[];
}

/** Gradient boosting of the logistic loss, on binned features. The same samples give the same forest. */
export function boost(samples: Sample[], settings: Settings): Forest {
  const random = seeded(1);
  const features = Object.keys(samples[0]?.columns ?? {});
  const table = tableOf(samples, features, settings, random);
  const { rows } = table;
  const odds = Float64Array.from(rows, ({ start }) => start);
  const slopes = new Float64Array(rows.length * 2);
  const trees: Tree[] = [];
  while (trees.length < settings.trees) {
    // Whole pages are left out, since the blocks of one page are not independent evidence.
    const drawn = samples.map(() => random() < settings.pageShare);
    const members: number[] = [];
    for (const [index, { page, target, weight }] of rows.entries()) {
      if (!drawn[page]) continue;
      const chance = 1 / (1 + Math.exp(-odds[index]));
      slopes[index * 2] = (target - chance) * weight;
      slopes[index * 2 + 1] = chance * (1 - chance) * weight;
      members.push(index);
    }
    const tree = grow(table, slopes, Int32Array.from(members), settings.depth, random);
    for (let index = 0; index < rows.length; index++) odds[index] += voteOf(tree, table, index);
    trees.push(withThresholds(tree, table));
  }
  return { features, trees };
}

function tableOf(samples: Sample[], features: string[], settings: Settings, random: () => number): Table {
  const rows = samples.flatMap(({ targets, weights, start }, page) =>
    weights.flatMap((weight, block) =>
      random() * LIGHTEST < weight
        ? { page, block, target: targets[block], weight: Math.max(weight, LIGHTEST), start: start?.[block] ?? 0 }
        : [],
    ),
  );
  const table: Table = {
    rows,
    cuts: [],
    bins: [],
    settings,
    directions: features.map((name) => settings.directions?.[name] ?? 0),
  };
  for (const name of features) {
    const columns = samples.map((sample) => sample.columns[name]);
    const values = new Float64Array(rows.length).map((_, index) => columns[rows[index].page][rows[index].block]);
    const cuts = cutsOf(values);
    table.cuts.push(cuts);
    table.bins.push(new Uint8Array(rows.length).map((_, index) => binOf(values[index], cuts)));
  }
  return table;
}

/** Quantiles, short enough to print. The commonest value gets one bin, so that rare ones keep their share of the rest. */
function cutsOf(values: Float64Array): number[] {
  const sorted = values.filter((_, index) => index % 5 === 0).sort();
  const median = sorted[sorted.length >> 1];
  const rest = sorted.filter((value) => value !== median);
  const quantiles = Array.from(
    { length: BINS - 3 },
    (_, bin) => rest[Math.floor((bin * rest.length) / (BINS - 3))] ?? median,
  );
  const below = rest.findLast((value) => value < median) ?? median;
  return [...new Set([median, below, ...quantiles].map((value) => Number(value.toPrecision(3))))].sort((a, b) => a - b);
}

function binOf(value: number, cuts: number[]): number {
  let bin = 0;
  while (bin < cuts.length && value > cuts[bin]) bin++;
  return bin;
}

/** A tree whose thresholds are still bins. `slopes` holds each row's gradient and curvature. */
function grow(table: Table, slopes: Float64Array, members: Int32Array, depth: number, random: () => number): Tree {
  const { smoothing, leafWeight, featureShare, rate } = table.settings;
  let gradient = 0;
  let curvature = 0;
  for (const row of members) {
    gradient += slopes[row * 2];
    curvature += slopes[row * 2 + 1];
  }
  const worth = (g: number, h: number): number => (g * g) / (h + smoothing);
  let best = { gain: worth(gradient, curvature) + 0.02, feature: -1, bin: 0 };
  for (let feature = 0; depth > 0 && feature < table.bins.length; feature++) {
    if (random() > featureShare) continue;
    const sums = histogram(table.bins[feature], slopes, members);
    for (let bin = 0, g = 0, h = 0; bin < table.cuts[feature].length; bin++) {
      g += sums[bin * 2];
      h += sums[bin * 2 + 1];
      const gain = worth(g, h) + worth(gradient - g, curvature - h);
      const rise = (gradient - g) / (curvature - h + smoothing) - g / (h + smoothing);
      if (gain > best.gain && Math.min(h, curvature - h) >= leafWeight && rise * table.directions[feature] >= 0)
        best = { gain, feature, bin };
    }
  }
  if (best.feature < 0) return Number(((rate * gradient) / (curvature + smoothing)).toFixed(3));
  const bins = table.bins[best.feature];
  const side = (low: boolean): Tree =>
    grow(
      table,
      slopes,
      members.filter((row) => bins[row] <= best.bin === low),
      depth - 1,
      random,
    );
  return [best.feature, best.bin, side(true), side(false)];
}

function histogram(bins: Uint8Array, slopes: Float64Array, members: Int32Array): Float64Array {
  const sums = new Float64Array(BINS * 2);
  for (let index = 0; index < members.length; index++) {
    const row = members[index];
    sums[bins[row] * 2] += slopes[row * 2];
    sums[bins[row] * 2 + 1] += slopes[row * 2 + 1];
  }
  return sums;
}

function voteOf(tree: Tree, { bins }: Table, row: number): number {
  let node = tree;
  while (typeof node !== 'number') node = bins[node[0]][row] <= node[1] ? node[2] : node[3];
  return node;
}

function withThresholds(tree: Tree, table: Table): Tree {
  if (typeof tree === 'number') return tree;
  const [feature, bin, low, high] = tree;
  return [feature, table.cuts[feature][bin], withThresholds(low, table), withThresholds(high, table)];
}

export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

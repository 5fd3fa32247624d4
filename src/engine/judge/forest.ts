/** One feature of many things. */
export type Column = ArrayLike<number>;
export type Columns = Record<string, Column>;

/** A leaf's vote, or a question: `[feature, threshold, if at most, if above]`. */
export type Tree = number | [number, number, Tree, Tree];

/** Boosted decision trees, over a straight line where there is one. All add up to the log-odds of a yes. */
export interface Forest {
  features: string[];
  bias?: number;
  /** What a unit of each feature adds. */
  slopes?: number[];
  trees: Tree[];
}

/** Named numbers that describe one thing. What is false or left out counts as 0. */
export type Features = Record<string, number | boolean | undefined>;

/** A forest's nodes in arrays, which are much quicker to walk. A question's "at most" branch comes right after it. */
interface Flat {
  roots: Int32Array;
  features: Int16Array;
  /** A question's threshold, or a leaf's vote. */
  values: Float64Array;
  above: Int32Array;
  places: Map<string, number>;
  row: Float64Array;
}

const LEAF = -1;
const flattened = new WeakMap<Forest, Flat>();

/** The log-odds of a yes for one thing. A feature that the forest was not trained on counts for nothing. */
export function oddsFor(forest: Forest, features: Features): number {
  const flat = flattened.get(forest) ?? flatten(forest);
  const { row, places } = flat;
  let odds = forest.bias ?? 0;
  row.fill(0);
  for (const name in features) {
    const value = Number(features[name]);
    const place = value ? places.get(name) : undefined;
    if (place === undefined) continue;
    row[place] = value;
    odds += value * (forest.slopes?.[place] ?? 0);
  }
  return odds + oddsOf(flat, row);
}

/** The chance of a yes for each of `count` things, by the trees alone. */
export function chancesOf(forest: Forest, columns: Columns, count: number): Float64Array {
  const inputs = forest.features.map((name): Column => {
    const column = columns[name];
    if (!column) throw new Error(`The content model asks for the feature "${name}", which is gone. Train it again.`);
    return column;
  });
  const flat = flattened.get(forest) ?? flatten(forest);
  const row = new Float64Array(inputs.length);
  return new Float64Array(count).map((_, index) => {
    for (let feature = 0; feature < row.length; feature++) row[feature] = (inputs[feature] as Column)[index] as number;
    return 1 / (1 + Math.exp(-oddsOf(flat, row)));
  });
}

function oddsOf({ roots, features, values, above }: Flat, row: Float64Array): number {
  let odds = 0;
  for (let tree = 0; tree < roots.length; tree++) {
    let node = roots[tree] as number;
    for (let feature = features[node] as number; feature !== LEAF; feature = features[node] as number) {
      node = (row[feature] as number) <= (values[node] as number) ? node + 1 : (above[node] as number);
    }
    odds += values[node] as number;
  }
  return odds;
}

function flatten(forest: Forest): Flat {
  const [features, values, above]: [number[], number[], number[]] = [[], [], []];
  const add = (tree: Tree): number => {
    const isLeaf = typeof tree === 'number';
    const node = features.push(isLeaf ? LEAF : tree[0]) - 1;
    values.push(isLeaf ? tree : tree[1]);
    above.push(0);
    if (!isLeaf) {
      add(tree[2]);
      above[node] = add(tree[3]);
    }
    return node;
  };
  const roots = Int32Array.from(forest.trees, add);
  const flat = {
    roots,
    features: Int16Array.from(features),
    values: Float64Array.from(values),
    above: Int32Array.from(above),
    places: new Map(forest.features.map((name, place) => [name, place])),
    row: new Float64Array(forest.features.length),
  };
  flattened.set(forest, flat);
  return flat;
}

import type { Column, Columns } from './tally.js';

/** A leaf's vote, or a question: `[feature, threshold, if at most, if above]`. */
export type Tree = number | [number, number, Tree, Tree];

/** Boosted decision trees. Their votes add up to the log-odds that a block is content. */
export interface Forest {
  features: string[];
  trees: Tree[];
}

/** The chance that each of `count` blocks is content. */
export function chancesOf({ features, trees }: Forest, columns: Columns, count: number): Float64Array {
  const inputs = features.map((name): Column => {
    const column = columns[name];
    if (!column) throw new Error(`The content model asks for the feature "${name}", which is gone. Train it again.`);
    return column;
  });
  const row = new Float64Array(inputs.length);
  return new Float64Array(count).map((_, index) => {
    for (let feature = 0; feature < row.length; feature++) row[feature] = (inputs[feature] as Column)[index] as number;
    let odds = 0;
    for (let node of trees) {
      while (typeof node !== 'number') node = (row[node[0]] as number) <= node[1] ? node[2] : node[3];
      odds += node;
    }
    return 1 / (1 + Math.exp(-odds));
  });
}

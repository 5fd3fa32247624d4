import { columnsOf, type Table } from './table.js';

export interface Line {
  bias: number;
  slopes: number[];
  /** The log-odds that it gives each row. */
  odds: Float64Array;
}

const SWEEPS = 20;

/** Logistic regression by coordinate descent. A feature's ridge draws its slope to 0, and a direction keeps one to its sign. */
export function fitLine(
  table: Table,
  ridgeOf: (name: string) => number,
  directions: Record<string, number> = {},
): Line {
  const { names, targets, weights } = table;
  const columns = [...columnsOf(table), { rows: Int32Array.from(targets.keys()), values: targets.map(() => 1) }];
  const slopes = columns.map(() => 0);
  const [odds, chances] = [targets.map(() => 0), targets.map(() => 0.5)];
  // A few features depend on each other more, and cost little.
  for (let sweep = 0; sweep < (names.length > 1 ? SWEEPS : SWEEPS * 3); sweep++) {
    for (const [feature, { rows, values }] of columns.entries()) {
      const pull = feature < names.length ? ridgeOf(names[feature]) : 1e-6;
      let gradient = -pull * slopes[feature];
      let curvature = pull;
      for (let at = 0; at < rows.length; at++) {
        const row = rows[at];
        const weighed = weights[row] * values[at];
        gradient += (targets[row] - chances[row]) * weighed;
        curvature += chances[row] * (1 - chances[row]) * weighed * values[at];
      }
      const wanted = slopes[feature] + Math.max(-1, Math.min(1, gradient / curvature));
      const step = (wanted * (directions[names[feature]] ?? 0) < 0 ? 0 : wanted) - slopes[feature];
      if (Math.abs(step) < 1e-3) continue;
      slopes[feature] += step;
      for (let at = 0; at < rows.length; at++) {
        odds[rows[at]] += step * values[at];
        chances[rows[at]] = 1 / (1 + Math.exp(-odds[rows[at]]));
      }
    }
  }
  return { bias: slopes.pop() as number, slopes, odds };
}

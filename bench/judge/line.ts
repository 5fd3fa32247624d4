import type { Sample } from './boost.js';

export interface Line {
  bias: number;
  slopes: number[];
}

const SWEEPS = 40;

/** Logistic regression by coordinate descent. `ridge` draws the slopes to 0, and a direction keeps one to its sign. */
export function fitLine(samples: Sample[], ridge: number, directions: Record<string, number> = {}): Line {
  const names = Object.keys(samples[0]?.columns ?? {});
  const targets = Float64Array.from(samples.flatMap((sample) => sample.targets));
  const weights = Float64Array.from(samples.flatMap((sample) => sample.weights));
  const columns = [
    ...names.map((name) => sparse(samples.flatMap((sample) => Array.from(sample.columns[name])))),
    sparse(Array.from(targets, () => 1)),
  ];
  const slopes = columns.map(() => 0);
  const odds = new Float64Array(targets.length);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const [feature, { rows, values }] of columns.entries()) {
      const pull = feature < names.length ? ridge : 1e-6;
      let [gradient, curvature] = [-pull * slopes[feature], pull];
      for (let at = 0; at < rows.length; at++) {
        const row = rows[at];
        const chance = 1 / (1 + Math.exp(-odds[row]));
        gradient += (targets[row] - chance) * weights[row] * values[at];
        curvature += chance * (1 - chance) * weights[row] * values[at] * values[at];
      }
      const wanted = slopes[feature] + Math.max(-1, Math.min(1, gradient / curvature));
      const step = (wanted * (directions[names[feature]] ?? 0) < 0 ? 0 : wanted) - slopes[feature];
      slopes[feature] += step;
      for (let at = 0; step && at < rows.length; at++) odds[rows[at]] += step * values[at];
    }
  }
  return { bias: slopes.pop() as number, slopes };
}

function sparse(column: number[]): { rows: Int32Array; values: Float64Array } {
  const rows = Int32Array.from(column.keys()).filter((row) => column[row] !== 0);
  return { rows, values: Float64Array.from(rows, (row) => column[row]) };
}

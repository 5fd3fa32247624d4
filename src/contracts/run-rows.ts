import type { Failure } from './failure.js';
import type { FieldResults, Provenance } from './reading.js';

export const LONGEST_EVIDENCE = 200;

export const ROW_STATES = ['READ', 'PARTIAL', 'FAILED', 'MISSING', 'UNCHANGED'] as const;

/** One record or row that a run asked for, and what became of it. */
export interface RunRow {
  state: (typeof ROW_STATES)[number];
  /** Which of the request's loads asked for it. */
  load: number;
  url?: string;
  /** Of the whole row. */
  failure?: Failure;
  fields?: FieldResults;
}

export interface RunRows {
  /** In the order of the output's `items`. */
  rows: RunRow[];
  /** The output is its one row, and has no `items`. */
  isSingle: boolean;
}

type Way = Omit<Provenance, 'evidence' | 'confidence' | 'runId'>;
/** The number of its way, its evidence (1 if that is the value itself), and its confidence. */
type Cell = [way: number, evidence?: string | 1 | null, confidence?: number];

/** A run's rows as they are stored. The values are in its output, and what many cells share is kept once. */
export interface PackedRows {
  version: 1;
  isSingle: boolean;
  ways: Way[];
  rows: (Omit<RunRow, 'fields'> & { cells?: Record<string, Cell | Failure> })[];
}

export function packRows({ rows, isSingle }: RunRows): PackedRows {
  const ways: Way[] = [];
  const numbers = new Map<string, number>();

  function cellOf(result: FieldResults[string]): Cell | Failure {
    if (result.state === 'failed') return result.failure;
    const { tier, url, fetchedAt, locator, inferred, evidence, confidence } = result.from;
    const key = `${tier} ${fetchedAt} ${inferred} ${url} ${locator}`;
    const way = numbers.get(key) ?? ways.push({ tier, url, fetchedAt, locator, inferred }) - 1;
    numbers.set(key, way);
    const isValue = result.state === 'found' && evidence === result.value;
    const shown = isValue ? 1 : (evidence?.slice(0, LONGEST_EVIDENCE) ?? null);
    return confidence === undefined ? [way, shown] : [way, shown, confidence];
  }

  const packed = rows.map(({ fields, ...row }) => ({
    ...row,
    cells: fields && Object.fromEntries(Object.entries(fields).map(([name, result]) => [name, cellOf(result)])),
  }));
  return { version: 1, isSingle, ways, rows: packed };
}

/** Where each of a row's values came from, and why it lacks the others. */
export function unpackCells(
  { ways }: PackedRows,
  { cells = {} }: PackedRows['rows'][number],
  values: Record<string, unknown>,
): { provenance: (Omit<Provenance, 'runId'> & { field: string })[]; failures: Failure[] } {
  const all = Object.entries(cells);
  return {
    provenance: all.flatMap(([field, cell]) => {
      if (!Array.isArray(cell)) return [];
      const [way, shown, confidence] = cell;
      const evidence = shown === 1 ? String(values[field]).slice(0, LONGEST_EVIDENCE) : (shown ?? undefined);
      return { ...(ways[way] as Way), field, evidence, confidence };
    }),
    failures: all.flatMap(([field, cell]) => (Array.isArray(cell) ? [] : { ...cell, field })),
  };
}

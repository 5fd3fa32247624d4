import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

export interface Case<Input = unknown> {
  id: string;
  file?: string;
  input: Input;
  site?: string;
  family?: string;
  url?: string;
  role?: 'seed' | 'test';
  group?: string;
}

export interface Corpus<Input = unknown, Label = unknown> {
  cases: Case<Input>[];
  labels: Record<string, Label>;
}

export type Predictions = Record<string, unknown>;
export type Scores = Record<string, unknown>;

export type Outcome = 'right' | 'refused' | 'wrong';

/** How one value of a list, or one pager, compares with its label. */
export interface Verdict {
  outcome: Outcome;
  kind?: string;
  row?: number;
  field?: string;
  wanted?: unknown;
  got?: unknown;
}

/** A folder of labelled sets, read and scored by its own score.mjs. */
export interface Corpora {
  load<Input = unknown, Label = unknown>(set: string): Corpus<Input, Label>;
  /** The bytes of a case's page. */
  read(item: Case): Buffer;
  score(set: string, predictions: Predictions): Scores;
  /** For a case of lists or pagers: what becomes of each value, with this prediction. */
  verdicts(set: string, id: string, prediction: unknown): Verdict[];
  /** For each labelled row, the place of its predicted one, or -1. */
  align(label: object[], rows: object[]): number[];
  /** A value without the differences that do not count. */
  normal(value: unknown): string;
}

export async function openCorpora(path: string): Promise<Corpora> {
  const { judge, ...lists } = await import(pathToFileURL(join(path, 'score-lists.mjs')).href);
  const verdicts: Corpora['verdicts'] = (set, id, prediction) =>
    judge(set, { [id]: prediction }).find((item: Case) => item.id === id).verdicts;
  return { ...lists, ...(await import(pathToFileURL(join(path, 'score.mjs')).href)), verdicts };
}

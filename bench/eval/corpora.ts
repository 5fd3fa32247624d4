import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

export interface Case<Input = unknown> {
  id: string;
  file?: string;
  input: Input;
  site?: string;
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

/** A folder of labelled sets, read and scored by its own score.mjs. */
export interface Corpora {
  load<Input = unknown, Label = unknown>(set: string): Corpus<Input, Label>;
  /** The bytes of a case's page. */
  read(item: Case): Buffer;
  score(set: string, predictions: Predictions): Scores;
}

export async function openCorpora(path: string): Promise<Corpora> {
  return await import(pathToFileURL(join(path, 'score.mjs')).href);
}

/** One site in three, or one case in three where there are no sites, is not looked at while rules are tuned. */
export function isHeldOut({ site, id }: Case): boolean {
  return (
    createHash('sha256')
      .update(site ?? id)
      .digest()
      .readUInt32BE() %
      3 ===
    0
  );
}

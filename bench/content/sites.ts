import { createHash } from 'node:crypto';
import type { Case } from '../eval/corpora.js';

export const CONTENT_SETS = ['articles', 'wcxb', 'wcxb-raw'];

function hashOf({ site, id }: Case): Buffer {
  return createHash('sha256')
    .update(site ?? id)
    .digest();
}

/** One site in five is never trained on, and was never looked at while features and rules were chosen. */
export function isSetAside(item: Case): boolean {
  return hashOf(item)[0] % 5 === 0;
}

/** All the pages of a site fall in one fold. */
export function foldOf(item: Case, folds: number): number {
  return hashOf(item)[1] % folds;
}

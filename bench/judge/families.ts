// Sites that share a host or a template are one family, and are never on both sides of a split.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import type { Forest } from '../../src/engine/judge/forest.js';
import type { Case } from '../eval/corpora.js';

export const FOLDS = 5;
export const FOLDS_FOLDER = new URL('./generated/', import.meta.url);

/** Where a set names no family, a site's is its name without its country: all of Amazon is one. */
export function familyOf({ family, site, id }: Pick<Case, 'family' | 'site' | 'id'>): string {
  const labels = (site ?? id)
    .toLowerCase()
    .replace(/^www\./, '')
    .split('.');
  return family ?? labels.findLast((label) => label.length > 3) ?? labels[0];
}

function hashOf(family: string): Buffer {
  return createHash('sha256').update(`family ${family}`).digest();
}

/** One family in five is never trained on, and its errors are never shown. */
export function isSealed(family: string): boolean {
  return hashOf(family).readUInt32BE() % 5 === 0;
}

export function foldOf(family: string): number {
  return hashOf(family).readUInt32BE(4) % FOLDS;
}

/** One family in five, the same in every run. */
export function isInSample(family: string): boolean {
  return hashOf(family).readUInt32BE(8) % 5 === 0;
}

let byFold: Record<string, Forest>[] | undefined;

/** For `useForests`: forests that never saw this family. For a sealed one they are the shipped ones. */
export function forestsWithout(family: string): Record<string, Forest> {
  byFold ??= readFolds();
  return isSealed(family) ? {} : byFold[foldOf(family)];
}

export function forgetFolds(): void {
  byFold = undefined;
}

function readFolds(): Record<string, Forest>[] {
  const files = readdirSync(FOLDS_FOLDER).map((file): [string, Forest[]] => [
    file.replace('.json', ''),
    JSON.parse(readFileSync(new URL(file, FOLDS_FOLDER), 'utf8')),
  ]);
  return Array.from({ length: FOLDS }, (_, fold) =>
    Object.fromEntries(files.map(([question, forests]) => [question, forests[fold]])),
  );
}

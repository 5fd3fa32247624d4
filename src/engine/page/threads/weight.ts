import type { Snapshot } from '../../../contracts/snapshot.js';
import { memoize } from '../memoize.js';

/**
 * From how many tags each kind of work could hold up every other caller for a second or so. Long texts count too, at
 * CHARACTERS_PER_TAG.
 */
const HEAVY_TAGS = { view: 50_000, selectors: 50_000, recipe: 20_000, learnedRows: 5000, learning: 20_000 };
const CHARACTERS_PER_TAG = 80;
const SHORTEST_TAG = 3;

export type WorkKind = keyof typeof HEAVY_TAGS;

const tagsIn = memoize(({ body }: Snapshot): number => {
  let tags = 0;
  for (let at = body.indexOf('<'); at >= 0 && tags <= HEAVY_TAGS.view; at = body.indexOf('<', at + 1)) tags += 1;
  return Math.max(tags, body.length / CHARACTERS_PER_TAG);
});

/** Whether this work on these pages is worth what a thread costs: their copies, and its start. */
export function isHeavy(kind: WorkKind, ...pages: Snapshot[]): boolean {
  const most = HEAVY_TAGS[kind];
  const sum = (size: (page: Snapshot) => number): number => pages.reduce((all, page) => all + size(page), 0);
  return sum(({ body }) => body.length) > most * SHORTEST_TAG && sum(tagsIn) > most;
}

/** A process that serves others learns all but the smallest pages in a thread. A command with no other caller would only pay for it. */
export function learnInThreads(): void {
  HEAVY_TAGS.learning = 500;
}

/** For cross-validation, whose forests other threads do not have. */
export function judgeInThisThread(): void {
  for (const kind of ['selectors', 'recipe', 'learnedRows', 'learning'] as const)
    HEAVY_TAGS[kind] = Number.POSITIVE_INFINITY;
}

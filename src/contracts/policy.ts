import { z } from 'zod';
import { Tier } from './tier.js';

const count = z.int().min(0).optional();

/** What a caller will accept and pay. */
export const Policy = z.strictObject({
  maxAgeSeconds: count.describe('Take nothing older from the cache, in place of the ttl. 0 reads afresh.'),
  staleIfError: z.boolean().optional().describe('When the site is down, answer with what was last read, marked stale.'),
  maxTier: Tier.optional().describe('The costliest tier to try: AGENT when a model is named, else BROWSER.'),
  maxFetches: count.describe('The most requests and browser pages to spend.'),
  maxSteps: count.describe('The most steps that an agent may take.'),
  maxTokens: count.describe('The most model tokens to spend.'),
  maxMs: count.describe('The most time to wait.'),
  tag: z.string().max(200).optional().describe('Marks the runs, so that `activity(tag:)` can follow them.'),
});
export type Policy = z.infer<typeof Policy>;

/** What an answer took. */
export interface Cost {
  fetches: number;
  browserPages: number;
  modelCalls: number;
  modelTokens: number;
}

export function noCost(): Cost {
  return { fetches: 0, browserPages: 0, modelCalls: 0, modelTokens: 0 };
}

export function addCost(total: Cost, more: Cost): void {
  for (const kind of Object.keys(more) as (keyof Cost)[]) total[kind] += more[kind];
}

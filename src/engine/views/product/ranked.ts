import { type Features, judge } from '../../judge/judge.js';

/** From which chance a price or a code is given at all, and is given with no warning. */
export const CHANCE = { given: 0.2, sure: 0.5 } as const;

export type Ranked<Candidate> = Candidate & { chance: number };

/** The candidates with the judge's chance for each, the likeliest first. */
export function ranked<Candidate extends { features: Features }>(candidates: Candidate[]): Ranked<Candidate>[] {
  return candidates
    .map((candidate) => ({ ...candidate, chance: judge('product', candidate.features) }))
    .sort((a, b) => b.chance - a.chance);
}

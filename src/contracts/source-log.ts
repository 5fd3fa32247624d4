import { z } from 'zod';
import { HealthRecord, RECENT_MS, type Sign } from './health.js';
import { addCost, type Cost, noCost } from './run.js';

/** Costs are summed by spans of this length, so a period is exact to within one. */
const SPAN_MS = 600_000;

const Spent = z.object({
  /** The start of its span, in epoch milliseconds. */
  from: z.number(),
  profile: z.string().optional(),
  cost: z.object({ fetches: z.int(), browserPages: z.int(), modelCalls: z.int(), modelTokens: z.int() }),
});
export type Spent = z.infer<typeof Spent>;

/** How a source has fared and what it has cost. It is kept apart from the runs, which retention may delete within a day. */
export const SourceLog = z.object({ health: HealthRecord, spent: z.array(Spent) });
export type SourceLog = z.infer<typeof SourceLog>;

export interface SourceLogs {
  spend(source: string, profile: string | undefined, cost: Cost, at: number): void;
  note(source: string, sign: Sign): void;
  /** With all that this process has noted. Other processes store theirs within seconds. */
  get(source: string): Promise<SourceLog>;
}

export function emptyLog(): SourceLog {
  return { health: { origin: '', operations: [], misses: [] }, spent: [] };
}

/** It changes `spent`. */
export function addSpent(spent: Spent[], { from: at, profile, cost }: Spent): void {
  const from = at - (at % SPAN_MS);
  const span = spent.findLast((each) => each.from === from && each.profile === profile);
  if (span) addCost(span.cost, cost);
  else spent.push({ from, profile, cost: { ...noCost(), ...cost } });
}

export function recentIn(spent: Spent[], now: number): Spent[] {
  return spent.filter(({ from }) => from + SPAN_MS > now - RECENT_MS);
}

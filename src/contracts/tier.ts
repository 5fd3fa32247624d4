import { z } from 'zod';

/** In order of cost. The cache is in front of them all. */
export const TIERS = ['API', 'HTML', 'BROWSER', 'MODEL', 'AGENT'] as const;
export const Tier = z.enum(TIERS);
export type Tier = z.infer<typeof Tier>;

export function costsMore(tier: Tier, than: Tier): boolean {
  return TIERS.indexOf(tier) > TIERS.indexOf(than);
}

export function costliest(tiers: Iterable<Tier>): Tier | undefined {
  let top: Tier | undefined;
  for (const tier of tiers) if (!top || costsMore(tier, top)) top = tier;
  return top;
}

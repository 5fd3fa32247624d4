/** How often the cache could answer for one source. A lookup is one record, or one page of a list. */
export interface LookupCounts {
  hits: number;
  misses: number;
}

/** By source, since this process started. */
export type Lookups = Map<string, LookupCounts>;

export function countsOf(lookups: Lookups, source: string): LookupCounts {
  const counts = lookups.get(source) ?? { hits: 0, misses: 0 };
  lookups.set(source, counts);
  return counts;
}

import type { Failure } from '../contracts/failure.js';
import { addCost, type Cost, noCost, type RunRecord, type RunStatus } from '../contracts/run.js';
import type { Services } from '../contracts/services.js';
import type { Source } from '../contracts/source.js';
import { costliest, type Tier } from '../contracts/tier.js';

export const HEALTHS = ['UNKNOWN', 'HEALTHY', 'DEGRADED', 'FAILING'] as const;

export interface SourceStats {
  health: (typeof HEALTHS)[number];
  tier?: Tier;
  cacheHitRate?: number;
  cost: Cost;
  /** Newest first. */
  statuses: RunStatus[];
  lastRunAt?: number;
  failure?: Failure;
}

export const RECENT = { hours: 24, runs: 500 } as const;
/** A run that ends so was stopped by its caller, and says nothing of the source. */
const CALLERS_OWN = ['BAD_INPUT', 'BUDGET', 'CANCELLED'];

export async function statsOf({ name }: Source, { runs, lookups }: Services): Promise<SourceStats> {
  const recent = await runs.list({
    source: name,
    since: Date.now() - RECENT.hours * 3_600_000,
    limit: RECENT.runs,
    isBrief: true,
  });
  const cost = noCost();
  for (const run of recent) addCost(cost, run.cost);
  const latest = latestOfEachOperation(recent);
  const { hits = 0, misses = 0 } = lookups.get(name) ?? {};
  return {
    health: healthOf(latest),
    tier: costliest(latestOfEachOperation(recent.filter(({ tier }) => tier)).flatMap(({ tier }) => tier ?? [])),
    cacheHitRate: hits + misses ? hits / (hits + misses) : undefined,
    cost,
    statuses: recent.map(({ status }) => status),
    lastRunAt: recent[0]?.createdAt,
    failure: latest.find(({ failure }) => failure)?.failure,
  };
}

/** A busy operation that works must not hide a rare one that is broken. */
function latestOfEachOperation(newestFirst: RunRecord[]): RunRecord[] {
  const latest = new Map<string | undefined, RunRecord>();
  for (const run of newestFirst) {
    const tells = run.finishedAt !== undefined && !CALLERS_OWN.includes(run.failure?.code ?? '');
    if (tells && !latest.has(run.request.operation)) latest.set(run.request.operation, run);
  }
  return [...latest.values()];
}

function healthOf(latest: RunRecord[]): SourceStats['health'] {
  if (!latest.length) return 'UNKNOWN';
  if (latest.every(({ status }) => status === 'SUCCEEDED')) return 'HEALTHY';
  return latest.every(({ status }) => status === 'FAILED') ? 'FAILING' : 'DEGRADED';
}

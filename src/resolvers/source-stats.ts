import type { Failure } from '../contracts/failure.js';
import { covers } from '../contracts/grant.js';
import { type Health, judgeHealth, RECENT_MS } from '../contracts/health.js';
import { addCost, type Cost, noCost, type RunRecord, type RunStatus } from '../contracts/run.js';
import { operationOf, type Source } from '../contracts/source.js';
import { recentIn } from '../contracts/source-log.js';
import { costliest, type Tier } from '../contracts/tier.js';
import type { Context } from './context.js';

export interface SourceStats {
  health: Health;
  knownAt?: number;
  failure?: Failure;
  failedRunId?: string;
  tier?: Tier;
  cacheHitRate?: number;
  cost: Cost;
  /** Newest first. */
  statuses: RunStatus[];
  lastRunAt?: number;
}

export const LISTED_RUNS = 500;

const FINDS_NOTHING: Failure = {
  code: 'NOT_FOUND',
  message: 'Since it was last read, the site has only answered "not found".',
  hint: 'A fresh check tells whether the records are gone, or the site.',
};

export async function statsOf(source: Source, { services, grant }: Context): Promise<SourceStats> {
  const { name } = source;
  const now = Date.now();
  const recent = await services.runs.list({ source: name, since: now - RECENT_MS, limit: LISTED_RUNS, isBrief: true });
  const log = await services.sourceLogs.get(name);
  const isVisible = ({ profile }: { profile?: string } = {}): boolean =>
    !grant || covers(grant, { source: name, profile });

  const cost = noCost();
  for (const spent of recentIn(log.spent, now).filter(isVisible)) addCost(cost, spent.cost);
  const known = log.health.origin === source.origin ? log.health : { operations: [], misses: [] };
  const operations = known.operations
    .filter((each) => operationOf(source, each.name))
    .map((each) => (isVisible(each.trouble) ? each : { ...each, trouble: undefined }));
  const { health, knownAt, troubles, findsNothing } = judgeHealth({ ...known, operations }, now);
  const { hits = 0, misses = 0 } = services.lookups.get(name) ?? {};
  return {
    health,
    knownAt,
    failure: findsNothing ? FINDS_NOTHING : troubles[0]?.failure,
    failedRunId: troubles[0]?.runId,
    tier: lastTierOf(recent),
    cacheHitRate: hits + misses ? hits / (hits + misses) : undefined,
    cost,
    statuses: recent.map(({ status }) => status),
    lastRunAt: recent[0]?.createdAt,
  };
}

function lastTierOf(newestFirst: RunRecord[]): Tier | undefined {
  const latest = new Map<string | undefined, Tier>();
  for (const { request, tier } of newestFirst)
    if (tier && !latest.has(request.operation)) latest.set(request.operation, tier);
  return costliest([...latest.values()]);
}

import { z } from 'zod';
import { Failure, type FailureCode } from './failure.js';
import { Load } from './load.js';

export const HEALTHS = ['UNKNOWN', 'HEALTHY', 'DEGRADED', 'FAILING'] as const;
export type Health = (typeof HEALTHS)[number];

/** What a run showed says nothing of today once it is this old. */
export const RECENT_MS = 24 * 3_600_000;
/** How long one operation's own outage counts, once others have worked and nobody has asked it again. */
const OWN_OUTAGE_MS = 15 * 60_000;
/** One record may have been deleted. When this many that existed are missing, the site is the cause. */
const WITNESSES = 2;
/** After this many "not found" in a row, what was last read no longer speaks for the site. */
const DOUBTFUL_MISSES = 3;
const KEPT_KEYS = 20;

/** These can strike a whole site and pass again, so any later read shows that they are over. */
const OUTAGES: FailureCode[] = ['NETWORK', 'TIMEOUT', 'UPSTREAM', 'RATE_LIMITED', 'BLOCKED', 'NOT_FOUND'];

const Visit = z.object({
  /** When its run began and ended, in epoch milliseconds. */
  from: z.number(),
  at: z.number(),
  runId: z.string(),
  profile: z.string().optional(),
  /** What a fresh check can ask for again. */
  load: Load.optional(),
});
export type Visit = z.infer<typeof Visit>;

const Trouble = Visit.extend({
  failure: Failure,
  isPartial: z.boolean(),
  /** Another operation worked meanwhile, so the site as a whole was not down. */
  isOwn: z.boolean(),
});
export type Trouble = z.infer<typeof Trouble>;

/** What a source's runs have shown of it. It outlasts the runs themselves. */
export const HealthRecord = z.object({
  /** A source that moves starts anew. */
  origin: z.string(),
  operations: z.array(
    z.object({
      name: z.string(),
      read: Visit.optional(),
      trouble: Trouble.optional(),
      /** Digests of the last inputs that gave something. */
      keys: z.array(z.string()),
    }),
  ),
  /** What was not found since anything was last read. */
  misses: z.array(z.object({ key: z.string(), existed: z.boolean() })),
});
export type HealthRecord = z.infer<typeof HealthRecord>;

/** What one run of one operation showed. */
export interface Sign extends Visit {
  origin: string;
  operation: string;
  /** Digests of the inputs that gave something. */
  found: string[];
  failure?: Failure;
  /** Set when all that was asked for was missing. `isFixed` is a page that has no input, and so must be there. */
  missing?: { misses: HealthRecord['misses']; isFixed: boolean; failure: Failure };
}

/** Takes in one more sign. It changes `record`. */
export function noteSign(record: HealthRecord, sign: Sign): void {
  const { origin, operation: name, found, missing, failure: _, ...visit } = sign;
  if (record.origin !== origin) Object.assign(record, { origin, operations: [], misses: [] });
  const { operations } = record;
  const own = operations.find((each) => each.name === name) ?? { name, keys: [] };
  if (!operations.includes(own)) operations.push(own);
  // Another process may hand in an older sign later.
  if (visit.at < Math.max(own.read?.at ?? 0, own.trouble?.at ?? 0)) return;

  let { failure } = sign;
  if (missing) {
    const fresh = missing.misses.map(({ key, existed }) => ({ key, existed: existed || own.keys.includes(key) }));
    const distinct = new Map([...record.misses, ...fresh].map((miss) => [miss.key, miss]));
    record.misses = [...distinct.values()].sort((a, b) => Number(a.existed) - Number(b.existed)).slice(-KEPT_KEYS);
    if (!missing.isFixed && record.misses.filter(({ existed }) => existed).length < WITNESSES) return;
    failure = missing.failure;
  }

  const earlier = own.trouble && visit.at - own.trouble.at < OWN_OUTAGE_MS ? own.trouble : undefined;
  const isOwn =
    earlier?.isOwn === true ||
    operations.some(({ name: other, read }) => other !== name && read && read.at > (earlier?.at ?? visit.from));
  own.trouble = failure && { ...visit, failure, isPartial: found.length > 0, isOwn };
  if (!found.length) return;
  own.read = { ...visit, load: visit.load ?? own.read?.load };
  own.keys = [...new Set([...found, ...own.keys])].slice(0, KEPT_KEYS);
  record.misses = [];
  for (const { trouble } of operations)
    if (trouble && trouble !== own.trouble && visit.from < trouble.at) trouble.isOwn = true;
}

export interface Verdict {
  health: Health;
  /** When a run last showed anything. */
  knownAt?: number;
  /** Newest first. */
  troubles: (Trouble & { operation: string })[];
  /** The health is unknown because the site now answers nothing but "not found". */
  findsNothing: boolean;
}

export function judgeHealth({ operations, misses }: Omit<HealthRecord, 'origin'>, now: number): Verdict {
  const times = operations.flatMap(({ read, trouble }) => [read?.at ?? [], trouble?.at ?? []].flat());
  const knownAt = times.length ? Math.max(...times) : undefined;
  const isRecent = (visit?: Visit): boolean => visit !== undefined && now - visit.at < RECENT_MS;
  const reads = operations.flatMap(({ read }) => read ?? []);
  const isSiteWide = ({ isOwn, failure }: Trouble): boolean => !isOwn || failure.code === 'NETWORK';

  function isOver(trouble: Trouble): boolean {
    if (!isOutage(trouble) || !reads.some(({ from }) => from >= trouble.at)) return false;
    return isSiteWide(trouble) || now - trouble.at >= OWN_OUTAGE_MS;
  }

  const troubles = operations
    .flatMap(({ name, trouble }) =>
      trouble && isRecent(trouble) && !isOver(trouble) ? { ...trouble, operation: name } : [],
    )
    .sort((a, b) => b.at - a.at);
  const total = troubles.filter(({ isPartial }) => !isPartial);
  const unanswered = total.filter((trouble) => isOutage(trouble) && reads.every(({ at }) => at <= trouble.at));
  const working = operations.filter(
    ({ name, read }) => isRecent(read) && !total.some(({ operation }) => operation === name),
  );
  const findsNothing = !troubles.length && (misses.length >= DOUBTFUL_MISSES || misses.some(({ existed }) => existed));

  function healthOf(): Health {
    if (unanswered.length > 1 || unanswered.some(isSiteWide) || (total.length && !working.length)) return 'FAILING';
    if (troubles.length) return 'DEGRADED';
    return working.length && !findsNothing ? 'HEALTHY' : 'UNKNOWN';
  }
  return { health: healthOf(), knownAt, troubles, findsNothing };
}

function isOutage({ failure }: Trouble): boolean {
  return OUTAGES.includes(failure.code);
}

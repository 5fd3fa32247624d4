import type { Scope } from '../contracts/cache.js';
import { FAILURES, type Failure } from '../contracts/failure.js';

/** "There is no such record" is believed for no longer than this. */
export const MISSING_TTL_MS = 30_000;

/** Whether something read at `fetchedAt` will do for this scope. If so, the scope's answer holds no longer than that does. */
export function isFresh(
  { policy, startedAt, basis }: Scope,
  fetchedAt: number,
  ttlMs: number,
  longestMs = Number.POSITIVE_INFINITY,
): boolean {
  const until =
    fetchedAt + Math.min(policy.maxAgeSeconds === undefined ? ttlMs : policy.maxAgeSeconds * 1000, longestMs);
  if (until > startedAt) basis.until = Math.min(basis.until, until);
  return until > startedAt;
}

/** Old data stands in for an outage, and for nothing else. */
export function allowsStale(scope: Scope, failure: Failure): boolean {
  return scope.policy.staleIfError === true && FAILURES[failure.code].retry;
}

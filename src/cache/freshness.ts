import type { Scope } from '../contracts/cache.js';
import { FAILURES, type Failure } from '../contracts/failure.js';

/** "There is no such record" is believed for no longer than this. */
export const MISSING_TTL_MS = 30_000;

/** Whether something read at `fetchedAt` will do for this scope. */
export function isFresh(scope: Scope, fetchedAt: number, ttlMs: number): boolean {
  const { maxAgeSeconds } = scope.policy;
  return fetchedAt > scope.startedAt - (maxAgeSeconds === undefined ? ttlMs : maxAgeSeconds * 1000);
}

/** Old data stands in for an outage, and for nothing else. */
export function allowsStale(scope: Scope, failure: Failure): boolean {
  return scope.policy.staleIfError === true && FAILURES[failure.code].retry;
}

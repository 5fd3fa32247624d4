import { z } from 'zod';
import type { Failure, Warning } from './failure.js';
import type { Json } from './json.js';
import type { Cost } from './policy.js';
import type { ScrapeRequest } from './request.js';
import type { RunProvenance } from './run-provenance.js';
import type { Tier } from './tier.js';

export const RUN_STATUSES = ['QUEUED', 'RUNNING', 'WAITING', 'SUCCEEDED', 'PARTIAL', 'FAILED', 'CANCELLED'] as const;
export const RunStatus = z.enum(RUN_STATUSES);
export type RunStatus = z.infer<typeof RunStatus>;

export const OPEN_STATUSES: readonly RunStatus[] = ['QUEUED', 'RUNNING', 'WAITING'];

export function hasEnded(status: RunStatus): boolean {
  return !OPEN_STATUSES.includes(status);
}

/** The part of a run that changes as it goes. */
export interface RunState {
  status: RunStatus;
  attempts: number;
  /** The costliest tier that gave a value. */
  tier?: Tier;
  output?: Json;
  recipe?: Json;
  provenance?: RunProvenance;
  failure?: Failure;
  warnings: Warning[];
  cost: Cost;
  effectStarted?: boolean;
  /** The `seq` of the last stored event. */
  lastSeq: number;
  finishedAt?: number;
}

/** A run as the store keeps it. */
export interface RunRecord extends RunState {
  id: string;
  request: ScrapeRequest;
  /** Epoch milliseconds. */
  createdAt: number;
}

/** How a run ended. Plain JSON. */
export interface Outcome extends RunState {
  id: string;
  /** The task's full answer, for the caller that waits. It is not stored. */
  detail?: unknown;
}

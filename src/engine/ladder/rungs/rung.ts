import type { Failure, Warning } from '../../../contracts/failure.js';
import type { PageCursor, Validators } from '../../../contracts/load.js';
import type { Readings } from '../../../contracts/reading.js';
import type { Tier } from '../../../contracts/tier.js';
import type { Job } from '../../run/job.js';

interface Seen {
  state: 'read';
  url: string;
  fetchedAt: number;
  /** When the values came from a cheaper tier than the rung's own. */
  tier?: Tier;
  validators?: Validators;
}

export interface RecordAttempt extends Seen {
  readings: Readings;
  /** Fields whose readings stand only if no higher rung has better. */
  doubtful?: string[];
}

export interface ListAttempt extends Seen {
  rows: Readings[];
  next?: PageCursor;
  unreached?: Failure;
  warnings?: Warning[];
  /** The rows stand only if no higher rung has better. */
  doubtful?: boolean;
}

/** `missing`: the site says that there is no such thing. `unchanged`: the load's validators still hold. */
export type Attempt<Read> = Read | { state: 'missing' | 'unchanged'; fetchedAt: number };

/**
 * One way of reaching and reading. An attempt changes nothing until the ladder accepts it, and throws when it
 * could read nothing at all.
 */
export interface Rung {
  tier: Tier;
  /** Whether it could give any of these fields, or for a list the page at the load's cursor. It reaches nothing. */
  applies(job: Job, fields: string[]): boolean | Promise<boolean>;
  record(job: Job, fields: string[]): Promise<Attempt<RecordAttempt>>;
  list(job: Job): Promise<Attempt<ListAttempt>>;
  /** Whether the next rung is worth a try after this failure. The failure table decides unless this is given. */
  passesOn?(failure: Failure): boolean;
}

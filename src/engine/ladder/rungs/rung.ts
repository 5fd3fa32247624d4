import type { CallAgent } from '../../../contracts/agent.js';
import type { Failure, Warning } from '../../../contracts/failure.js';
import type { Validators } from '../../../contracts/load.js';
import type { Readings } from '../../../contracts/reading.js';
import type { Recipe } from '../../../contracts/recipe.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Tab } from '../../../contracts/tab.js';
import type { Tier } from '../../../contracts/tier.js';
import type { PageRead } from '../../learn/memory/page-read.js';
import type { ModelWork } from '../../learn/model/index.js';
import type { Plan } from '../../reach/plan.js';
import type { Rows } from '../../reach/rendered-rows.js';
import type { Job } from '../../run/job.js';

/** What a rung saw. A record is one row. */
export interface Seen extends Rows {
  state: 'read';
  url: string;
  fetchedAt: number;
  /** The page that was read, for the rungs above. An API has none. */
  snapshot?: Snapshot;
  /** When the values came from a cheaper tier than the rung's own. */
  tier?: Tier;
  validators?: Validators;
  /** The fields, or for a list ROWS, that stand only if no higher rung has better. */
  doubtful?: string[];
  /** Why the list stops here, though the page says that it goes on. */
  unreached?: Failure;
  /** That things which look like rows were left out. */
  leftOut?: Failure;
  warnings?: Warning[];
  byModel?: ModelWork;
}

/** `missing`: the site says that there is no such thing. `unchanged`: the load's validators still hold. */
export type Attempt = Seen | { state: 'missing' | 'unchanged'; fetchedAt: number; evidence?: string };

/** What came of one rung, with the session vouched for, each value held to its schema, and any repair made. */
export interface Tried {
  /** With the repair, if one was made. */
  plan: Plan;
  attempt: Attempt;
  /** The page's values, to be remembered once they are accepted, but for the `unsettled` fields. */
  example?: { pageRead: PageRead; unsettled: string[] };
}

export interface Want {
  /** The selected fields that are still unknown. */
  fields: string[];
  /** The last page that a lower rung saw. */
  page?: Snapshot;
  /** What was read of a record on that page. */
  readings?: Readings;
}

export interface Turns {
  /** Waits for a lock, and holds it until the attempt has been accepted and learned from, or the returned function is called. */
  take(name: string): Promise<() => void>;
}

/**
 * What the ladder does with a rung's result, beyond accepting it. `repair`: looks for signs of a changed site, and
 * remembers the page. `audit`: compares a sample with the browser. `discover`: tries the page's traffic as an API.
 */
export type FollowUp = 'repair' | 'audit' | 'discover';

/** One way of reaching and reading. It stores nothing that it read, and throws when it reached nothing. */
export interface Rung {
  tier: Tier;
  /** Whether it could give any of these fields, or for a list the page at the load's cursor. */
  applies(plan: Plan, want: Want): boolean;
  read(plan: Plan, want: Want, turns: Turns): Promise<Attempt>;
  followUps?: readonly FollowUp[];
  /** Whether it can be tried before the operation's examples have been learned. */
  needsNoRecipe?(plan: Plan): boolean;
  /** Whether the next rung is worth a try after this error. The failure table decides unless this is given. */
  passesOn?(error: unknown): boolean;
}

export function seenOn(snapshot: Snapshot, rest: Omit<Seen, 'state' | 'url' | 'fetchedAt' | 'snapshot'>): Seen {
  return { state: 'read', url: snapshot.url, fetchedAt: snapshot.fetchedAt, snapshot, ...rest };
}

export function isList({ job }: Plan): boolean {
  return job.operation.kind === 'list';
}

/** Whether the load starts a list, or goes on from one of its pages. An API's or a model's cursor is theirs alone to follow. */
export function goesByPages({ load }: Job): boolean {
  return (load.cursor?.by ?? 'page') === 'page';
}

/** The `ctx.agent` of an adapter or a stage. The agent's code is loaded when it is first called. */
export function agentOf(job: Job, tab?: Tab): CallAgent {
  return async (agent, input) => (await import('../../assist/agent-host.js')).agentFor(job, tab)(agent, input);
}

/** Whether a list's rows, or any of these fields of a record, could not be read. */
export function hasFailed({ rows: [row], failure }: Seen, fields: string[]): boolean {
  return failure !== undefined || fields.some((name) => row?.[name]?.state === 'failed');
}

/** Other rungs than the usual ones, and the recipe that they read by. */
export interface Ladder {
  rungs: readonly Rung[];
  recipe?: Recipe;
}

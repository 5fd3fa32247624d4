import { type Failure, named } from '../../contracts/failure.js';
import type { ListData, LoadOutcome } from '../../contracts/load.js';
import { type FieldResults, hasState } from '../../contracts/reading.js';
import { lookupOf, mayRead, type Shape } from '../../contracts/source.js';
import type { Tier } from '../../contracts/tier.js';
import { noteRoute } from '../learn/route.js';
import { inListSession } from '../reach/list-session.js';
import { ROWS } from '../read/lesson.js';
import { type Job, nameOf } from '../run/job.js';
import { completeIdentity, toResults } from './accept.js';
import { climb, type Goal, noWay } from './climb.js';
import type { Attempt, Seen } from './rungs/rung.js';

/** Reads one page of a list. All of its rows come from one rung. */
export function readList(job: Job): Promise<LoadOutcome<ListData>> {
  return inListSession(job, readPage);
}

async function readPage(job: Job): Promise<LoadOutcome<ListData>> {
  const goal = new ListGoal(job);
  const plan = await climb(goal);
  const outcome = goal.outcome();
  // A scrolling list goes on in the browser even when its first rows are static.
  const isTelling = outcome.state === 'loaded' && outcome.rows.length && job.load.cursor?.skip === undefined;
  if (isTelling && goal.tier && !goal.wanted()) noteRoute(plan, [[ROWS, goal.tier]]);
  return outcome;
}

class ListGoal implements Goal {
  private best?: LoadOutcome<ListData>;
  tier?: Tier;
  private settled = false;
  private failure?: Failure;

  constructor(readonly job: Job) {}

  wanted(): string[] | undefined {
    return this.settled ? undefined : this.job.load.fields;
  }

  accept(attempt: Attempt, tier: Tier): boolean {
    if (attempt.state === 'read') return this.take(attempt, tier);
    this.best ??= attempt;
    this.settled = true;
    return false;
  }

  fail(failure: Failure): void {
    this.failure = failure;
    // A list that only looked empty is no answer once the closer look has failed.
    if (this.best?.state === 'loaded' && !this.best.rows.length) this.best = undefined;
  }

  outcome(): LoadOutcome<ListData> {
    const { job, best } = this;
    return best ?? { state: 'failed', failure: named(nameOf(job), this.failure ?? noWay(job)) };
  }

  private take(
    { rows: readings, next, url, fetchedAt, validators, doubtful, unreached, leftOut, warnings }: Seen,
    tier: Tier,
  ): boolean {
    const { job } = this;
    const { key } = job.operation.shape;
    const rows: FieldResults[] = [];
    const skipped: Failure[] = [];
    for (const [index, reading] of readings.entries()) {
      const row = toResults(job, reading, { tier, url, fetchedAt });
      completeIdentity(job, row);
      if (key ? row[key]?.state === 'found' : hasState(row, 'found')) rows.push(row);
      else skipped.push(unreadRow(row, index, url, job.operation.shape));
    }
    if (skipped[0] && !rows.length) {
      job.run.emit({ type: 'TierFailed', tier, code: 'DRIFT', message: skipped[0].message });
      this.fail(skipped[0]);
      return false;
    }
    if (leftOut) skipped.push(leftOut);
    this.best = { state: 'loaded', rows, skipped, next, unreached, warnings, fetchedAt, validators };
    this.tier = tier;
    this.settled = !doubtful && !job.load.fields.some((name) => this.lacks(rows, name));
    return true;
  }

  /** No row has this selected field, though the list's page may show it, and the rows' own pages cannot. */
  private lacks(rows: FieldResults[], name: string): boolean {
    const { source, operation } = this.job;
    const lookup = lookupOf(source, operation.shape);
    if (!rows.length || !(name in operation.read) || (lookup && mayRead(lookup, name))) return false;
    return rows.every((row) => !row[name] || row[name].state === 'failed');
  }
}

function unreadRow(row: FieldResults, index: number, url: string, { key, template }: Shape): Failure {
  const cause = [key ? row[key] : undefined, ...Object.values(row)].find(
    (result) => result?.state === 'failed',
  )?.failure;
  const message = `Row ${index + 1} of ${url} is left out, since ${key ? `its ${key}` : 'none of it'} could ${key ? 'not ' : ''}be read.`;
  const hint = template
    ? `None of its links fits ${template}. Correct the entity's url, or give ${key} in the example rows.`
    : 'If the rows have no pages of their own, list a plain z.object in place of the entity.';
  return {
    code: 'DRIFT',
    doubt: cause?.doubt,
    message: cause ? `${message} ${cause.message}` : message,
    hint: cause || !key ? cause?.hint : hint,
  };
}

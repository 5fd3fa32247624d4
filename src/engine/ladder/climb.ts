import { FAILURES, type Failure, failureOf, SitegraphError } from '../../contracts/failure.js';
import type { Readings } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Tier } from '../../contracts/tier.js';
import { forget } from '../page/dom.js';
import { type Plan, planOf, replan } from '../reach/plan.js';
import { type Job, nameOf } from '../run/job.js';
import { untilAborted } from '../web/waiting.js';
import { tryRung, withTurns } from './attempt.js';
import { learnFrom } from './learn-from.js';
import { prepare } from './prepare.js';
import { RUNGS } from './rungs/index.js';
import { needsRendering } from './rungs/page.js';
import { type Attempt, isList, type Ladder, type Rung, type Turns, type Want } from './rungs/rung.js';

/** What the ladder is after: a record or a page of a list. */
export interface Goal {
  /** The job as it stands. An API's answer may tell where a record's page is. */
  readonly job: Job;
  /** The fields still wanted; undefined once there is nothing to climb for. */
  wanted(): string[] | undefined;
  /** Keeps what is good of an attempt, and says whether any of it was. */
  accept(attempt: Attempt, tier: Tier, fields: string[]): boolean;
  /** A rung failed as a whole, or the policy ruled it out. */
  fail(failure: Failure, fields: string[], tier?: Tier): void;
}

/**
 * Tries each rung that applies, cheapest first, for as long as something is wanted and the failures allow. Each load goes
 * one way: prepare, reach, accept, learn. Gives the plan that it ended with.
 */
export async function climb(goal: Goal, { rungs, recipe }: Ladder = { rungs: RUNGS }): Promise<Plan> {
  const { run } = goal.job;
  let plan = await planOf(goal.job, recipe);
  let page: Snapshot | undefined;
  let readings: Readings | undefined;
  let [isPrepared, isStale, hasFailed] = [false, false, false];

  async function attempt(rung: Rung, want: Want, turns: Turns): Promise<void> {
    const tried = await tryRung(rung, plan, want, turns);
    const seen = tried.attempt.state === 'read' ? tried.attempt : undefined;
    if (seen?.snapshot) [page, readings] = [seen.snapshot, isList(plan) ? undefined : seen.rows[0]];
    if (seen?.failure) throw SitegraphError.from(seen.failure);
    if (goal.accept(tried.attempt, seen?.tier ?? rung.tier, want.fields) && seen) await learnFrom(rung, tried, seen);
  }

  function report(tier: Tier, { code, message }: Failure): void {
    hasFailed = true;
    run.emit({ type: 'TierFailed', tier, code, message });
  }

  for (const rung of rungs) {
    const fields = goal.wanted();
    if (!fields) break;
    // The last attempt may have repaired or learned.
    if (isStale) plan = await replan(plan, goal.job);
    isStale = false;
    if (!isPrepared && !rung.needsNoRecipe?.(plan)) {
      const { plan: prepared, failure } = await prepare(plan);
      [plan, isPrepared] = [prepared, true];
      if (failure) {
        report('HTML', failure);
        goal.fail(failure, fields);
        if (run.signal.aborted || !FAILURES[failure.code].climb) break;
      }
    }

    const want = { fields, page, readings };
    if (!rung.applies(plan, want)) continue;
    if (!run.allows(rung.tier)) {
      // What a cheaper tier really met says more than the policy does, unless it met only an empty shell.
      const metNothing = page ? rung.tier === 'BROWSER' && (await needsRendering(plan, want)) : !hasFailed;
      if (metNothing) goal.fail(run.ruledOut(rung.tier, nameOf(goal.job)), fields);
      break;
    }
    isStale = true;
    try {
      await untilAborted(
        withTurns(run, (turns) => attempt(rung, want, turns)),
        run.signal,
      );
    } catch (error) {
      const failure = failureOf(error);
      report(rung.tier, failure);
      // A missing browser matters only to a page that needs one.
      if (failure.code === 'NO_BROWSER' && page && !(await needsRendering(plan, want))) continue;
      goal.fail(failure, fields, rung.tier);
      if (run.signal.aborted || !(rung.passesOn?.(error) ?? FAILURES[failure.code].climb)) break;
    }
  }
  // A batch may have a thousand pages, and each tree is many times the size of its page.
  if (page) forget(page);
  return plan;
}

/** Why there is no value, when nothing was even tried. */
export function noWay(job: Job): Failure {
  if (job.operation.objective && !job.run.deps.model) {
    const hint = 'Name one with --model, or give the source examples, selectors or an api.';
    return { code: 'NO_MODEL', message: 'only a model could follow the objective, and none is named.', hint };
  }
  const message = job.url
    ? 'the source gives no way to read it.'
    : 'its api does not give it, and there is no page to read.';
  return { code: 'NOT_LEARNED', message, hint: 'Give it an example, a selector in read, or a value from api.' };
}

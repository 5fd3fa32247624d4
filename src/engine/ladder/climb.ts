import { FAILURES, type Failure, failureOf } from '../../contracts/failure.js';
import { isShell } from '../page/shell.js';
import { type Job, nameOf } from '../run/job.js';
import { untilAborted } from '../web/waiting.js';
import { RUNGS } from './rungs/index.js';
import type { Rung } from './rungs/rung.js';

/** What the ladder is after: a record or a page of a list. */
export interface Goal {
  /** The fields still wanted; undefined once there is nothing to climb for. */
  wanted(): string[] | undefined;
  /** Tries one rung and keeps what is good. Throws what the rung throws. */
  attempt(rung: Rung, fields: string[]): Promise<void>;
  /** A rung failed as a whole, or the policy ruled it out. */
  fail(failure: Failure, fields: string[]): void;
}

/** Tries each rung that applies, cheapest first, for as long as something is wanted and the failures allow. */
export async function climb(job: Job, goal: Goal): Promise<void> {
  const { run } = job;
  let outage: Failure | undefined;
  for (const rung of RUNGS) {
    const fields = goal.wanted();
    if (!fields) return;
    try {
      if (!(await rung.applies(job, fields))) continue;
      if (!run.allows(rung.tier)) {
        // What a cheaper tier really met says more than the policy does, unless it met only an empty shell.
        const metNothing = job.snapshot
          ? rung.tier === 'BROWSER' && (job.needsBrowser || isShell(job.snapshot))
          : !outage;
        if (metNothing) goal.fail(ruledOut(job, rung), fields);
        return;
      }
      await untilAborted(goal.attempt(rung, fields), run.signal);
    } catch (error) {
      outage = failureOf(error);
      run.emit({ type: 'TierFailed', tier: rung.tier, code: outage.code, message: outage.message });
      // A missing browser matters only to a page that needs one.
      if (outage.code === 'NO_BROWSER' && job.snapshot && !job.needsBrowser && !isShell(job.snapshot)) continue;
      goal.fail(outage, fields);
      if (run.signal.aborted || !(rung.passesOn?.(outage) ?? FAILURES[outage.code].climb)) return;
    }
  }
}

function ruledOut(job: Job, { tier }: Rung): Failure {
  const { maxTier } = job.run.policy;
  return {
    code: 'BUDGET',
    message: `${nameOf(job)} needs the tier ${tier}, and the policy stops at ${maxTier}.`,
    hint: 'Raise maxTier.',
  };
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

import { FAILURES, type Failure, failureOf, SitegraphError } from '../../contracts/failure.js';
import { type Plan, planOf } from '../reach/plan.js';
import { goesByPages, isList } from './rungs/rung.js';

/**
 * The one place where first use learns: gives the plan with the operation's recipe. With a `failure`, the plan has none,
 * and only a model can go on. Examples that cannot be learned do not stop the author's own selectors.
 */
export async function prepare(plan: Plan): Promise<{ plan: Plan; failure?: Failure }> {
  const { job, toLearn, stageFault } = plan;
  const { run, operation, load } = job;
  if (stageFault) return { plan, failure: stageFault };
  if (!goesByPages(job) || !run.allows('HTML') || (job.url === undefined && !plan.hasStages)) return { plan };
  try {
    let ready = toLearn.length
      ? await planOf(job, await (await import('../learn/examples/first-use.js')).learnRecipe(job))
      : plan;
    if (ready.hasUntaught) ready = await (await import('../learn/answers/teach.js')).withAnswersTaught(ready);
    const { recipe } = ready.reader;
    const [cause] = recipe?.unlearned ?? [];
    // With no way to its rows, a list's page is not worth a visit.
    if (isList(plan) && cause && !recipe?.rows && !ready.layers.some(({ rows }) => rows))
      throw SitegraphError.from(cause);
    return { plan: ready };
  } catch (error) {
    const failure = failureOf(error);
    const hasSelectors = isList(plan)
      ? operation.rows !== undefined
      : load.fields.some((name) => name in operation.read);
    const isOnlyWarning = hasSelectors && FAILURES[failure.code].climb;
    if (isOnlyWarning) run.warn({ code: failure.code, message: failure.message });
    return { plan: await planOf(job, null), failure: isOnlyWarning ? undefined : failure };
  }
}

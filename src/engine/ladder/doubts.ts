import type { Snapshot } from '../../contracts/snapshot.js';
import { canBeAnswered, raiseDoubts } from '../learn/answers/raise.js';
import { type Plan, planOf } from '../reach/plan.js';
import { isLearned } from '../reach/plan-steps.js';
import { onPage } from './on-page.js';
import type { Attempt, Tried, Want } from './rungs/rung.js';

/** Checks what was read against what else is known, and stores its doubts. A model, if one is named, may settle them at once. */
export async function withDoubts(
  tried: Tried,
  snapshot: Snapshot,
  { fields }: Want,
  again?: (plan: Plan) => Promise<Attempt>,
): Promise<Tried> {
  const { plan, attempt, example } = tried;
  const { job } = plan;
  if (attempt.state !== 'read' || attempt.failure || !canBeAnswered(job)) return tried;
  // An author's own selectors are not doubted.
  const changes = isLearned(plan) ? await onPage('contested', plan, snapshot, attempt.rows) : [];
  const checked = attempt.rows.map((row, index) => (changes[index] ? { ...row, ...changes[index] } : row));
  const { rows, leftOut, doubts } = await raiseDoubts(plan, snapshot, { rows: checked, unsure: attempt.unsure });

  const wanted = doubts.filter(
    ({ field, choices }) =>
      choices.length > 0 && (field === undefined || fields.includes(field) || field === job.operation.shape.key),
  );
  const { run } = job;
  if (again && wanted.length && run.deps.model && run.allows('MODEL') && run.request.learn !== false) {
    const { settleByModel } = await import('../learn/answers/by-model.js');
    if (await settleByModel(job, snapshot, wanted)) {
      const taught = await planOf(job);
      return withDoubts({ plan: taught, attempt: await again(taught) }, snapshot, { fields });
    }
  }
  const contested = changes.flatMap(Object.keys);
  return {
    plan,
    attempt: { ...attempt, rows, leftOut },
    example: example && { ...example, unsettled: [...example.unsettled, ...contested] },
  };
}

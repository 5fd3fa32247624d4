import type { Snapshot } from '../../contracts/snapshot.js';
import { crossChecked } from '../learn/answers/cross-check.js';
import { canBeAnswered, raiseDoubts } from '../learn/answers/raise.js';
import { type Plan, planOf } from '../reach/plan.js';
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
  const checked = crossChecked(plan, snapshot, attempt.rows);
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
  const contested = checked.flatMap((row, index) =>
    Object.keys(row).filter((name) => row[name] !== attempt.rows[index]?.[name]),
  );
  return {
    plan,
    attempt: { ...attempt, rows, leftOut },
    example: example && { ...example, unsettled: [...example.unsettled, ...contested] },
  };
}

import type { ListRule } from '../../../contracts/list-rule.js';
import type { Rules } from '../../../contracts/rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { viewOf } from '../../assist/topic.js';
import type { Job } from '../../run/job.js';
import { revise } from '../revise.js';

/** Makes what a model has taught a revision, so that the cheaper rungs read the operation's own page by it. */
export async function keepRules(
  job: Job,
  snapshot: Snapshot,
  taught: { rules?: Rules; list?: ListRule },
): Promise<void> {
  if ((!taught.rules && !taught.list) || viewOf(snapshot) === 'staged') return;
  const evidence = [`The rules give the values that ${job.run.deps.model?.name} read on ${snapshot.url}.`];
  await revise(job, { ...taught, cause: 'model', rendered: snapshot.rendered, evidence }).catch(job.run.deps.report);
}

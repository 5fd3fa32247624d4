import { AnswerRequest } from '../../contracts/doubt.js';
import { parseInput, SitegraphError } from '../../contracts/failure.js';
import { noSuchDoubt } from '../../contracts/knowledge.js';
import { operationOf, sourceNamed } from '../../contracts/source.js';
import { prepare } from '../ladder/prepare.js';
import { passOnToEntity } from '../learn/answers/pass-on.js';
import { correct, settle } from '../learn/answers/settle.js';
import { inTurn } from '../learn/answers/teach.js';
import { planOf } from '../reach/plan.js';
import { accessFor } from '../reach/session.js';
import { Batch, type Job, ownerOf, ownPage } from '../run/job.js';
import type { Run } from '../run/run.js';
import type { TaskResult } from './task.js';

/** Takes the answer to a doubt, or a correction. The values are an attachment, so the run's record does not hold them. */
export async function runAnswer(run: Run): Promise<TaskResult> {
  const { request, deps } = run;
  const given = parseInput(AnswerRequest, request.attachment, 'The answer');
  const source = sourceNamed(deps.catalog, request.source);
  const operation = operationOf(source, request.operation ?? '');
  if (!operation || operation.kind === 'action') {
    throw new SitegraphError('BAD_INPUT', `${source.name} has no query or entity "${request.operation}".`, {
      hint: `It has: ${[...new Set([source.queries, source.operations].flatMap(Object.keys))].filter((name) => !(name in source.mutations)).join(', ')}.`,
    });
  }
  const [access, load] = [await accessFor(run, source), { input: {}, fields: [] }];
  const bare: Job = { run, access, source, operation, load, input: {}, batch: new Batch() };
  const doubt =
    'doubt' in given ? (await deps.knowledge.doubts.of(ownerOf(bare))).find(({ id }) => id === given.doubt) : undefined;
  if ('doubt' in given && !doubt) throw noSuchDoubt(given.doubt);
  const job = { ...bare, url: doubt?.url ?? ownPage('url' in given ? given.url : '', source) };

  // Examples that teach nothing are no reason to refuse a better one.
  const { failure } = await prepare(await planOf(job));
  if (failure && failure.code !== 'NOT_LEARNED') throw SitegraphError.from(failure);
  const revision = await inTurn(job, (plan) =>
    'url' in given
      ? correct(plan, given.url, given.data)
      : settle(plan, doubt as NonNullable<typeof doubt>, given.value),
  );
  await passOnToEntity(job, revision);
  return { output: { revision: revision.id }, detail: revision };
}

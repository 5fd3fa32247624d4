import { kindOf } from '../../../contracts/doubt.js';
import { explain, failureOf } from '../../../contracts/failure.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { chooseAnswer } from '../../assist/choose-answer.js';
import type { StoredDoubt } from '../../knowledge/doubts.js';
import { type Job, nameOf, ownerOf } from '../../run/job.js';
import { settle } from './settle.js';
import { inTurn } from './teach.js';

/** For each operation: a field whose doubts outlast this many of a model's answers is left to a person. */
const MOST_BY_MODEL = 3;

/**
 * Has the run's model settle a page's doubts, each once for all pages: those who wait find it settled, or noted as asked.
 * Says whether the page is worth reading again.
 */
export function settleByModel(job: Job, snapshot: Snapshot, raised: StoredDoubt[]): Promise<boolean> {
  const { run } = job;
  const [{ doubts: store }, owner] = [run.deps.knowledge, ownerOf(job)];
  const settleOne = (doubt: StoredDoubt): Promise<boolean> =>
    inTurn(job, async (plan) => {
      const known = await store.of(owner);
      if (known.find(({ id }) => id === doubt.id)?.settled !== undefined) return true;
      const isAbout = ({ records, notRecords }: (typeof plan.answers)[number]): boolean =>
        doubt.field === undefined
          ? true
          : !notRecords.length && records.some((record) => (doubt.field ?? '') in record);
      const isAsked = known.some((other) => other.asked && kindOf(other) === kindOf(doubt));
      if (isAsked || plan.answers.filter((answer) => answer.byModel && isAbout(answer)).length >= MOST_BY_MODEL)
        return false;
      try {
        const value = await chooseAnswer(job, doubt, (await store.pageOf(owner, doubt)) ?? snapshot);
        if (value !== undefined) return Boolean(await settle(plan, doubt, value, true));
      } catch (error) {
        run.signal.throwIfAborted();
        const failure = failureOf(error);
        run.warn({
          code: 'NOT_LEARNED',
          message: `The model could not settle a doubt of ${nameOf(job)}. ${explain(failure)}`,
        });
        // This caller's budget says nothing of the next one's.
        if (failure.code === 'BUDGET') return false;
      }
      await store.update(owner, (doubts) =>
        doubts.map((each) => (each.id === doubt.id ? { ...each, asked: true } : each)),
      );
      return false;
    });
  return raised.reduce(
    async (before, doubt) => [await before, await settleOne(doubt)].includes(true),
    Promise.resolve(false),
  );
}

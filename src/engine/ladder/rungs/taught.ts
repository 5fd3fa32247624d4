import { SitegraphError } from '../../../contracts/failure.js';
import { teachingOf } from '../../assist/topic.js';
import { learnedStages } from '../../knowledge/in-force.js';
import type { Job } from '../../run/job.js';
import { orMissing } from './page.js';
import type { ListAttempt, Rung } from './rung.js';

/** The stages that an agent has taught, and the rules for the page that they lead to. It needs no model. */
export const taughtRung: Rung = {
  tier: 'BROWSER',

  async applies(job, fields) {
    const teaching = await teachingOf(job, 'staged');
    if (!teaching || (job.load.cursor?.by ?? 'page') !== 'page') return false;
    if (isPastStages(job)) return teaching.list !== undefined;
    if (teaching.choices.length) return true;
    // Without rules the stages still bring a model to the right page, but not for fields that never needed them.
    const isTheirs =
      !teaching.rules.length ||
      teaching.rules.some((rules) => fields.some((name) => Object.hasOwn(rules.fields, name)));
    return isTheirs && (await learnedStages(job)).length > 0;
  },

  record: (job, fields) =>
    orMissing(job, async () => (await import('./guided-read.js')).guidedRecord(job, fields, false)),
  list: (job) => orMissing(job, () => readRows(job)),
};

/** A later page that has an address of its own needs no stages. */
function isPastStages({ load }: Job): boolean {
  return load.cursor?.url !== undefined && load.cursor.skip === undefined;
}

async function readRows(job: Job): Promise<ListAttempt> {
  if (!isPastStages(job)) return (await import('./guided-read.js')).guidedList(job, false);
  const rule = (await teachingOf(job, 'staged'))?.list;
  if (!rule) throw new SitegraphError('NOT_LEARNED', 'its rows are not known.');
  return (await import('./page-reads.js')).laterRows(job, rule);
}

import type { ListRule } from '../../../contracts/list-rule.js';
import type { ListReading } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { readByRule, stagedListRule, stagedRecordRules } from '../../learn/model/recall.js';
import { learnedStages } from '../../reach/plan.js';
import { collectRows } from '../../reach/rendered-rows.js';
import { visitPage } from '../../reach/visit.js';
import type { Job } from '../../run/job.js';
import { goesByPages, type Rung, seenOn } from './rung.js';

/** The stages that an agent has taught, and the rules for the page that they lead to. It needs no model. */
export const taughtRung: Rung = {
  tier: 'BROWSER',

  applies({ job, layers, notes }, { fields }) {
    if (!goesByPages(job)) return false;
    if (isPastStages(job)) return stagedListRule(layers) !== undefined;
    if (notes.choices.length) return true;
    // Without rules the stages still bring a model to the right page, but not for fields that never needed them.
    const taught = stagedRecordRules(layers);
    const isTheirs = !taught.length || taught.some((rules) => fields.some((name) => Object.hasOwn(rules.fields, name)));
    return isTheirs && learnedStages(layers).length > 0;
  },

  async read(plan, { fields }) {
    const { job, layers } = plan;
    if (!isPastStages(job)) return (await import('./guided-read.js')).readGuided(plan, fields, false);
    const read = (snapshot: Snapshot): Promise<ListReading> =>
      readByRule(job, stagedListRule(layers) as ListRule, snapshot);
    return visitPage(job, job.url as string, {
      use: async (snapshot, tab) => seenOn(snapshot, await collectRows(job, tab, snapshot, read)),
    });
  },
};

/** A later page that has an address of its own needs no stages. */
function isPastStages({ load }: Job): boolean {
  return load.cursor?.url !== undefined && load.cursor.skip === undefined;
}

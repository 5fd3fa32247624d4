import { failureOf, SitegraphError } from '../../contracts/failure.js';
import { filterEntries } from '../../contracts/json.js';
import type { Readings } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Tier } from '../../contracts/tier.js';
import { Guide } from '../assist/guide.js';
import { RecordHarvest } from '../assist/harvest.js';
import { fieldsToRead } from '../assist/question.js';
import { recall } from '../learn/model/recall.js';
import type { Plan } from '../reach/plan.js';
import { type Written, writeByStages } from './write-by-stages.js';

/** Does an action in the browser: by stages, written or learned, and by the agent where they end before any effect. */
export async function guidedWrite(plan: Plan, mustWrite = true): Promise<Written> {
  const { job } = plan;
  const { run } = job;
  const fields = fieldsToRead(job);
  const harvest = fields.length ? new RecordHarvest(job, fields) : undefined;
  const guide = new Guide(plan, run.deps.model && run.allows('AGENT') ? { harvest, writes: mustWrite } : undefined);
  const done = await writeByStages(plan, guide.help);
  if (guide.achievement?.none) {
    const { snapshot, evidence } = guide.achievement;
    throw new SitegraphError(
      'NOT_FOUND',
      `There is nothing to change, and nothing was sent: ${snapshot.url} says "${evidence}".`,
      { hint: 'Check the inputs.' },
    );
  }
  const snapshot = { ...(guide.achievement?.snapshot ?? (done.snapshot as Snapshot)), staged: true };
  const readings = { ...(await recall(plan, snapshot)), ...withoutFailures(done.readings) };
  let tier: Tier = guide.consulted ? 'AGENT' : 'BROWSER';

  // The write has happened, and nothing from here on may make it look as if it had not.
  try {
    const unread = fields.some(({ name, optional }) => !optional && !readings[name]);
    if (!guide.achievement && unread && run.deps.model && run.allows('MODEL')) {
      await harvest?.read(snapshot);
      tier = guide.consulted ? tier : 'MODEL';
    }
  } catch (error) {
    run.warn({ code: 'NOT_LEARNED', message: failureOf(error).message });
  }
  return {
    ...done,
    readings: { ...done.readings, ...readings, ...withoutFailures(harvest?.readings ?? {}) },
    tier,
    achievement: guide.achievement,
    byModel: {
      snapshot,
      steps: guide.steps(),
      answers: harvest?.pages.size ? { readings: harvest.readings, pagesNeeded: 1 } : undefined,
    },
  };
}

function withoutFailures(readings: Readings): Readings {
  return filterEntries(readings, ({ state }) => state !== 'failed');
}

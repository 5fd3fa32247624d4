import { failureOf } from '../../contracts/failure.js';
import type { Readings } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Tier } from '../../contracts/tier.js';
import type { Achievement } from '../agent/actor.js';
import { Guide } from '../assist/guide.js';
import { RecordHarvest } from '../assist/harvest.js';
import { teachingOf, topicOf } from '../assist/topic.js';
import { recall } from '../learn/model/recall.js';
import { teach } from '../learn/model/teach.js';
import type { Job } from '../run/job.js';
import type { Written } from './write.js';
import { writeByStages } from './write-by-stages.js';

/** Does an action in the browser: by stages, written or learned, and by the agent where they end before any effect. */
export async function guidedWrite(job: Job, mustWrite = true): Promise<Written & { achievement?: Achievement }> {
  const { run } = job;
  const topic = topicOf(job, 'staged');
  const harvest = topic.fields.length ? new RecordHarvest(job, topic.fields) : undefined;
  const guide = await Guide.of(job, run.deps.model && run.allows('AGENT') ? { harvest, writes: mustWrite } : undefined);
  const done = await writeByStages(job, guide.help);
  const snapshot = guide.achievement?.snapshot ?? (job.snapshot as Snapshot);
  const readings = { ...recall(await teachingOf(job, 'staged'), topic, snapshot), ...withoutFailures(done.readings) };
  let tier: Tier = guide.consulted ? 'AGENT' : 'BROWSER';

  // The write has happened, and nothing from here on may make it look as if it had not.
  try {
    const unread = topic.fields.some(({ name, optional }) => !optional && !readings[name]);
    if (!guide.achievement && unread && run.deps.model && run.allows('MODEL')) {
      await harvest?.read(snapshot);
      tier = guide.consulted ? tier : 'MODEL';
    }
    await guide.learn({
      rules: harvest?.pages.size ? await teach(run, topic, snapshot, harvest.readings, 1) : undefined,
    });
  } catch (error) {
    run.warn({ code: 'NOT_LEARNED', message: failureOf(error).message });
  }
  return {
    ...done,
    readings: { ...done.readings, ...readings, ...withoutFailures(harvest?.readings ?? {}) },
    tier,
    achievement: guide.achievement,
  };
}

function withoutFailures(readings: Readings): Readings {
  return Object.fromEntries(Object.entries(readings).filter(([, { state }]) => state !== 'failed'));
}

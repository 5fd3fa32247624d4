import { SitegraphError } from '../../contracts/failure.js';
import type { Readings } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Tab } from '../../contracts/tab.js';
import { withWitnessedTab } from '../evidence.js';
import type { Job } from '../job.js';
import { readerFor } from '../reader.js';
import { collectRows } from '../rungs/rendered-rows.js';
import type { ListAttempt, RecordAttempt } from '../rungs/rung.js';
import { type Played, playStages } from '../stages/index.js';
import { Guide } from './guide.js';
import { RecordHarvest, RowsHarvest } from './harvest.js';
import { keepRules } from './keep-rules.js';
import { recall } from './recall.js';
import { pageOfRows, readByRule } from './taught-list.js';
import { teach } from './teach.js';
import { markStaged, teachingOf, topicOf, viewOf } from './topic.js';

/** Plays the stages under a guide, and hands over the page that they end on. */
export function playGuided<Result>(
  job: Job,
  guide: Guide,
  lacks: (played: Played) => string[],
  use: (played: Played, tab: Tab) => Promise<Result>,
): Promise<Result> {
  return withWitnessedTab(job, { isolated: guide.mayConsult }, async (tab) => {
    const reader = await readerFor(job);
    const played = await playStages(job, tab, { ...guide.help, read: reader.record, lacks });
    // The agent's own Snapshot is the one that its values were found on, and may be a file.
    const snapshot = guide.achievement?.snapshot ?? played.snapshot;
    job.snapshot = played.acted || guide.achievement?.marks.length ? markStaged(snapshot) : snapshot;
    return use({ ...played, snapshot }, tab);
  });
}

/** A record by the stages that agents have taught; with `byAgent`, by an agent where they end. */
export async function guidedRecord(job: Job, names: string[], byAgent: boolean): Promise<RecordAttempt> {
  const topic = topicOf(job, 'staged');
  const teaching = await teachingOf(job, 'staged');
  const fields = topic.fields.filter(({ name }) => names.includes(name));
  const harvest = new RecordHarvest(job, fields);
  const guide = await Guide.of(job, byAgent ? { harvest } : undefined);

  // The source's selectors were not written for a page that an agent found.
  const knownOn = ({ snapshot, readings }: Played): Readings => ({
    ...(!guide.hasStages && !guide.achievement && readings),
    ...(!guide.achievement && recall(teaching, topic, snapshot)),
  });
  const unknownOn = (played: Played): string[] => {
    const readings = knownOn(played);
    return fields.filter(({ name }) => (readings[name]?.state ?? 'failed') === 'failed').map(({ name }) => name);
  };

  return playGuided(
    job,
    guide,
    (played) => (played.acted && !guide.hasStages ? unknownOn(played) : ['its last stage']),
    async (played) => {
      const { snapshot } = played;
      if (byAgent && !guide.achievement && unknownOn(played).length) await harvest.read(snapshot);
      const objection = guide.objection() ?? objectionTo(harvest, snapshot);
      const view = viewOf(snapshot);
      const rules =
        harvest.pages.size && !objection
          ? await teach(job.run, topicOf(job, view), snapshot, harvest.readings, 1)
          : undefined;
      await guide.learn({ objection, rules });
      await keepRules(job, snapshot, { rules });
      const tier = guide.consulted ? 'AGENT' : Object.keys(harvest.readings).length ? 'MODEL' : 'BROWSER';
      return {
        state: 'read',
        url: snapshot.url,
        fetchedAt: snapshot.fetchedAt,
        readings: { ...knownOn(played), ...harvest.readings },
        tier,
      };
    },
  );
}

function objectionTo(harvest: RecordHarvest, last: Snapshot): string | undefined {
  if ([...harvest.pages].some((body) => body !== last.body)) return 'its values lie on several pages';
  return Object.keys(harvest.readings).length && harvest.lacking() ? 'not every value was found' : undefined;
}

/** The same for the first page of a list. */
export async function guidedList(job: Job, byAgent: boolean): Promise<ListAttempt> {
  const teaching = await teachingOf(job, 'staged');
  const harvest = new RowsHarvest(job, topicOf(job, 'staged').fields);
  const guide = await Guide.of(job, byAgent ? { harvest } : undefined);
  const own = (await readerFor(job)).list;
  const rule = teaching?.list;
  const read = rule ? (snapshot: Snapshot) => readByRule(job, rule, snapshot) : own;
  const lacks = ({ acted, snapshot }: Played): string[] =>
    acted && !guide.hasStages && read?.(snapshot).state === 'found' ? [] : ['its rows'];

  return playGuided(job, guide, lacks, async ({ snapshot }, tab) => {
    const isKnown = read && !guide.achievement && (!byAgent || read(snapshot).state === 'found');
    if (!isKnown && !byAgent)
      throw new SitegraphError('NOT_LEARNED', `No rule is known for the rows of ${snapshot.url}.`);
    if (!isKnown && !guide.achievement) await harvest.read(snapshot);
    const page = isKnown
      ? await collectRows(job, tab, snapshot, read)
      : await pageOfRows(job, snapshot, harvest.extracted);
    await guide.learn({ list: (await teachingOf(job, 'staged'))?.list });
    return { ...page, tier: guide.consulted ? 'AGENT' : isKnown ? 'BROWSER' : 'MODEL' };
  });
}

import { SitegraphError } from '../../../contracts/failure.js';
import type { Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Tab } from '../../../contracts/tab.js';
import { Guide } from '../../assist/guide.js';
import { RecordHarvest, RowsHarvest } from '../../assist/harvest.js';
import { markStaged, teachingOf, topicOf, viewOf } from '../../assist/topic.js';
import { keepRules } from '../../learn/model/keep-rules.js';
import { recall } from '../../learn/model/recall.js';
import { keepList, pageOfRows, readByRule } from '../../learn/model/taught-list.js';
import { teach } from '../../learn/model/teach.js';
import { withWitnessedTab } from '../../reach/evidence.js';
import { collectRows } from '../../reach/rendered-rows.js';
import { type Played, playStages } from '../../reach/stages/index.js';
import { readerFor } from '../../read/reader.js';
import type { Job } from '../../run/job.js';
import type { ListAttempt, RecordAttempt } from './rung.js';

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
  const { attempt, isDeadEnd } = await visit(job, names, byAgent, true);
  return isDeadEnd ? (await visit(job, names, byAgent, false)).attempt : attempt;
}

/** A dead end: the learned stages ran to their end, and the values are not there. */
async function visit(
  job: Job,
  names: string[],
  byAgent: boolean,
  replays: boolean,
): Promise<{ attempt: RecordAttempt; isDeadEnd: boolean }> {
  const topic = topicOf(job, 'staged');
  const teaching = await teachingOf(job, 'staged');
  const fields = topic.fields.filter(({ name }) => names.includes(name));
  const harvest = new RecordHarvest(job, fields);
  const leadsTo = fields.length < topic.fields.length ? fields.map(({ name }) => name) : undefined;
  const guide = await Guide.of(job, byAgent ? { harvest, leadsTo } : undefined, replays);
  // An operation has one set of stages, and those that serve other fields are not given up for these.
  const isTaken = !replays && teaching?.rules.some((rules) => !names.some((name) => Object.hasOwn(rules.fields, name)));

  // The source's selectors were not written for a page that an agent found.
  const knownOn = ({ snapshot, readings }: Played): Readings =>
    guide.achievement ? {} : { ...(!guide.hasStages && readings), ...recall(teaching, topic, snapshot) };
  const unknownOn = (played: Played): string[] => {
    const readings = knownOn(played);
    return fields.filter(({ name }) => (readings[name]?.state ?? 'failed') === 'failed').map(({ name }) => name);
  };
  const lacks = (played: Played): string[] =>
    played.acted && !guide.hasStages ? unknownOn(played) : ['its last stage'];

  return playGuided(job, guide, lacks, async (played) => {
    const { snapshot } = played;
    if (byAgent && !guide.achievement && unknownOn(played).length) await harvest.read(snapshot);
    const objection = isTaken
      ? 'its stages lead to other fields'
      : (guide.objection() ?? objectionTo(harvest, snapshot));
    const isOfUse = harvest.pages.size > 0 && !objection;
    const rules = isOfUse
      ? await teach(job.run, topicOf(job, viewOf(snapshot)), snapshot, harvest.readings, 1)
      : undefined;
    await guide.learn({ objection, rules });
    await keepRules(job, snapshot, { rules });
    const isModelled = Object.keys(harvest.readings).length > 0;
    const tier = guide.consulted ? 'AGENT' : isModelled ? 'MODEL' : 'BROWSER';
    const readings = { ...knownOn(played), ...harvest.readings };
    const isLacking = Object.values(harvest.readings).some(({ state }) => state === 'failed');
    return {
      attempt: { state: 'read', url: snapshot.url, fetchedAt: snapshot.fetchedAt, readings, tier },
      isDeadEnd: isLacking && guide.hasStages && !guide.consulted,
    };
  });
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
    if (read && !guide.achievement && (!byAgent || read(snapshot).state === 'found')) {
      await guide.learn();
      return { ...(await collectRows(job, tab, snapshot, read)), tier: guide.consulted ? 'AGENT' : 'BROWSER' };
    }
    if (!byAgent) throw new SitegraphError('NOT_LEARNED', `No rule is known for the rows of ${snapshot.url}.`);
    if (!guide.achievement) await harvest.read(snapshot);
    const { page, rule: list } = pageOfRows(job, snapshot, harvest.extracted);
    if (list && !guide.objection()) await keepList(job, snapshot, list);
    await guide.learn({ list });
    // The tab is at the list now, and may not be brought there again without the agent.
    const scrolls = list && page.next?.skip !== undefined;
    const whole = scrolls ? await collectRows(job, tab, snapshot, (now) => readByRule(job, list, now)) : page;
    return { ...whole, tier: guide.consulted ? 'AGENT' : 'MODEL' };
  });
}

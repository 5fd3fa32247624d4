import type { Field } from '../../../contracts/field.js';
import { byName } from '../../../contracts/json.js';
import type { ListReading, Reading, Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { Guide } from '../../assist/guide.js';
import { RecordHarvest, RowsHarvest } from '../../assist/harvest.js';
import { fieldsToRead } from '../../assist/question.js';
import { readByRule, recall, stagedListRule, stagedRecordRules } from '../../learn/model/recall.js';
import { verifiedValues } from '../../learn/model/record-rules.js';
import type { Plan } from '../../reach/plan.js';
import { collectRows } from '../../reach/rendered-rows.js';
import type { Played } from '../../reach/stages/index.js';
import { onPage } from '../on-page.js';
import { pageOfRows } from './model-read.js';
import { playGuided } from './play-guided.js';
import { proven } from './prove-stages.js';
import { type Attempt, isList, type Seen, seenOn } from './rung.js';

/** A record or a list's first page, by the stages that agents have taught; with `byAgent`, by an agent where they end. */
export async function readGuided(plan: Plan, names: string[], byAgent: boolean): Promise<Attempt> {
  const seen = await (isList(plan) ? readRows(plan, byAgent) : readRecordAnyWay(plan, names, byAgent));
  if (seen.state !== 'read' || !seen.byModel) return seen;
  return { ...seen, byModel: await proven(plan, seen.byModel, seen.rows.map(verifiedValues)) };
}

async function readRecordAnyWay(plan: Plan, names: string[], byAgent: boolean): Promise<Attempt> {
  const { seen, isDeadEnd } = await readRecord(plan, names, byAgent, true);
  return isDeadEnd ? (await readRecord(plan, names, byAgent, false)).seen : seen;
}

/** A dead end: the learned stages ran to their end, and the values are not there. */
function readRecord(
  plan: Plan,
  names: string[],
  byAgent: boolean,
  replays: boolean,
): Promise<{ seen: Attempt; isDeadEnd: boolean }> {
  const { job } = plan;
  const all = fieldsToRead(job);
  const fields = all.filter(({ name }) => names.includes(name));
  const harvest = new RecordHarvest(job, fields);
  const leadsTo = fields.length < all.length ? fields.map(({ name }) => name) : undefined;
  const guide = new Guide(plan, byAgent ? { harvest, leadsTo } : undefined, replays);
  // An operation has one set of stages, and those that serve other fields are not given up for these.
  const isTaken =
    !replays &&
    stagedRecordRules(plan.layers).some((rules) => !names.some((name) => Object.hasOwn(rules.fields, name)));
  // The source's selectors were not written for a page that an agent found.
  const knownOn = async ({ snapshot, readings }: Played): Promise<Readings> =>
    guide.achievement ? {} : { ...(!guide.hasStages && readings), ...(await recall(plan, snapshot, 'staged')) };
  const unknownOn = async (played: Played): Promise<string[]> => {
    const readings = await knownOn(played);
    return fields.filter(({ name }) => (readings[name]?.state ?? 'failed') === 'failed').map(({ name }) => name);
  };
  const lacks = async (played: Played): Promise<string[]> =>
    played.acted && !guide.hasStages ? unknownOn(played) : ['its last stage'];

  return playGuided(plan, guide, lacks, async (played) => {
    const { snapshot } = played;
    if (guide.achievement?.none)
      return {
        seen: noneOf(fields, fields.length === all.length, snapshot, guide.achievement.evidence),
        isDeadEnd: false,
      };
    if (byAgent && !guide.achievement && (await unknownOn(played)).length) await harvest.read(snapshot);
    const objection = isTaken
      ? 'its stages lead to other fields'
      : (guide.objection() ?? objectionTo(harvest, snapshot));
    const answers =
      harvest.pages.size && !objection ? ({ readings: harvest.readings, pagesNeeded: 1 } as const) : undefined;
    const answered = Object.values(harvest.readings);
    const seen = seenOn(snapshot, {
      rows: [{ ...(await knownOn(played)), ...harvest.readings }],
      tier: guide.consulted ? 'AGENT' : answered.length ? 'MODEL' : 'BROWSER',
      byModel: { snapshot, answers, steps: guide.steps(objection) },
    });
    return { seen, isDeadEnd: answered.some(({ state }) => state === 'failed') && guide.hasStages && !guide.consulted };
  });
}

/** There is no such record; or it has none of these values, where it exists and may lack them. */
function noneOf(fields: Field[], isWhole: boolean, snapshot: Snapshot, evidence: string): Attempt {
  const mayLack = fields.every(({ optional, type }) => type.kind === 'array' || (optional && !isWhole));
  if (!mayLack) return { state: 'missing', fetchedAt: snapshot.fetchedAt, evidence };
  const empty = ({ type }: Field): Reading =>
    type.kind === 'array' ? { state: 'found', value: [], evidence } : { state: 'absent' };
  return seenOn(snapshot, { rows: [byName(fields, empty)], tier: 'AGENT' });
}

function objectionTo(harvest: RecordHarvest, last: Snapshot): string | undefined {
  if ([...harvest.pages].some((body) => body !== last.body)) return 'its values lie on several pages';
  return Object.keys(harvest.readings).length && harvest.lacking() ? 'not every value was found' : undefined;
}

function readRows(plan: Plan, byAgent: boolean): Promise<Seen> {
  const { job } = plan;
  const harvest = new RowsHarvest(job, fieldsToRead(job));
  const guide = new Guide(plan, byAgent ? { harvest } : undefined);
  const rule = stagedListRule(plan.layers);
  const readOwn = async (snapshot: Snapshot): Promise<ListReading> =>
    (await onPage('list', plan, snapshot)) as ListReading;
  const read = rule ? (snapshot: Snapshot) => readByRule(job, rule, snapshot) : plan.reader.list && readOwn;
  const lacks = async ({ acted, snapshot }: Played): Promise<string[]> =>
    acted && !guide.hasStages && (await read?.(snapshot))?.state === 'found' ? [] : ['its rows'];

  return playGuided(plan, guide, lacks, async ({ snapshot }, tab) => {
    if (guide.achievement?.none) return seenOn(snapshot, { rows: [], tier: 'AGENT' });
    if (read && !guide.achievement && (!byAgent || (await read(snapshot)).state === 'found')) {
      const rows = await collectRows(job, tab, snapshot, read);
      return seenOn(snapshot, {
        ...rows,
        tier: guide.consulted ? 'AGENT' : 'BROWSER',
        byModel: { snapshot, steps: guide.steps() },
      });
    }
    if (!byAgent)
      return seenOn(snapshot, {
        rows: [],
        failure: { code: 'NOT_LEARNED', message: `No rule is known for the rows of ${snapshot.url}.` },
      });
    if (!guide.achievement) await harvest.read(snapshot);
    const page = await pageOfRows(job, snapshot, harvest.extracted);
    const list = page.byModel?.list;
    // The tab is at the list now, and may not be brought there again without the agent.
    const scrolled =
      list &&
      page.next?.skip !== undefined &&
      (await collectRows(job, tab, snapshot, (now) => readByRule(job, list, now)));
    const byModel = { snapshot, list: guide.objection() ? undefined : list, steps: guide.steps() };
    return { ...page, ...scrolled, tier: guide.consulted ? 'AGENT' : 'MODEL', byModel };
  });
}

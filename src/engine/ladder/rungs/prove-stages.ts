import { digest, filterEntries, type JsonObject } from '../../../contracts/json.js';
import type { Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { StageData } from '../../../contracts/steps.js';
import { type AgentSteps, Guide } from '../../assist/guide.js';
import { fieldsToRead } from '../../assist/question.js';
import { verify } from '../../induce/verify.js';
import type { Notes } from '../../knowledge/stored-layer.js';
import type { ModelWork } from '../../learn/model/index.js';
import { readByRule, recall, stagedListRule } from '../../learn/model/recall.js';
import { learnedStages, type Plan } from '../../reach/plan.js';
import { playGuided } from './play-guided.js';
import { isList } from './rung.js';

type Served = NonNullable<Notes['served']>;

/** Each costs a browser page whenever a repair is tried. An operation that has had more gets variants only. */
const MOST_SERVED = 3;

/**
 * An agent's work on a read, with only such stages as have been proven. `known` is what the agent found: one record, or
 * a list's rows. The agent's tab must have been given back.
 */
export async function proven(plan: Plan, work: ModelWork, known: JsonObject[]): Promise<ModelWork> {
  const { job, notes, layers } = plan;
  const { steps, snapshot } = work;
  if (!steps || job.run.request.learn === false) return work;
  const { input, url, run } = job;
  const [asked, over] = [digest([input, url]), digest(learnedStages(layers))];
  const call = run.deps.credentials.redact({ input, url, profile: run.request.profile, end: snapshot.url });
  const earlier = (learnedStages(layers).length ? (notes.served ?? []) : []).filter(
    (other) => digest([other.input, other.url]) !== asked,
  );
  // Stages whose inputs were never noted can never be shown to be served by others.
  const isUnnoted = learnedStages(layers).length > 0 && !notes.served;
  const served = isUnnoted ? undefined : [...earlier, call].slice(-MOST_SERVED - 1);
  const withSteps = (change: Partial<AgentSteps>): ModelWork => ({ ...work, steps: { ...steps, ...change } });

  const { unproven } = notes;
  // With no inputs, a second run is all the proof that there can be.
  const isAnother = unproven?.asked !== asked || !Object.keys(input).length;
  if (unproven?.over === over && isAnother && (await agrees(plan, unproven.stages, snapshot, known))) {
    const evidence = `Steps learned from one input gave the agent's own answer for another, on ${snapshot.url}.`;
    return withSteps({
      stages: unproven.stages,
      objection: undefined,
      evidence,
      notes: { unproven: undefined, served },
    });
  }

  const { repaired, needsProof } = steps;
  const isOnlyWay = !steps.stages;
  const mayReplace = repaired && (isOnlyWay || (earlier.length > 0 && !needsProof));
  const stages = mayReplace && (await servesAll(plan, repaired, earlier)) ? repaired : steps.stages;
  if (!stages)
    return repaired ? { snapshot, steps: { ...steps, objection: 'its way would not serve earlier inputs' } } : work;
  if (needsProof) return withSteps({ stages: undefined, notes: { unproven: { stages, asked, over } } });
  return withSteps({ stages, notes: { unproven: undefined, served } });
}

/** Whether the stages, with no agent, come to the agent's answer. Where no rule reads it yet, to the agent's page. */
async function agrees(plan: Plan, stages: StageData[], page: Snapshot, known: JsonObject[]): Promise<boolean> {
  const end = await replay(plan, stages);
  if (!end) return false;
  const records = (await recordsOn(plan, end)).map((record) =>
    filterEntries(record, ({ state }) => state !== 'failed'),
  );
  const { verified, doubts } = verify(fieldsToRead(plan.job), [{ url: end.url, records, known }]);
  if (doubts.length) return false;
  // Two records can have the same state or price, so equal values count only where addresses cannot be compared.
  const pathOf = ({ url }: Snapshot): string => new URL(url).pathname;
  return end.url === page.url || (pathOf(end) === pathOf(page) && Object.values(verified.fields).some(Boolean));
}

async function recordsOn(plan: Plan, snapshot: Snapshot): Promise<Readings[]> {
  if (!isList(plan)) return [await recall(plan, snapshot, 'staged')];
  const rule = stagedListRule(plan.layers);
  const reading = rule && (await readByRule(plan.job, rule, snapshot));
  return reading?.state === 'found' ? reading.rows : [];
}

async function servesAll(plan: Plan, stages: StageData[], served: Served): Promise<boolean> {
  const { job } = plan;
  if (served.length > MOST_SERVED || served.some(({ profile }) => profile !== job.run.request.profile)) return false;
  for (const { input, url, end } of served) {
    const page = await replay({ ...plan, job: { ...job, input, url, load: { ...job.load, input } } }, stages);
    if (page?.url !== end) return false;
  }
  return true;
}

/** The page that these stages end on. The run has its answer already, so nothing that goes wrong here may fail it. */
function replay(plan: Plan, stages: StageData[]): Promise<Snapshot | undefined> {
  const guide = new Guide(plan, undefined, stages);
  return playGuided(
    plan,
    guide,
    () => ['its last stage'],
    async ({ snapshot }) => snapshot,
  ).catch(() => undefined);
}

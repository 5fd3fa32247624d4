import { SitegraphError } from '../../contracts/failure.js';
import type { Json, JsonObject } from '../../contracts/json.js';
import { type Wanted, wantedBy } from '../../contracts/json-schema.js';
import { type FieldResults, hasState, valuesOf } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { noModel } from '../agent/consult.js';
import { planFields, schemaOfPlan } from '../agent/plan-fields.js';
import { Guide } from '../assist/guide.js';
import { RecordHarvest } from '../assist/harvest.js';
import { modelAccessOf, readable } from '../assist/model-access.js';
import { playbookPatchOf } from '../assist/playbook-lines.js';
import { objectiveOf } from '../assist/question.js';
import { patchPlaybook } from '../induce/playbook.js';
import { toResults } from '../ladder/accept.js';
import { guidedWrite } from '../ladder/guided-write.js';
import { keepModelWork } from '../ladder/learn-from.js';
import { readRecord } from '../ladder/read-record.js';
import { fullestPage } from '../ladder/rungs/model-read.js';
import { playGuided } from '../ladder/rungs/play-guided.js';
import { proven } from '../ladder/rungs/prove-stages.js';
import { outputsOf, writeOnce } from '../ladder/write.js';
import { verifiedValues } from '../learn/model/record-rules.js';
import { learnedStages, planOf } from '../reach/plan.js';
import { signedIn } from '../reach/session.js';
import type { Job } from '../run/job.js';
import type { Run } from '../run/run.js';
import { objectiveJob } from './ad-hoc.js';
import { resultOf, type TaskResult } from './task.js';

const RECIPE_VERSION = 1;

/** Any page, and a sentence or a schema: plan, reach, act if need be, read, and keep what would do it again. */
export async function runObjective(run: Run): Promise<TaskResult> {
  const url = checked(run);
  const { mode, allowWrites, learn = true } = run.request;
  const schema = run.request.schema ?? (await plannedSchema(run, url));
  const wanted = schema === undefined ? undefined : wantedBy(schema);
  const job = await objectiveJob(run, url, wanted);
  if (!run.deps.model && !(await isTaught(job))) throw noModel('An objective');
  const result = await (allowWrites ? change(job, wanted) : wanted ? read(job, wanted) : browse(job));
  if (wanted && run.request.schema === undefined && mode !== 'CONTENT' && result.output !== undefined) {
    const page = result.provenance?.[0]?.url ?? url;
    result.output = { ...accountOf(page, undefined), data: result.output };
  }
  return { ...result, recipe: learn && result.output !== undefined ? await recipeOf(job, schema) : undefined };
}

function checked({ request: { url, objective, schema, mode, allowWrites } }: Run): string {
  const fault = (cause: string, hint: string): SitegraphError => new SitegraphError('BAD_INPUT', cause, { hint });
  if (url === undefined) throw fault('The objective has no url.', 'Give the page to start from.');
  if (!objective?.trim() && (schema === undefined || allowWrites || mode === 'INTERACTIVE')) {
    throw fault('The objective is empty.', 'Say in a sentence what to do or to find.');
  }
  if (mode === 'CONTENT' && allowWrites)
    throw fault('CONTENT only reads, so it cannot have allowWrites.', 'Leave one of them out.');
  return url;
}

async function isTaught(job: Job): Promise<boolean> {
  const { layers, notes } = await planOf(job);
  return layers.length > 0 || notes.choices.length > 0;
}

/**
 * The schema that the sentence asks for. It is planned once, so that what is learned for it can be found again. Where
 * the values may lie behind steps, that is after the agent has first reached them.
 */
async function plannedSchema(run: Run, url: string): Promise<JsonObject | undefined> {
  const { mode, allowWrites } = run.request;
  if (!mode || allowWrites) return undefined;
  const job = await objectiveJob(run, url, undefined);
  const known = (await planOf(job)).notes.schema;
  if (known || mode !== 'CONTENT') return known;
  modelAccessOf(run, 'An objective');
  requireTier(run, 'MODEL');
  return planOn(job, await signedIn(job, (who) => fullestPage(who)));
}

async function planOn(job: Job, page: Snapshot): Promise<JsonObject> {
  const { run } = job;
  const schema = schemaOfPlan(await planFields(modelAccessOf(run), await readable(page), objectiveOf(job)));
  if (run.request.learn !== false) await run.deps.knowledge.layers.note(job, () => ({ schema }));
  return schema;
}

function requireTier(run: Run, tier: 'BROWSER' | 'MODEL' | 'AGENT'): void {
  if (!run.allows(tier) && !run.deps.model && tier !== 'BROWSER') throw noModel('This objective');
  run.require(tier, 'The objective');
}

async function read(job: Job, wanted: Wanted): Promise<TaskResult> {
  const outcome = await readRecord(job);
  if (outcome.state === 'failed') throw SitegraphError.from(outcome.failure);
  if (outcome.state === 'missing' && outcome.evidence) return { output: null, tier: 'AGENT' };
  if (outcome.state !== 'loaded') throw new SitegraphError('NOT_FOUND', `There is no page at ${job.url}.`);
  return recordResult(outcome.fields, wanted);
}

/** With no schema there is nothing to read, and the agent's account is the output. */
async function browse(job: Job): Promise<TaskResult> {
  const { run } = job;
  // Stages can do a thing again, but they cannot answer a question.
  const replays = run.request.mode === 'INTERACTIVE';
  const plan = await planOf(job);
  requireTier(run, replays && learnedStages(plan.layers).length ? 'BROWSER' : 'AGENT');
  const { guide, snapshot } = await signedIn(job, (who) => {
    const own = { ...plan, job: who };
    const guide = new Guide(own, run.deps.model && run.allows('AGENT') ? {} : undefined, replays);
    return playGuided(
      own,
      guide,
      () => ['the objective'],
      async ({ snapshot }) => ({ guide, snapshot }),
    );
  });
  const { achievement } = guide;
  const output = accountOf(snapshot.url, achievement);
  if (run.request.mode && achievement?.hasValues && !achievement.none) {
    const { output: data = null, ...result } = await readPlanned(job, guide, snapshot);
    return { ...result, output: { ...output, data }, tier: 'AGENT' };
  }
  if (!achievement?.none) await keepModelWork(job, await proven(plan, { snapshot, steps: guide.steps() }, []));
  return { output, tier: guide.consulted ? 'AGENT' : 'BROWSER' };
}

/** Plans a schema on the page that the agent reached, and reads it. The steps go to the operation that has this schema. */
async function readPlanned(bare: Job, guide: Guide, snapshot: Snapshot): Promise<TaskResult> {
  const wanted = wantedBy(await planOn(bare, snapshot));
  const job = await objectiveJob(bare.run, bare.url as string, wanted);
  const harvest = new RecordHarvest(job, wanted.fields);
  await harvest.read(snapshot);
  const { readings } = harvest;
  const steps = harvest.lacking() ? undefined : guide.steps();
  if (steps?.stages) {
    const stages = steps.stages.map((stage) => ({ ...stage, for: [job.operation.name] }));
    const work = { snapshot, steps: { ...steps, stages }, answers: { readings, pagesNeeded: 1 as const } };
    await keepModelWork(job, await proven(await planOf(job), work, [verifiedValues(readings)]));
  }
  return recordResult(
    toResults(job, readings, { tier: 'AGENT', url: snapshot.url, fetchedAt: snapshot.fetchedAt }),
    wanted,
  );
}

async function change(job: Job, wanted: Wanted | undefined): Promise<TaskResult> {
  requireTier(job.run, learnedStages((await planOf(job)).layers).length ? 'BROWSER' : 'AGENT');
  const written = await writeOnce(job, [
    { tier: 'BROWSER', applies: () => true, write: (plan) => guidedWrite(plan, false) },
  ]);
  const { url, tier, achievement } = written;
  if (!wanted) return { output: accountOf(url, achievement), tier };
  // It has an output even if no value could be read, so that a write which happened is never shown as FAILED.
  return { output: {}, ...recordResult(outputsOf(job, written), wanted), tier };
}

function accountOf(url: string, achievement: Guide['achievement']): JsonObject {
  const { summary = null, evidence = null, none } = achievement ?? {};
  return { url, summary, evidence, ...(none && { none }) };
}

function recordResult(fields: FieldResults, { bare }: Wanted): TaskResult {
  const [result, values] = [resultOf([fields]), valuesOf(fields)];
  if (result.failures.length && !hasState(fields, 'found')) return { failures: result.failures };
  return { ...result, output: bare ? (values[bare] ?? null) : values };
}

/** What the same request will go by next time. */
async function recipeOf(job: Job, schema: Json | undefined): Promise<Json> {
  const { operation, source, url } = job;
  const { layers } = await planOf(job);
  const stages = learnedStages(layers);
  const playbook = patchPlaybook(undefined, {
    title: source.name,
    ...playbookPatchOf(operation.name, objectiveOf(job), stages),
  });
  const recipe = {
    version: RECIPE_VERSION,
    url,
    objective: operation.objective,
    schema,
    stages,
    rules: layers.find(({ rules }) => rules)?.rules,
    playbook,
  };
  return JSON.parse(JSON.stringify(recipe));
}

import { SitegraphError } from '../../contracts/failure.js';
import type { Json, JsonObject } from '../../contracts/json.js';
import { type Wanted, wantedBy } from '../../contracts/json-schema.js';
import { type FieldResults, valuesOf } from '../../contracts/reading.js';
import { provenanceOf } from '../../contracts/run-provenance.js';
import { costliest } from '../../contracts/tier.js';
import { noModel } from '../agent/consult.js';
import { planFields, schemaOfPlan } from '../agent/plan-fields.js';
import { Guide } from '../assist/guide.js';
import { modelAccessOf } from '../assist/model-access.js';
import { readable } from '../assist/readable.js';
import { objectiveOf, teachingOf, topicOf, viewOf } from '../assist/topic.js';
import { patchPlaybook } from '../induce/playbook.js';
import { learnedStages } from '../knowledge/in-force.js';
import { teachingsOf } from '../knowledge/teachings.js';
import { toResults } from '../ladder/accept.js';
import { guidedWrite } from '../ladder/guided-write.js';
import { readRecord } from '../ladder/read-record.js';
import { playGuided } from '../ladder/rungs/guided-read.js';
import { bestPage } from '../ladder/rungs/page-reads.js';
import { playbookPatchOf } from '../learn/model/playbook-lines.js';
import { signedIn } from '../reach/session.js';
import { invalidate } from '../run/effect.js';
import type { Job } from '../run/job.js';
import type { Run } from '../run/run.js';
import type { TaskResult } from './index.js';
import { objectiveJob } from './objective-job.js';

const RECIPE_VERSION = 1;

/** Any page, and a sentence or a schema: plan, reach, act if need be, read, and keep what would do it again. */
export async function runObjective(run: Run): Promise<TaskResult> {
  const url = checked(run);
  const { mode, allowWrites, learn = true } = run.request;
  const schema = run.request.schema ?? (mode === 'CONTENT' ? await plannedSchema(run, url) : undefined);
  const wanted = schema === undefined ? undefined : wantedBy(schema);
  const job = await objectiveJob(run, url, wanted);
  if (!run.deps.model && !(await isTaught(job))) throw noModel('An objective');
  const result = await (allowWrites ? change(job, wanted) : wanted ? read(job, wanted) : browse(job));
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
  const views = await Promise.all((['static', 'rendered', 'staged'] as const).map((view) => teachingOf(job, view)));
  return views.some(Boolean);
}

/** The schema that the sentence asks for. It is planned once, so that what is learned for it can be found again. */
async function plannedSchema(run: Run, url: string): Promise<JsonObject> {
  const job = await objectiveJob(run, url, undefined);
  const known = (await teachingOf(job, 'static'))?.plan;
  if (known) return known;
  const access = modelAccessOf(run, 'An objective');
  requireTier(run, 'MODEL');
  const plan = schemaOfPlan(
    await planFields(access, await readable(await signedIn(job, () => bestPage(job))), objectiveOf(job)),
  );
  if (run.request.learn !== false)
    await teachingsOf(run.deps).keep(topicOf(job, 'static').key, (old) => ({ ...old, plan }));
  return plan;
}

function requireTier(run: Run, tier: 'BROWSER' | 'MODEL' | 'AGENT'): void {
  if (run.allows(tier)) return;
  if (!run.deps.model && tier !== 'BROWSER') throw noModel('This objective');
  throw new SitegraphError(
    'BUDGET',
    `The objective needs the tier ${tier}, and the policy stops at ${run.policy.maxTier}.`,
    { hint: 'Raise maxTier.' },
  );
}

async function read(job: Job, wanted: Wanted): Promise<TaskResult> {
  const outcome = await readRecord(job);
  if (outcome.state === 'failed') throw SitegraphError.from(outcome.failure);
  if (outcome.state !== 'loaded') throw new SitegraphError('NOT_FOUND', `There is no page at ${job.url}.`);
  return resultOf(outcome.fields, wanted);
}

/** With no schema there is nothing to read, and the agent's account is the output. */
async function browse(job: Job): Promise<TaskResult> {
  const { run } = job;
  // Stages can do a thing again, but they cannot answer a question.
  const replays = run.request.mode === 'INTERACTIVE';
  requireTier(run, replays && (await learnedStages(job)).length ? 'BROWSER' : 'AGENT');
  const guide = await Guide.of(job, run.deps.model && run.allows('AGENT') ? {} : undefined, replays);
  const { url } = await signedIn(job, () =>
    playGuided(
      job,
      guide,
      () => ['the objective'],
      async ({ snapshot }) => snapshot,
    ),
  );
  await guide.learn();
  return { output: accountOf(url, guide.achievement), tier: guide.consulted ? 'AGENT' : 'BROWSER' };
}

async function change(job: Job, wanted: Wanted | undefined): Promise<TaskResult> {
  requireTier(job.run, (await learnedStages(job)).length ? 'BROWSER' : 'AGENT');
  try {
    const { readings, achievement, ...origin } = await signedIn(job, () => guidedWrite(job, false));
    if (!wanted) return { output: accountOf(origin.url, achievement), tier: origin.tier };
    const unset = Object.fromEntries(wanted.fields.map(({ name }) => [name, { state: 'absent' as const }]));
    // It has an output even if no value could be read, so that a write which happened is never shown as FAILED.
    return { output: {}, ...resultOf(toResults(job, { ...unset, ...readings }, origin), wanted), tier: origin.tier };
  } finally {
    if (job.run.state.effectStarted) await invalidate(job);
  }
}

function accountOf(url: string, achievement: Guide['achievement']): Json {
  return { url, summary: achievement?.summary ?? null, evidence: achievement?.evidence ?? null };
}

function resultOf(fields: FieldResults, { bare }: Wanted): TaskResult {
  const results = Object.values(fields);
  const failures = results.flatMap((result) => (result.state === 'failed' ? result.failure : []));
  if (failures.length && !results.some(({ state }) => state === 'found')) return { failures };
  const values = valuesOf(fields);
  const tier = costliest(results.flatMap((result) => ('from' in result ? result.from.tier : [])));
  return { output: bare ? (values[bare] ?? null) : values, failures, tier, provenance: provenanceOf(fields) };
}

/** What the same request will go by next time. */
async function recipeOf(job: Job, schema: Json | undefined): Promise<Json> {
  const { operation, source, snapshot, url } = job;
  const stages = await learnedStages(job);
  const teaching = await teachingOf(job, snapshot ? viewOf(snapshot) : 'staged');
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
    rules: teaching?.rules[0],
    playbook,
  };
  return JSON.parse(JSON.stringify(recipe));
}

import type { Answer } from '../../contracts/doubt.js';
import { entryOf } from '../../contracts/entry-of.js';
import type { Readings } from '../../contracts/reading.js';
import type { Recipe } from '../../contracts/recipe.js';
import type { Layer } from '../../contracts/revision.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { StageData } from '../../contracts/steps.js';
import { againstRow } from '../induce/compare.js';
import type { InForce } from '../knowledge/layers.js';
import type { Memory } from '../knowledge/memory.js';
import type { LearnedLayer, Notes } from '../knowledge/stored-layer.js';
import { answered, answerLayerIn } from '../read/answered.js';
import { fieldsToLearn, ROWS } from '../read/lesson.js';
import { type Reader, readerOf } from '../read/reader.js';
import { revised } from '../read/revised-reader.js';
import { type Job, ownerOf } from '../run/job.js';
import type { Run } from '../run/run.js';
import { type Staging, stagingOf } from './stages/cast.js';

/** How one job is read just now. It holds what is known, and making it neither fetches nor learns. */
export interface Plan extends Staging {
  readonly job: Job;
  readonly reader: Reader;
  /** The changes in force over the recipe and the selectors, newest first. */
  readonly layers: Layer[];
  /** What has been answered about the pages that this job may see. */
  readonly answers: Answer[];
  /** Some answers have yet to be learned. */
  readonly hasUntaught: boolean;
  readonly notes: Notes;
  readonly memory: Memory;
  /** The fields that the examples have yet to teach; for a list, ROWS. */
  readonly toLearn: string[];
}

/** A learning that left fields unlearned, or met an outage, is done again after this long. */
const RELEARN_MS = 600_000;

/** Asked for once in a run. Whoever changes how a source is read advances its generation. */
const generations = new WeakMap<Run, Promise<number>>();

/** With the given recipe, with none for `null`, or else with the one in force. */
export async function planOf(job: Job, given?: Recipe | null): Promise<Plan> {
  const { run, source, operation } = job;
  const { knowledge } = run.deps;
  const generation = await entryOf(generations, run, () => run.deps.generations.current(source.name));
  const [inForce, staging] = await Promise.all([knowledge.layers.inForce(job, generation), stagingOf(job)]);
  const memory = await knowledge.examples.memoryOf(ownerOf(job), answerLayerIn(inForce.layers));
  const { notes, warnings, learns, untaught } = inForce;
  const answers = inForce.answers.filter(({ profile }) => profile === undefined || profile === run.request.profile);
  for (const warning of warnings) run.warn(warning);
  const learned = given === undefined ? recipeIn(inForce, run) : (given ?? undefined);
  const { recipe, layers } = answered({ recipe: learned, layers: inForce.layers });
  const isUnlearned = learns && !recipe && given !== null;
  const toLearn = !isUnlearned
    ? []
    : operation.kind === 'list'
      ? [ROWS]
      : fieldsToLearn(source, operation).map(({ name }) => name);
  const known = { layers, answers, hasUntaught: untaught !== undefined, notes, memory, toLearn };
  return { job, reader: readerFor(job, recipe, layers), ...known, ...staging };
}

export function readerFor(job: Job, recipe: Recipe | undefined, layers: Layer[]): Reader {
  const { source, operation, load } = job;
  const reader = revised(job, readerOf(source, operation, recipe), layers);
  const { row } = load;
  if (!row || !recipe) return reader;
  const record = (snapshot: Snapshot): Readings =>
    againstRow(reader.record(snapshot), row, operation.shape.fields, snapshot.url);
  return { ...reader, record };
}

/** How the job would be read with one more layer, which is not stored. */
export function withChange(plan: Plan, change: Layer): Plan {
  const { job } = plan;
  const { recipe, layers } = answered({ recipe: plan.reader.recipe, layers: [change, ...plan.layers] });
  return { ...plan, layers, reader: revised(job, readerOf(job.source, job.operation, recipe), layers) };
}

/** The same recipe, with the layers that are in force now. */
export function replan({ reader, toLearn, job: own }: Plan, job = own): Promise<Plan> {
  return planOf(job, reader.recipe ?? (toLearn.length ? undefined : null));
}

export function recipeIn({ filed, learned }: InForce, run: Run): Recipe | undefined {
  return filed ?? learned.find((layer) => isUsable(layer, run))?.recipe;
}

export function isUsable({ recipe, at, hindered, profile }: LearnedLayer, run: Run): boolean {
  if (profile !== undefined && profile !== (run.request.profile ?? '')) return false;
  if (hindered === 'policy' && run.policy.maxFetches === undefined && run.allows('BROWSER')) return false;
  const isSettled = !recipe.unlearned?.length && hindered !== 'outage';
  return isSettled || at > run.deps.clock() - RELEARN_MS;
}

/** The stages that an agent last taught, until they are promoted to files. */
export function learnedStages(layers: Layer[]): StageData[] {
  return layers.find(({ stages }) => stages)?.stages ?? [];
}

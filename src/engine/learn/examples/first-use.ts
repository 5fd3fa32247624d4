import { explain, named } from '../../../contracts/failure.js';
import { type Recipe, ruledFields } from '../../../contracts/recipe.js';
import { operationKey } from '../../knowledge/shelf.js';
import type { LearnedLayer } from '../../knowledge/stored-layer.js';
import { planOf, recipeIn } from '../../reach/plan.js';
import { type Job, nameOf } from '../../run/job.js';
import { afterLearning } from './after-learning.js';
import type { Learned } from './learned.js';
import { Learner } from './learner.js';

/** Learns the operation's recipe from its examples, once for all who ask meanwhile. */
export function learnRecipe(job: Job): Promise<Recipe> {
  const { run, source, batch } = job;
  const { layers } = run.deps.knowledge;
  batch.learning ??= run.holding(`learn/${source.name}`, async () => {
    layers.reload(operationKey(job));
    const inForce = await layers.inForce(job);
    const isOwn = ({ profile }: LearnedLayer): boolean =>
      profile === undefined || profile === (run.request.profile ?? '');
    return recipeIn(inForce, run) ?? learn(job, inForce.learned.find(isOwn)?.recipe);
  });
  return batch.learning;
}

export function keepRecipe(job: Job, recipe: Recipe, hindered?: LearnedLayer['hindered']): Promise<void> {
  const { deps, request } = job.run;
  const profile = recipe.unlearned?.length ? (request.profile ?? '') : undefined;
  return deps.knowledge.layers.keepRecipe(operationKey(job), {
    cause: 'examples',
    recipe,
    at: deps.clock(),
    hindered,
    profile,
  });
}

async function learn(job: Job, earlier: Recipe | undefined): Promise<Recipe> {
  const { run, source, operation, batch } = job;
  run.signal.throwIfAborted();
  const leads = batch.jobs.flatMap(({ url, load }) => (url ? { url, row: load.row } : []));
  const learner = new Learner(job, source, 'quick', { operation, leads });
  let learned: Learned;
  try {
    learned = await learner.learn(operation);
  } catch (error) {
    if (!earlier || run.signal.aborted) throw error;
    await keepRecipe(job, earlier, 'outage');
    return earlier;
  }
  const fresh = learner.recipeOf(operation, learned);
  // An example's values go out of date, which must not cost the rules that they once taught.
  const recipe = earlier && ruledFields(earlier).length > ruledFields(fresh).length ? earlier : fresh;

  for (const [other, result] of learner.finished) {
    const taught = learner.jobOf(other);
    const { filed, learned: known } = await run.deps.knowledge.layers.inForce(taught);
    // What was learned on the way must not take the place of a recipe that is already there.
    if (other !== operation && (filed || known.length)) continue;
    // What one caller's policy kept from being learned must not be held against the next caller.
    if (result.wantsBrowser && !run.allows('BROWSER')) continue;
    const kept = other === operation ? recipe : learner.recipeOf(other, result);
    await keepRecipe(taught, kept, learner.hindrance());
    await afterLearning(
      await planOf(taught, kept),
      result.pages.map(({ snapshot }) => snapshot),
      learner.pagesOf(other),
    );
  }
  for (const doubt of learned.doubts)
    run.warn({ code: 'UNVERIFIED', field: doubt.field, message: explain(named(nameOf(job), doubt)) });
  return recipe;
}

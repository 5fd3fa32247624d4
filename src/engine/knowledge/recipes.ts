import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { explain, failureOf, SitegraphError } from '../../contracts/failure.js';
import { parseRecipe, Recipe, ruledFields } from '../../contracts/recipe.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Operation, Source } from '../../contracts/source.js';
import { collection } from '../../store/collection.js';
import type { Learned } from '../learn/examples/learned.js';
import type { Pages } from '../reach/pages.js';
import { lessonOf } from '../read/lesson.js';
import { shared } from '../run/deps.js';
import { type Job, nameOf } from '../run/job.js';
import type { Run } from '../run/run.js';

/** A learning that left fields unlearned is done again after this long, in case the page was at fault. */
const RETRY_MS = 600_000;

const Kept = z.object({
  recipe: Recipe,
  at: z.number(),
  /** Why it was not checked as it would have been. It is learned again once that no longer holds. */
  hindered: z.enum(['policy', 'outage']).optional(),
});
type Kept = z.infer<typeof Kept>;

const recipesOf = shared(({ store }) => ({
  stored: collection(store.records, { name: 'recipes', schema: Kept }),
  known: new Map<string, Kept>(),
}));

/** By the jobs of one attempt. What it learned stays with it, failed or not, and so do the pages that it fetched. */
const attempts = new WeakMap<Job[], { recipe: Promise<Recipe>; pages?: Pages; operation: Operation }>();
const keys = new WeakMap<Operation, string>();

export function recipePath(operation: Pick<Operation, 'name'>): string {
  return join('recipes', `${operation.name}.json`);
}

/** The recipe in the site's folder, up to date or not. Throws UNREADABLE for a damaged one. */
export async function recipeInFolder({ folder }: Source, operation: Operation): Promise<Recipe | undefined> {
  if (!folder) return undefined;
  const path = join(folder, recipePath(operation));
  try {
    return parseRecipe(await readFile(path, 'utf8'), path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

/** The operation's recipe: from its folder, from the store, or learned now, once for all who ask meanwhile. */
export async function recipeFor(job: Job): Promise<Recipe> {
  const recipe = await knownOrLearned(job);
  const [cause] = recipe.unlearned ?? [];
  // With no way to its rows, a list's page is not worth a visit.
  if (job.operation.kind === 'list' && !recipe.rows && cause) throw SitegraphError.from(cause);
  return recipe;
}

async function knownOrLearned(job: Job): Promise<Recipe> {
  const { run, source, operation, batch } = job;
  const key = keyOf(source, operation);
  const { known } = recipesOf(run.deps);
  const ready = usable(known.get(key), run) ?? usable(known.get(ownKey(key, run)), run);
  if (ready) return ready;
  let attempt = attempts.get(batch);
  if (attempt?.operation !== operation) {
    attempt = { operation, recipe: obtain(job, key) };
    attempts.set(batch, attempt);
  }
  return attempt.recipe;
}

/** The job's static page, if learning has just fetched it. */
export function fetchedWhileLearning({ batch, url }: Job): Promise<Snapshot | undefined> | undefined {
  return url === undefined ? undefined : attempts.get(batch)?.pages?.fetched(url);
}

/** Keeps a recipe for later runs. One with faults stays with its profile, whose page its messages quote. */
export async function keepRecipe(
  run: Run,
  source: Source,
  operation: Operation,
  recipe: Recipe,
  hindered?: Kept['hindered'],
): Promise<void> {
  const { stored, known } = recipesOf(run.deps);
  const key = recipe.unlearned?.length ? ownKey(keyOf(source, operation), run) : keyOf(source, operation);
  const kept = { recipe: run.deps.credentials.redact(recipe), at: run.deps.clock(), hindered };
  known.set(key, kept);
  await stored.put(key, kept);
}

function keyOf(source: Source, operation: Operation): string {
  if (!keys.has(operation))
    keys.set(operation, `${source.name}/${operation.name}/${lessonOf(source, operation)}/${source.origin}`);
  return keys.get(operation) as string;
}

function ownKey(key: string, run: Run): string {
  return `${key} as ${run.request.profile ?? ''}`;
}

function usable(kept: Kept | undefined, run: Run): Recipe | undefined {
  if (!kept || (kept.hindered === 'policy' && run.policy.maxFetches === undefined && run.allows('BROWSER')))
    return undefined;
  const isSettled = !kept.recipe.unlearned?.length && kept.hindered !== 'outage';
  return isSettled || kept.at > run.deps.clock() - RETRY_MS ? kept.recipe : undefined;
}

async function obtain(job: Job, key: string): Promise<Recipe> {
  const { run, source } = job;
  const { stored, known } = recipesOf(run.deps);
  const written = await currentFile(job);
  if (written) {
    known.set(key, { recipe: written, at: Number.POSITIVE_INFINITY });
    return written;
  }
  const lookUp = async (): Promise<Recipe | undefined> => {
    for (const each of [key, ownKey(key, run)]) {
      const kept = known.get(each) ?? (await stored.get(each));
      if (kept) known.set(each, kept);
      if (usable(kept, run)) return kept?.recipe;
    }
    return undefined;
  };
  return (
    (await lookUp()) ?? run.deps.locks.hold(`learn/${source.name}`, async () => (await lookUp()) ?? learn(job, key))
  );
}

/** A file that cannot be used is worth a warning, not a failure: the examples can still be learned. */
async function currentFile({ run, source, operation }: Job): Promise<Recipe | undefined> {
  try {
    const recipe = await recipeInFolder(source, operation);
    if (!recipe || recipe.lesson === lessonOf(source, operation)) return recipe;
    const message = `${recipePath(operation)} of ${source.name} was learned for other fields or examples, and is not used. Run: sitegraph learn ${source.name}`;
    run.warn({ code: 'STALE_RECIPE', message });
  } catch (error) {
    run.warn({ code: 'STALE_RECIPE', message: explain(failureOf(error)) });
  }
  return undefined;
}

async function learn(job: Job, key: string): Promise<Recipe> {
  const { run, source, operation, batch } = job;
  run.signal.throwIfAborted();
  const [{ Teacher }, { afterLearning }] = await Promise.all([
    import('../learn/examples/teacher.js'),
    import('../learn/examples/after-learning.js'),
  ]);
  const leads = batch.flatMap(({ url, load }) => (url ? { url, row: load.row } : []));
  const teacher = new Teacher(job, source, 'quick', { operation, leads });
  const { known } = recipesOf(run.deps);
  const earlier = (known.get(key) ?? known.get(ownKey(key, run)))?.recipe;
  let learned: Learned;
  try {
    learned = await teacher.learn(operation);
  } catch (error) {
    if (!earlier || run.signal.aborted) throw error;
    await keepRecipe(run, source, operation, earlier, 'outage');
    return earlier;
  }
  const recipe = better(teacher.recipeOf(operation, learned), earlier);
  Object.assign(attempts.get(batch) ?? {}, { pages: teacher.pagesOf(operation) });
  for (const [other, result] of teacher.finished) {
    // What was learned on the way must not take the place of a recipe that is already there.
    const isThere =
      other !== operation && (known.has(keyOf(source, other)) || (await currentFile({ ...job, operation: other })));
    const kept = other === operation ? recipe : teacher.recipeOf(other, result);
    if (isThere || !isWorthKeeping(result, run)) continue;
    await keepRecipe(run, source, other, kept, teacher.hindrance());
    const taught = teacher.jobOf(other);
    // It reads with this recipe, and must never wait for the lock that is held here.
    attempts.set(taught.batch, { operation: other, recipe: Promise.resolve(kept) });
    await afterLearning(
      taught,
      result.pages.map(({ snapshot }) => snapshot),
      teacher.pagesOf(other),
    );
  }
  for (const { field, message, hint } of learned.doubts) {
    run.warn({
      code: 'UNVERIFIED',
      field,
      message: explain({ code: 'DRIFT', message: `${nameOf(job)}: ${message}`, hint }),
    });
  }
  return recipe;
}

/** An example's values go out of date, which must not cost the rules that they once taught. */
function better(recipe: Recipe, earlier: Recipe | undefined): Recipe {
  return earlier && ruledFields(earlier).length > ruledFields(recipe).length ? earlier : recipe;
}

/** What one caller's policy kept from being learned must not be held against the next caller. */
function isWorthKeeping({ wantsBrowser }: Learned, run: Run): boolean {
  return !wantsBrowser || run.allows('BROWSER');
}

import { z } from 'zod';
import { Doubt } from '../../contracts/doubt.js';
import { FAILURES, type Failure, failureOf, SitegraphError } from '../../contracts/failure.js';
import type { OperationReport } from '../../contracts/learning.js';
import type { Readings } from '../../contracts/reading.js';
import { formatRecipe, type Recipe, ruledFields } from '../../contracts/recipe.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { type Operation, type Source, sourceNamed } from '../../contracts/source.js';
import { recipeInFolder, recipePath } from '../knowledge/recipe-files.js';
import { raiseDoubts } from '../learn/answers/raise.js';
import { inTurn, teachAgain } from '../learn/answers/teach.js';
import { readPage } from '../learn/examine.js';
import { afterLearning } from '../learn/examples/after-learning.js';
import { keepRecipe } from '../learn/examples/first-use.js';
import { leadsInRows } from '../learn/examples/leads.js';
import { Learner } from '../learn/examples/learner.js';
import { fieldReports, summaryOf } from '../learn/examples/report.js';
import { fixtureFiles, readingOf } from '../learn/fixture.js';
import { mayRenderMore } from '../page/shell.js';
import { cheapestPage } from '../reach/cheapest-page.js';
import { type Plan, planOf } from '../reach/plan.js';
import { accessFor } from '../reach/session.js';
import { answerLayerIn } from '../read/answered.js';
import { isCurrent, learnsFromExamples, pageOperationsOf } from '../read/lesson.js';
import { readerOf } from '../read/reader.js';
import { revised } from '../read/revised-reader.js';
import { ownerOf } from '../run/job.js';
import type { Run } from '../run/run.js';
import type { TaskResult } from './task.js';

const FIXTURES = 5;
/** The operations to learn, where that is not all. */
const Only = z.array(z.string()).optional();

/** Learns a source's operations anew. It writes no file: its reports hold them, for `sitegraph learn` to save. */
export async function runLearn(run: Run): Promise<TaskResult> {
  const source = sourceNamed(run.deps.catalog, run.request.source);
  const learner = new Learner({ run, access: await accessFor(run, source) }, source, 'thorough');
  const reports: OperationReport[] = [];
  const only = Only.parse(run.request.attachment);
  for (const operation of pageOperationsOf(source).filter(({ name }) => only?.includes(name) ?? true)) {
    try {
      reports.push(await learnOne(run, learner, source, operation));
    } catch (error) {
      run.signal.throwIfAborted();
      const failures = [failureOf(error)];
      reports.push({
        name: operation.name,
        summary: 'not learned',
        fields: [],
        failures,
        doubts: [],
        questions: [],
        files: {},
      });
    }
  }
  // What older rules read must not outlive them.
  await run.deps.generations.advance(source.name);
  const output = reports.map(({ name, summary }) => ({ name, summary }));
  return {
    output,
    detail: run.deps.credentials.redact(reports, source.origin),
    failures: reports.flatMap(({ failures }) => failures),
  };
}

async function learnOne(run: Run, learner: Learner, source: Source, operation: Operation): Promise<OperationReport> {
  const learned = learnsFromExamples(source, operation) ? await learner.learn(operation) : undefined;
  const recipe = learned && learner.recipeOf(operation, learned);
  const reader = readerOf(source, operation, recipe);
  const pages = learned?.pages.map(({ snapshot }) => snapshot) ?? (await selectorPages(learner, operation));
  const readable = operation.kind === 'list' && recipe && !recipe.rows ? [] : pages;
  const job = learner.jobOf(operation);
  const isSaved = !recipe || (ruledFields(recipe).length > 0 && !(await isWorse(source, operation, recipe)));
  if (recipe && isSaved) await keepRecipe(job, recipe);
  if (isSaved && (await run.deps.knowledge.layers.inForce(job)).answers.length) await inTurn(job, teachAgain, recipe);
  const report = await reportOn(await planOf(job, recipe ?? null), readable, learned?.doubts ?? [], isSaved);
  if (!isSaved) return { ...report, summary: 'not saved' };
  const plan = await planOf(job, recipe ?? null);
  await afterLearning(plan, readable, learner.pagesOf(operation));
  const why = operation.api || operation.batch || plan.isStaged ? undefined : 'no API: its scripts fetched nothing';
  const api = readable.some(({ rendered }) => rendered) ? (plan.memory.api.verdict ?? why) : undefined;

  // The first pages are the examples', and the last those that the rules never saw.
  const saved = readable.length > FIXTURES ? [...readable.slice(0, 2), ...readable.slice(2 - FIXTURES)] : readable;
  const fixtures = saved.flatMap((page, index) =>
    Object.entries(fixtureFiles(`${operation.name}-${index + 1}`, operation, reader, page, run.deps.credentials)),
  );
  const files = Object.fromEntries(fixtures.map(([name, text]) => [`fixtures/${name}`, text]));
  return { ...report, api, files: { ...(recipe && { [recipePath(operation)]: formatRecipe(recipe) }), ...files } };
}

/** What the recipe and the answers read on these pages. Its doubts are raised only if the recipe is to be used. */
async function reportOn(
  known: Plan,
  pages: Snapshot[],
  warnings: Failure[],
  isSaved: boolean,
): Promise<OperationReport> {
  const { job, reader, layers } = known;
  const answered = answerLayerIn(layers);
  const plan = {
    ...known,
    reader: revised(job, readerOf(job.source, job.operation, reader.recipe), answered ? [answered] : []),
  };
  const rows: Readings[] = [];
  for (const snapshot of pages) {
    const read = await readPage(plan, snapshot);
    rows.push(...(isSaved ? await raiseDoubts(plan, snapshot, read) : read).rows);
  }
  const open = isSaved ? (await job.run.deps.knowledge.doubts.of(ownerOf(job))).filter(({ settled }) => !settled) : [];
  // A question says more than a warning of the same thing, and an answer makes it needless.
  const isAsked = ({ field = '' }: Failure): boolean =>
    open.some((doubt) => doubt.field === field) || Boolean(answered?.overrules?.includes(field));
  return {
    name: job.operation.name,
    summary: summaryOf(job.operation, reader.recipe),
    fields: fieldReports(plan, rows),
    failures: reader.recipe?.unlearned ?? [],
    doubts: warnings.filter((warning) => !isAsked(warning)),
    questions: open.map((doubt) => Doubt.parse(doubt)),
    files: {},
  };
}

/** An example's values go out of date, which must not cost the rules that they once taught. */
async function isWorse(source: Source, operation: Operation, recipe: Recipe): Promise<boolean> {
  const old = await recipeInFolder(source, operation).catch((error) => {
    if (error instanceof SitegraphError && /newer/.test(error.message)) throw error;
  });
  if (!old || !isCurrent(old, { source, operation })) return false;
  return !!recipe.unlearned?.length && ruledFields(old).length > ruledFields(recipe).length;
}

/** Pages on which to hold an author's selectors to what they read today. */
async function selectorPages(learner: Learner, operation: Operation): Promise<Snapshot[]> {
  const { examples, url, render, shape } = operation;
  const known = [...examples.flatMap((example) => example.url ?? []), ...(url && !url.includes('{') ? [url] : [])];
  const urls = known.length
    ? [...new Set(known)]
    : leadsInRows(await learner.rowsOf(operation), shape)
        .slice(0, 3)
        .map((lead) => lead.url);
  const pages = learner.pagesOf(operation);
  const reader = readerOf(learner.source, operation);
  const reads = (snapshot: Snapshot): boolean => {
    try {
      return !Object.keys(readingOf(reader, operation, snapshot).failures).length;
    } catch (error) {
      if (FAILURES[failureOf(error).code].climb) return false;
      throw error;
    }
  };
  async function pageAt(address: string): Promise<Snapshot> {
    const get = (rendered: boolean): Promise<Snapshot> => pages.get(address, rendered, render ? undefined : reads);
    return (await cheapestPage(get, (page) => !reads(page) && mayRenderMore(page), render)).last;
  }
  return Promise.all(urls.map(pageAt));
}

import type { Answer } from '../../../contracts/doubt.js';
import { explain, FAILURES, failureOf, SitegraphError } from '../../../contracts/failure.js';
import { stableJson } from '../../../contracts/json.js';
import type { Recipe } from '../../../contracts/recipe.js';
import type { Change, Revision } from '../../../contracts/revision.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { MOST_ANSWERS } from '../../knowledge/answers.js';
import { operationKey } from '../../knowledge/shelf.js';
import { isRevision } from '../../knowledge/stored-layer.js';
import { Pages } from '../../reach/pages.js';
import { type Plan, planOf } from '../../reach/plan.js';
import { answerLayerIn } from '../../read/answered.js';
import { type Job, nameOf, ownerOf } from '../../run/job.js';
import { readToRemember } from '../examine.js';
import { remember } from '../memory/remember.js';
import { revise } from '../revise.js';
import { type Lesson, lessonOn, lessonsOf } from './lessons.js';
import { reviewDoubts } from './raise.js';
import { checkValues, contradiction, notOnPage, opposed, unlearnable } from './refusals.js';
import { relearn } from './relearn.js';

/** How many remembered pages show which of a record's rules hold beyond the examples. */
const SIBLINGS = 3;

/** Answers are taught one at a time, each with the rules and the answers that are in force by then. */
export function inTurn<Result>(job: Job, work: (plan: Plan) => Promise<Result>, recipe?: Recipe): Promise<Result> {
  const { knowledge } = job.run.deps;
  return job.run.holding(`answer/${operationKey(job)}`, async () => {
    knowledge.layers.reload(operationKey(job));
    return work(await planOf({ ...job, load: { ...job.load, row: undefined } }, recipe));
  });
}

/** Makes an answer a further example. Throws BAD_INPUT, having changed nothing, if it cannot be one. Call it `inTurn`. */
export async function teach(plan: Plan, pages: Pages, answer: Answer, snapshot: Snapshot): Promise<Revision> {
  const { job } = plan;
  const { knowledge, credentials } = job.run.deps;
  const revisions = (await knowledge.layers.history(operationKey(job))).filter(isRevision);
  const given = revisions.filter((each) => each.answer !== undefined && each.status === 'ACTIVE');
  const same = given.find((each) => each.answer === answer.id);
  if (same) return same;
  if (given.length >= MOST_ANSWERS) {
    throw new SitegraphError('TOO_LARGE', `${nameOf(job)} has ${MOST_ANSWERS} answers, and the store keeps no more.`, {
      hint: `To move them to its folder, run: sitegraph promote ${job.source.name}`,
    });
  }
  const lesson = lessonOn(snapshot, answer);
  await checkValues(plan, lesson);
  const absence = await notOnPage(plan, lesson);
  if (absence) throw absence;

  const all = await lessonsOf(plan, pages, snapshot.rendered, snapshot);
  const siblings = await siblingsOf(plan, pages, snapshot.rendered);
  // A model's answers give way to a person's that cannot be learned beside them.
  const binding = all.filter((other) => answer.byModel || !other.answer?.byModel);
  const clash = await opposed(plan, lesson, binding);
  if (clash) throw contradiction(plan, lesson, clash.other, revisions, clash.field);
  const withAll = (await opposed(plan, lesson, all)) ? undefined : await relearn(plan, [...all, lesson], siblings);
  const others = withAll ? all : binding;
  const overruled = all.filter((other) => !others.includes(other)).map((other) => other.answer?.id);
  const change = overruled.length ? await relearn(plan, [...others, lesson], siblings) : withAll;
  if (!change) {
    const other = (await relearn(plan, [lesson])) && (await firstClash(plan, lesson, others));
    throw other ? contradiction(plan, lesson, other, revisions) : unlearnable(plan, lesson);
  }

  const { answers } = await knowledge.layers.inForce(job);
  const ids = answers.map(({ id }) => id).filter((id) => !overruled.includes(id) && id !== answer.id);
  await knowledge.answers.keep(
    job,
    credentials.redact(answer),
    snapshot,
    given.flatMap((each) => each.answer ?? []),
  );
  const who = answer.byModel ? `The model ${job.run.deps.model?.name}` : 'A person';
  const revision = await revise(job, {
    ...change,
    answer: answer.id,
    answers: [...ids, answer.id],
    evidence: [`${who} said what ${snapshot.url} shows.`, evidenceOf(others)],
    over: plan.reader.recipe,
  });
  for (const each of given) if (overruled.includes(each.answer)) await knowledge.review.setStatus(each, 'ROLLED_BACK');
  await takeEffect(job, [...others, lesson]);
  return revision;
}

async function firstClash(plan: Plan, lesson: Lesson, others: Lesson[]): Promise<Lesson | undefined> {
  for (const other of others) if (!(await relearn(plan, [other, lesson]))) return other;
  return others.at(-1);
}

/** For when no layer has all the answers: `examples.json` has changed, the source was edited, or one was rolled back. */
export async function withAnswersTaught({ job }: Plan): Promise<Plan> {
  await inTurn(job, async (plan) => plan.hasUntaught && teachAgain(plan));
  return planOf(job);
}

/** Learns from all the answers that count. If that fails, it is noted, and costs later reads a warning and no further try. */
export async function teachAgain(plan: Plan): Promise<void> {
  const { job } = plan;
  const { knowledge, clock } = job.run.deps;
  const { answers, layers, untaught = '' } = await knowledge.layers.inForce(job);
  const pages = new Pages(job);
  const rendered = job.operation.render || plan.reader.recipe?.reach.tier === 'BROWSER';
  const views = rendered || !plan.reader.renderedOnly.length ? [rendered] : [false, true];
  let why = 'no rule gives all of them and the examples';
  let retry = false;
  try {
    for (const isRendered of views) {
      const lessons: Lesson[] = [];
      for (const lesson of await lessonsOf(plan, pages, isRendered))
        if (!lesson.answer || (await passes(checkValues(plan, lesson)))) lessons.push(lesson);
      if (!lessons.some(({ answer }) => answer)) why = 'their pages no longer show them';
      const change =
        lessons.some(({ answer }) => answer) &&
        (await relearn(plan, lessons, await siblingsOf(plan, pages, isRendered)));
      if (!change) continue;
      const ids = answers.map(({ id }) => id);
      const waysOf = ({ rows, rules, answers: from }: Partial<Change> = {}): string => stableJson([rows, rules, from]);
      if (waysOf(answerLayerIn(layers)) === waysOf({ ...change, answers: ids })) return;
      await revise(job, { ...change, answers: ids, evidence: [evidenceOf(lessons)], over: plan.reader.recipe });
      return await takeEffect(job, lessons);
    }
  } catch (error) {
    job.run.signal.throwIfAborted();
    const failure = failureOf(error);
    why = explain(failure).replace(/\.$/, '');
    retry = !FAILURES[failure.code].climb;
  }
  const message = `${nameOf(job)} is read without ${answerLayerIn(plan.layers) ? 'some of ' : ''}its answers, since ${why}. See them in examples.json, and with: sitegraph revisions --source ${job.source.name}`;
  await knowledge.layers.note(job, () => ({
    untaught: { answers: untaught, message, at: retry ? clock() : undefined },
  }));
}

async function passes(check: Promise<void>): Promise<boolean> {
  try {
    await check;
    return true;
  } catch (error) {
    if (error instanceof SitegraphError) return false;
    throw error;
  }
}

function evidenceOf(lessons: Lesson[]): string {
  const answers = lessons.filter(({ answer }) => answer).length;
  const count = (some: number, what: string): string => `${some} ${what}${some === 1 ? '' : 's'}`;
  return `The rules also give ${count(lessons.length - answers, 'example')} and ${count(answers, 'earlier answer')}.`;
}

async function siblingsOf({ job, memory }: Plan, pages: Pages, rendered: boolean): Promise<Snapshot[]> {
  const urls = job.operation.kind === 'list' ? [] : memory.pages.slice(0, SIBLINGS).map(({ url }) => url);
  const found = await Promise.all(urls.map((url) => pages.ifAny(() => pages.get(url, rendered))));
  return found.flatMap((snapshot) => snapshot ?? []);
}

/** Drops what the old rules read, from the cache and from what repairs go by, and closes the doubts that are no more. */
async function takeEffect(job: Job, lessons: Lesson[]): Promise<void> {
  const { generations, background } = job.run.deps;
  await background.flush();
  await generations.advance(job.source.name);
  const plan = await planOf(job);
  for (const { snapshot, answer } of lessons)
    if (!answer || answer.profile === ownerOf(job).profile) remember(plan, await readToRemember(plan, snapshot));
  await reviewDoubts(plan);
}

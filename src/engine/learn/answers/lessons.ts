import type { Answer } from '../../../contracts/doubt.js';
import { failureOf } from '../../../contracts/failure.js';
import { filterEntries, type JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Pages } from '../../reach/pages.js';
import type { Plan } from '../../reach/plan.js';
import { answerLayerIn } from '../../read/answered.js';
import { ownPageIfAny } from '../../run/job.js';
import { readPage } from '../examine.js';
import { Agreement } from './agreement.js';
import { onPage, soughtBy } from './on-page.js';

/** One page and what is known of it: an author's example, or an answer. */
export interface Lesson {
  snapshot: Snapshot;
  records: JsonObject[];
  notRecords: JsonObject[];
  answer?: Answer;
}

export function lessonOn(snapshot: Snapshot, answer: Answer): Lesson {
  return { snapshot, records: answer.records, notRecords: answer.notRecords, answer };
}

/**
 * The author's examples and the answers in force, as far as their pages still show them. An answer's page is the one that
 * it was given on, unless the site has been redesigned since: no rule would fit both. `current` is a page as it is now.
 */
export async function lessonsOf(plan: Plan, pages: Pages, rendered: boolean, current?: Snapshot): Promise<Lesson[]> {
  const { job, layers } = plan;
  const { knowledge } = job.run.deps;
  const taught = answerLayerIn(layers)?.answers ?? [];
  const ofAuthor = job.operation.examples.map(async ({ url, records, notRecords = [] }) => {
    const snapshot = await pageAt(plan, pages, url, rendered);
    return snapshot && stillShown(plan, { snapshot, records, notRecords }, true);
  });
  const ofAnswers = (await knowledge.layers.inForce(job)).answers.map(async (answer) => {
    const page = await knowledge.answers.pageOf(job, answer);
    const saved = page && lessonOn({ ...page, url: answer.url }, answer);
    const isOfDesign = async (other: Snapshot): Promise<boolean> =>
      saved !== undefined && onPage('isOfDesign', [saved.snapshot, other], soughtBy(job), saved.records);
    if (current && (await isOfDesign(current))) return saved;
    const snapshot = plan.answers.some(({ id }) => id === answer.id)
      ? await pageAt(plan, pages, answer.url, rendered)
      : undefined;
    if (saved && (snapshot ? await isOfDesign(snapshot) : !current)) return saved;
    return snapshot && stillShown(plan, lessonOn(snapshot, answer), taught.includes(answer.id));
  });
  return (await Promise.all([...ofAuthor, ...ofAnswers])).flatMap((lesson) => lesson ?? []);
}

/** A page that is gone teaches nothing. An outage is thrown, since a rule learned without the page might break it. */
async function pageAt(
  { job }: Plan,
  pages: Pages,
  url: string | undefined,
  rendered: boolean,
): Promise<Snapshot | undefined> {
  try {
    return url && ownPageIfAny(url, job.source) ? await pages.get(url, rendered) : undefined;
  } catch (error) {
    if (failureOf(error).code === 'NOT_FOUND') return undefined;
    throw error;
  }
}

/**
 * Values go out of date. Where the rules in force were `learned` from a lesson, they say which still hold: a small number
 * is somewhere on any page. Elsewhere it must do that the page has the value.
 */
async function stillShown(plan: Plan, lesson: Lesson, learned: boolean): Promise<Lesson | undefined> {
  const { snapshot } = lesson;
  const agreement = new Agreement(plan.job, snapshot);
  const rows = learned ? (await readPage(plan, snapshot)).rows : [];
  const all = [...lesson.records, ...lesson.notRecords];
  const lacking = await onPage('lacking', snapshot, soughtBy(plan.job), all);
  const lackingIn = (record: JsonObject): string[] => lacking[all.indexOf(record)] as string[];
  const isShown = (record: JsonObject): boolean => !lackingIn(record).length;
  const records = lesson.records.flatMap((record) => {
    const row = agreement.rowOf(record, rows);
    if (plan.job.operation.kind === 'list' && (!row || agreement.misread(row, record).length) && !isShown(record)) {
      // What a row that has left the page shares with another row is chance.
      const texts = Object.entries(record).filter(([, value]) => typeof value === 'string');
      if (!row || !texts.some(([name, value]) => agreement.allows(row[name], name, value))) return [];
    }
    const kept = filterEntries(record, (value, name) =>
      row?.[name] && row[name].state !== 'failed'
        ? agreement.allows(row[name], name, value)
        : !lackingIn(record).includes(name),
    );
    return Object.keys(kept).length ? [kept] : [];
  });
  const notRecords = lesson.notRecords.filter(isShown);
  return records.length + notRecords.length ? { ...lesson, records, notRecords } : undefined;
}

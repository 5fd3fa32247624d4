import type { Answer } from '../../../contracts/doubt.js';
import { failureOf } from '../../../contracts/failure.js';
import { filterEntries, type JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { findValue } from '../../induce/find.js';
import { markOf, marksOf } from '../../page/markup.js';
import { lineOf } from '../../page/text.js';
import type { Pages } from '../../reach/pages.js';
import type { Plan } from '../../reach/plan.js';
import { answerLayerIn } from '../../read/answered.js';
import { ownPageIfAny } from '../../run/job.js';
import { readPage } from '../memory/page-read.js';
import { Agreement } from './agreement.js';

/** The share of its kinds of element that a page has in common with another of the same design. */
const SAME_DESIGN = 0.6;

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
    if (saved && current && isOfDesign(plan, saved, current)) return saved;
    const snapshot = plan.answers.some(({ id }) => id === answer.id)
      ? await pageAt(plan, pages, answer.url, rendered)
      : undefined;
    if (saved && (snapshot ? isOfDesign(plan, saved, snapshot) : !current)) return saved;
    return snapshot && stillShown(plan, lessonOn(snapshot, answer), taught.includes(answer.id));
  });
  return (await Promise.all([...ofAuthor, ...ofAnswers])).flatMap((lesson) => lesson ?? []);
}

/** Whether another page has the markup that holds a lesson's values, and most of the rest. */
function isOfDesign({ job }: Plan, { snapshot, records }: Lesson, other: Snapshot): boolean {
  const [ours, theirs] = [[...marksOf(snapshot).keys()], marksOf(other)];
  const holders = job.operation.shape.fields.flatMap((field) =>
    records.flatMap((record) => findValue({ snapshot }, field, record[field.name] ?? null, job.source.values).elements),
  );
  return (
    ours.filter((mark) => theirs.has(mark)).length >= ours.length * SAME_DESIGN &&
    holders.flatMap(lineOf).every((element) => theirs.has(markOf(element, true)))
  );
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
function stillShown(plan: Plan, lesson: Lesson, learned: boolean): Lesson | undefined {
  const agreement = new Agreement(plan.job, lesson.snapshot);
  const rows = learned ? readPage(plan, lesson.snapshot).rows : [];
  const isShown = (record: JsonObject): boolean =>
    Object.entries(record).every(([name, value]) => agreement.isOnPage(name, value));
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
        : agreement.isOnPage(name, value),
    );
    return Object.keys(kept).length ? [kept] : [];
  });
  const notRecords = lesson.notRecords.filter(isShown);
  return records.length + notRecords.length ? { ...lesson, records, notRecords } : undefined;
}

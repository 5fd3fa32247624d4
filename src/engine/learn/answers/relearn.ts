import { filterEntries, type JsonObject, stableJson } from '../../../contracts/json.js';
import type { ListRule } from '../../../contracts/list-rule.js';
import { type Readings, valuesOf } from '../../../contracts/reading.js';
import type { Change } from '../../../contracts/revision.js';
import { without } from '../../../contracts/rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { induce } from '../../induce/induce.js';
import { induceList } from '../../induce/list/induce-list.js';
import { type Plan, withChange } from '../../reach/plan.js';
import { planSteps } from '../../reach/plan-steps.js';
import { answerLayerIn } from '../../read/answered.js';
import { identityOf } from '../../read/lesson.js';
import { plainRead, rulesOn } from '../memory/page-read.js';
import { Agreement } from './agreement.js';
import { isInDoubt } from './doubts-on.js';
import type { Lesson } from './lessons.js';
import { confirmsRow, takingRows } from './take-rows.js';

/** A list is found by two rows, and a third tells what they have in common by chance. */
const ANCHORS = 3;

export const { WORK, onPage } = planSteps('learn/answers/relearn', { changeFor }, () => true);

/** Rules that give back every lesson, if the learner finds any. `siblings` are other pages of a record's kind. */
export function relearn(plan: Plan, lessons: Lesson[], siblings: Snapshot[] = []): Promise<Change | undefined> {
  // The lessons refer to the pages that come first, and one message keeps those references.
  return onPage('changeFor', plan, [...lessons.map(({ snapshot }) => snapshot), ...siblings], lessons, siblings);
}

function changeFor(plan: Plan, _: Snapshot[], lessons: Lesson[], siblings: Snapshot[]): Change | undefined {
  const names = fieldsAnswered(plan, lessons);
  if (plan.job.operation.kind !== 'list')
    return borneOut(plan, lessons, names, ofRecord(plan, lessons, names, siblings));
  const change = borneOut(plan, lessons, names, ofList(plan, lessons, names));
  const confirmed = lessons.filter(confirmsRow);
  if (change || !confirmed.length) return change;
  const others = lessons.map((lesson) => (confirmsRow(lesson) ? { ...lesson, records: [] } : lesson));
  const rule = ofList(plan, others, names);
  return borneOut(plan, lessons, names, rule && takingRows(plan, rule, confirmed));
}

function borneOut(plan: Plan, lessons: Lesson[], names: string[], learned?: Learned): Change | undefined {
  if (!learned || names.some((name) => !Object.hasOwn(learned.rules?.fields ?? {}, name))) return undefined;
  const answered = lessons.filter(({ answer }) => answer);
  const change: Change = {
    cause: 'answer',
    rendered: answered.length > 0 && answered.some(({ snapshot }) => snapshot.rendered),
    ...learned,
    overrules: names,
  };
  const trial = withChange(plan, change);
  const isRead = (lesson: Lesson): boolean =>
    (change.rendered && !lesson.snapshot.rendered) ||
    new Agreement(plan.job, lesson.snapshot).bearsOut(lesson, plainRead(trial, lesson.snapshot).rows);
  return answered.every(isRead) ? change : undefined;
}

/**
 * The fields to learn again: those that answers have taught before, and those that are not read as an answer says. A rule
 * that is right is left alone, since it may have been learned from examples that have since gone out of date.
 */
function fieldsAnswered(plan: Plan, lessons: Lesson[]): string[] {
  const { operation } = plan.job;
  const isOpen = (name: string): boolean =>
    !(name in operation.read) && !(operation.shape.template && [operation.shape.key, 'url'].includes(name));
  const given = lessons.filter(({ answer }) => answer);
  const misread = given.flatMap(({ snapshot, records }) => {
    const [agreement, { rows }] = [new Agreement(plan.job, snapshot), plainRead(plan, snapshot)];
    return records.flatMap((record) => {
      const row = agreement.rowOf(record, rows);
      const isRight = (name: string): boolean =>
        row?.[name] !== undefined && !isInDoubt(row[name]) && agreement.allows(row[name], name, record[name] ?? null);
      return row ? Object.keys(record).filter((name) => !isRight(name)) : [];
    });
  });
  const names = [...(answerLayerIn(plan.layers)?.overrules ?? []), ...misread].filter(isOpen);
  // An answer that only confirms a record is still a further example of its fields.
  const confirmed = operation.kind === 'list' ? [] : given.flatMap(({ records }) => records.flatMap(Object.keys));
  return [...new Set(misread.length ? names : [...names, ...confirmed.filter(isOpen)])];
}

type Learned = Pick<Change, 'rows' | 'rules'>;

function ofRecord({ job }: Plan, lessons: Lesson[], names: string[], siblings: Snapshot[]): Learned | undefined {
  const examples = byPage(lessons).map(({ snapshot, records }) => ({
    scope: { snapshot },
    values: Object.assign({}, ...records) as JsonObject,
  }));
  const { rules } = induce({
    fields: job.operation.shape.fields.filter(({ name }) => names.includes(name)),
    examples,
    siblings: siblings
      .filter(({ url }) => !lessons.some((each) => each.snapshot.url === url))
      .map((snapshot) => ({ snapshot })),
    settings: job.source.values,
  });
  return { rules };
}

function ofList(plan: Plan, lessons: Lesson[], names: string[]): ListRule | undefined {
  const { source, operation } = plan.job;
  const pages = byPage(lessons);
  const [before] = pages[0] ? rulesOn(plan, pages[0].snapshot) : [];
  const ruled = Object.keys(before?.rules.fields ?? {});
  const examples = pages.map((page) => withAnchors(plan, page, names, pages));
  const isShown = (name: string): boolean => examples.some(({ records }) => records.some((record) => name in record));
  const { rule } = induceList({
    fields: operation.shape.fields.filter(({ name }) => isShown(name) && !(operation.rows && name in operation.read)),
    examples,
    settings: source.values,
    identity: identityOf(operation),
    rows: operation.rows,
  });
  if (!rule || ruled.some((name) => !Object.hasOwn(rule.rules.fields, name) && !(name in operation.read)))
    return undefined;
  // A field that was left to the rows' own pages stays theirs.
  const isLeft = (name: string): boolean =>
    ruled.length > 0 && !ruled.includes(name) && !names.includes(name) && !plan.reader.fields.includes(name);
  const { rows, rules } = without(rule, Object.keys(rule.rules.fields).filter(isLeft));
  return { rows, rules };
}

/** Lessons on the same page as one. */
function byPage(lessons: Lesson[]): Lesson[] {
  const pages: Lesson[] = [];
  for (const { snapshot, records, notRecords } of lessons) {
    const page = pages.find((other) => other.snapshot.url === snapshot.url && other.snapshot.body === snapshot.body);
    page?.records.push(...records);
    page?.notRecords.push(...notRecords);
    if (!page) pages.push({ snapshot, records: [...records], notRecords: [...notRecords] });
  }
  return pages;
}

/**
 * An answer names one row by a value or two, and the author's rows may have left the site. So each page's example rows
 * are filled up from what is read there now, but for the fields in question.
 */
function withAnchors(plan: Plan, page: Lesson, names: string[], all: Lesson[]): Lesson {
  const agreement = new Agreement(plan.job, page.snapshot);
  const rows = plainRead(plan, page.snapshot).rows;
  const given = new Map<Readings | string, JsonObject>();
  for (const record of page.records) {
    const row = agreement.rowOf(record, rows) ?? stableJson(record);
    given.set(row, { ...given.get(row), ...record });
  }
  const known = all.flatMap(({ records }) => records);
  const isTaught = (name: string): boolean => known.filter((record) => (record[name] ?? null) !== null).length >= 2;
  const sureIn = (row: Readings): JsonObject =>
    valuesOf(
      filterEntries(row, (reading, name) => reading.state === 'found' && !reading.warning && !names.includes(name)),
    );
  const spare = rows.filter(
    (row) => !given.has(row) && !page.notRecords.some((other) => agreement.matches(row, other)),
  );
  const untaught = [...new Set(spare.flatMap((row) => Object.keys(sureIn(row))))].filter(
    (name) => !isTaught(name) && name !== 'url',
  );
  const anchors = new Set([
    ...untaught.flatMap((name) => spare.filter((row) => name in sureIn(row)).slice(0, ANCHORS)),
    ...spare.slice(0, Math.max(0, 2 - given.size)),
  ]);
  const records = [...given.values(), ...[...anchors].map(sureIn)];
  return { ...page, records: records.filter((record) => Object.keys(record).length) };
}

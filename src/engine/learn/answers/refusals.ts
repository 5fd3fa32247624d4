import { named, SitegraphError } from '../../../contracts/failure.js';
import type { JsonObject } from '../../../contracts/json.js';
import { quoted } from '../../../contracts/quoted.js';
import type { Revision } from '../../../contracts/revision.js';
import { describeSelector } from '../../../contracts/selector.js';
import { EXAMPLES_FILE } from '../../knowledge/examples-file.js';
import type { Plan } from '../../reach/plan.js';
import { fieldsToLearn } from '../../read/lesson.js';
import { parseBySchema } from '../../read/schema.js';
import { nameOf } from '../../run/job.js';
import { readPage } from '../examine.js';
import { Agreement } from './agreement.js';
import type { Lesson } from './lessons.js';
import { onPage, soughtBy } from './on-page.js';

// Why an answer is not taken. Each refusal names both sides, and none has changed anything.

export function refusal({ job }: Plan, message: string, hint: string, field?: string): SitegraphError {
  return SitegraphError.from(
    named(nameOf(job), { code: 'BAD_INPUT', field, message, hint: `Nothing was changed. ${hint}` }),
  );
}

/** Throws for a value that is not of its field's type, or that the author's own code or selector has the last word on. */
export async function checkValues(plan: Plan, { snapshot, records, notRecords }: Lesson): Promise<void> {
  const { source, operation } = plan.job;
  const { shape, read, api, batch, rows: written } = operation;
  const [agreement, { rows }] = [new Agreement(plan.job, snapshot), await readPage(plan, snapshot)];
  const learnable = fieldsToLearn(source, operation).map(({ name }) => name);
  if (written !== undefined && (notRecords.length || records.some((record) => !agreement.rowOf(record, rows))))
    throw refusal(
      plan,
      `its rows are those that ${written} matches, which the source says.`,
      'Edit rows in the source.',
    );
  for (const record of records) {
    for (const field of shape.fields.filter(({ name }) => name in record)) {
      const [{ name, optional, type }, given = null] = [field, record[field.name]];
      const meanings = agreement.meaningsOf(name, given);
      if (typeof meanings === 'string') throw refusal(plan, meanings, "Give a value of the field's type.", name);
      const [value = null] = meanings;
      if (value === null && !optional && type.kind !== 'array')
        throw refusal(
          plan,
          'it is required, so it cannot be none.',
          'If some records have none, make the field optional.',
          name,
        );
      const breach = value === null ? undefined : parseBySchema(shape, field, value).breach;
      if (breach)
        throw refusal(
          plan,
          `${quoted(given)} breaks its schema (${breach}).`,
          'Correct the value or the schema.',
          name,
        );
      if (agreement.allows(agreement.rowOf(record, rows)?.[name], name, given)) continue;
      const selector = read[name];
      if (selector)
        throw refusal(
          plan,
          `it is read by the selector ${describeSelector(selector)}, which does not give ${quoted(given)}.`,
          'Edit the selector, or remove it to have the field learned.',
          name,
        );
      if ((api || batch) && !learnable.includes(name))
        throw refusal(plan, "it comes from the source's own api.", 'Correct the api.', name);
    }
  }
}

/** The refusal of a value that is nowhere on its page, if there is one. */
export async function notOnPage(
  plan: Plan,
  { snapshot, records, notRecords }: Lesson,
): Promise<SitegraphError | undefined> {
  const [agreement, { rows }] = [new Agreement(plan.job, snapshot), await readPage(plan, snapshot)];
  for (const record of [...records, ...notRecords]) {
    // What is no row may be named by the start of its text.
    if (notRecords.includes(record) && (await onPage('isText', snapshot, record))) continue;
    const row = agreement.rowOf(record, rows);
    const unread = Object.keys(record).filter((name) => !agreement.allows(row?.[name], name, record[name] ?? null));
    const problem = unread.length ? await onPage('missing', snapshot, soughtBy(plan.job), record, unread) : undefined;
    if (!problem) continue;
    return problem.excuse
      ? SitegraphError.from(named(nameOf(plan.job), problem.excuse))
      : refusal(plan, problem.failure.message, 'Give the value as the page shows it.', problem.field);
  }
  return undefined;
}

/** The lesson that says otherwise of the same record on the same page, with the value on which they differ. */
export async function opposed(
  plan: Plan,
  lesson: Lesson,
  others: Lesson[],
): Promise<{ other: Lesson; field?: string } | undefined> {
  const { snapshot } = lesson;
  const [agreement, { rows }] = [new Agreement(plan.job, snapshot), await readPage(plan, snapshot)];
  const areOne = (a: JsonObject, b: JsonObject): boolean => {
    const [ours, theirs] = [agreement.rowOf(a, rows), agreement.rowOf(b, rows)];
    if (ours || theirs) return ours === theirs;
    return Object.keys(a).some(
      (name) => typeof a[name] === 'string' && agreement.isSame(name, a[name], b[name] ?? null),
    );
  };
  const isAmong =
    (some: JsonObject[]) =>
    (record: JsonObject): boolean =>
      some.some((other) => areOne(record, other));
  // One address may show each profile another page.
  const isSamePage = ({ snapshot: { url }, answer }: Lesson): boolean =>
    url === snapshot.url && (answer?.profile === undefined || answer.profile === lesson.answer?.profile);
  for (const other of others.filter(isSamePage)) {
    if (lesson.records.some(isAmong(other.notRecords)) || lesson.notRecords.some(isAmong(other.records)))
      return { other };
    for (const record of lesson.records) {
      for (const theirs of other.records.filter((each) => areOne(record, each))) {
        // A value that has left the page has changed, which contradicts nothing.
        const isCurrent = (name: string): boolean =>
          agreement.allows(agreement.rowOf(theirs, rows)?.[name], name, theirs[name] ?? null);
        const field = Object.keys(record).find(
          (name) =>
            name in theirs && !agreement.isSame(name, record[name] ?? null, theirs[name] ?? null) && isCurrent(name),
        );
        if (field) return { other: { ...other, records: [theirs], notRecords: [] }, field };
      }
    }
  }
  return undefined;
}

/** `revisions` are the operation's own, by which an earlier answer is named. */
export function contradiction(
  plan: Plan,
  lesson: Lesson,
  other: Lesson,
  revisions: Revision[],
  field?: string,
): SitegraphError {
  const { answer } = other;
  const revision = revisions.find((each) => each.status === 'ACTIVE' && answer && each.answer === answer.id);
  const isPrivate = answer?.profile !== undefined && answer.profile !== plan.job.run.request.profile;
  const who = !answer
    ? "the source's example"
    : revision
      ? `the answer ${revision.id}`
      : `an example in ${EXAMPLES_FILE}`;
  const theirs = isPrivate
    ? 'which was given under another profile'
    : `which says that ${statementOf(plan, other, field, lesson.snapshot.url)}`;
  const undo = revision
    ? `If that answer is wrong, run: sitegraph revisions --roll-back ${revision.id}`
    : 'If that example is wrong, edit it.';
  const message = `this says that ${statementOf(plan, lesson, field)}. That contradicts ${who}, ${theirs}: no rule gives both.`;
  return refusal(plan, message, undo, field);
}

export function unlearnable(plan: Plan, lesson: Lesson): SitegraphError {
  const hint = 'Give whole values, as one record or row shows them, or write a selector.';
  return refusal(
    plan,
    `this says that ${statementOf(plan, lesson)}. The page has those values, but no rule reads them so.`,
    hint,
  );
}

/** `named` is an address that the message has given already. */
function statementOf({ job }: Plan, { snapshot, records, notRecords }: Lesson, field?: string, named?: string): string {
  const url = snapshot.url === named ? 'the page' : snapshot.url;
  if (job.operation.kind !== 'list') {
    const values = Object.entries(records[0] ?? {}).filter(([name]) => field === undefined || name === field);
    return `${url} has ${values.map(([name, value]) => `${name} ${quoted(value)}`).join(' and ')}`;
  }
  const parts = [
    ...records.map((row) => `has the row ${quoted(row)}`),
    ...notRecords.map((row) => `has no row ${quoted(row)}`),
  ];
  return `${url} ${parts.slice(0, 3).join(' and ')}`;
}

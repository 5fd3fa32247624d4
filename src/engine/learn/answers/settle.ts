import { type Answer, answerOf } from '../../../contracts/doubt.js';
import { SitegraphError } from '../../../contracts/failure.js';
import { filterEntries, isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import { quoted } from '../../../contracts/quoted.js';
import type { Revision } from '../../../contracts/revision.js';
import type { StoredDoubt } from '../../knowledge/doubts.js';
import { mayRenderMore } from '../../page/shell.js';
import { Pages } from '../../reach/pages.js';
import type { Plan } from '../../reach/plan.js';
import { ownerOf, ownPage } from '../../run/job.js';
import { readPage } from '../examine.js';
import { lessonOn } from './lessons.js';
import { notOnPage, refusal } from './refusals.js';
import { teach } from './teach.js';

type Statement = Pick<Answer, 'records' | 'notRecords'>;

/** The most rows in one correction. */
const MOST_ROWS = 20;

/** Takes the answer to a doubt, on the page as it was when the doubt arose. Call it `inTurn`. */
export async function settle(plan: Plan, doubt: StoredDoubt, value: Json, byModel?: true): Promise<Revision> {
  const { job } = plan;
  const { url, profile, choices } = doubt;
  const answer = answerOf({ url, profile, byModel, choices, ...statementOf(plan, doubt, value) });
  const saved = await job.run.deps.knowledge.doubts.pageOf(ownerOf(job), doubt);
  const snapshot = saved && { ...saved, url };
  if (snapshot && (plan.isStaged || !(await notOnPage(plan, lessonOn(snapshot, answer)))))
    return teach(plan, new Pages(job), answer, snapshot);
  return teachOnSite(plan, answer);
}

function statementOf(
  plan: Plan,
  { field, row = {}, marks, notRow, question, choices }: StoredDoubt,
  value: Json,
): Statement {
  const known = filterEntries(row, (_, name) => marks.includes(name));
  // A number that was typed is still that choice.
  const chosen = choices.find((choice) => typeof choice === 'number' && String(choice) === value) ?? value;
  if (field !== undefined) return { records: [{ ...known, [field]: chosen }], notRecords: [] };
  if (isObject(value)) return { records: [valuesIn(plan, value)], notRecords: [] };
  if (typeof value !== 'boolean' && value !== null)
    throw refusal(
      plan,
      `${quoted(value)} does not answer: ${question}`,
      "Give true or false, or the row's right values.",
    );
  if (!value && notRow) return { records: [], notRecords: [notRow] };
  if (!marks.length)
    throw refusal(
      plan,
      'none of its values could be read, so it cannot be an example yet.',
      "Give the row's values in place of true, or one of its texts to correct as notItems.",
    );
  return value ? { records: [known], notRecords: [] } : { records: [], notRecords: [known] };
}

/** Takes a record's or a row's right values, on the page as it is now. Call it `inTurn`. */
export function correct(plan: Plan, address: string, data: Json): Promise<Revision> {
  const { source, operation, run } = plan.job;
  if (plan.isStaged)
    throw refusal(
      plan,
      'stages lead to its page, so an address alone does not show it.',
      'Answer its doubts, or edit its stages.',
    );
  const statement =
    operation.kind === 'list' ? rowsIn(plan, data) : { records: [valuesIn(plan, data)], notRecords: [] };
  return teachOnSite(plan, answerOf({ url: ownPage(address, source), profile: run.request.profile, ...statement }));
}

/** A row, several, or `{ items, notItems }` as in an example. */
function rowsIn(plan: Plan, data: Json): Statement {
  const isField = (name: string): boolean => plan.job.operation.shape.fields.some((field) => field.name === name);
  const names = isObject(data) ? Object.keys(data) : [];
  const isExample = names.length > 0 && names.every((name) => /^(items|notItems)$/.test(name) && !isField(name));
  const { items, notItems } = isExample ? (data as JsonObject) : { items: data, notItems: [] };
  const [records = [], notRecords = []] = [items, notItems].map((rows) => (rows === undefined ? [] : [rows].flat()));
  const count = records.length + notRecords.length;
  if (!count || count > MOST_ROWS)
    throw refusal(
      plan,
      `a correction has from 1 to ${MOST_ROWS} rows, and this has ${count}.`,
      'Give the rows that are read wrongly.',
    );
  return {
    records: records.map((row) => valuesIn(plan, row)),
    notRecords: notRecords.map((row) => valuesIn(plan, row)),
  };
}

function valuesIn(plan: Plan, data: Json): JsonObject {
  const { kind, shape, byKey } = plan.job.operation;
  const names = shape.fields.map(({ name }) => name);
  const hint = `Give an object with some of: ${names.join(', ')}.`;
  if (!isObject(data)) throw refusal(plan, `${quoted(data)} is not an object.`, hint);
  const stranger = Object.keys(data).find((name) => !names.includes(name));
  if (stranger !== undefined) throw refusal(plan, `${shape.name} has no field ${quoted(stranger)}.`, hint);
  // A record's address and key say which page it is, and are not read from it.
  const values = filterEntries(
    data,
    (_, name) => kind === 'list' || !(name === 'url' || (byKey && name === shape.key)),
  );
  const isTelling = Object.values(values).some((value) => kind !== 'list' || value !== null);
  if (!isTelling) throw refusal(plan, 'the correction gives no value.', hint);
  return values;
}

/** On the cheapest view of the page that has the values. */
async function teachOnSite(plan: Plan, given: Answer): Promise<Revision> {
  const { job, reader } = plan;
  const pages = new Pages(job);
  const isRendered =
    job.operation.render ||
    reader.recipe?.reach.tier === 'BROWSER' ||
    given.records
      .flatMap(Object.keys)
      .some((name) => job.operation.kind !== 'list' && reader.renderedOnly.includes(name));
  const { last: snapshot } = await pages
    .cheapest(
      (rendered) => pages.get(given.url, rendered),
      async (plain) => mayRenderMore(plain) && (await notOnPage(plan, lessonOn(plain, given))) !== undefined,
      isRendered,
    )
    .catch((error) => {
      const isGone = error instanceof SitegraphError && error.code === 'NOT_FOUND';
      throw isGone
        ? refusal(plan, `${given.url} was not found.`, 'Give the address of the page that shows these values.')
        : error;
    });
  const offered = (await readPage(plan, snapshot)).rows.flatMap((row) =>
    Object.values(row).flatMap(({ choices = [] }) => choices),
  );
  const choices = given.choices ?? (job.operation.kind === 'list' ? undefined : offered);
  return teach(plan, pages, answerOf({ ...given, url: snapshot.url, choices }), snapshot);
}

import { type Failure, SitegraphError } from '../../../contracts/failure.js';
import type { Field } from '../../../contracts/field.js';
import type { ListRule } from '../../../contracts/list-rule.js';
import type { PageCursor } from '../../../contracts/load.js';
import type { Reading, Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { lookupOf, mayRead } from '../../../contracts/source.js';
import { type ExtractedRows, type ExtractRequest, extractRecord, extractRows } from '../../agent/extract/index.js';
import { onList } from '../../assist/list-ends.js';
import { modelAccessOf, readable } from '../../assist/model-access.js';
import { fieldsToRead, questionOf } from '../../assist/question.js';
import { viewOf } from '../../knowledge/saved-page.js';
import { operationKey } from '../../knowledge/shelf.js';
import { induceRows } from '../../learn/model/list-rule.js';
import { readByRule, recall } from '../../learn/model/recall.js';
import { MOST_SAMPLES } from '../../learn/model/record-rules.js';
import { orInBrowser, pageWithContent } from '../../reach/cheapest-page.js';
import { type Plan, replan } from '../../reach/plan.js';
import { checkPage, fetchSnapshot, visitPage } from '../../reach/visit.js';

import { type Job, ownerOf } from '../../run/job.js';
import { isList, type Seen, seenOn, type Turns } from './rung.js';
/** The rendered page if a cheaper rung has seen it, or else the cheapest that shows anything. */
export async function fullestPage(job: Job, page?: Snapshot): Promise<Snapshot> {
  if (page?.rendered) return page;
  const url = job.url as string;
  const get = async (rendered: boolean): Promise<Snapshot> => {
    if (rendered) return visitPage(job, url);
    const snapshot = page ?? (await fetchSnapshot(job, { url }, 'HTML'));
    await checkPage(job, snapshot);
    return snapshot;
  };
  return orInBrowser(
    job,
    () => pageWithContent(get, job.operation.render),
    () => get(true),
  );
}

/** Reads a page, paying the model only for what its earlier answers have not taught. */
export async function readByModel(plan: Plan, snapshot: Snapshot, wanted: string[], turns: Turns): Promise<Seen> {
  const { job } = plan;
  const { run } = job;
  const ask = async (fields?: Field[]): Promise<ExtractRequest> => questionOf(job, await readable(snapshot), fields);
  if (isList(plan)) return pageOfRows(job, snapshot, await extractRows(modelAccessOf(run), await ask()));

  let recalled = await recall(plan, snapshot);
  const open = (): Field[] => fieldsToRead(job).filter(({ name }) => wanted.includes(name) && !recalled[name]);
  const isLearnable = (): boolean => run.request.learn !== false && open().some(({ inferred }) => !inferred);
  if (isLearnable()) {
    // Siblings that arrive together would all go to the model, unless each waits for what the one before has taught.
    const endTurn = await turns.take(`teach/${operationKey(job)}`);
    recalled = await recall(await replan(plan), snapshot);
    // If that many pages have not taught it, waiting for one more will not help.
    const samples = await run.deps.knowledge.examples.pages(ownerOf(job), viewOf(snapshot));
    if (!isLearnable() || samples.length >= MOST_SAMPLES) endTurn();
  }
  if (!open().length) return seenOn(snapshot, { rows: [recalled], tier: snapshot.rendered ? 'BROWSER' : 'HTML' });
  const answered = await extractRecord(modelAccessOf(run), await ask(open()));
  const readings = { ...recalled, ...answered };
  const byModel = isLearnable() ? ({ snapshot, answers: { readings, pagesNeeded: 2 } } as const) : undefined;
  return seenOn(snapshot, { rows: [readings], doubtful: doubtsIn(job, snapshot, answered), byModel });
}

/** When the page has none of the values or lacks a required one, they may all be a step away. */
function doubtsIn({ operation, run }: Job, snapshot: Snapshot, answered: Readings): string[] {
  const isNothing = (reading: Reading): boolean =>
    reading.state === 'absent' || (reading.state === 'found' && String(reading.value) === '');
  const readings = Object.values(answered);
  const isSuspect = readings.every(isNothing) || readings.some(({ state }) => state === 'failed');
  if (!isSuspect || !operation.objective || !run.allows('AGENT') || snapshot.staged) return [];
  return Object.keys(answered).filter((name) => isNothing(answered[name] as Reading));
}

/** A model's rows as a page of the list. */
export async function pageOfRows(job: Job, snapshot: Snapshot, { rows, incomplete }: ExtractedRows): Promise<Seen> {
  const { url } = snapshot;
  const { cursor } = job.load;
  const skip = cursor?.by === 'model' ? (cursor.skip ?? 0) : 0;
  if (rows.length <= skip && (incomplete || skip || !(await onList('looksEmpty', snapshot))))
    throw SitegraphError.from(incomplete ?? noRows(url));
  const page = (next?: PageCursor, list?: ListRule): Seen =>
    seenOn(snapshot, { rows: rows.slice(skip), next, byModel: list && { snapshot, list } });
  // Whoever follows this cursor meets the reason again, or else gets the rest.
  if (incomplete) return page({ by: 'model', url: job.url, skip: rows.length });
  const induced = await induceRows(job, snapshot, rows);
  const reading = induced && (await readByRule(job, induced, snapshot));
  const next = reading?.state === 'found' ? reading.next : await onList('nextPage', snapshot, rows.length);
  const rule = induced && isEnough(job, induced) ? induced : undefined;
  if (next?.kind === 'url') return page({ by: 'page', url: next.url }, rule);
  // A rendered list may go on by scrolling, which only a rule can follow.
  const goesOn = next !== undefined || (snapshot.rendered && rule !== undefined);
  if (!goesOn && snapshot.rendered && rows.length) {
    job.run.warn({
      code: 'TRUNCATED',
      message: `The model read the rows that ${url} shows at first. Any that load on scrolling are missing.`,
    });
  }
  return page(goesOn ? { by: 'page', url: job.url, skip: rows.length } : undefined, rule);
}

/** A rule takes the model's place on every later page, so it must leave no field without a way. */
function isEnough(job: Job, { rules }: ListRule): boolean {
  const lookup = lookupOf(job.source, job.operation.shape);
  return fieldsToRead(job).every(({ name }) => Object.hasOwn(rules.fields, name) || (lookup && mayRead(lookup, name)));
}

function noRows(url: string): Failure {
  return {
    code: 'NOT_LEARNED',
    message: `The model found no further rows on ${url}, and the page does not say that there are none.`,
  };
}

import { explain, failureOf } from '../../../contracts/failure.js';
import { filterEntries, type JsonObject } from '../../../contracts/json.js';
import { valuesOf } from '../../../contracts/reading.js';
import type { Revision } from '../../../contracts/revision.js';
import { lookupOf } from '../../../contracts/source.js';
import { Pages } from '../../reach/pages.js';
import { planOf } from '../../reach/plan.js';
import { fieldsInDetail } from '../../read/lesson.js';
import { Batch, type Job, nameOf, ownPage } from '../../run/job.js';
import { readPage } from '../examine.js';
import { leadsInRows } from '../examples/leads.js';
import { Agreement } from './agreement.js';
import { correct } from './settle.js';
import { inTurn } from './teach.js';

/** How many of an answer's rows have their own pages loaded. */
const MOST_PAGES = 3;

/** An entity learns from its list's rows the fields that its examples lack, and their mistakes too. So a row's answer is its page's as well. */
export async function passOnToEntity(list: Job, { answer: id, overrules = [] }: Revision): Promise<void> {
  const { run, source, operation } = list;
  const entity = operation.kind === 'list' ? lookupOf(source, operation.shape) : undefined;
  if (!entity) return;
  const [plan, { reader }] = await Promise.all([planOf(list), planOf({ ...list, operation: entity })]);
  const own = fieldsInDetail(source, operation);
  const names = overrules.filter((name) => reader.recipe && reader.fields.includes(name) && !own.includes(name));
  const answer = names.length ? plan.answers.find((each) => each.id === id) : undefined;
  const saved = answer && (await run.deps.knowledge.answers.pageOf(list, answer));
  if (!answer || !saved) return;
  const snapshot = { ...saved, url: answer.url };
  const [agreement, { rows }] = [new Agreement(list, snapshot), await readPage(plan, snapshot)];
  for (const record of answer.records.slice(0, MOST_PAGES)) {
    const row = agreement.rowOf(record, rows);
    const [lead] = leadsInRows(row ? [valuesOf(row)] : [], operation.shape);
    const values = filterEntries(record, (_, name) => names.includes(name));
    if (!lead || !Object.keys(values).length) continue;
    const job = { ...list, operation: entity, url: lead.url, batch: new Batch() };
    await correctIfMisread(job, lead.url, values).catch((error) => {
      run.signal.throwIfAborted();
      const message = `${nameOf(job)} learned ${names.join(', ')} from this list, and may still be read as before. ${explain(failureOf(error))}`;
      run.warn({ code: 'UNVERIFIED', message });
    });
  }
}

function correctIfMisread(job: Job, url: string, values: JsonObject): Promise<void> {
  return inTurn(job, async (plan) => {
    const snapshot = await new Pages(job).get(ownPage(url, job.source), plan.reader.recipe?.reach.tier === 'BROWSER');
    const [row = {}] = (await readPage(plan, snapshot)).rows;
    const isSure = Object.keys(values).every((name) => row[name]?.state !== 'failed');
    if (!isSure || !new Agreement(job, snapshot).matches(row, values)) await correct(plan, url, values);
  });
}

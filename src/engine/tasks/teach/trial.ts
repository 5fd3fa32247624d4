import type { Answer } from '../../../contracts/doubt.js';
import { type Failure, failureOf } from '../../../contracts/failure.js';
import { itemType } from '../../../contracts/field.js';
import { filterEntries, type Json, type JsonObject } from '../../../contracts/json.js';
import { type Reading, type Readings, valuesOf } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Operation } from '../../../contracts/source.js';
import {
  type Cell,
  type DraftDoubt,
  type DraftField,
  type DraftTrial,
  ROW_ADDRESS,
  type TriedPage,
  type WorkingDraft,
} from '../../../contracts/working-draft.js';
import { rekeyed } from '../../induce/draft/from-working.js';
import { doubtsOn, withAnswers } from '../../learn/answers/doubts-on.js';
import { onPage, soughtBy } from '../../learn/answers/on-page.js';
import { readPage } from '../../learn/examine.js';
import { leadsInRows } from '../../learn/examples/leads.js';
import { Learner } from '../../learn/examples/learner.js';
import { describePaging } from '../../learn/examples/report.js';
import { pageWithContent } from '../../reach/cheapest-page.js';
import type { Pages } from '../../reach/pages.js';
import { type Plan, planOf } from '../../reach/plan.js';
import { learnsFromExamples } from '../../read/lesson.js';
import { type Job, ownPage } from '../../run/job.js';
import type { Run } from '../../run/run.js';
import { DraftPages, visitorOf } from './pages.js';
import { writeDraft } from './text.js';

/** Of one page. A person checks a sample, and the query at the end gives them all. */
const MOST_ROWS = 200;
/** How many rows' own pages are read where nothing had to be learned from them. */
const SAMPLES = 3;

class DraftLearner extends Learner {
  protected override pagesFor(job: Job): Pages {
    return new DraftPages(job);
  }
}

type Tried = Pick<DraftTrial, 'pages' | 'doubts' | 'failures' | 'paging'>;

/** Learns a draft as its first query would, and reads its pages and some others. Nothing that it learns is kept. */
export async function tryDraft(run: Run, draft: WorkingDraft, also: string[]): Promise<DraftTrial> {
  const { text, topic } = await writeDraft(run, draft);
  const { access } = await visitorOf(run, draft);
  // Under another name, so that nothing that is known of a saved source is taken for the draft's, or changed by it.
  const learner = new DraftLearner({ run, access }, { ...topic.source, name: `${text.name} (draft)` }, 'quick');
  const urlsOf = (operation: Operation): string[] =>
    draft.pages.flatMap(({ url, shape }) => ((shape === 'LIST') === (operation.kind === 'list') ? url : []));
  const tried: Tried = { pages: [], doubts: [], failures: [] };
  const { list, record } = topic;
  for (const operation of draft.file ? [list, record] : [])
    if (operation) tried.failures.push(...(await addAnswers(learner, text.name, operation)));

  if (list) await tryOperation(learner, list, urlsOf(list), draft.fields, tried);
  if (record && urlsOf(record).length) {
    const ofRows = tried.pages.flatMap(({ rows }) => rows.flatMap(({ url }) => url ?? [])).slice(0, SAMPLES);
    const others = list ? (learnsFromExamples(learner.source, record) ? [] : ofRows) : also;
    await tryOperation(learner, record, [...urlsOf(record), ...others], draft.fields, tried);
  }
  const { shape } = (record ?? list) as Operation;
  const kinds = draft.fields.flatMap(({ id, name }) =>
    shape.fields.flatMap((field) => (field.name === name ? [[id, itemType(field.type).kind]] : [])),
  );
  return { ...text, ...run.deps.credentials.redact(tried, draft.origin), kinds: Object.fromEntries(kinds) };
}

/** What has been answered about a saved source goes on counting after an edit, as far as its pages still show it. */
async function addAnswers(learner: Learner, name: string, operation: Operation): Promise<Failure[]> {
  const { run } = learner.jobOf(operation);
  const source = run.deps.catalog.sources.get(name);
  const served = source?.operations[operation.name];
  if (!source || !served) return [];
  const { answers } = await run.deps.knowledge.layers.inForce({ source, operation: served });
  const isLost = (field: string): boolean => !operation.shape.fields.some((each) => each.name === field);
  const namesIn = ({ records, notRecords }: Answer): string[] => [...records, ...notRecords].flatMap(Object.keys);
  const pages = learner.pagesOf(operation);
  for (const answer of answers) {
    const { url, records, notRecords, profile = run.request.profile } = answer;
    if (profile !== run.request.profile || namesIn(answer).some(isLost)) continue;
    const snapshot = await pages.ifAny(() => pageWithContent((rendered) => pages.get(url, rendered)));
    const lacking = snapshot
      ? await onPage('lacking', snapshot, soughtBy({ source, operation }), records)
      : records.map(Object.keys);
    if (!lacking.flat().length) operation.examples.push({ url, input: {}, records, notRecords });
  }
  return [...new Set(answers.flatMap(namesIn).filter(isLost))].map((field) => ({
    code: 'NOT_LEARNED',
    message: `Earlier answers about ${operation.name} name the field ${field}, and will count no more without it.`,
    hint: 'Keep that name, or give those values again here.',
  }));
}

async function tryOperation(
  learner: Learner,
  operation: Operation,
  urls: string[],
  fields: DraftField[],
  tried: Tried,
): Promise<void> {
  const { source } = learner;
  const learned = learnsFromExamples(source, operation) ? await learner.learn(operation) : undefined;
  const recipe = learned && learner.recipeOf(operation, learned);
  const plan = await planOf(learner.jobOf(operation), recipe ?? null);
  tried.failures.push(...(recipe?.unlearned ?? []));
  if (recipe?.paging) tried.paging = describePaging(recipe.paging);

  const pages = learner.pagesOf(operation);
  const isRendered = operation.render || recipe?.reach.tier === 'BROWSER' || recipe?.rendered !== undefined;
  const shape = operation.kind === 'list' ? 'LIST' : 'RECORD';
  const asked = await Promise.all(
    [...new Set(urls)].map(async (url): Promise<{ url: string; snapshot?: Snapshot; failure?: Failure }> => {
      try {
        return { url, snapshot: await pageWithContent((inTab) => pages.get(ownPage(url, source), inTab), isRendered) };
      } catch (error) {
        plan.job.run.signal.throwIfAborted();
        return { url, failure: failureOf(error) };
      }
    }),
  );
  // A page that a form led to cannot be an example by its address, so a value on it could not be corrected.
  for (const { snapshot } of operation.form ? [] : (learned?.pages ?? []))
    if (!asked.some((each) => each.snapshot?.url === snapshot.url)) asked.push({ url: snapshot.url, snapshot });
  for (const { url, snapshot, failure } of asked) {
    const { doubts = [], ...read } = snapshot ? await triedPage(plan, url, snapshot, fields) : { rows: [], failure };
    tried.pages.push({ url, shape, ...read });
    tried.doubts.push(...doubts);
  }
}

async function triedPage(
  plan: Plan,
  url: string,
  snapshot: Snapshot,
  fields: DraftField[],
): Promise<Pick<TriedPage, 'rows' | 'count' | 'failure'> & { doubts?: DraftDoubt[] }> {
  const { operation } = plan.job;
  const isList = operation.kind === 'list';
  const read = withAnswers(plan, snapshot, await readPage(plan, snapshot));
  if (read.failure) return { rows: [], failure: read.failure };
  const byId = (values: JsonObject): JsonObject => rekeyed(values, fields, 'id');
  const idOf = (name: string): string | undefined => Object.keys(byId({ [name]: null }))[0];
  const converted = (name: string, value: Json): Json => Object.values(byId({ [name]: value }))[0] ?? null;
  const cellsOf = (row: Readings): Record<string, Cell> =>
    Object.fromEntries(
      Object.entries(row).flatMap(([name, reading]) => {
        const id = name === ROW_ADDRESS && !isList ? undefined : idOf(name);
        const none = fields.find((field) => field.name === name)?.many ? [] : null;
        return id ? [[id, cellOf(reading, (value) => converted(name, value) ?? none)]] : [];
      }),
    );
  const rows = read.rows.slice(0, MOST_ROWS).map((row) => ({
    url: isList && operation.shape.key ? leadsInRows([valuesOf(row)], operation.shape)[0]?.url : undefined,
    cells: cellsOf(row),
  }));
  const doubts = doubtsOn(plan.job, { ...snapshot, url }, read).flatMap(({ doubt, row }): DraftDoubt[] => {
    const { question, choices, field, marks, notRow } = doubt;
    if (row && field) {
      const at = read.rows.indexOf(row);
      const own = choices.map((choice) => converted(field, choice));
      return at < MOST_ROWS ? [{ url, question, choices: own, field: idOf(field), row: at }] : [];
    }
    const asRow = byId(filterEntries(doubt.row ?? {}, (_, name) => marks.includes(name)));
    return [{ url, question, choices, asRow, asNoRow: notRow ? byId(notRow) : asRow }];
  });
  const isUnlinked = isList && operation.shape.key && rows.length > 0 && rows.every((row) => !row.url);
  const message = `The rows on ${url} have no links, so they cannot lead to the records' own pages.`;
  const failure: Failure = {
    code: 'NOT_LEARNED',
    message,
    hint: 'Close those pages, and teach them in another draft.',
  };
  return { rows, count: read.rows.length, doubts, failure: isUnlinked && !operation.rows ? failure : undefined };
}

function cellOf(reading: Reading, convert: (value: Json) => Json): Cell {
  if (reading.state === 'failed') return { message: reading.failure.message };
  const { confidence, locator } = reading;
  if (reading.state === 'absent') return { value: convert(null), confidence, locator };
  return { value: convert(reading.value), confidence, locator, message: reading.warning?.message };
}

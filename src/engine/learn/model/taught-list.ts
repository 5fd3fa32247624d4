import { type Failure, SitegraphError } from '../../../contracts/failure.js';
import { type Json, type JsonObject, stableJson } from '../../../contracts/json.js';
import type { ListRule } from '../../../contracts/list-rule.js';
import type { ListReading, Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { lookupOf, mayRead } from '../../../contracts/source.js';
import type { ExtractedRows } from '../../agent/extract/index.js';
import { topicOf, viewOf } from '../../assist/topic.js';
import { induceList } from '../../induce/list/induce-list.js';
import { teachingsOf } from '../../knowledge/teachings.js';
import type { ListAttempt } from '../../ladder/rungs/rung.js';
import { looksEmpty } from '../../read/list/empty.js';
import { nextPageOf } from '../../read/list/next-page.js';
import { readList } from '../../read/list/read-list.js';
import type { Job } from '../../run/job.js';
import { keepRules } from './keep-rules.js';
import { verifiedValues } from './teach.js';

/** Rules are induced from this many rows, and must then give all the others too. */
const EXAMPLE_ROWS = 4;
const ROUNDS = 3;

export function readByRule(job: Job, rule: ListRule, snapshot: Snapshot): ListReading {
  const { fields, settings } = topicOf(job, viewOf(snapshot));
  return readList(rule, fields, snapshot, { settings });
}

export interface ModelledPage {
  page: ListAttempt;
  /** A rule that gives the model's very rows, and so can read the rest of the list. */
  rule?: ListRule;
}

/** A model's rows as a page of the list. */
export function pageOfRows(job: Job, snapshot: Snapshot, { rows, incomplete }: ExtractedRows): ModelledPage {
  const { url, fetchedAt } = snapshot;
  const { cursor } = job.load;
  const skip = cursor?.by === 'model' ? (cursor.skip ?? 0) : 0;
  if (rows.length <= skip && (incomplete || skip || !looksEmpty(snapshot)))
    throw SitegraphError.from(incomplete ?? noRows(url));
  const page = { state: 'read', url, fetchedAt, rows: rows.slice(skip) } as const;
  // Whoever follows this cursor meets the reason again, or else gets the rest.
  if (incomplete) return { page: { ...page, next: { by: 'model', url: job.url, skip: rows.length } } };
  const induced = induceRows(job, snapshot, rows);
  const reading = induced && readByRule(job, induced, snapshot);
  const next = reading?.state === 'found' ? reading.next : nextPageOf({ snapshot, count: rows.length, elements: [] });
  const rule = induced && isEnough(job, induced) ? induced : undefined;
  if (next?.kind === 'url') return { page: { ...page, next: { by: 'page', url: next.url } }, rule };
  // A rendered list may go on by scrolling, which only a rule can follow.
  const goesOn = next !== undefined || (snapshot.rendered && rule !== undefined);
  if (!goesOn && snapshot.rendered && rows.length) {
    job.run.warn({
      code: 'TRUNCATED',
      message: `The model read the rows that ${url} shows at first. Any that load on scrolling are missing.`,
    });
  }
  return { page: { ...page, next: goesOn ? { by: 'page', url: job.url, skip: rows.length } : undefined }, rule };
}

export async function keepList(job: Job, snapshot: Snapshot, list: ListRule): Promise<void> {
  const { deps } = job.run;
  await teachingsOf(deps).keep(topicOf(job, viewOf(snapshot)).key, (known) => ({
    ...known,
    list: deps.credentials.redact(list),
  }));
  await keepRules(job, snapshot, { list });
}

/** A rule takes the model's place on every later page, so it must leave no field without a way. */
function isEnough(job: Job, { rules }: ListRule): boolean {
  const lookup = lookupOf(job.source, job.operation.shape);
  const { fields } = topicOf(job, 'static');
  return fields.every(({ name }) => Object.hasOwn(rules.fields, name) || (lookup && mayRead(lookup, name)));
}

function noRows(url: string): Failure {
  return {
    code: 'NOT_LEARNED',
    message: `The model found no further rows on ${url}, and the page does not say that there are none.`,
  };
}

function induceRows(job: Job, snapshot: Snapshot, rows: Readings[]): ListRule | undefined {
  const { fields, settings } = topicOf(job, viewOf(snapshot));
  if (job.run.request.learn === false || rows.length < 2) return undefined;
  const records = rows.map(verifiedValues);
  const examples = new Set(records.slice(0, EXAMPLE_ROWS));
  for (let round = 1; ; round++) {
    const { rule } = induceList({
      fields,
      settings,
      examples: [{ snapshot, records: records.filter((record) => examples.has(record)) }],
    });
    const reading = rule && readByRule(job, rule, snapshot);
    if (!rule || reading?.state !== 'found' || reading.rows.length !== rows.length) return undefined;
    const read = reading.rows.map(verifiedValues);
    const misread = (name: string): JsonObject | undefined =>
      records.find((record, index) => unordered(record[name]) !== unordered(read[index]?.[name]));
    // A row that the rule gets wrong is the best next example.
    const further = fields
      .map(({ name }) => misread(name))
      .filter((record) => record !== undefined)
      .filter((record) => !examples.has(record));
    for (const record of further) examples.add(record);
    if (further.length && round < ROUNDS) continue;
    const proven = Object.entries(rule.rules.fields).filter(([name]) => !misread(name));
    return proven.length ? { ...rule, rules: { ...rule.rules, fields: Object.fromEntries(proven) } } : undefined;
  }
}

/** No value, null and `[]` all say that a row has none. */
function unordered(value: Json | undefined): string {
  return String([value ?? []].flat().map(stableJson).sort());
}

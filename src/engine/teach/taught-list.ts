import { type Failure, SitegraphError } from '../../contracts/failure.js';
import { stableJson } from '../../contracts/json.js';
import type { ListRule } from '../../contracts/list-rule.js';
import type { PageCursor } from '../../contracts/load.js';
import type { ListReading, Readings } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { ExtractedRows } from '../agent/extract/index.js';
import type { Job } from '../job.js';
import { induceList } from '../learn/list/induce-list.js';
import { looksEmpty } from '../read/list/empty.js';
import { nextPageOf } from '../read/list/next-page.js';
import { readList } from '../read/list/read-list.js';
import type { ListAttempt } from '../rungs/rung.js';
import { keepRules } from './keep-rules.js';
import { verifiedValues } from './teach.js';
import { teachingsOf } from './teachings.js';
import { topicOf, viewOf } from './topic.js';

/** Rules are induced from this many rows, and must then give all the others too. */
const EXAMPLE_ROWS = 4;

export function readByRule(job: Job, rule: ListRule, snapshot: Snapshot): ListReading {
  const { fields, settings } = topicOf(job, viewOf(snapshot));
  return readList(rule, fields, snapshot, { settings });
}

/** A model's rows as a page of the list. They teach a rule for the later pages, if one gives the very same rows. */
export async function pageOfRows(
  job: Job,
  snapshot: Snapshot,
  { rows, incomplete }: ExtractedRows,
): Promise<ListAttempt> {
  const { url, fetchedAt } = snapshot;
  const { cursor } = job.load;
  const skip = cursor?.by === 'model' ? (cursor.skip ?? 0) : 0;
  if (rows.length <= skip && (incomplete || skip || !looksEmpty(snapshot)))
    throw SitegraphError.from(incomplete ?? noRows(url));
  const page = { state: 'read', url, fetchedAt, rows: rows.slice(skip) } as const;
  // Whoever follows this cursor meets the reason again, or else gets the rest.
  if (incomplete) return { ...page, next: { by: 'model', url: job.url, skip: rows.length } };
  const rule = await teachRows(job, snapshot, rows);
  const reading = rule && readByRule(job, rule, snapshot);
  const next = reading?.state === 'found' ? reading.next : nextPageOf({ snapshot, count: rows.length, elements: [] });
  const cursorTo: PageCursor | undefined =
    next && (next.kind === 'url' ? { by: 'page', url: next.url } : { by: 'page', url: job.url, skip: rows.length });
  return { ...page, next: cursorTo };
}

function noRows(url: string): Failure {
  return {
    code: 'NOT_LEARNED',
    message: `The model found no further rows on ${url}, and the page does not say that there are none.`,
  };
}

async function teachRows(job: Job, snapshot: Snapshot, rows: Readings[]): Promise<ListRule | undefined> {
  const { key, fields, settings } = topicOf(job, viewOf(snapshot));
  const records = rows.map(verifiedValues);
  if (job.run.request.learn === false || rows.length < 2) return undefined;
  // A value that only a late row has must be among the examples.
  const showing = fields.flatMap(({ name }) => records.find((record) => record[name] !== null && name in record) ?? []);
  const examples = records.filter((record, index) => index < EXAMPLE_ROWS || showing.includes(record));
  const { rule } = induceList({ fields, settings, examples: [{ snapshot, records: examples }] });
  const reading = rule && readByRule(job, rule, snapshot);
  if (!rule || reading?.state !== 'found' || reading.rows.length !== rows.length) return undefined;
  const read = reading.rows.map(verifiedValues);
  const agrees = (name: string): boolean =>
    records.every((record, index) => stableJson(record[name]) === stableJson(read[index]?.[name]));
  const proven = Object.entries(rule.rules.fields).filter(([name]) => agrees(name));
  if (!proven.length) return undefined;
  const list = { ...rule, rules: { ...rule.rules, fields: Object.fromEntries(proven) } };
  await teachingsOf(job.run.deps).keep(key, (known) => ({ ...known, list: job.run.deps.credentials.redact(list) }));
  await keepRules(job, snapshot, { list });
  return list;
}

import type { Failure } from '../../../contracts/failure.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { Paging, RowsRule } from '../../../contracts/list-rule.js';
import type { Readings, UnsureRow } from '../../../contracts/reading.js';
import type { Layer } from '../../../contracts/revision.js';
import type { Rules } from '../../../contracts/rule.js';
import { describeSelector } from '../../../contracts/selector.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { KnownPage } from '../../knowledge/memory.js';
import { marksOf } from '../../page/markup.js';
import { mayRenderMore } from '../../page/shell.js';
import type { Plan } from '../../reach/plan.js';
import { findsOwnPaging } from '../../read/lesson.js';
import { findRows } from '../../read/list/read-list.js';
import type { ListPage } from '../../read/list/rows.js';
import { applying } from '../../read/revised-reader.js';
import { heldToSchema } from '../../read/schema.js';

/** What a reader made of one page. A record is one row. */
export interface PageRead {
  snapshot: Snapshot;
  rows: Readings[];
  /** Why a list's rows were not found. */
  failure?: Failure;
  hasNext?: boolean;
  unsure?: UnsureRow[];
  /** Given for a page whose tree is in another thread. */
  layout?: Layout;
}

/** What is remembered of a page's markup: its kinds of element, and where the author's selectors matched. */
export interface Layout {
  marks: number[];
  spots: { name: string; around: number[]; labels: string[] }[];
}

export function plainRead({ job, reader }: Plan, snapshot: Snapshot): Omit<PageRead, 'snapshot'> {
  if (job.operation.kind !== 'list') return { rows: [reader.record(snapshot)] };
  const reading = reader.list?.(snapshot);
  return reading?.state === 'found'
    ? { rows: reading.rows, hasNext: reading.next !== undefined, unsure: reading.unsure }
    : { rows: [], failure: reading?.failure };
}

/** A value that its schema rejects is a failure here too, so that it is never remembered or learned from. */
export function heldRead({ job }: Plan, snapshot: Snapshot, read: Omit<PageRead, 'snapshot'>): PageRead {
  return { ...read, snapshot, rows: read.rows.map((row) => heldToSchema(job.operation.shape, row, snapshot.url)) };
}

/** The kinds of element that a page has. */
export function marksIn({ layout, snapshot }: PageRead): number[] {
  return layout?.marks ?? [...marksOf(snapshot).keys()];
}

/**
 * The pages whose values are known, and that a Snapshot like this one should show: the remembered ones, then the
 * author's examples and the answers. What was only ever seen rendered is not missed on a static page.
 */
export function knownPages({ job: { operation }, memory, answers }: Plan, snapshot: Snapshot): KnownPage[] {
  const needsScripts = ([name]: [string, unknown]): boolean => name in operation.read && mayRenderMore(snapshot);
  const shown = (record: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(record).filter((entry) => !needsScripts(entry)));
  const examples = [...operation.examples, ...answers].flatMap(({ url, records }) =>
    url && records.length ? { url, records: records.map(shown), rendered: false, at: 0 } : [],
  );
  const pages = memory.pages
    .filter(({ rendered }) => snapshot.rendered || !rendered)
    .sort((a, b) => Number(b.rendered) - Number(a.rendered));
  // An answer's page is one on which a wrong place gives a wrong value, so a repair must look at it.
  const isAnswered = ({ url }: KnownPage): number => Number(answers.some((answer) => answer.url === url));
  return [...pages, ...examples]
    .filter(({ url }, index, all) => all.findIndex((other) => other.url === url) === index)
    .sort((a, b) => isAnswered(b) - isAnswered(a));
}

/** The learned rules that may read this page, newest first. */
export function rulesOn(
  { reader: { recipe }, layers }: Plan,
  snapshot: Snapshot,
): (Pick<Layer, 'rows'> & { rules: Rules })[] {
  const revised = applying(layers, snapshot).flatMap(({ rules, rows }) => (rules ? { rules, rows } : []));
  return recipe
    ? [...revised, { rules: (snapshot.rendered && recipe.rendered) || recipe.rules, rows: recipe.rows }]
    : revised;
}

/** A list's page with its rows found. None for a list whose author wrote its rows, and asked for no further page. */
export function pageToTurn(plan: Plan, snapshot: Snapshot): ListPage | undefined {
  const { kind, next } = plan.job.operation;
  if (kind !== 'list' || !(next || plan.reader.recipe || findsOwnPaging(plan.job.operation))) return undefined;
  for (const rule of rowsRulesOn(plan, snapshot)) {
    const page = findRows(rule, snapshot);
    if (page.count) return page;
  }
  return undefined;
}

export function pagingOf({ layers, reader }: Plan): Paging | undefined {
  return layers.find(({ paging }) => paging)?.paging ?? reader.recipe?.paging;
}

/** The ways to a list's rows that may read this page, newest first. */
export function rowsRulesOn(plan: Plan, snapshot: Snapshot): RowsRule[] {
  const { rows } = plan.job.operation;
  return [...rulesOn(plan, snapshot).flatMap((each) => each.rows ?? []), ...(rows ? [{ css: rows }] : [])];
}

/** Whether the author's own selector gave this field's reading. */
export function isWritten({ job }: Plan, row: Readings, name: string): boolean {
  const [selector, reading] = [job.operation.read[name], row[name]];
  return (
    selector !== undefined &&
    reading !== undefined &&
    'locator' in reading &&
    reading.locator === describeSelector(selector)
  );
}

/** What was known of the same record. Rows with no key are told apart by a text that no other row has. */
export function counterpart(
  { job: { operation } }: Pick<Plan, 'job'>,
  record: JsonObject,
  known: JsonObject[],
): JsonObject | undefined {
  if (operation.kind !== 'list') return known[0];
  const { key } = operation.shape;
  for (const name of key ? [key, 'url'] : Object.keys(record).filter((each) => typeof record[each] === 'string')) {
    const [match, other] = known.filter((each) => each[name] !== undefined && each[name] === record[name]);
    if (match && !other) return match;
  }
  return undefined;
}

import { coerceInputValue, type GraphQLObjectType, type GraphQLResolveInfo, type GraphQLSchema } from 'graphql';
import { z } from 'zod';
import { type Column, leavesOf, timeOf } from '../contracts/column.js';
import {
  beyondHistory,
  type Change,
  type Condition,
  type Dataset,
  datasetNamed,
  type FoundRow,
  type Operator,
  pagesOf,
  type RowQuery,
} from '../contracts/dataset.js';
import { SitegraphError } from '../contracts/failure.js';
import { digest, type Json, type JsonObject, mapValues } from '../contracts/json.js';
import { LIMITS } from '../contracts/limits.js';
import { type Context, given } from './context.js';
import { readCursor, writeCursor } from './cursor.js';
import { checkFirst } from './operations.js';
import type { Path } from './reply.js';

/** A cursor holds its first page's `seq`, so that a sync between two pages neither repeats a row nor hides one. */
const Place = z.object({ version: z.literal(1), seq: z.int(), row: z.int() });
/** SQLite takes no deeper an expression than 1,000. */
const MOST_CONDITIONS = 500;

interface StoredArgs {
  where?: JsonObject;
  orderBy?: JsonObject[];
  asOf?: string;
  first?: number;
  after?: string;
}

export interface StoredPage {
  seq: number;
  hasPreviousPage: boolean;
  totalCount(): Promise<number>;
  rows(): Promise<{ nodes: FoundRow[]; hasNextPage: boolean }>;
  cursorOf(row?: FoundRow): string | undefined;
}

export async function resolveStored(
  name: string,
  args: object,
  { services, whole }: Context,
  info: GraphQLResolveInfo,
): Promise<StoredPage> {
  const { where, orderBy, asOf, first = 20, after } = given(args) as StoredArgs;
  const { datasets } = services;
  const dataset = await datasetNamed(datasets, name);
  const signer = { key: services.cursorKey, list: digest([dataset.id, where ?? null, orderBy ?? null, asOf ?? null]) };
  const place = after === undefined ? undefined : Place.parse(readCursor(after, signer));
  const query: RowQuery = {
    seq: place?.seq ?? (asOf === undefined ? dataset.seq : await datasets.seqAt(dataset, timeOf(asOf))),
    ...rowQueryOf(dataset, { where, orderBy }),
  };
  whole?.take(info, {
    async read(_, take) {
      for await (const rows of pagesOf(datasets, dataset, query, place?.row))
        await take(rows.map((node) => ({ node, shown: () => node.data })));
      return { failures: [], warnings: [] };
    },
  });
  const wanted = whole ? 0 : checkFirst(first);
  let found: ReturnType<StoredPage['rows']> | undefined;
  return {
    seq: query.seq,
    hasPreviousPage: place !== undefined,
    totalCount: () => datasets.count(dataset, query),
    rows() {
      found ??= datasets
        .find(dataset, query, wanted + 1, place?.row)
        .then((rows) => ({ nodes: rows.slice(0, wanted), hasNextPage: rows.length > wanted }));
      return found;
    },
    cursorOf: (row) => row && writeCursor({ version: 1, seq: query.seq, row: row.seq }, signer),
  };
}

export function rowQueryOf({ columns }: Dataset, { where, orderBy }: StoredArgs): Omit<RowQuery, 'seq'> {
  return {
    where: where && checked(conditionOf(columns, where, [])),
    order: orderBy?.flatMap((entry) => sortOf(columns, entry, [])),
  };
}

/** Arguments that came as JSON, checked as GraphQL would check those of `stored { NAME }`. */
export function checkedArgs(schema: GraphQLSchema, name: string, args: Record<string, Json | undefined>): StoredArgs {
  const stored = Object.values(schema.getQueryType()?.getFields() ?? {}).find(({ extensions }) => extensions.isStored);
  const known = (stored?.type as GraphQLObjectType | undefined)?.getFields()[name]?.args ?? [];
  return mapValues(given(args) as JsonObject, (value, arg) => {
    const refuse = (why: string): never => {
      throw new SitegraphError('BAD_INPUT', `"${arg}" is not valid. ${why}`);
    };
    const type = known.find((each) => each.name === arg)?.type ?? refuse(`"${name}" has no field that it could name.`);
    return coerceInputValue(value, type, (_, __, { message }) => refuse(message));
  });
}

/** A column's name comes before a word of ours. */
function conditionOf(columns: Column[], where: JsonObject, above: string[]): Condition {
  const inner = (value: Json): Condition => conditionOf(columns, value as JsonObject, above);
  const all = Object.entries(given(where)).map(([name, value]): Condition => {
    const column = columns.find((each) => each.name === name);
    if (column?.fields) return conditionOf(column.fields, value as JsonObject, [...above, name]);
    if (column) return { all: testsOf(column, value as JsonObject, above) };
    if (name === 'not') return { not: inner(value as Json) };
    if (name === 'and') return { all: (value as Json[]).map(inner) };
    if (name === 'or') return { any: (value as Json[]).map(inner) };
    const leaves = leavesOf(columns, above).filter(({ type, isTexts }) => type !== 'JSON' || isTexts);
    const isNull: Condition = { all: leaves.map((leaf) => ({ leaf, operator: 'isNull', value: true })) };
    return value ? isNull : { not: isNull };
  });
  return { all };
}

function testsOf(column: Column, filter: JsonObject, above: string[]): Condition[] {
  return leavesOf([column], above).flatMap((leaf) =>
    Object.entries(filter).flatMap(([operator, value]): Condition | [] => {
      if (value !== null) return { leaf, operator: operator as Operator, value };
      return operator === 'eq' || operator === 'ne' ? { leaf, operator: 'isNull', value: operator === 'eq' } : [];
    }),
  );
}

function checked(where: Condition): Condition {
  let [conditions, values] = [0, 0];
  function count(condition: Condition): void {
    if ('all' in condition) condition.all.forEach(count);
    else if ('any' in condition) condition.any.forEach(count);
    else if ('not' in condition) count(condition.not);
    else values += [condition.value].flat().length;
    conditions += Number(!('all' in condition && condition.all.length === 1));
  }
  count(where);
  if (conditions <= MOST_CONDITIONS && values <= LIMITS.filterValues) return where;
  const message = `"where" has more than ${MOST_CONDITIONS} conditions or ${LIMITS.filterValues} values.`;
  throw new SitegraphError('TOO_LARGE', message, { hint: 'Use "in" for many values, and split a longer list.' });
}

function sortOf(columns: Column[], entry: JsonObject, above: string[]): NonNullable<RowQuery['order']> {
  const named = columns.filter(({ name }) => entry[name]);
  // GraphQL does not keep the order in which an object's fields were written.
  if (named.length > 1) {
    throw new SitegraphError('BAD_INPUT', 'Each entry of "orderBy" takes one field.', {
      hint: `Write them apart: [${named.map(({ name }) => `{ ${name}: … }`).join(', ')}].`,
    });
  }
  return named.flatMap((column) => {
    const value = entry[column.name];
    if (column.fields) return sortOf(column.fields, value as JsonObject, [...above, column.name]);
    return leavesOf([column], above).map((leaf) => ({ leaf, isDescending: value === 'DESC' }));
  });
}

export function changesOf(
  dataset: Dataset,
  args: { after?: number | null; first?: number | null },
  context: Context,
  path: Path,
): Promise<Change[]> {
  const { after = 0, first = 100 } = given(args);
  return context.services.datasets.changes(dataset, checkAfter(dataset, after, context, path), checkFirst(first));
}

export function historyOf(
  dataset: Dataset,
  { key, first }: { key?: Json; first?: number | null },
  { services }: Context,
): Promise<Change[]> {
  return services.datasets.history(dataset, key ?? null, checkFirst(first ?? 100));
}

export async function followChanges(
  name: string,
  after: number,
  context: Context,
  path: Path,
): Promise<AsyncIterable<Change>> {
  const { datasets } = context.services;
  const dataset = await datasetNamed(datasets, name);
  // A fault that comes later, from the stream, would have no code.
  await datasets.changes(dataset, checkAfter(dataset, after, context, path), 0);
  return datasets.follow(dataset, after);
}

function checkAfter({ name, pruned, seq }: Dataset, after: number, { reply }: Context, path: Path): number {
  if (after < 0) throw new SitegraphError('BAD_INPUT', `"after" must not be negative, and is ${after}.`);
  if (pruned && !after)
    reply.warn(
      { code: 'TRUNCATED', message: `The changes of "${name}" up to ${pruned.seq} are no longer kept.` },
      path,
    );
  if (after > seq) reply.warn({ code: 'NOT_FOUND', message: beyondHistory(name, seq, after) }, path);
  return after;
}

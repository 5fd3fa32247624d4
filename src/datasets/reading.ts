import {
  type DocumentNode,
  execute,
  type FieldNode,
  type GraphQLError,
  GraphQLList,
  GraphQLObjectType,
  type GraphQLOutputType,
  type GraphQLResolveInfo,
  GraphQLSchema,
  Kind,
  responsePathAsArray,
} from 'graphql';
import { valueAt } from '../contracts/column.js';
import { type Failure, type FailureCode, failureOf, SitegraphError, type Warning } from '../contracts/failure.js';
import type { Json, JsonObject } from '../contracts/json.js';
import type { Context } from '../resolvers/context.js';
import { runQuery } from '../resolvers/execute.js';
import type { Result } from '../resolvers/reply.js';
import { childrenOf } from '../resolvers/selection.js';
import type { Ending, Listed, Whole, WholeList } from '../resolvers/whole.js';
import type { Feed, Plan } from './plan.js';

/** A longer page is resolved, and stored, in parts. */
const BATCH_ROWS = 200;

/** The warnings with which a value may be the wrong one. */
const DOUBTS = ['CONFLICT', 'AMBIGUOUS'];

type Fault = Failure & { path: (string | number)[] };

/** A row with its selection resolved. */
export interface ReadRow {
  data: JsonObject;
  /** Each with the path of its value within the row. An empty path stands for all of it. */
  failures: Fault[];
  /** The same for the values that are given, but in doubt. */
  doubts: Fault[];
}

/** Some of a feed's rows. Resolving one is what loads its own page. */
export interface Batch {
  rows: Listed[];
  resolve(rows: Listed[]): Promise<ReadRow[]>;
}

/** Reads one feed to its end. What goes wrong on the site is in the Ending; what `take` throws is thrown. */
export type Reading = (
  feed: Feed,
  take: (batch: Batch) => Promise<void>,
  after?: Json,
) => Promise<Omit<Ending, 'warnings'>>;

export interface ReadingOptions extends Omit<Whole, 'take' | 'warned'> {
  warn(warning: Warning): void;
}

/**
 * Executes the document down to its lists, each of which hands over a reader in place of rows. The rows' selection is
 * then executed by itself, for one batch after another.
 */
export async function startReading(plan: Plan, given: Context, { warn, ...options }: ReadingOptions): Promise<Reading> {
  const { schema, document, variableValues, operationName } = plan.operation;
  const lists = new Map<string, { info: GraphQLResolveInfo; list: WholeList }>();
  const take: Whole['take'] = (info, list) => lists.set(responsePathAsArray(info.path).join('.'), { info, list });
  const doubts: Fault[] = [];
  const warned: Whole['warned'] = (path, { code, message }) =>
    DOUBTS.includes(code) && doubts.push({ code: 'DRIFT', message, path });
  const context: Context = { ...given, whole: { ...options, take, warned } };
  const request = { document, variables: variableValues ?? {}, operationName: operationName ?? undefined };
  const top: Result = await runQuery(schema, context, request);
  top.extensions.warnings.forEach(warn);
  const topFaults = { failures: faultsIn(top.errors), doubts: doubts.splice(0) };

  function resolverOf(feed: Feed, info: GraphQLResolveInfo): Batch['resolve'] {
    const rows = { type: new GraphQLList(feed.type as GraphQLOutputType) };
    const query = new GraphQLObjectType({ name: '__Rows', fields: { rows } });
    const args = {
      schema: new GraphQLSchema({ ...schema.toConfig(), query, assumeValid: true }),
      document: rowsDocument(info),
      variableValues,
      contextValue: context,
    };
    return async (listed) => {
      if (!listed.length) return [];
      const rootValue = { rows: listed.map(({ node }) => node) };
      const { data, errors, extensions } = context.reply.finish(await execute({ ...args, rootValue }));
      extensions.warnings.forEach(warn);
      return rowsIn(data?.rows as Json[], { failures: faultsIn(errors), doubts: doubts.splice(0) }, ['rows']);
    };
  }

  function open(feed: Feed): WholeList & Pick<Batch, 'resolve'> {
    const { kind, path, key } = feed;
    const taken = lists.get(path.join('.'));
    if (taken) return { ...taken.list, resolve: resolverOf(feed, taken.info) };
    const value = valueAt(top.data as Json, path) ?? null;
    const isOwn = (fault: Fault): boolean => path.every((step, at) => step === (fault.path[at] ?? step));
    const own = { failures: topFaults.failures.filter(isOwn), doubts: topFaults.doubts.filter(isOwn) };
    if (value === null && own.failures[0]) throw new SitegraphError(own.failures[0].code, own.failures[0].message);
    if (kind === 'list') throw new SitegraphError('NOT_FOUND', `The site has nothing at ${path.join('.')}.`);
    const read = value === null ? [] : rowsIn(value, own, path);
    return {
      resolve: async (listed) => listed.map(({ node }) => node as ReadRow),
      async read(_, takeRows) {
        await takeRows(read.map((node) => ({ node, key, shown: () => node.data })));
        return { failures: [], warnings: [] };
      },
    };
  }

  return async (feed, takeBatch, after) => {
    let isTaking = false;
    try {
      const { read, resolve } = open(feed);
      const { warnings, ...ending } = await read(after, async (rows) => {
        isTaking = true;
        for (let at = 0; at < rows.length; at += BATCH_ROWS)
          await takeBatch({ rows: rows.slice(at, at + BATCH_ROWS), resolve });
        isTaking = false;
      });
      warnings.forEach(warn);
      return ending;
    } catch (error) {
      if (isTaking) throw error;
      return { failures: [failureOf(error)] };
    }
  };
}

/** `{ rows { … } }`, with what the list that is being resolved selects of its nodes. */
function rowsDocument(info: GraphQLResolveInfo): DocumentNode {
  const direct = childrenOf(info.fieldNodes, info, 'nodes');
  const nodes = direct.length ? direct : childrenOf(childrenOf(info.fieldNodes, info, 'edges'), info, 'node');
  const name = { kind: Kind.NAME, value: 'rows' } as const;
  const selections = nodes
    .filter(({ alias }) => alias?.value === nodes[0]?.alias?.value)
    .map(({ selectionSet }): FieldNode => ({ kind: Kind.FIELD, name, selectionSet }));
  const operation = { ...info.operation, selectionSet: { kind: Kind.SELECTION_SET, selections } } as const;
  return { kind: Kind.DOCUMENT, definitions: [operation, ...Object.values(info.fragments)] };
}

/** The record or the array of them at `path` of a result, each with its own faults. */
function rowsIn(value: Json, faults: Omit<ReadRow, 'data'>, path: string[]): ReadRow[] {
  const items = Array.isArray(value) ? value : [value];
  const rows = items.map((data): ReadRow => ({ data: (data ?? {}) as JsonObject, failures: [], doubts: [] }));
  for (const kind of ['failures', 'doubts'] as const) {
    for (const fault of faults[kind]) {
      const steps = fault.path.slice(path.length);
      const index = Array.isArray(value) ? Number(steps.shift()) : 0;
      rows[index]?.[kind].push({ ...fault, path: items[index] === null ? [] : steps });
    }
  }
  return rows;
}

function faultsIn(errors: readonly GraphQLError[] = []): Fault[] {
  return errors.map(({ message, extensions, path = [] }) => ({
    code: extensions.code as FailureCode,
    message,
    path: [...path],
  }));
}

import {
  type DocumentNode,
  type ExecutionArgs,
  type ExecutionResult,
  execute,
  GraphQLError,
  type GraphQLSchema,
  subscribe,
} from 'graphql';
import { LRUCache } from 'lru-cache';
import { entryOf } from '../contracts/entry-of.js';
import { admit } from './admit.js';
import type { Context } from './context.js';
import { parseDocument, validateDocument } from './document.js';
import type { Result } from './reply.js';

const KEPT_CHARACTERS = 50_000;

export interface OperationRequest {
  document: string | DocumentNode;
  variables?: Record<string, unknown>;
  operationName?: string;
}

/** Runs a query or a mutation in this process, with the same result as over HTTP. */
export async function runQuery<Data>(
  schema: GraphQLSchema,
  context: Context,
  request: OperationRequest,
): Promise<Result<Data>> {
  const args = prepare(schema, context, request);
  return plain(context.reply.finish('schema' in args ? await execute(args) : args));
}

/** Runs a subscription in this process. A fault in starting it is its only result. */
export async function runSubscription<Data>(
  schema: GraphQLSchema,
  context: Context,
  request: OperationRequest,
): Promise<AsyncIterableIterator<Result<Data>>> {
  const args = prepare(schema, context, request);
  const started = 'schema' in args ? await subscribe(args) : args;
  const results = Symbol.asyncIterator in started ? started : only(started);
  // Not a generator: its `return` would wait for an event that may never come.
  const iterator: AsyncIterableIterator<Result<Data>> = {
    async next() {
      const step = await results.next();
      return step.done
        ? { done: true, value: undefined }
        : { done: false, value: plain(context.reply.finish(step.value)) };
    },
    return: () => results.return().then(() => ({ done: true, value: undefined })),
    [Symbol.asyncIterator]: () => iterator,
  };
  return iterator;
}

async function* only(result: ExecutionResult): AsyncGenerator<ExecutionResult, void, void> {
  yield result;
}

const valid = new WeakMap<GraphQLSchema, LRUCache<string, DocumentNode>>();

/** The documents that a schema has lately accepted, by their text. */
function validOf(schema: GraphQLSchema): LRUCache<string, DocumentNode> {
  const bounds = { maxSize: KEPT_CHARACTERS, sizeCalculation: (_: unknown, text: string) => text.length };
  return entryOf(valid, schema, () => new LRUCache<string, DocumentNode>(bounds));
}

function prepare(
  schema: GraphQLSchema,
  contextValue: Context,
  { document: given, variables, operationName }: OperationRequest,
): ExecutionArgs | ExecutionResult {
  try {
    const known = typeof given === 'string' ? validOf(schema).get(given) : undefined;
    const document = known ?? (typeof given === 'string' ? parseDocument(given) : given);
    const errors = known ? [] : validateDocument(schema, document);
    if (errors.length) return { errors };
    if (typeof given === 'string') validOf(schema).set(given, document);
    const args = { schema, document, contextValue, variableValues: variables, operationName };
    const refusal = admit(args, contextValue);
    return refusal ? { errors: [refusal] } : args;
  } catch (error) {
    if (error instanceof GraphQLError) return { errors: [error] };
    throw error;
  }
}

/** The executor's objects have no prototype, and some of its values are the cache's own. */
function plain<Data>(result: Result<unknown>): Result<Data> {
  return (result.data ? { ...result, data: structuredClone(result.data) } : result) as Result<Data>;
}

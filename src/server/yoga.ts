import type { ExecutionResult } from 'graphql';
import {
  createYoga,
  handleStreamOrSingleExecutionResult,
  isAsyncIterable,
  type Plugin,
  type YogaServerInstance,
} from 'graphql-yoga';
import type { Gateway } from '../gateway.js';
import { type Context, createContext } from '../resolvers/context.js';
import { Reply } from '../resolvers/reply.js';
import { sampleQuery } from '../resolvers/sample-query.js';

export type Yoga = YogaServerInstance<object, Context>;

const CORE_QUERY = '{\n  sources {\n    name\n    origin\n  }\n}\n';

/** Gives every result its failure codes, cost and warnings. */
const finishReplies: Plugin<Context> = {
  onExecute: () => ({ onExecuteDone: (done) => handleStreamOrSingleExecutionResult(done, finish) }),
  onSubscribe: () => ({ onSubscribeResult: (done) => handleStreamOrSingleExecutionResult(done, finish) }),
  // A document that does not parse or validate is never executed.
  onResultProcess({ result, setResult }) {
    if (!Array.isArray(result) && !isAsyncIterable(result) && !result.extensions?.cost)
      setResult(new Reply().finish(result));
  },
};

function finish(step: {
  args: { contextValue: Context };
  result: ExecutionResult;
  setResult(result: ExecutionResult): void;
}): void {
  step.setResult(step.args.contextValue.reply.finish(step.result));
}

export function createGraphqlServer(gateway: Gateway): Yoga {
  const opening = (): string =>
    [...gateway.services.catalog.sources.values()].map(sampleQuery).find(Boolean) ?? CORE_QUERY;
  return createYoga<object, Context>({
    schema: gateway.schema,
    context: () => createContext(gateway.services),
    plugins: [{ onEnveloped: ({ setSchema }) => setSchema(gateway.schema) } satisfies Plugin, finishReplies],
    // A failure's message is written for the caller, and has had its secrets removed.
    maskedErrors: false,
    cors: false,
    landingPage: false,
    logging: false,
    multipart: false,
    graphiql: () => ({ title: 'Sitegraph', defaultQuery: opening(), subscriptionsProtocol: 'SSE' }),
    // Yoga's own page loads GraphiQL from a CDN, and is blank offline.
    renderGraphiQL: async (options) => (await import('@graphql-yoga/render-graphiql')).renderGraphiQL(options),
  });
}

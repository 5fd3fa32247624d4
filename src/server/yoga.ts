import type { ExecutionArgs, ExecutionResult } from 'graphql';
import {
  createYoga,
  handleStreamOrSingleExecutionResult,
  isAsyncIterable,
  type Plugin,
  type YogaServerInstance,
} from 'graphql-yoga';
import { LIMITS } from '../contracts/limits.js';
import type { Gateway } from '../gateway.js';
import { admit } from '../resolvers/admit.js';
import type { Context } from '../resolvers/context.js';
import { parseDocument, tooLarge, validateDocument } from '../resolvers/document.js';
import { Reply } from '../resolvers/reply.js';
import { sampleQuery } from '../resolvers/sample-query.js';
import { renderGraphiQL } from './graphiql.js';

/** The way in (HTTP or a socket) knows the caller, and so makes the context. */
export type Yoga = YogaServerInstance<{ sitegraph: Context }, Context>;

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

/** The limits on a document and on its cost, the caller's key, and the number of subscriptions. */
function guards(): Plugin<Context> {
  let subscriptions = 0;
  const vet = (
    step: { args: ExecutionArgs; setResultAndStopExecution(result: ExecutionResult): void },
    isFull = false,
  ): void => {
    const context = step.args.contextValue as Context;
    const error = isFull
      ? tooLarge(`The gateway already has ${LIMITS.subscriptions} subscriptions. End one, or try later.`)
      : admit(step.args, context);
    if (error) step.setResultAndStopExecution({ errors: [error] });
  };
  return {
    onParse: ({ setParseFn }) => setParseFn(parseDocument),
    onValidate: ({ setValidationFn }) => setValidationFn(validateDocument),
    onExecute: (step) => vet(step),
    onSubscribe(step) {
      vet(step, subscriptions >= LIMITS.subscriptions);
      return {
        onSubscribeResult({ result }) {
          let isOpen = isAsyncIterable(result);
          subscriptions += Number(isOpen);
          return {
            onEnd() {
              subscriptions -= Number(isOpen);
              isOpen = false;
            },
          };
        },
      };
    },
  };
}

export function createGraphqlServer(gateway: Gateway): Yoga {
  const currentSchema: Plugin = {
    // Another process may have saved a dataset a moment ago.
    onParams: ({ params: { query = '' } }) =>
      /\bstored\b|__schema/.test(query) ? gateway.services.datasets.refresh().catch(() => {}) : undefined,
    onEnveloped: ({ setSchema }) => setSchema(gateway.schema),
  };
  return createYoga<{ sitegraph: Context }, Context>({
    schema: gateway.schema,
    context: ({ sitegraph }) => sitegraph,
    plugins: [currentSchema, finishReplies, guards()],
    // A failure's message is written for the caller, and has had its secrets removed.
    maskedErrors: false,
    cors: false,
    landingPage: false,
    logging: false,
    multipart: false,
    maxRequestBodySize: false,
    graphiql: (_, { sitegraph }) => ({
      title: 'Sitegraph',
      defaultQuery:
        [...sitegraph.services.catalog.sources.values()].map((source) => sampleQuery(source)).find(Boolean) ??
        CORE_QUERY,
      subscriptionsProtocol: 'SSE',
    }),
    renderGraphiQL,
  });
}

import type { IncomingMessage, Server } from 'node:http';
import { type ExecutionArgs, GraphQLError } from 'graphql';
import { useServer } from 'graphql-ws/use/ws';
import { WebSocket, WebSocketServer } from 'ws';
import { messageOf } from '../contracts/failure.js';
import { checkJsonSize } from '../contracts/heap.js';
import { LIMITS } from '../contracts/limits.js';
import { createContext } from '../resolvers/context.js';
import { foreignFault } from './access.js';
import type { HandlerParts } from './handler.js';
import type { Caller } from './keys.js';
import type { Yoga } from './yoga.js';

type Enveloped = Pick<ReturnType<Yoga['getEnveloped']>, 'execute' | 'subscribe'>;

const envelopeOf = (args: ExecutionArgs): Enveloped => args.rootValue as Enveloped;

const MESSAGE_TOO_BIG = 1009;

/** graphql-ws parses each message as it hears it, so one that could fill the heap is kept from it. */
class CheckedSocket extends WebSocket {
  override emit(event: string | symbol, ...parts: unknown[]): boolean {
    try {
      if (event === 'message') checkJsonSize(parts[0] as Buffer, 'request');
    } catch (error) {
      this.close(MESSAGE_TOO_BIG, messageOf(error));
      return false;
    }
    return super.emit(event, ...parts);
  }
}

/**
 * graphql-ws on `/graphql`. Operations go through Yoga's plugins, so that they are treated as those over HTTP are.
 * A reader too slow to answer the library's pings is dropped by it.
 */
export function serveSockets(
  server: Server,
  yoga: Yoga,
  { gateway, exposure, keys }: HandlerParts,
): { close(): Promise<void> } {
  const verifyClient = ({ req }: { req: IncomingMessage }, done: (allowed: boolean, status: number) => void): void =>
    done(!foreignFault(req.headers, exposure), 403);
  const sockets = useServer<Record<string, unknown> | undefined, { caller: Caller }>(
    {
      onConnect({ connectionParams, extra }) {
        extra.caller = keys.callerOf(
          connectionParams?.authorization ?? connectionParams?.Authorization ?? extra.request.headers.authorization,
        );
        return extra.caller !== undefined;
      },
      execute: (args) => envelopeOf(args).execute(args),
      subscribe: (args) => envelopeOf(args).subscribe(args),
      async onSubscribe({ extra }, _, params) {
        const sitegraph = createContext(gateway.services, extra.caller?.grant);
        const { schema, execute, subscribe, contextFactory, parse, validate } = await yoga.getEnveloped({
          sitegraph,
          params,
        });
        try {
          const document = parse(params.query);
          const errors = validate(schema, document);
          if (errors.length) return errors;
          const { operationName, variables: variableValues } = params;
          return {
            schema,
            document,
            operationName,
            variableValues,
            contextValue: await contextFactory(),
            rootValue: { execute, subscribe },
          };
        } catch (error) {
          if (error instanceof GraphQLError) return [error];
          throw error;
        }
      },
    },
    new WebSocketServer({
      server,
      path: '/graphql',
      maxPayload: LIMITS.requestBytes,
      verifyClient,
      WebSocket: CheckedSocket,
    }),
  );
  return { close: async () => sockets.dispose() };
}

import type { Server } from 'node:http';
import { type ExecutionArgs, GraphQLError } from 'graphql';
import { useServer } from 'graphql-ws/use/ws';
import { WebSocketServer } from 'ws';
import { isAuthorized } from './access.js';
import type { Yoga } from './yoga.js';

type Enveloped = Pick<ReturnType<Yoga['getEnveloped']>, 'execute' | 'subscribe'>;

const envelopeOf = (args: ExecutionArgs): Enveloped => args.rootValue as Enveloped;

/** graphql-ws on `/graphql`. Operations go through Yoga's plugins, so that they are treated as those over HTTP are. */
export function serveSockets(server: Server, yoga: Yoga, apiKey: string | undefined): { close(): Promise<void> } {
  const sockets = useServer(
    {
      onConnect: ({ connectionParams = {}, extra }) =>
        isAuthorized(
          connectionParams.authorization ?? connectionParams.Authorization ?? extra.request.headers.authorization,
          apiKey,
        ),
      execute: (args) => envelopeOf(args).execute(args),
      subscribe: (args) => envelopeOf(args).subscribe(args),
      async onSubscribe({ extra }, _, params) {
        const { schema, execute, subscribe, contextFactory, parse, validate } = await yoga.getEnveloped({
          req: extra.request,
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
    new WebSocketServer({ server, path: '/graphql' }),
  );
  return { close: async () => sockets.dispose() };
}

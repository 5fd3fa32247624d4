import { once } from 'node:events';
import { createServer } from 'node:http';
import { createSchema, createYoga } from 'graphql-yoga';

const SERVERS = {
  yoga: ({ typeDefs, data }) => {
    const roots = Object.entries(data).map(([name, value]) => [name, () => value]);
    const schema = createSchema({ typeDefs, resolvers: { Query: Object.fromEntries(roots) } });
    return createYoga({ schema, logging: false, cors: false, graphiql: false, landingPage: false, multipart: false });
  },
  bare: ({ data }) => {
    const body = Buffer.from(JSON.stringify({ data }));
    const headers = { 'content-type': 'application/json', 'content-length': body.length };
    return (request, response) => request.resume().on('end', () => response.writeHead(200, headers).end(body));
  },
};

/** Serves constant data. Its one job is to say where. */
export async function start(options) {
  const server = createServer(SERVERS[options.server](options));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return () => `http://127.0.0.1:${server.address().port}`;
}

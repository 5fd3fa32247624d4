import type { IncomingMessage, ServerResponse } from 'node:http';
import { unescape as decode } from 'node:querystring';
import { failureOf } from '../contracts/failure.js';
import type { Gateway } from '../gateway.js';
import { createContext } from '../resolvers/context.js';
import { corsHeaders, type Exposure, foreignFault } from './access.js';
import { sendFailure } from './http.js';
import type { Caller, Keys } from './keys.js';
import { ROUTES } from './routes.js';

export interface HandlerParts {
  gateway: Gateway;
  exposure: Exposure;
  keys: Keys;
  graphql(request: IncomingMessage, response: ServerResponse, caller: Caller): Promise<void>;
}

/** Every HTTP request passes here: first where it comes from, then its key, then its route. It never rejects. */
export async function handle(parts: HandlerParts, request: IncomingMessage, response: ServerResponse): Promise<void> {
  try {
    await dispatch(parts, request, response);
  } catch (error) {
    if (response.headersSent) response.destroy();
    else sendFailure(response, failureOf(error));
  }
}

function dispatch(
  { gateway, exposure, keys, graphql }: HandlerParts,
  request: IncomingMessage,
  response: ServerResponse,
): void | Promise<void> {
  const { headers, method, url: target = '/' } = request;
  const [path = ''] = target.split('?', 1);
  const isGraphql = path === '/graphql';
  const routes = isGraphql ? [] : ROUTES.filter((each) => each.path.test(path));
  const route = routes.find((each) => (each.method ?? 'GET') === (method === 'HEAD' ? 'GET' : method));
  const wantsPage = method === 'GET' && headers.accept?.includes('text/html') === true;

  const fault = route?.open ? undefined : foreignFault(headers, exposure, isGraphql ? wantsPage : route?.page);
  if (fault) return sendFailure(response, { code: 'FORBIDDEN', message: fault });
  const cors = corsHeaders(headers, exposure);
  if (cors) response.setHeaders(new Headers(cors));
  if (cors && method === 'OPTIONS') return void response.writeHead(204).end();

  const caller = route?.open ? {} : keys.callerOf(headers.authorization);
  if (!caller) {
    // A browser then asks its user for the key, and sends it with the console's own requests too.
    response.setHeader(
      'www-authenticate',
      wantsPage ? 'Basic realm="Sitegraph: give the API key as the password"' : 'Bearer',
    );
    return sendFailure(
      response,
      { code: 'FORBIDDEN', message: 'The API key is missing or wrong.', hint: 'Send "Authorization: Bearer KEY".' },
      401,
    );
  }
  if (isGraphql) return graphql(request, response, caller);
  if (route) {
    const parameters = (route.path.exec(path) ?? []).slice(1).map((part = '') => decode(part));
    const context = createContext(gateway.services, caller.grant);
    return route.handle({ gateway, context, request, response, url: new URL(target, 'http://gateway'), parameters });
  }
  if (!routes.length)
    return sendFailure(response, {
      code: 'NOT_FOUND',
      message: `Nothing is served at ${path}.`,
      hint: 'GraphQL is at /graphql.',
    });
  response.setHeader('allow', routes.map((each) => each.method ?? 'GET').join(', '));
  sendFailure(response, { code: 'BAD_INPUT', message: `${path} does not take ${method}.` }, 405);
}

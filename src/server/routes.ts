import { CONSOLE_ROUTES } from './console.js';
import { type Route, sendJson } from './http.js';
import { getRun, getRuns, getSavedQuery, postRun } from './rest.js';

/** All that is served beside `/graphql`. */
export const ROUTES: readonly Route[] = [
  { path: /^\/health$/, open: true, handle: ({ response }) => sendJson(response, 200, { status: 'ok' }) },
  { path: /^\/api\/queries\/([^/]+)$/, handle: getSavedQuery },
  { path: /^\/api\/runs$/, handle: getRuns },
  { path: /^\/api\/runs$/, method: 'POST', handle: postRun },
  { path: /^\/api\/runs\/([^/]+)$/, handle: getRun },
  ...CONSOLE_ROUTES,
];

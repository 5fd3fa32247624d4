import { CONSOLE_ROUTES } from './console.js';
import type { Route } from './http.js';
import { getRun, getRuns, getSavedQuery, postRun } from './rest.js';
import { getHealth, getMetrics, getReady } from './status.js';

/** All that is served beside `/graphql`. */
export const ROUTES: readonly Route[] = [
  { path: /^\/health$/, open: true, handle: getHealth },
  { path: /^\/ready$/, open: true, handle: getReady },
  { path: /^\/metrics$/, handle: getMetrics },
  { path: /^\/api\/queries\/([^/]+)$/, handle: getSavedQuery },
  { path: /^\/api\/runs$/, handle: getRuns },
  { path: /^\/api\/runs$/, method: 'POST', handle: postRun },
  { path: /^\/api\/runs\/([^/]+)$/, handle: getRun },
  ...CONSOLE_ROUTES,
];

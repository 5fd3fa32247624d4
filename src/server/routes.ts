import { setTimeout as sleep } from 'node:timers/promises';
import { SitegraphError } from '../contracts/failure.js';
import { CONSOLE_ROUTES } from './console.js';
import { getFile } from './files.js';
import { type Call, type Route, send, sendJson } from './http.js';
import { metricsOf } from './metrics.js';
import { getDataset, getRun, getRuns, getSavedQuery, postRun } from './rest.js';
import { postRows } from './rows.js';

/** All that is served beside `/graphql`. */
export const ROUTES: readonly Route[] = [
  { path: /^\/health$/, open: true, handle: getHealth },
  { path: /^\/ready$/, open: true, handle: getReady },
  { path: /^\/metrics$/, handle: getMetrics },
  { path: /^\/api\/queries\/([^/]+)$/, handle: getSavedQuery },
  { path: /^\/api\/datasets\/([^/]+)$/, handle: getDataset },
  { path: /^\/api\/rows$/, method: 'POST', handle: postRows },
  { path: /^\/api\/files\/([^/]+)$/, handle: getFile },
  { path: /^\/api\/runs$/, handle: getRuns },
  { path: /^\/api\/runs$/, method: 'POST', handle: postRun },
  { path: /^\/api\/runs\/([^/]+)$/, handle: getRun },
  ...CONSOLE_ROUTES,
];

const READY_MS = 3000;

function getHealth({ response }: Call): void {
  sendJson(response, 200, { status: 'ok' });
}

/** Open to anyone, so it says no more than whether to send traffic. The cause is in the log. */
async function getReady({ gateway, response }: Call): Promise<void> {
  const checked = gateway.check().then(() => true, gateway.deps.report);
  const isReady = await Promise.race([checked, sleep(READY_MS, false, { ref: false })]);
  sendJson(response, isReady ? 200 : 503, { status: isReady ? 'ok' : 'unavailable' });
}

async function getMetrics({ gateway, context: { grant }, response }: Call): Promise<void> {
  if (grant?.sources)
    throw new SitegraphError('FORBIDDEN', `The key "${grant.name}" may not see other sources' metrics.`);
  send(response, 200, 'text/plain; version=0.0.4', await metricsOf(gateway));
}

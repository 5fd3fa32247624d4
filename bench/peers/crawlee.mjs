import { Configuration, log } from '@crawlee/core';

/** What makes either crawler fast: nothing on disk, no log, no sessions, and full concurrency from the start. */
export function tuned(lanes) {
  log.setLevel(log.LEVELS.OFF);
  Configuration.getGlobalConfig().set('persistStorage', false);
  return {
    minConcurrency: lanes,
    maxConcurrency: lanes,
    maxRequestRetries: 0,
    useSessionPool: false,
    persistCookiesPerSession: false,
    autoscaledPoolOptions: { desiredConcurrency: lanes, maybeRunIntervalSecs: 0.02 },
  };
}

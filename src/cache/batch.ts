import type { Scope } from '../contracts/cache.js';
import { type Failure, failureOf } from '../contracts/failure.js';
import type { Load, LoadOutcome } from '../contracts/load.js';
import type { Outcome, ScrapeRequest } from '../contracts/run.js';

/**
 * Gives a function that loads. All the loads that it is given before anything is awaited make one run, whose request
 * `requestOf` writes. `outcome` is missing when the run could not be accepted.
 */
export function batchOf<Data>(
  scope: Scope,
  requestOf: (loads: Load[]) => ScrapeRequest,
): (load: Load) => Promise<{ result: LoadOutcome<Data>; outcome?: Outcome }> {
  const loads: Load[] = [];
  let run: Promise<Outcome> | undefined;
  return async (load) => {
    const index = loads.push(load) - 1;
    run ??= Promise.resolve().then(() => scope.submit(requestOf(loads)));
    try {
      const outcome = await run;
      const results = outcome.detail as LoadOutcome<Data>[] | undefined;
      return { outcome, result: results?.[index] ?? { state: 'failed', failure: outcome.failure as Failure } };
    } catch (error) {
      return { result: { state: 'failed', failure: failureOf(error) } };
    }
  };
}

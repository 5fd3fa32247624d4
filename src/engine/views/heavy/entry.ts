import { parentPort } from 'node:worker_threads';
import { type Failure, failureOf } from '../../../contracts/failure.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { directViews } from '../direct-views.js';

export interface Question {
  name: keyof typeof directViews;
  /** The page of the question before, unless given. */
  snapshot?: Snapshot;
  options?: object;
}

export type Answer = { value: unknown } | { failure: Failure };

let page: Snapshot;

parentPort?.on('message', async ({ name, snapshot = page, options }: Question) => {
  page = snapshot;
  try {
    parentPort?.postMessage({ value: await directViews[name](snapshot, options) } satisfies Answer);
  } catch (error) {
    parentPort?.postMessage({ failure: failureOf(error) } satisfies Answer);
  }
});

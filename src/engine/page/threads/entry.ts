import { getPriority, setPriority } from 'node:os';
import { parentPort } from 'node:worker_threads';
import { type Failure, failureOf } from '../../../contracts/failure.js';

export interface Question {
  /** The file in `engine/` that exports `WORK`, less its ending, and the name of one of those functions. */
  module: string;
  name: string;
  /** The function's first argument: a page or pages. Those of the question before, unless given. */
  pages?: unknown;
  args: unknown[];
}

export type Answer = { value: unknown } | { failure: Failure };

// With every core busy, the thread that answers callers goes first. Only Linux gives each thread its own priority.
if (process.platform === 'linux') setPriority(Math.min(getPriority() + 5, 19));

/** A page keeps its tree, so a further question about it parses nothing. */
let held: unknown;

parentPort?.on('message', async ({ module, name, pages = held, args }: Question) => {
  held = pages;
  try {
    const { WORK } = await import(`../../${module}.js`);
    parentPort?.postMessage({ value: await WORK[name](pages, ...args) } satisfies Answer);
  } catch (error) {
    parentPort?.postMessage({ failure: failureOf(error) } satisfies Answer);
  }
});

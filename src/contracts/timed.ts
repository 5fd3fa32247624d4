import { createContext, Script } from 'node:vm';
import { SitegraphError } from './failure.js';
import { LIMITS } from './limits.js';

const CALL = new Script('work()');
let context: { work?: () => unknown } | undefined;

/** Runs code that applies a caller's patterns. One that backtracks without end is cut off, and fails as TOO_LARGE. */
export function withinPatternTime<Result>(work: () => Result): Result {
  context ??= createContext({});
  context.work = work;
  try {
    return CALL.runInContext(context, { timeout: LIMITS.patternMs });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    const message = `A pattern in the schema takes more than ${LIMITS.patternMs} ms on a value.`;
    throw new SitegraphError('TOO_LARGE', message, { hint: 'Rewrite it without one repetition inside another.' });
  } finally {
    context.work = undefined;
  }
}

import type { Use } from '../knowledge/health.js';
import { type Job, siteOf } from './job.js';

/** Counts one use of a selector on the job's site, and warns the run if the selector often fails. */
export function countUse({ run, source }: Job, use: Use, field?: string): void {
  const fragile = run.deps.knowledge.health.count(siteOf(run, source.origin), use);
  if (!fragile || run.state.warnings.some(({ message }) => message.startsWith(`${use.selector} has failed`))) return;
  const message = `${use.selector} has failed in ${fragile.failures} of ${fragile.failures + fragile.successes} uses on ${source.origin}.`;
  run.warn({ code: 'FRAGILE_SELECTOR', message, field });
}

/** Resolves once earlier counts are known, so that the first use can already warn. */
export function loadUses({ run, source }: Job): Promise<void> {
  return run.deps.knowledge.health.load(siteOf(run, source.origin));
}

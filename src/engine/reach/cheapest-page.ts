import { FAILURES, type Failure, failureOf, NeedsBrowser, SitegraphError } from '../../contracts/failure.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { factOf } from '../page/threads/facts.js';

import type { Visitor } from '../run/job.js';

export interface Cheapest<Result> {
  /** What came of the static page, unless it was not to be trusted. */
  plain?: Result;
  rendered?: Result;
  /** Why the browser was wanted and gave nothing. */
  obstacle?: Failure;
  /** The rendered page's, if there is one. */
  last: Result;
}

/**
 * Works on the static page, and again on the rendered one if `wantsBrowser` of the first result. With `render`, only
 * on the rendered one. An outage in the browser is thrown, so that it is tried again.
 */
export async function cheapestPage<Result>(
  work: (rendered: boolean) => Promise<Result>,
  wantsBrowser: (plain: Result) => boolean | Promise<boolean>,
  render = false,
): Promise<Cheapest<Result>> {
  const first = await work(render);
  if (render) return { rendered: first, last: first };
  if (!(await wantsBrowser(first))) return { plain: first, last: first };
  try {
    const rendered = await work(true);
    return { plain: first, rendered, last: rendered };
  } catch (error) {
    const obstacle = failureOf(error);
    if (FAILURES[obstacle.code].retry || obstacle.code === 'CANCELLED') throw error;
    return { plain: first, obstacle, last: first };
  }
}

/** The static page, or the rendered one where that is an empty shell. */
export async function pageWithContent(
  get: (rendered: boolean) => Promise<Snapshot>,
  render = false,
): Promise<Snapshot> {
  const { last, obstacle } = await cheapestPage(get, (page) => factOf('isShell', page), render);
  if (obstacle) throw SitegraphError.from(obstacle);
  return last;
}

/** Does `plainly`, or `inBrowser` if it throws NeedsBrowser before any write. Where there is no browser, the first failure says more. */
export async function orInBrowser<Result>(
  { run }: Visitor,
  plainly: () => Promise<Result>,
  inBrowser: () => Promise<Result>,
): Promise<Result> {
  try {
    return await plainly();
  } catch (error) {
    if (!(error instanceof NeedsBrowser) || !run.allows('BROWSER') || run.state.effectStarted) throw error;
    run.emit({ type: 'TierFailed', tier: 'HTML', code: error.code, message: error.message });
    return inBrowser().catch((later) => {
      const { code, message, hint } = failureOf(later);
      throw code === 'NO_BROWSER' ? new SitegraphError(code, `${error.message} ${message}`, { hint }) : later;
    });
  }
}

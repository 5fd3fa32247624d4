import { FAILURES, type Failure, failureOf, NeedsBrowser } from '../../../contracts/failure.js';
import { validatorsOf } from '../../../contracts/load.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { isRoutedToBrowser } from '../../learn/route.js';
import { mayRenderMore } from '../../page/shell.js';
import { fetchPosted, isPosted, postedCursor } from '../../reach/form/paging.js';
import { recentPage } from '../../reach/pages.js';
import type { Plan } from '../../reach/plan.js';
import { checkPage, fetchPage } from '../../reach/visit.js';
import { ROWS } from '../../read/lesson.js';
import { onPage } from '../on-page.js';
import { readsPage } from './page.js';
import { isList, type Rung, type Seen, seenOn } from './rung.js';

const UNKNOWN_ROWS: Failure = { code: 'NOT_LEARNED', message: 'its rows are not known.' };

/** The page as plain HTTP gives it. */
export const htmlRung: Rung = {
  tier: 'HTML',
  followUps: ['repair', 'audit'],
  passesOn: (error) => error instanceof NeedsBrowser || FAILURES[failureOf(error).code].climb,

  applies(plan, { fields }) {
    const { run, operation, load } = plan.job;
    if (isPosted(load.cursor)) return true;
    if (operation.render || load.cursor?.skip !== undefined || plan.isStaged || !readsPage(plan, fields, false))
      return false;
    // An audit found that the static page shows other values than the rendered one.
    if (plan.layers.some(({ cause, api }) => cause === 'audit' && !api)) return false;
    return !(run.allows('BROWSER') && isRoutedToBrowser(plan, isList(plan) ? [ROWS] : fields));
  },

  async read(plan) {
    const { job } = plan;
    const url = job.url as string;
    if (isPosted(job.load.cursor)) return readStaticPage(plan, await fetchPosted(job, job.load.cursor));
    const recent = recentPage(job, url);
    if (recent) await checkPage(job, recent);
    const snapshot = recent ?? (await fetchPage(job, url, job.load.validators));
    if (snapshot.status === 304 && job.load.validators) return { state: 'unchanged', fetchedAt: snapshot.fetchedAt };
    return readStaticPage(plan, snapshot);
  },
};

export async function readStaticPage(plan: Plan, snapshot: Snapshot): Promise<Seen> {
  const validators = validatorsOf(snapshot);
  if (!isList(plan)) return seenOn(snapshot, { ...(await onPage('record', plan, snapshot)), validators });
  const reading = await onPage('list', plan, snapshot);
  if (reading?.state !== 'found') return seenOn(snapshot, { rows: [], failure: reading?.failure ?? UNKNOWN_ROWS });
  const { rows, unsure, next } = reading;
  // An application's empty container looks just like an empty list.
  const isUnproven = !rows.length && mayRenderMore(snapshot) && plan.notes.route[ROWS]?.rendered !== false;
  const cursor = next?.kind === 'url' ? { url: next.url } : { url: snapshot.url, skip: rows.length };
  const posted = await postedCursor(plan.job, snapshot, next);
  const doubtful = isUnproven ? [ROWS] : undefined;
  return seenOn(snapshot, { rows, unsure, validators, next: posted ?? (next && { by: 'page', ...cursor }), doubtful });
}

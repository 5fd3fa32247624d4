import { SitegraphError } from '../../../contracts/failure.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { fetchedWhileLearning } from '../../knowledge/recipes.js';
import { needsBrowser, ROWS, routeOf } from '../../knowledge/routes.js';
import { mayRenderMore } from '../../page/shell.js';
import { isStaged } from '../../reach/stages/cast.js';
import { checkPage, conditionalHeaders, fetchSnapshot, validatorsOf } from '../../reach/visit.js';
import { readerFor } from '../../read/reader.js';
import type { Job } from '../../run/job.js';
import { pageViews } from '../../views/page-views.js';
import { audited, isStaticPageWrong } from '../audited.js';
import { watched } from '../watched.js';
import { judgeRecord, orMissing, readsPage } from './page.js';
import type { Attempt, ListAttempt, Rung } from './rung.js';

/** The page as plain HTTP gives it. */
const staticPageRung: Rung = {
  tier: 'HTML',

  async applies(job, fields) {
    if (job.operation.render || job.load.cursor?.skip !== undefined || !(await readsPage(job, fields, false)))
      return false;
    if ((await isStaged(job)) || (await isStaticPageWrong(job))) return false;
    return !(job.run.allows('BROWSER') && (await needsBrowser(job, job.operation.kind === 'list' ? [ROWS] : fields)));
  },

  record: (job) =>
    onStaticPage(job, async (snapshot) => ({
      ...(await judgeRecord(job, await readerFor(job), snapshot)),
      validators: validatorsOf(snapshot),
    })),

  list: (job) => onStaticPage(job, (snapshot) => readRows(job, snapshot)),
};

export const htmlRung = audited(watched(staticPageRung, async (job) => readRows(job, job.snapshot as Snapshot)));

function onStaticPage<Read>(job: Job, read: (snapshot: Snapshot) => Promise<Read>): Promise<Attempt<Read>> {
  return orMissing(job, async (): Promise<Attempt<Read>> => {
    const { validators } = job.load;
    const request = { url: job.url as string, headers: conditionalHeaders(validators) };
    const snapshot = (await fetchedWhileLearning(job)) ?? (await fetchSnapshot(job, request, 'HTML'));
    if (snapshot.status === 304 && validators) return { state: 'unchanged', fetchedAt: snapshot.fetchedAt };
    checkPage(job, snapshot);
    job.snapshot = await pageViews.readable(snapshot);
    return read(job.snapshot);
  });
}

async function readRows(job: Job, snapshot: Snapshot): Promise<ListAttempt> {
  const reading = (await readerFor(job)).list?.(snapshot);
  if (reading?.state !== 'found')
    throw SitegraphError.from(reading?.failure ?? { code: 'NOT_LEARNED', message: 'its rows are not known.' });
  const { rows, next } = reading;
  const { url, fetchedAt } = snapshot;
  // An application's empty container looks just like an empty list.
  const unproven = !rows.length && mayRenderMore(snapshot) && (await routeOf(job))[ROWS]?.rendered !== false;
  return {
    state: 'read',
    url,
    fetchedAt,
    rows,
    validators: validatorsOf(snapshot),
    next: next && (next.kind === 'url' ? { by: 'page', url: next.url } : { by: 'page', url, skip: rows.length }),
    doubtful: unproven,
  };
}

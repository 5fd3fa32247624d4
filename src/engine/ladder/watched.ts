import { type Failure, failureOf, SitegraphError } from '../../contracts/failure.js';
import { stableJson } from '../../contracts/json.js';
import type { Readings } from '../../contracts/reading.js';
import { loadHealth } from '../knowledge/health.js';
import { countReads } from '../learn/repair/count-reads.js';
import type { Mended } from '../learn/repair/mend.js';
import { noticeOn } from '../learn/repair/notice.js';
import { remember } from '../learn/repair/remember.js';
import { type Sight, watchOf } from '../learn/repair/sight.js';
import { signsIn } from '../learn/repair/signs.js';
import { isShell } from '../page/shell.js';
import { isStaged } from '../reach/stages/cast.js';
import type { Job } from '../run/job.js';
import { boundsOf } from './list-bounds.js';
import { judgeRecord } from './rungs/page.js';
import type { Attempt, ListAttempt, Rung } from './rungs/rung.js';

/**
 * A rung that reads pages, watched for signs that the site has changed. It works after the rung has given its tab
 * back, since a repair may need tabs of its own. `readAgain` reads a list once more, after a repair.
 */
export function watched(rung: Rung, readAgain: (job: Job) => Promise<Attempt<ListAttempt>> = rung.list): Rung {
  return {
    ...rung,

    async record(job, fields) {
      const before = job.snapshot;
      const attempt = await rung.record(job, fields);
      const { snapshot } = job;
      if (attempt.state !== 'read' || !snapshot || snapshot === before) return attempt;
      const mended = await check(job, { snapshot, rows: [attempt.readings] });
      if (!mended) return attempt;
      const record = (): Readings => doubted(mended.sight.rows[0] ?? {}, mended);
      return {
        ...attempt,
        doubtful: undefined,
        ...(await judgeRecord(job, { ...mended.watch.reader, record }, snapshot)),
      };
    },

    async list(job) {
      const before = job.snapshot;
      let failure: Failure | undefined;
      let attempt = await rung.list(job).catch((error) => {
        failure = failureOf(error);
        if (failure.code !== 'DRIFT' || job.snapshot === before) throw error;
        return undefined;
      });
      const { snapshot } = job;
      if (attempt && (attempt.state !== 'read' || !snapshot || snapshot === before)) return attempt;
      const read = attempt?.state === 'read' ? attempt : undefined;
      const sight = { snapshot, rows: read?.rows ?? [], hasNext: read?.next !== undefined, failure } as Sight;
      const mended = await check(job, sight);
      if (mended && !mended.sight.failure && !isSameReading(mended.sight, sight)) attempt = await readAgain(job);
      if (!attempt) throw SitegraphError.from(failure as Failure);
      if (attempt.state !== 'read') return attempt;
      const rows = mended ? attempt.rows.map((row) => doubted(row, mended)) : attempt.rows;
      return { ...attempt, rows, ...(job.snapshot && boundsOf(await watchOf(job), job.snapshot, attempt)) };
    },
  };
}

/** Nothing, when the page is as the operation's pages have been. Throws for a notice that came in place of the page. */
async function check(job: Job, sight: Sight): Promise<Mended | undefined> {
  // A staged operation's address alone would show another page, so none can be fetched to compare.
  if (await isStaged(job)) return undefined;
  const [watch] = await Promise.all([watchOf(job), loadHealth(job.run, job.source.origin)]);
  const signs = signsIn(watch, sight);
  const notice = signs.size ? noticeOn(sight.snapshot) : undefined;
  if (notice) throw SitegraphError.from(notice);
  if (signs.size && isShell(sight.snapshot) && !showsAnything(sight)) return undefined;
  countReads(watch, sight, signs);
  if (signs.size) return (await import('../learn/repair/mend.js')).mend(job, sight.snapshot);
  remember(watch, sight);
  return undefined;
}

function showsAnything({ rows }: Sight): boolean {
  return rows.some((row) => Object.values(row).some(({ state }) => state === 'found'));
}

/** A browser goes on past the rows of its first Snapshot. */
function isSameReading(now: Sight, before: Sight): boolean {
  const hasMore = now.hasNext && !before.hasNext && before.rows.length <= now.rows.length;
  return !before.failure && !hasMore && stableJson(now.rows) === stableJson(before.rows.slice(0, now.rows.length));
}

function doubted(readings: Readings, { doubts, sight }: Mended): Readings {
  const hint = 'The site may have changed. See the proposals with: sitegraph revisions';
  const failures = Object.entries(doubts).map(([field, why]) => {
    const message = `On ${sight.snapshot.url}, ${why}`;
    return [field, { state: 'failed', failure: { code: 'DRIFT', field, message, hint } }];
  });
  return { ...readings, ...Object.fromEntries(failures) };
}

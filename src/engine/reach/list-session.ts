// A list's pages are loaded one by one, perhaps on several machines, so their cookies travel in the cursor.
import type { ListData, LoadOutcome } from '../../contracts/load.js';
import type { CookieJar } from '../../contracts/web.js';
import { createJob, type Job } from '../run/job.js';

type Outcome = LoadOutcome<ListData>;

const LABEL = "a list's cookies";

/** Reads a page with the cookies of those before it. If those have expired, the first page is asked for new ones. */
export async function inListSession(job: Job, read: (job: Job) => Promise<Outcome>): Promise<Outcome> {
  const { run, source, operation, access, load } = job;
  const keptAt = openSession(job);
  const outcome = withSession(job, await read(job));
  // The cookies are from the cache or from a caller's cursor, and not from this query.
  const isOld = keptAt !== undefined && keptAt <= (run.request.since ?? 0);
  const isLost = outcome.state === 'loaded' ? !outcome.rows.length : outcome.state !== 'unchanged';
  if (!isLost || !isOld) return outcome;
  const jobAt = (cursor: Job['load']['cursor']): Job =>
    createJob({ run, source, operation, access, load: { ...load, cursor, validators: undefined } });
  const start = jobAt(undefined);
  const first = await read(start);
  if (first.state !== 'loaded') return first.state === 'failed' ? first : outcome;
  const again = jobAt(load.cursor);
  Object.assign(again.access.jar?.byPort ?? {}, start.access.jar?.byPort);
  return withSession(again, await read(again));
}

/** Fills the job's jar, and says when its cookies were kept. */
function openSession({ run, access: { jar }, load: { cursor } }: Job): number | undefined {
  if (!jar || !cursor?.session) return undefined;
  try {
    const kept: { at: number; cookies: CookieJar['byPort'] } = JSON.parse(
      run.deps.credentials.vault.open(cursor.session, LABEL),
    );
    Object.assign(jar.byPort, kept.cookies);
    return kept.at;
  } catch {
    // Sealed with another key, and so as good as expired.
    return 0;
  }
}

function withSession({ run, access: { jar } }: Job, outcome: Outcome): Outcome {
  if (outcome.state !== 'loaded' || !outcome.next || !jar || jar.isEmpty()) return outcome;
  const session = run.deps.credentials.vault.seal(JSON.stringify({ at: run.deps.clock(), cookies: jar.byPort }), LABEL);
  return { ...outcome, next: { ...outcome.next, session } };
}

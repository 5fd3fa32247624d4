import { SitegraphError } from '../../contracts/failure.js';
import { stableJson } from '../../contracts/json.js';
import { LIMITS } from '../../contracts/limits.js';
import type { ListReading, Readings } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Tab } from '../../contracts/tab.js';
import type { Job } from '../job.js';
import { mayRenderMore } from '../read/shell.js';
import { readerFor } from '../reader.js';
import { checkPage, logVisit, withPage } from '../visit.js';
import { judgeRecord, orMissing, readsPage } from './page.js';
import type { ListAttempt, Rung } from './rung.js';

/** Steps in a row that bring no new row before a list counts as ended. */
const IDLE_STEPS = 5;

/** The same reader, on the page as Chromium renders it. */
export const browserRung: Rung = {
  tier: 'BROWSER',

  // A page with no scripts or frames would only be read again.
  applies: async (job, fields) => (!job.snapshot || mayRenderMore(job.snapshot)) && readsPage(job, fields),

  async record(job) {
    const reader = await readerFor(job);
    // A page is read whole, and a value that is not there may still be on its way: then only quiet ends the wait.
    const isWhole = (snapshot: Snapshot): boolean =>
      Object.values(reader.record(snapshot)).every(({ state }) => state === 'found');
    return onRenderedPage(job, isWhole, (snapshot) => judgeRecord(job, reader, snapshot));
  },

  async list(job) {
    const read = (await readerFor(job)).list as (snapshot: Snapshot) => ListReading;
    const hasRows = (snapshot: Snapshot): boolean => {
      const reading = read(snapshot);
      return reading.state === 'found' && reading.rows.length > 0 && reading.rows.every(isFilled);
    };
    return onRenderedPage(job, hasRows, (snapshot, tab) => collectRows(job, tab, snapshot, read));
  },
};

function onRenderedPage<Read>(
  job: Job,
  ready: (snapshot: Snapshot) => boolean,
  read: (snapshot: Snapshot, tab: Tab) => Promise<Read>,
): Promise<Read | { state: 'missing'; fetchedAt: number }> {
  const started = performance.now();
  return orMissing(job, () =>
    withPage(job, job.url as string, async (tab) => {
      // `render` says that the page looks right before it is.
      const snapshot = await tab.settle(job.operation.render ? undefined : ready);
      logVisit(job.run, snapshot, 'BROWSER', started);
      checkPage(job, snapshot);
      job.snapshot = snapshot;
      return read(snapshot, tab);
    }),
  );
}

function isFilled(row: Readings): boolean {
  return Object.values(row).every(({ state }) => state !== 'failed');
}

/** Scrolls or clicks until there are enough rows, keeping those that the page drops on the way. */
async function collectRows(
  job: Job,
  tab: Tab,
  start: Snapshot,
  read: (snapshot: Snapshot) => ListReading,
): Promise<ListAttempt> {
  const { cursor, limit = LIMITS.rowsPerQuery } = job.load;
  const skip = cursor?.skip ?? 0;
  const rows = new Map<string, Readings>();
  const done = (next?: ListAttempt['next']): ListAttempt => ({
    state: 'read',
    url: start.url,
    fetchedAt: start.fetchedAt,
    rows: [...rows.values()].slice(skip),
    next,
  });

  for (let snapshot = start, idle = 0; ; snapshot = await tab.snapshot()) {
    const reading = read(snapshot);
    if (reading.state === 'failed') throw SitegraphError.from(reading.failure);
    const before = rows.size;
    addRows(rows, reading.rows, job.operation.shape.key);
    idle = rows.size > before ? 0 : idle + 1;

    const { next = { kind: 'scroll' }, rowsCss } = reading;
    if (next.kind === 'url') return done({ by: 'page', url: next.url });
    if (rows.size > skip + limit) return done({ by: 'page', url: job.url, skip: rows.size });
    const stuck = next.kind === 'click' && idle > IDLE_STEPS;
    if (!rows.size || stuck || !(await tab.advance(next, rowsCss))) return done();
  }
}

/** Rows are told apart by their key, or else by their values and by how many equal ones come before them. */
function addRows(rows: Map<string, Readings>, shown: Readings[], key = ''): void {
  const counts = new Map<string, number>();
  for (const row of shown) {
    const identity = row[key]?.state === 'found' ? [row[key]] : Object.values(row);
    const values = stableJson(identity.map((reading) => (reading.state === 'found' ? reading.value : null)));
    counts.set(values, (counts.get(values) ?? 0) + 1);
    const name = `${values} ${counts.get(values)}`;
    if (!rows.has(name) || isFilled(row)) rows.set(name, row);
  }
}

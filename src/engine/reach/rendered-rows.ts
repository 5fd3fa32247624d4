import type { Failure } from '../../contracts/failure.js';
import { stableJson } from '../../contracts/json.js';
import { LIMITS } from '../../contracts/limits.js';
import type { PageCursor } from '../../contracts/load.js';
import { hasState, type ListReading, type Readings, type UnsureRow } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Tab } from '../../contracts/tab.js';
import type { Job } from '../run/job.js';
import { checkPage } from './visit.js';

/** Steps in a row that bring no new row before a list counts as ended. */
const IDLE_STEPS = { click: 3, url: 1, scroll: 200 };

/** One page of a list. */
export interface Rows {
  rows: Readings[];
  unsure?: UnsureRow[];
  next?: PageCursor;
  /** Why the rows were not found. */
  failure?: Failure;
}

function isFilled(row: Readings): boolean {
  return !hasState(row, 'failed');
}

export function hasRows(reading: ListReading): boolean {
  return reading.state === 'found' && reading.rows.length > 0 && reading.rows.every(isFilled);
}

/**
 * Scrolls or clicks until there are enough rows, keeping those that the page drops on the way. With `staged`, links
 * to further pages are followed here too, since they may mean nothing outside this tab's session.
 */
export async function collectRows(
  job: Job,
  tab: Tab,
  start: Snapshot,
  read: (snapshot: Snapshot) => ListReading | Promise<ListReading>,
  staged = false,
): Promise<Rows> {
  const { cursor, limit = LIMITS.rowsPerQuery } = job.load;
  const skip = cursor?.skip ?? 0;
  const rows = new Map<string, Readings>();
  let unsure: UnsureRow[] | undefined;
  const done = (next?: PageCursor): Rows => ({ rows: [...rows.values()].slice(skip), unsure, next });

  for (let snapshot = start, idle = 0; ; ) {
    const reading = await read(snapshot);
    if (reading.state === 'failed') return { rows: [], failure: reading.failure };
    if (snapshot === start && !skip) unsure = reading.unsure;
    const before = rows.size;
    addRows(rows, reading.rows, job.operation.shape.key);
    idle = rows.size > before ? 0 : idle + 1;

    const { next = { kind: 'scroll' }, rowsCss } = reading;
    if (next.kind === 'url' && !staged) return done({ by: 'page', url: next.url });
    if (rows.size > skip + limit) return done({ by: 'page', url: job.url, skip: rows.size });
    if (!rows.size || idle >= IDLE_STEPS[next.kind]) return done();
    if (next.kind === 'url') {
      job.run.spend('browserPages');
      await tab.goto(next.url);
    } else if (!(await tab.advance(next, rowsCss))) return done();

    snapshot = await tab.snapshot();
    // Rows can be drawn first and filled in later, and the next step would scroll them away.
    if (next.kind === 'url' || (hasRows(reading) && !hasRows(await read(snapshot))))
      snapshot = await tab.settle(async (now) => hasRows(await read(now)));
    if (snapshot.url !== start.url) await checkPage(job, snapshot);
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

import type { ListReading } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Tab } from '../../../contracts/tab.js';
import { mayRenderMore } from '../../page/shell.js';
import { withWitnessedTab } from '../../reach/evidence.js';
import { collectRows, hasRows } from '../../reach/rendered-rows.js';
import { hasOwnStages, isStaged } from '../../reach/stages/cast.js';
import { playStages } from '../../reach/stages/index.js';
import { checkPage, logVisit } from '../../reach/visit.js';
import { readerFor } from '../../read/reader.js';
import type { Job } from '../../run/job.js';
import { judgeRecord, orMissing, readsPage } from './page.js';
import type { RecordAttempt, Rung } from './rung.js';
import { listByStages, recordByStages } from './staged.js';

/** When to stop waiting for a page, and whether what is there by then will do. */
interface Wanted {
  ready(snapshot: Snapshot): boolean;
  /** All that is selected has a value. */
  hasAll(snapshot: Snapshot): boolean;
  readable(snapshot: Snapshot): boolean;
}

/** The same reader, on the page as Chromium renders it, or as the site's stages leave it. */
export const browserRung: Rung = {
  tier: 'BROWSER',

  async applies(job, fields) {
    if (await goesByStages(job, fields)) return (job.load.cursor?.by ?? 'page') === 'page';
    // A page with no scripts or frames would only be read again, unless a stage can take it further.
    const mayDiffer = !job.snapshot || mayRenderMore(job.snapshot) || (await hasOwnStages(job));
    return mayDiffer && readsPage(job, fields, true);
  },

  async record(job, fields) {
    if (await goesByStages(job, fields)) return recordByStages(job, fields);
    const reader = await readerFor(job);
    const record = lastAnswer(reader.record);
    const wanted: Wanted = {
      // A page is read whole, and a value that is not there may still be on its way: then only quiet ends the wait.
      ready: (snapshot) => Object.values(record(snapshot)).every(({ state }) => state === 'found'),
      hasAll: (snapshot) => fields.every((name) => (record(snapshot)[name]?.state ?? 'found') === 'found'),
      readable: (snapshot) => fields.every((name) => record(snapshot)[name]?.state !== 'failed'),
    };
    const failed = ({ readings }: RecordAttempt): boolean => fields.some((name) => readings[name]?.state === 'failed');
    return orMissing(job, () =>
      withWitnessedTab(job, { failed }, async (tab) =>
        judgeRecord(job, { ...reader, record }, await render(job, tab, wanted)),
      ),
    );
  },

  async list(job) {
    if (await goesByStages(job, job.load.fields)) return listByStages(job);
    const read = lastAnswer((await readerFor(job)).list as (snapshot: Snapshot) => ListReading);
    const wanted: Wanted = {
      ready: (snapshot) => hasRows(read(snapshot)),
      hasAll: (snapshot) => {
        const reading = read(snapshot);
        return reading.state === 'found' && reading.rows.length > 0;
      },
      readable: (snapshot) => read(snapshot).state === 'found',
    };
    return orMissing(job, () =>
      withWitnessedTab(job, {}, async (tab) => collectRows(job, tab, await render(job, tab, wanted), read)),
    );
  },
};

/** Stages name the operation, or they are all that it has. */
async function goesByStages(job: Job, fields: string[]): Promise<boolean> {
  if (await isStaged(job)) return true;
  return !(job.operation.api || job.operation.batch) && (await hasOwnStages(job)) && !(await readsPage(job, fields));
}

async function render(job: Job, tab: Tab, { ready, hasAll, readable }: Wanted): Promise<Snapshot> {
  const started = performance.now();
  await tab.goto(job.url as string);
  // `render` says that the page looks right before it is.
  let snapshot = await tab.settle(job.operation.render ? undefined : ready);
  if (job.operation.render && !ready(snapshot)) snapshot = await tab.settle(ready);
  logVisit(job.run, snapshot, 'BROWSER', started);
  checkPage(job, snapshot);
  if (!hasAll(snapshot) && (await tab.reveal())) snapshot = await tab.settle(ready);
  if (!readable(snapshot)) {
    // A cookie banner or an age gate may stand in the way.
    const played = await playStages(job, tab, {
      from: snapshot,
      lacks: (now) => (readable(now.snapshot) ? [] : ['its fields']),
    });
    if (played.snapshot !== snapshot) {
      snapshot = await tab.settle(ready);
      checkPage(job, snapshot);
    }
  }
  job.snapshot = snapshot;
  return snapshot;
}

/** The Snapshot that ends a wait is read again at once. */
function lastAnswer<Answer>(read: (snapshot: Snapshot) => Answer): (snapshot: Snapshot) => Answer {
  let last: { snapshot: Snapshot; answer: Answer } | undefined;
  return (snapshot) => {
    if (last?.snapshot !== snapshot) last = { snapshot, answer: read(snapshot) };
    return last.answer;
  };
}

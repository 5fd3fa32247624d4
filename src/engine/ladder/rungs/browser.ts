import type { ListReading, Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Tab } from '../../../contracts/tab.js';
import { isValue } from '../../knowledge/memory.js';
import { memoize } from '../../page/dom.js';
import { mayRenderMore } from '../../page/shell.js';
import { consentOn } from '../../page/stand-ins/index.js';
import { checkConsent } from '../../reach/consent.js';
import { isPosted } from '../../reach/form/paging.js';
import type { Plan } from '../../reach/plan.js';
import { collectRows, hasRows } from '../../reach/rendered-rows.js';
import { type Played, playStages } from '../../reach/stages/index.js';
import { checkPage, visitPage } from '../../reach/visit.js';
import type { Job } from '../../run/job.js';
import { onPage } from '../on-page.js';
import { readsPage } from './page.js';
import { agentOf, hasFailed, isList, type Rung, type Seen, seenOn } from './rung.js';
import { goesByStages } from './staged.js';

/** When to stop waiting for a page, and whether what is there by then will do. */
interface Waiting<Read> {
  read(snapshot: Snapshot): Promise<Read>;
  ready(read: Read): boolean;
  /** All that is selected has a value. */
  hasAll(read: Read): boolean;
  readable(read: Read): boolean;
}

/** The same reader as on the static page, on the page as Chromium renders it. */
export const browserRung: Rung = {
  tier: 'BROWSER',
  followUps: ['repair', 'discover'],

  applies(plan, { fields, page, readings }) {
    if (isPosted(plan.job.load.cursor)) return false;
    // A page with no scripts or frames would only be read again, unless a stage can take it further.
    const mayDiffer =
      !page || plan.hasStages || (mayRenderMore(page) && !fields.every((name) => isTie(plan, name, readings)));
    return mayDiffer && !goesByStages(plan, fields) && readsPage(plan, fields, true);
  },

  read: (plan, { fields }) => (isList(plan) ? readRows(plan) : readRecord(plan, fields)),
};

/** The static page has given this field before, and here it offers several values. The browser would only show the same ones. */
function isTie({ notes }: Plan, name: string, readings: Readings = {}): boolean {
  return notes.route[name]?.rendered === false && (readings[name]?.choices?.filter(isValue).length ?? 0) > 1;
}

function readRecord(plan: Plan, fields: string[]): Promise<Seen> {
  const waiting: Waiting<Readings> = {
    read: memoize((snapshot: Snapshot) => onPage('readings', plan, snapshot)),
    // A page is read whole, and a value that is not there may still be on its way: then only quiet ends the wait.
    ready: (record) => Object.values(record).every(({ state }) => state === 'found'),
    hasAll: (record) => fields.every((name) => (record[name]?.state ?? 'found') === 'found'),
    readable: (record) => fields.every((name) => record[name]?.state !== 'failed'),
  };
  return render(plan.job, waiting, fields, async (snapshot) =>
    seenOn(snapshot, await onPage('record', plan, snapshot, await waiting.read(snapshot))),
  );
}

function readRows(plan: Plan): Promise<Seen> {
  const waiting: Waiting<ListReading> = {
    read: memoize((snapshot: Snapshot) => onPage('list', plan, snapshot) as Promise<ListReading>),
    ready: hasRows,
    hasAll: (reading) => reading.state === 'found' && reading.rows.length > 0,
    readable: ({ state }) => state === 'found',
  };
  return render(plan.job, waiting, [], async (snapshot, tab) =>
    seenOn(snapshot, await collectRows(plan.job, tab, snapshot, waiting.read)),
  );
}

function render<Read>(
  job: Job,
  waiting: Waiting<Read>,
  fields: string[],
  read: (snapshot: Snapshot, tab: Tab) => Promise<Seen>,
): Promise<Seen> {
  const ready = (snapshot: Snapshot): Promise<boolean> => waiting.read(snapshot).then(waiting.ready);
  return visitPage(job, job.url as string, {
    failed: (seen) => hasFailed(seen, fields),
    async settle(tab) {
      if (!job.operation.render) return tab.settle(ready);
      // `render` says that the page looks right before it is.
      const quiet = await tab.settle();
      return (await ready(quiet)) ? quiet : tab.settle(ready);
    },
    async use(opened, tab) {
      let snapshot =
        !waiting.hasAll(await waiting.read(opened)) && (await tab.reveal()) ? await tab.settle(ready) : opened;
      const isThere = async (now: Snapshot): Promise<boolean> =>
        waiting.readable(await waiting.read(now)) && !(await consentOn(now, job.url as string));
      if (await isThere(snapshot)) return read(snapshot, tab);
      // A cookie banner or an age gate may stand in the way.
      const lacks = async (now: Played): Promise<string[]> => ((await isThere(now.snapshot)) ? [] : ['its fields']);
      const played = await playStages(job, tab, { from: snapshot, lacks, agent: agentOf(job, tab) });
      if (played.snapshot !== snapshot) {
        snapshot = await tab.settle(ready);
        await checkPage(job, snapshot);
      }
      await checkConsent(snapshot, job.url as string);
      return read(snapshot, tab);
    },
  });
}

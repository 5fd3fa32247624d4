import { filterEntries, type JsonObject } from '../../../contracts/json.js';
import { type Reading, type Readings, valuesOf } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { isValue, MOST_ROWS } from '../../knowledge/memory.js';
import { exampleKey, snapshotOfSaved } from '../../knowledge/saved-page.js';
import { operationKey } from '../../knowledge/shelf.js';

import type { Plan } from '../../reach/plan.js';
import { ownerOf } from '../../run/job.js';
import { counterpart, marksIn, type PageRead } from './page-read.js';
import { learnPlaces } from './places.js';

/** Keeps a page's values, but for the `doubted` fields, which keep those that they had. */
export function remember(plan: Plan, pageRead: PageRead, doubted: string[] = []): void {
  const { job, memory } = plan;
  const { snapshot, rows, hasNext } = pageRead;
  const { url, rendered, fetchedAt: at } = snapshot;
  const same = memory.pageAt(url, rendered);
  const records = rows.slice(0, MOST_ROWS).map((row) => {
    const values = verifiedIn(row, doubted);
    return { ...(same && counterpart(plan, values, same.records)), ...values };
  });
  const found = Object.keys(rows[0] ?? {}).filter(
    (name) => !doubted.includes(name) && rows.some((row) => row[name]?.state === 'found'),
  );
  if (!records.some((record) => Object.values(record).some(isValue))) return;
  for (const name of found) memory.foundBy.set(name, job.run.partId);
  if (hasNext && !memory.paged) {
    memory.paged = true;
    memory.save();
  }

  const isFirst = !memory.pages.some((page) => page.rendered === rendered);
  const isNews = memory.keep({ url, rendered, at, records }) && !same;
  if (isFirst) keepWhole(plan, snapshot, records);
  if (isNews) learnPlaces(plan, pageRead, found);
  if (isNews && !doubted.length) memory.addMarks(marksIn(pageRead));
}

/** A value that the page contradicts is served with a warning, but is nothing to learn from. */
function verifiedIn(row: Readings, doubted: string[]): JsonObject {
  const isContradicted = (reading: Reading): boolean => reading.state === 'found' && reading.warning !== undefined;
  return valuesOf(filterEntries(row, (reading, name) => !doubted.includes(name) && !isContradicted(reading)));
}

/**
 * Keeps one page that hand-written selectors have read. The labels and metadata around its values are learned from
 * it only if the selectors ever fail, so until then they cost nothing.
 */
function keepWhole({ job }: Plan, snapshot: Snapshot, records: JsonObject[]): void {
  if (!Object.keys(job.operation.read).length || (snapshot.kind !== 'html' && snapshot.kind !== 'json')) return;
  const [{ knowledge, background }, owner] = [job.run.deps, ownerOf(job)];
  background.save(exampleKey('selectors', operationKey(job), owner.profile), async () => {
    const example = knowledge.examples.exampleOf(owner, snapshot, records);
    if (example) await knowledge.examples.keepPages(owner, 'selectors', [example]);
  });
}

export async function keptPage({ job }: Plan): Promise<{ snapshot: Snapshot; records: JsonObject[] } | undefined> {
  const [kept] = await job.run.deps.knowledge.examples.pages(ownerOf(job), 'selectors');
  return kept && { snapshot: snapshotOfSaved(kept.page), records: kept.records };
}

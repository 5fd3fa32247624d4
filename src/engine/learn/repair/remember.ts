import type { JsonObject } from '../../../contracts/json.js';
import type { Readings } from '../../../contracts/reading.js';
import { valuesOf } from '../../../contracts/reading.js';
import { isValue, MOST_ROWS } from '../../knowledge/memory.js';
import { keepSpecimen } from '../../knowledge/specimen.js';
import { marksOf } from '../../page/markup.js';
import { learnPlaces } from './places.js';
import { counterpart, type Sight, type Watch } from './sight.js';

/** Keeps a page's values, but for the `doubted` fields, which keep those that they had. */
export function remember(watch: Watch, sight: Sight, doubted: string[] = []): void {
  const { job, memory } = watch;
  const { snapshot, rows, hasNext } = sight;
  const { url, rendered, fetchedAt: at } = snapshot;
  const same = memory.pageAt(url, rendered);
  const records = rows.slice(0, MOST_ROWS).map((row) => {
    const values = verifiedIn(row, doubted);
    return { ...(same && counterpart(watch, values, same.records)), ...values };
  });
  const found = Object.keys(rows[0] ?? {}).filter(
    (name) => !doubted.includes(name) && rows.some((row) => row[name]?.state === 'found'),
  );
  if (!records.some((record) => Object.values(record).some(isValue))) return;
  for (const name of found) memory.foundBy.set(name, job.run.id);
  if (hasNext && !memory.paged) {
    memory.paged = true;
    memory.save();
  }

  const isFirst = !memory.pages.some((page) => page.rendered === rendered);
  const isNews = memory.keep({ url, rendered, at, records }) && !same;
  if (isFirst) keepSpecimen(watch, snapshot, records);
  if (isNews) learnPlaces(watch, sight, found);
  if (isNews && !doubted.length) memory.addMarks(marksOf(snapshot).keys());
}

/** A value that the page contradicts is served with a warning, but is nothing to learn from. */
function verifiedIn(row: Readings, doubted: string[]): JsonObject {
  const sound = Object.entries(row).filter(
    ([name, reading]) => !doubted.includes(name) && !(reading.state === 'found' && reading.warning),
  );
  return valuesOf(Object.fromEntries(sound));
}

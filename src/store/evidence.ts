import { z } from 'zod';
import { Evidence, type EvidenceStore, type Screenshots } from '../contracts/evidence.js';
import type { Records } from '../contracts/store.js';
import { type Collection, collection } from './collection.js';

/** The last 50 failed runs keep theirs. */
export function createEvidenceStore(records: Records): EvidenceStore {
  const pages = collection(records, { name: 'evidence', schema: Evidence });
  return { get: pages.get, put: keepingNewest(50, pages, records, { name: 'evidence-order', key: 'runs' }) };
}

/** The last 300 are kept, over all runs. */
export function createScreenshots(records: Records): Screenshots {
  const images = collection(records, { name: 'screenshots', schema: z.string() });
  const put = keepingNewest(300, images, records, { name: 'screenshot-order', key: 'all' });
  return {
    get: (runId, number) => images.get(`${runId}/${number}`),
    put: (runId, number, image) => put(`${runId}/${number}`, image),
  };
}

/** A `put` that deletes the oldest values beyond `most`. `index` is the record that lists their keys in order. */
function keepingNewest<Value>(
  most: number,
  values: Collection<Value>,
  records: Records,
  index: { name: string; key: string },
): (key: string, value: Value) => Promise<void> {
  const order = collection(records, { name: index.name, schema: z.array(z.string()) });
  return async (key, value) => {
    let dropped: string[] = [];
    await order.update(index.key, (keys = []) => {
      const all = [...keys.filter((other) => other !== key), key];
      dropped = all.slice(0, -most);
      return all.slice(-most);
    });
    await Promise.all([values.put(key, value), ...dropped.map(values.delete)]);
  };
}

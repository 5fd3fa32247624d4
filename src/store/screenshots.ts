import { z } from 'zod';
import type { Records } from '../contracts/records.js';
import type { Screenshots } from '../contracts/screenshots.js';
import { collection } from './collection.js';

/** Over all runs. The oldest go first. */
const KEPT = 300;

export function createScreenshots(records: Records): Screenshots {
  const images = collection(records, { name: 'screenshots', schema: z.string() });
  const order = collection(records, { name: 'screenshot-order', schema: z.array(z.string()) });
  return {
    get: (runId, number) => images.get(`${runId}/${number}`),
    async put(runId, number, image) {
      const key = `${runId}/${number}`;
      let dropped: string[] = [];
      await order.update('all', (keys = []) => {
        const all = [...keys.filter((other) => other !== key), key];
        dropped = all.slice(0, -KEPT);
        return all.slice(-KEPT);
      });
      await Promise.all([images.put(key, image), ...dropped.map(images.delete)]);
    },
  };
}

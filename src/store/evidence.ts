import { z } from 'zod';
import { Evidence, type EvidenceStore } from '../contracts/evidence.js';
import type { Records } from '../contracts/records.js';
import { collection } from './collection.js';

/** The last this many failed runs keep theirs. */
const KEPT = 50;

export function createEvidenceStore(records: Records): EvidenceStore {
  const pages = collection(records, { name: 'evidence', schema: Evidence });
  const order = collection(records, { name: 'evidence-order', schema: z.array(z.string()) });
  return {
    get: pages.get,
    async put(runId, evidence) {
      let dropped: string[] = [];
      await order.update('runs', (ids = []) => {
        const all = [...ids.filter((id) => id !== runId), runId];
        dropped = all.slice(0, -KEPT);
        return all.slice(-KEPT);
      });
      await Promise.all([pages.put(runId, evidence), ...dropped.map(pages.delete)]);
    },
  };
}

import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { z } from 'zod';
import { digest } from '../../contracts/json.js';
import type { RunInput, RunRecord } from '../../contracts/run.js';
import type { Store } from '../../contracts/store.js';
import { collection } from '../../store/collection.js';

export interface Ledger {
  /** A row's lasting name: what it asks, and how many equal rows came before. So rows may be added or moved meanwhile. */
  nameOf(request: RunInput): string;
  /** The run that did this row before the batch was interrupted. */
  earlier(row: string): Promise<RunRecord | undefined>;
  keep(row: string, runId: string): Promise<void>;
  /** The same for a row each time that its file is run, so that no write is done twice. */
  writeKey(row: string): string;
  /** The batch has reached its end, and the next one reads afresh. */
  close(): Promise<void>;
}

/** What is done of one file's rows. `restart` forgets it, the writes too. */
export async function openLedger({ records, runs }: Store, path: string, restart = false): Promise<Ledger> {
  const file = digest(resolve(path));
  const rows = collection(records, { name: 'batch-rows', schema: z.string() });
  const fresh = randomUUID();
  const series = await collection(records, { name: 'batches', schema: z.string() }).update(file, (known = fresh) =>
    restart ? fresh : known,
  );
  const counts = new Map<string, number>();

  async function close(): Promise<void> {
    for (const { key } of await rows.list({ prefix: `${file}/` })) await rows.delete(key);
  }
  if (restart) await close();

  return {
    nameOf({ policy: _, ...request }) {
      const name = digest(request);
      counts.set(name, (counts.get(name) ?? 0) + 1);
      return `${name}-${counts.get(name)}`;
    },
    async earlier(row) {
      const id = await rows.get(`${file}/${row}`);
      return id === undefined ? undefined : runs.get(id);
    },
    keep: (row, runId) => rows.put(`${file}/${row}`, runId),
    writeKey: (row) => `batch ${series} ${row}`,
    close,
  };
}

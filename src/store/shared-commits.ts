import type { Database } from './tables.js';

type Write = (transaction: Database) => Promise<unknown>;

interface Waiting {
  write: Write;
  resolve(): void;
  reject(error: unknown): void;
}

/**
 * Gives the way to make one atomic write. Those asked for in the same turn of the event loop share a transaction,
 * since the commit is most of a small write's cost. Each resolves once it is committed, and fails only by its own fault.
 */
export function shareCommits(db: Database): (write: Write) => Promise<void> {
  const waiting: Waiting[] = [];

  async function commit(batch: Waiting[]): Promise<void> {
    try {
      await db.transaction().execute(async (transaction) => {
        for (const { write } of batch) await write(transaction);
      });
      for (const { resolve } of batch) resolve();
    } catch (error) {
      if (batch.length === 1) return batch[0]?.reject(error);
      for (const each of batch) await commit([each]);
    }
  }

  return (write) =>
    new Promise((resolve, reject) => {
      if (waiting.push({ write, resolve, reject }) === 1) setImmediate(() => commit(waiting.splice(0)));
    });
}

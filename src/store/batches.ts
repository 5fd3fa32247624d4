import { CompiledQuery } from 'kysely';
import type { Database } from './tables.js';

/** Under both databases' limits on a statement's parameters. */
const PARAMETERS = 10_000;
const ROWS = 100;

export type Cell = string | number | boolean | null;

/**
 * Runs a statement for many rows, some at a time. `statement` gets their placeholders: `(?, ?), (?, ?)`. Kysely would
 * build a tree with a node for each value, which costs more than the database's own work.
 */
export async function inBatches(
  db: Database,
  isPostgres: boolean,
  rows: Cell[][],
  statement: (values: string) => string,
): Promise<void> {
  const size = Math.min(ROWS, Math.floor(PARAMETERS / (rows[0]?.length ?? 1)));
  for (let start = 0; start < rows.length; start += size) {
    const batch = rows.slice(start, start + size);
    let count = 0;
    const values = isPostgres
      ? batch.map((row) => `(${row.map(() => `$${++count}`)})`)
      : Array(batch.length).fill(`(${batch[0]?.map(() => '?')})`);
    await db.executeQuery(CompiledQuery.raw(statement(values.join()), ([] as Cell[]).concat(...batch)));
  }
}

import { sql } from 'kysely';
import { SitegraphError } from '../contracts/failure.js';
import { type JsonObject, mapValues } from '../contracts/json.js';
import type { StoredRow } from '../contracts/store.js';
import { columnsOf } from './runs.js';
import type { Database } from './tables.js';

const PAGE = 500;
/** A run's output can be megabytes. */
const PAGE_OF_RUNS = 10;
/** Each table with its key, parents first. */
const TABLES: Record<StoredRow['table'], string[]> = {
  runs: ['id'],
  events: ['run_id', 'seq'],
  records: ['collection', 'key'],
  dataset_rows: ['dataset', 'id'],
  dataset_changes: ['dataset', 'seq'],
};
/** What a gateway writes merely by starting, or holds only while it runs. */
const INCIDENTAL = ['keys', 'leases', 'locks', 'recovery'];

/** Gives every row as it was at one moment, while the gateway goes on working. */
export function dumpRows(db: Database, isPostgres: boolean, take: (row: StoredRow) => Promise<void>): Promise<void> {
  return (isPostgres ? db.transaction().setIsolationLevel('repeatable read') : db.transaction()).execute(
    async (transaction) => {
      for (const [table, key] of Object.entries(TABLES) as [keyof typeof TABLES, readonly string[]][]) {
        const ordered = key.reduce(
          (query, column) => query.orderBy(sql.ref(column)),
          transaction
            .selectFrom(table)
            .selectAll()
            .limit(table === 'runs' ? PAGE_OF_RUNS : PAGE),
        );
        for (let rows = await ordered.execute(); rows.length; ) {
          for (const row of rows) await take({ table, row });
          const last = rows.at(-1) as Record<string, unknown>;
          rows = await ordered
            .where(sql<boolean>`(${sql.join(key.map(sql.ref))}) > (${sql.join(key.map((column) => last[column]))})`)
            .execute();
        }
      }
    },
  );
}

/** A row of an older backup, whose runs have their outputs in their states, and whose names may have a NUL. */
function upgraded(table: StoredRow['table'], row: JsonObject): JsonObject {
  const storable = mapValues(row, (value) => (typeof value === 'string' ? value.replaceAll('\0', '\ufffd') : value));
  return table === 'runs' && !('output' in row)
    ? { ...storable, ...columnsOf(JSON.parse(String(row.state))) }
    : storable;
}

/** Fills an empty store, with all of the rows or none. */
export function loadRows(db: Database, rows: AsyncIterable<StoredRow>): Promise<void> {
  return db.transaction().execute(async (transaction) => {
    const run = await transaction.selectFrom('runs').select('id').limit(1).executeTakeFirst();
    const record = await transaction
      .selectFrom('records')
      .select('key')
      .where('collection', 'not in', INCIDENTAL)
      .limit(1)
      .executeTakeFirst();
    if (run || record) {
      throw new SitegraphError('BAD_INPUT', 'The store is not empty, and was left as it is.', {
        hint: 'Restore into a new folder with --data, or a new --database.',
      });
    }
    await transaction.deleteFrom('records').execute();
    for await (const { table, row } of rows)
      await transaction
        .insertInto(table)
        .values(upgraded(table, row as JsonObject) as never)
        .execute();
  });
}

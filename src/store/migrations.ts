import { sql } from 'kysely';
import { entryOf } from '../contracts/entry-of.js';
import { SitegraphError } from '../contracts/failure.js';
import { RECENT_MS } from '../contracts/health.js';
import type { Json } from '../contracts/json.js';
import { addSpent, emptyLog, type SourceLog } from '../contracts/source-log.js';
import { createRecords } from './records.js';
import { columnsOf } from './runs.js';
import type { Database } from './tables.js';

/** In characters. A smaller state may keep its output, where it is still read. */
const LARGE_STATE = 10_000;

/** The store's format is the number of these that it has had. Add to the end, and never change a released one. */
const MIGRATIONS: ((db: Database, isPostgres: boolean) => Promise<void>)[] = [
  async ({ schema }, isPostgres) => {
    await schema
      .createTable('runs')
      .addColumn('id', 'text', (column) => column.primaryKey())
      .addColumn('created_at', 'double precision', (column) => column.notNull())
      .addColumn('status', 'text', (column) => column.notNull())
      .addColumn('source', 'text')
      .addColumn('profile', 'text')
      .addColumn('tag', 'text')
      .addColumn('request', 'text', (column) => column.notNull())
      .addColumn('state', 'text', (column) => column.notNull())
      .execute();
    await schema.createIndex('runs_by_time').on('runs').columns(['created_at', 'id']).execute();
    for (const column of ['status', 'source', 'tag']) {
      await schema.createIndex(`runs_by_${column}`).on('runs').columns([column, 'created_at', 'id']).execute();
    }
    await schema
      .createTable('events')
      .addColumn('run_id', 'text', (column) => column.notNull().references('runs.id').onDelete('cascade'))
      .addColumn('seq', 'integer', (column) => column.notNull())
      .addColumn('body', 'text', (column) => column.notNull())
      .addPrimaryKeyConstraint('events_key', ['run_id', 'seq'])
      .execute();
    await schema
      .createTable('records')
      .addColumn('collection', 'text', (column) => column.notNull())
      // Keys are listed by prefix, which needs the order of their bytes and not a language's.
      .addColumn('key', isPostgres ? sql`text collate "C"` : 'text', (column) => column.notNull())
      .addColumn('value', 'text', (column) => column.notNull())
      .addPrimaryKeyConstraint('records_key', ['collection', 'key'])
      .execute();
  },
  // The tables stay. Rules and pages move to other documents (engine/knowledge/upgrade.ts), which format 1 would not see.
  async () => {},
  async ({ schema }, isPostgres) => {
    const text = isPostgres ? sql`text collate "C"` : 'text';
    // A table that is its own key's index takes one write less for each row.
    const byKey = sql.raw(isPostgres ? '' : 'without rowid');
    await schema
      .createTable('dataset_rows')
      .addColumn('dataset', text, (column) => column.notNull())
      .addColumn('id', text, (column) => column.notNull())
      .addColumn('seq', 'integer', (column) => column.notNull())
      .addColumn('source', 'text', (column) => column.notNull())
      .addColumn('seen', 'integer', (column) => column.notNull())
      .addColumn('mark', text, (column) => column.notNull())
      .addColumn('whole', 'integer', (column) => column.notNull())
      .addPrimaryKeyConstraint('dataset_rows_key', ['dataset', 'id'])
      .modifyEnd(byKey)
      .execute();
    await schema.createIndex('dataset_rows_by_mark').on('dataset_rows').columns(['dataset', 'mark']).execute();
    await schema
      .createTable('dataset_changes')
      .addColumn('dataset', text, (column) => column.notNull())
      .addColumn('seq', 'integer', (column) => column.notNull())
      .addColumn('kind', 'text', (column) => column.notNull())
      .addColumn('key', 'text', (column) => column.notNull())
      .addColumn('at', 'double precision', (column) => column.notNull())
      .addColumn('prior', 'integer')
      .addColumn('place', 'integer', (column) => column.notNull())
      .addColumn('data', 'text')
      .addColumn('unread', 'text')
      .addPrimaryKeyConstraint('dataset_changes_key', ['dataset', 'seq'])
      .execute();
  },
  async (db) => {
    await db.schema.alterTable('runs').addColumn('output', 'text').execute();
    for (const { id } of await db
      .selectFrom('runs')
      .select('id')
      .where(sql<boolean>`length(state) > ${LARGE_STATE}`)
      .execute()) {
      const { state } = await db.selectFrom('runs').select('state').where('id', '=', id).executeTakeFirstOrThrow();
      await db
        .updateTable('runs')
        .set(columnsOf(JSON.parse(state)))
        .where('id', '=', id)
        .execute();
    }
  },
  async (db) => {
    await db.schema.alterTable('runs').addColumn('row_details', 'text').execute();
    await logRecentCosts(db);
  },
];

/** Until format 5, a source's cost was summed from its runs. */
async function logRecentCosts(db: Database): Promise<void> {
  const logs = new Map<string, SourceLog>();
  const recent = db
    .selectFrom('runs')
    .select(['id', 'created_at', 'source', 'profile', 'state'])
    .where('created_at', '>=', Date.now() - RECENT_MS)
    .orderBy('id')
    .limit(500);
  for (let runs = await recent.execute(); runs.length; ) {
    for (const { source, profile, created_at: from, state } of runs) {
      const spent = { from, profile: profile ?? undefined, cost: JSON.parse(state).cost };
      if (source !== null) addSpent(entryOf(logs, source, emptyLog).spent, spent);
    }
    runs = await recent.where('id', '>', runs.at(-1)?.id ?? '').execute();
  }
  for (const [key, value] of logs) await createRecords(db).put('source-logs', key, { version: 1, value } as Json);
}

/** Brings the store to the current format. Each step is one transaction, and only one process takes it. */
export async function migrate(db: Database, isPostgres: boolean): Promise<void> {
  const create = db.schema
    .createTable('migrations')
    .ifNotExists()
    .addColumn('version', 'integer', (column) => column.primaryKey());
  // Of two processes that make the table at once, PostgreSQL refuses one.
  await create.execute().catch(() => create.execute());
  const done = (await db.selectFrom('migrations').select('version').execute()).length;
  if (done > MIGRATIONS.length) {
    throw new SitegraphError('UNREADABLE', `The store has format ${done}, which is newer than this Sitegraph knows.`, {
      hint: 'It was left as it is. Upgrade Sitegraph, or choose another folder with --data.',
    });
  }
  for (const [index, step] of MIGRATIONS.entries()) {
    if (index < done) continue;
    await db.transaction().execute(async (transaction) => {
      const claim = await transaction
        .insertInto('migrations')
        .values({ version: index + 1 })
        .onConflict((conflict) => conflict.doNothing())
        .executeTakeFirst();
      if (claim.numInsertedOrUpdatedRows) await step(transaction, isPostgres);
    });
  }
}

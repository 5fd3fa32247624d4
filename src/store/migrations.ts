import { sql } from 'kysely';
import { SitegraphError } from '../contracts/failure.js';
import type { Database } from './tables.js';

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
];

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

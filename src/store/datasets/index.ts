import type { Dataset, RowQuery } from '../../contracts/dataset.js';
import type { DatasetStore } from '../../contracts/dataset-store.js';
import { SitegraphError } from '../../contracts/failure.js';
import type { Database } from '../tables.js';
import { documentsIn } from './documents.js';
import { Finder } from './find.js';
import { changesAfter, changesOfRow, pruneHistory, seqAt } from './history.js';
import { rowWriter } from './rows.js';
import { dropTypedTables, TypedTable } from './typed-table.js';

/** The planner's statistics are renewed when the history has grown by this share. */
const STALE_SHARE = 0.2;

export function createDatasetStore(db: Database, isPostgres: boolean): DatasetStore {
  const documents = documentsIn(db);
  /** By dataset: what this process knows its typed table to hold. */
  const known = new Map<string, { table: string; seq: number; analyzed: number }>();

  /** The dataset's typed table, with all its changes so far. */
  async function typed(dataset: Dataset): Promise<TypedTable> {
    const table = new TypedTable(dataset, isPostgres);
    const earlier = known.get(dataset.id);
    const { seq: reached = -1, analyzed = 0 } = earlier?.table === table.name ? earlier : {};
    if (reached >= dataset.seq) return table;

    async function step<Result>(work: (transaction: Database, current: Dataset) => Promise<Result>): Promise<Result> {
      const done = await documents.locked(dataset, async (current, transaction) =>
        new TypedTable(current, isPostgres).name === table.name ? { result: await work(transaction, current) } : null,
      );
      if (done) return done.result;
      throw new SitegraphError('BAD_INPUT', `The dataset "${dataset.name}" has just been changed or removed.`, {
        hint: 'Ask again.',
      });
    }
    await step((transaction) => table.create(transaction));
    let seq = 0;
    while (seq < dataset.seq) seq = await step((transaction, current) => table.advance(transaction, current.seq));
    const isStale = seq > analyzed * (1 + STALE_SHARE);
    await step(async (transaction) => {
      await table.index(transaction);
      if (isStale) await table.analyze(transaction);
    });
    known.set(dataset.id, { table: table.name, seq, analyzed: isStale ? seq : analyzed });
    return table;
  }

  const finder = async (dataset: Dataset, query: RowQuery): Promise<Finder> =>
    new Finder(db, isPostgres, dataset, await typed(dataset), query);

  return {
    list: documents.list,
    get: documents.get,
    create: (dataset) => documents.put(dataset.name, dataset),
    update: (dataset, work) =>
      documents.locked(dataset, (current, transaction) =>
        work(current, rowWriter(transaction, isPostgres, current, Date.now())),
      ),
    changes: (dataset, after, limit) => changesAfter(db, dataset, after, limit),
    history: (dataset, key, limit) => changesOfRow(db, dataset, key, limit),
    seqAt: (dataset, time) => seqAt(db, dataset, time),
    find: async (dataset, query, limit, after) => (await finder(dataset, query)).find(limit, after),
    count: async (dataset, query) =>
      query.where || query.seq !== dataset.seq ? (await finder(dataset, query)).count() : dataset.count,

    async remove(dataset) {
      await documents.locked(dataset, async (_, transaction) => {
        await transaction.deleteFrom('dataset_rows').where('dataset', '=', dataset.id).execute();
        await transaction.deleteFrom('dataset_changes').where('dataset', '=', dataset.id).execute();
        await dropTypedTables(transaction, isPostgres, dataset);
        await documentsIn(transaction).delete(dataset.name);
      });
    },

    async marked({ id }, marks) {
      const query = db.selectFrom('dataset_rows').select(['mark', 'seen', 'whole']).where('dataset', '=', id);
      return (await query.where('mark', 'in', marks).execute()).map((row) => ({ ...row, isWhole: row.whole === 1 }));
    },

    async census({ id }) {
      const counts = await db
        .selectFrom('dataset_rows')
        .select(({ fn }) => ['source', 'seen', fn.countAll().as('count')])
        .where('dataset', '=', id)
        .groupBy(['source', 'seen'])
        .execute();
      return counts.map(({ source, seen, count }) => ({ group: source, seen, count: Number(count) }));
    },

    async tidy(dataset, before) {
      const table = await typed(dataset);
      await documents.locked(dataset, async (current, transaction) => {
        // The table must have taken in a change before that change goes.
        if (current.seq !== dataset.seq || new TypedTable(current, isPostgres).name !== table.name) return;
        if (await pruneHistory(transaction, current, before)) await table.prune(transaction, current.pruned?.seq ?? 0);
      });
    },
  };
}

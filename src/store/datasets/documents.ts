import { Dataset } from '../../contracts/dataset.js';
import { type Collection, collection } from '../collection.js';
import { prepared } from '../prepared.js';
import { createRecords } from '../records.js';
import type { Database } from '../tables.js';

const NAME = 'datasets';

/** The datasets' own documents: their definitions, and where each stands. */
export interface Documents extends Pick<Collection<Dataset>, 'get' | 'put' | 'delete'> {
  list(): Promise<Dataset[]>;
  /**
   * A transaction in which no other process changes this dataset. What `work` does to the document is stored with
   * the rest. Undefined if the dataset has been removed.
   */
  locked<Result>(
    which: Pick<Dataset, 'name' | 'id'>,
    work: (dataset: Dataset, transaction: Database) => Result | Promise<Result>,
  ): Promise<Result | undefined>;
}

export function documentsIn(db: Database): Documents {
  const within = (where: Database): Collection<Dataset> =>
    collection(createRecords(where), { name: NAME, schema: Dataset });
  const documents = within(db);
  // A write takes PostgreSQL's lock on the row. In SQLite, a transaction that began by reading could not wait for its turn.
  const lock = prepared(({ collection, key }: { collection: string; key: string }) =>
    db
      .updateTable('records')
      .set((eb) => ({ value: eb.ref('value') }))
      .where('collection', '=', collection)
      .where('key', '=', key),
  );

  return {
    ...documents,
    list: async () => (await documents.list()).map(({ value }) => value),
    locked: ({ name, id }, work) =>
      db.transaction().execute(async (transaction) => {
        await lock(transaction, { collection: NAME, key: name });
        const own = within(transaction);
        const dataset = await own.get(name);
        if (dataset?.id !== id) return undefined;
        const before = JSON.stringify(dataset);
        const result = await work(dataset, transaction);
        if (JSON.stringify(dataset) !== before) await own.put(name, dataset);
        return result;
      }),
  };
}

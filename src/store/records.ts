import type { Json } from '../contracts/json.js';
import type { Records } from '../contracts/store.js';
import { prepared } from './prepared.js';
import type { Database } from './tables.js';

/** Sorts after every other character. */
const LAST = '\u{10ffff}';

export function createRecords(db: Database): Records {
  const select = prepared(({ collection, key }: { collection: string; key: string }) =>
    db.selectFrom('records').select('value').where('collection', '=', collection).where('key', '=', key),
  );
  const text = async (collection: string, key: string): Promise<string | undefined> =>
    (await select(db, { collection, key })).rows[0]?.value;

  /** Writes `value` only if the document is still `expected`. */
  async function swap(collection: string, key: string, expected: string | undefined, value: string): Promise<boolean> {
    if (expected === undefined) {
      const insert = db.insertInto('records').values({ collection, key, value });
      return Boolean(
        (await insert.onConflict((conflict) => conflict.doNothing()).executeTakeFirst()).numInsertedOrUpdatedRows,
      );
    }
    const update = db.updateTable('records').set({ value }).where('collection', '=', collection).where('key', '=', key);
    return Boolean((await update.where('value', '=', expected).executeTakeFirst()).numUpdatedRows);
  }

  const parse = (stored: string | undefined): Json | undefined =>
    stored === undefined ? undefined : JSON.parse(stored);

  return {
    get: async (collection, key) => parse(await text(collection, key)),

    async put(collection, key, json) {
      const value = JSON.stringify(json);
      await db
        .insertInto('records')
        .values({ collection, key, value })
        .onConflict((conflict) => conflict.columns(['collection', 'key']).doUpdateSet({ value }))
        .execute();
    },

    async update(collection, key, change) {
      for (;;) {
        const before = await text(collection, key);
        const after = JSON.stringify(change(parse(before)));
        if (after === before || (await swap(collection, key, before, after))) return JSON.parse(after);
      }
    },

    async delete(collection, key) {
      const query = db.deleteFrom('records').where('collection', '=', collection).where('key', '=', key);
      return Boolean((await query.executeTakeFirst()).numDeletedRows);
    },

    async list(collection, { prefix, after, limit } = {}) {
      let query = db.selectFrom('records').select(['key', 'value']).where('collection', '=', collection).orderBy('key');
      if (prefix) query = query.where('key', '>=', prefix).where('key', '<', prefix + LAST);
      if (after !== undefined) query = query.where('key', '>', after);
      if (limit !== undefined) query = query.limit(limit);
      return (await query.execute()).map(({ key, value }) => ({ key, value: JSON.parse(value) }));
    },
  };
}

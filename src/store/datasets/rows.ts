import type { Change, Dataset, DatasetRow } from '../../contracts/dataset.js';
import type { KeptRow, RowWriter } from '../../contracts/dataset-store.js';
import { digest, type Json } from '../../contracts/json.js';
import { type Cell, inBatches } from '../batches.js';
import type { Database } from '../tables.js';

const LONGEST_ID = 200;

/** PostgreSQL cannot index a long text. */
function idOf(key: Json): string {
  const text = JSON.stringify(key);
  return text.length > LONGEST_ID ? `#${digest(text, 40)}` : text;
}

/** Writes a dataset's rows and their changes, within the transaction that has locked it. */
export function rowWriter(db: Database, isPostgres: boolean, dataset: Dataset, now: number): RowWriter {
  const rowsOf = db
    .selectFrom('dataset_rows as row')
    .innerJoin('dataset_changes as change', (join) =>
      join.onRef('change.dataset', '=', 'row.dataset').onRef('change.seq', '=', 'row.seq'),
    )
    .select(['row.id', 'row.seq', 'row.seen', 'row.mark', 'row.source as group', 'row.whole'])
    .select(['change.key', 'change.place', 'change.data', 'change.unread'])
    .where('row.dataset', '=', dataset.id);
  const kept = async (query: typeof rowsOf): Promise<KeptRow[]> =>
    (await query.execute()).map((row) => ({
      ...row,
      isWhole: row.whole === 1,
      key: JSON.parse(row.key),
      data: JSON.parse(row.data as string),
      unread: JSON.parse(row.unread ?? '[]'),
    }));
  const unreadText = (unread: string[]): string | null => (unread.length ? JSON.stringify(unread) : null);

  /** The next change, as the table holds it. */
  function change(kind: Change['kind'], key: Json, old?: KeptRow, row?: DatasetRow): Cell[] {
    dataset.seq += 1;
    dataset.count += Number(kind === 'ADDED') - Number(kind === 'REMOVED');
    // `asOf` needs times that never go back, whatever the machines' clocks say.
    dataset.changedAt = Math.max(dataset.changedAt, now);
    const { id, seq, changedAt } = dataset;
    const values = [row ? JSON.stringify(row.data) : null, unreadText(row?.unread ?? [])];
    return [id, seq, kind, JSON.stringify(key), changedAt, old?.seq ?? null, old?.place ?? seq, ...values];
  }

  const insertChanges = (changes: Cell[][]): Promise<void> =>
    inBatches(
      db,
      isPostgres,
      changes,
      (values) =>
        `insert into dataset_changes (dataset, seq, kind, key, at, prior, place, data, unread) values ${values}`,
    );

  /** Changes no indexed column, and so costs far less than storing the rows again. */
  async function see(column: 'id' | 'mark', values: string[], seen: number): Promise<void> {
    if (!values.length) return;
    const update = db.updateTable('dataset_rows').set({ seen });
    await update.where('dataset', '=', dataset.id).where(column, 'in', values).execute();
  }

  return {
    async get(keys) {
      const ids = keys.map(idOf);
      const found = ids.length && dataset.count ? await kept(rowsOf.where('row.id', 'in', ids)) : [];
      const byId = new Map(found.map((row) => [row.id, row]));
      return ids.map((id) => byId.get(id));
    },

    async put(group, seen, rows) {
      const changes: Cell[][] = [];
      const current: Cell[][] = [];
      const onlySeen: string[] = [];
      for (const { row, old, isChanged, mark, isWhole } of rows) {
        if (row.unread.length) dataset.hasUnread = true;
        if (isChanged) changes.push(change(old ? 'CHANGED' : 'ADDED', row.key, old, row));
        else if (old && old.unread.join() !== row.unread.join()) {
          // A null is now known to be the site's, or a new column is null for want of a reading.
          const update = db.updateTable('dataset_changes').set({ unread: unreadText(row.unread) });
          await update.where('dataset', '=', dataset.id).where('seq', '=', old.seq).execute();
        }
        const seq = old && !isChanged ? old.seq : dataset.seq;
        if (old?.seq === seq && old.mark === mark && old.group === group && old.isWhole === isWhole)
          onlySeen.push(old.id);
        else current.push([dataset.id, idOf(row.key), seq, group, seen, mark, Number(isWhole)]);
      }
      await see('id', onlySeen, seen);
      await insertChanges(changes);
      await inBatches(
        db,
        isPostgres,
        current,
        (values) => `insert into dataset_rows (dataset, id, seq, source, seen, mark, whole) values ${values}
          on conflict (dataset, id) do update set seq = excluded.seq, source = excluded.source, seen = excluded.seen,
          mark = excluded.mark, whole = excluded.whole`,
      );
    },

    touch: (marks, seen) => see('mark', marks, seen),

    async removeUnseen(group, since, after, limit) {
      const unseen = rowsOf.where('row.source', '=', group).where('row.seen', '<', since);
      const rows = await kept(unseen.where('row.id', '>', after).orderBy('row.id').limit(limit));
      const ids = rows.map(({ id }) => id);
      await insertChanges(rows.map((old) => change('REMOVED', old.key, old)));
      if (ids.length)
        await db.deleteFrom('dataset_rows').where('dataset', '=', dataset.id).where('id', 'in', ids).execute();
      return ids;
    },
  };
}

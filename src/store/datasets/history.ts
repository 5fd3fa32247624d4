import { sql } from 'kysely';
import type { Change, Dataset } from '../../contracts/dataset.js';
import { SitegraphError } from '../../contracts/failure.js';
import type { Json } from '../../contracts/json.js';
import type { Database } from '../tables.js';

// A change holds its row's new values. The old ones are those of the `prior` change, so each version is stored once.

/** A page of changes ends once it has this much text. */
const PAGE_CHARACTERS = 8_000_000;
const PART = 100;

export async function changesAfter(db: Database, dataset: Dataset, after: number, limit: number): Promise<Change[]> {
  const pruned = dataset.pruned?.seq ?? 0;
  if (after > 0 && after < pruned) {
    throw new SitegraphError('BAD_INPUT', `The changes of "${dataset.name}" up to ${pruned} are no longer kept.`, {
      hint: 'Read its rows from stored, and go on from the seq that comes with them. --keep-history-days keeps more.',
    });
  }
  return readChanges(db, dataset, limit, (query, last = Math.max(after, pruned)) =>
    query.where('change.seq', '>', last).orderBy('change.seq'),
  );
}

/** It reads through the dataset's history, since an index of the keys would slow every sync. */
export function changesOfRow(db: Database, dataset: Dataset, key: Json, limit: number): Promise<Change[]> {
  return readChanges(db, dataset, limit, (query, last = dataset.seq + 1) =>
    query.where('change.key', '=', JSON.stringify(key)).where('change.seq', '<', last).orderBy('change.seq', 'desc'),
  );
}

const changesIn = (db: Database, { id }: Dataset) =>
  db
    .selectFrom('dataset_changes as change')
    .leftJoin('dataset_changes as old', (join) =>
      join.onRef('old.dataset', '=', 'change.dataset').onRef('old.seq', '=', 'change.prior'),
    )
    .select(['change.seq', 'change.kind', 'change.key', 'change.at', 'change.data', 'change.unread'])
    .select('old.data as before')
    .where('change.dataset', '=', id);
type Query = ReturnType<typeof changesIn>;

/** `next` narrows the query to the changes that follow the one numbered `last`. */
async function readChanges(
  db: Database,
  dataset: Dataset,
  limit: number,
  next: (query: Query, last?: number) => Query,
): Promise<Change[]> {
  const changes: Change[] = [];
  for (let size = 0; changes.length < limit && size < PAGE_CHARACTERS; ) {
    const rows = await next(changesIn(db, dataset), changes.at(-1)?.seq)
      .limit(Math.min(PART, limit - changes.length))
      .execute();
    for (const { seq, kind, key, at, before, data, unread } of rows) {
      size += (before?.length ?? 0) + (data?.length ?? 0);
      changes.push({
        seq,
        kind,
        key: JSON.parse(key),
        before: JSON.parse(before ?? 'null'),
        after: JSON.parse(data ?? 'null'),
        at: new Date(at).toISOString(),
        ...(unread && { unread: JSON.parse(unread) }),
      });
    }
    if (rows.length < PART) break;
  }
  return changes;
}

export async function seqAt(db: Database, { id, name, seq: latest, pruned }: Dataset, time: number): Promise<number> {
  if (pruned && time < pruned.at) {
    const since = new Date(pruned.at).toISOString();
    throw new SitegraphError('BAD_INPUT', `The history of "${name}" is kept from ${since} on.`, {
      hint: 'Ask for a later time. --keep-history-days keeps more.',
    });
  }
  // Times never go back, so the key is index enough for a binary search.
  let [low, high] = [pruned?.seq ?? 0, latest];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((await timeOfChange(db, id, middle)) <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

async function timeOfChange(db: Database, id: string, seq: number): Promise<number> {
  const query = db.selectFrom('dataset_changes').select('at').where('dataset', '=', id).where('seq', '=', seq);
  return (await query.executeTakeFirst())?.at ?? 0;
}

/** Deletes the versions that had been replaced by `before`. What a webhook has yet to get is kept. True if any went. */
export async function pruneHistory(db: Database, dataset: Dataset, before: number): Promise<boolean> {
  const { id, pruned = { seq: 0, at: 0 }, webhook } = dataset;
  if (before <= pruned.at) return false;
  const seq = Math.min(await seqAt(db, dataset, before), webhook?.delivered ?? dataset.seq);
  if (seq <= pruned.seq) return false;
  dataset.pruned = { seq, at: await timeOfChange(db, id, seq) };
  const range = sql`dataset = ${id} and seq > ${pruned.seq} and seq <= ${seq}`;
  await sql`delete from dataset_changes where dataset = ${id} and seq in (select prior from dataset_changes where ${range})`.execute(
    db,
  );
  await sql`delete from dataset_changes where ${range} and data is null`.execute(db);
  return true;
}

import { Kysely } from 'kysely';
import { messageOf, SitegraphError } from '../contracts/failure.js';
import type { Store } from '../contracts/store.js';
import { migrate } from './migrations.js';
import { createRecords } from './records.js';
import { createRunStore } from './runs.js';
import { openSqlite } from './sqlite.js';
import type { Tables } from './tables.js';

/** Opens the store in an SQLite file, or in `:memory:`, and migrates it. */
export async function openStore(path: string): Promise<Store> {
  try {
    const { dialect, stamp } = openSqlite(path);
    const db = new Kysely<Tables>({ dialect });
    await migrate(db);
    return { runs: createRunStore(db), records: createRecords(db), stamp, close: () => db.destroy() };
  } catch (error) {
    if (error instanceof SitegraphError) throw error;
    throw new SitegraphError('UNREADABLE', `The store ${path} could not be opened: ${messageOf(error)}.`, {
      hint: 'It was left as it is. Check its permissions, restore it from a backup, or choose another folder with --data.',
    });
  }
}

import { resolve } from 'node:path';
import { Kysely } from 'kysely';
import { messageOf, SitegraphError } from '../contracts/failure.js';
import type { Store } from '../contracts/store.js';
import { createDatasetStore } from './datasets/index.js';
import { dumpRows, loadRows } from './dump.js';
import { migrate } from './migrations.js';
import { createRecords } from './records.js';
import { createRunStore } from './runs.js';
import { openSqlite } from './sqlite.js';
import type { Tables } from './tables.js';

// SQLite waits for a lock without yielding, so a second connection in this process would wait for the first in vain.
const files = new Map<string, { users: number; store: Promise<Store> }>();

/** Opens the store and migrates it. `place` is a PostgreSQL address, the path of an SQLite file, or `:memory:`. */
export async function openStore(place: string): Promise<Store> {
  const isPostgres = /^postgres(ql)?:\/\//.test(place);
  if (isPostgres || place === ':memory:') return connect(place, isPostgres);

  const path = resolve(place);
  const file = files.get(path) ?? { users: 0, store: connect(place, false) };
  files.set(path, file);
  file.users += 1;
  const store = await file.store.catch((error) => {
    files.delete(path);
    throw error;
  });
  async function close(): Promise<void> {
    file.users -= 1;
    if (!file.users && files.delete(path)) await store.close();
  }
  return { ...store, close };
}

async function connect(place: string, isPostgres: boolean): Promise<Store> {
  let db: Kysely<Tables> | undefined;
  try {
    const { dialect, ...ofFile } = isPostgres
      ? { dialect: (await import('./postgres.js')).postgresDialect(place) }
      : openSqlite(place);
    const opened = new Kysely<Tables>({ dialect });
    db = opened;
    await migrate(opened, isPostgres);
    return {
      ...ofFile,
      runs: createRunStore(opened),
      records: createRecords(opened),
      datasets: createDatasetStore(opened, isPostgres),
      dump: (take) => dumpRows(opened, isPostgres, take),
      load: (rows) => loadRows(opened, rows),
      close: () => opened.destroy(),
    };
  } catch (error) {
    await db?.destroy();
    if (error instanceof SitegraphError) throw error;
    // A database's address may hold its password, so it is not repeated.
    if (isPostgres) {
      throw new SitegraphError('NETWORK', `PostgreSQL could not be used: ${messageOf(error)}.`, {
        hint: 'Check --database, and that the server is up.',
      });
    }
    throw new SitegraphError('UNREADABLE', `The store ${place} could not be opened: ${messageOf(error)}.`, {
      hint: 'It was left as it is. Check its permissions, restore it from a backup, or choose another folder with --data.',
    });
  }
}

/** Rejects unless the store can be written, which a read would not show of a full disk. */
export function checkStore({ records }: Store): Promise<void> {
  return records.put('keys', 'checked', { version: 1, value: new Date().toISOString() });
}

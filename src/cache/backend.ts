import KeyvSqlite from '@keyv/sqlite';
import Keyv from 'keyv';

const SWEEP_MS = 10 * 60_000;

/** The cache on disk. Its values are JSON text. */
export async function openSqliteBackend(path: string): Promise<Keyv<string>> {
  const store = new KeyvSqlite({
    uri: `sqlite://${path}`,
    driver: 'better-sqlite3',
    wal: true,
    busyTimeout: 10_000,
    clearExpiredInterval: SWEEP_MS,
  });
  await store.ready;
  return new Keyv<string>({ store });
}

import Sqlite from 'better-sqlite3';
import { type Dialect, type SqliteDatabase, SqliteDialect, type SqliteStatement } from 'kysely';
import { LRUCache } from 'lru-cache';

/** `path` may be `:memory:`. */
export function openSqlite(path: string): { dialect: Dialect; stamp(): string } {
  const file = new Sqlite(path, { timeout: 10_000 });
  file.pragma('journal_mode = WAL');
  // A commit survives the death of the process; only a power cut can lose the last ones, and never corrupts.
  file.pragma('synchronous = NORMAL');
  file.pragma('foreign_keys = ON');
  // Kysely prepares a statement anew each time, which costs more than most of ours take to run.
  const statements = new LRUCache<string, SqliteStatement>({ max: 200, memoMethod: (sql) => file.prepare(sql) });
  const database: SqliteDatabase = { prepare: (sql) => statements.memo(sql), close: () => file.close() };
  // The first counts other connections' writes, and the second our own.
  const counts = ['PRAGMA data_version', 'SELECT total_changes()'].map((sql) => file.prepare(sql).pluck());
  return { dialect: new SqliteDialect({ database }), stamp: () => counts.map((count) => count.get()).join() };
}

import Sqlite from 'better-sqlite3';
import { type Dialect, type SqliteDatabase, SqliteDialect, type SqliteStatement } from 'kysely';
import { LRUCache } from 'lru-cache';
import { messageOf, SitegraphError } from '../contracts/failure.js';
import type { Store } from '../contracts/store.js';

/** `path` may be `:memory:`. */
export function openSqlite(path: string): { dialect: Dialect } & Required<Pick<Store, 'stamp' | 'usedBytes'>> {
  const file = new Sqlite(path, { timeout: 10_000 });
  file.pragma('journal_mode = WAL');
  // A commit survives the death of the process; only a power cut can lose the last ones, and never corrupts.
  file.pragma('synchronous = NORMAL');
  file.pragma('foreign_keys = ON');
  file.pragma(`journal_size_limit = ${4 * 2 ** 20}`);

  function prepare(sql: string): SqliteStatement {
    const statement = file.prepare<unknown[]>(sql);
    return {
      reader: statement.reader,
      all: (parameters) => statement.all(parameters),
      iterate: (parameters) => statement.iterate(parameters),
      run(parameters) {
        // A full disk ends the transaction by itself, and a failed rollback would hide the cause.
        if (sql === 'rollback' && !file.inTransaction) return { changes: 0, lastInsertRowid: 0 };
        try {
          return statement.run(parameters);
        } catch (error) {
          if (!(error instanceof Sqlite.SqliteError && /^SQLITE_(FULL|IOERR)/.test(error.code))) throw error;
          const hint = 'Nothing that was stored is lost. Free some space, or lower --max-store-mb and --max-cache-mb.';
          throw new SitegraphError('CRASH', `The disk that holds ${path} is full or failing (${messageOf(error)}).`, {
            hint,
          });
        }
      },
    };
  }

  // Kysely prepares a statement anew each time, which costs more than most of ours take to run.
  const statements = new LRUCache<string, SqliteStatement>({ max: 200, memoMethod: prepare });
  const database: SqliteDatabase = { prepare: (sql) => statements.memo(sql), close: () => file.close() };
  // The first counts other connections' writes, and the second our own.
  const counts = ['PRAGMA data_version', 'SELECT total_changes()'].map((sql) => file.prepare(sql).pluck());
  const pragma = (name: string): number => file.pragma(name, { simple: true }) as number;
  return {
    dialect: new SqliteDialect({ database }),
    stamp: () => counts.map((count) => count.get()).join(),
    usedBytes: () => (pragma('page_count') - pragma('freelist_count')) * pragma('page_size'),
  };
}

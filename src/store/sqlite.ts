import { DatabaseSync } from '@photostructure/sqlite';
import { type Dialect, type SqliteDatabase, SqliteDialect, type SqliteStatement } from 'kysely';
import { LRUCache } from 'lru-cache';
import { messageOf, SitegraphError } from '../contracts/failure.js';
import type { Store } from '../contracts/store.js';
import { bindable } from './bindable.js';

/** SQLITE_IOERR and SQLITE_FULL. An extended result code has its primary one in its low byte. */
const DISK_FAULTS = [10, 13];

/** `path` may be `:memory:`. */
export function openSqlite(
  path: string,
): { dialect: Dialect } & Required<Pick<Store, 'stamp' | 'usedBytes' | 'datasetBytes'>> {
  const file = new DatabaseSync(path, { timeout: 10_000, enableForeignKeyConstraints: true });
  // With NORMAL a commit survives the death of the process; only a power cut can lose the last ones, and never corrupts.
  file.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = ${4 * 2 ** 20}`);
  const database = statementsOf(file, path, 'Free some space, or lower --max-store-mb and --max-cache-mb.');
  const number = (sql: string): number => Object.values(database.prepare(sql).all([])[0] as object)[0];
  return {
    dialect: new SqliteDialect({ database }),
    // The first counts other connections' writes, and the second our own.
    stamp: () => `${number('PRAGMA data_version')},${number('SELECT total_changes()')}`,
    datasetBytes: () =>
      number(`SELECT total((SELECT pgsize FROM dbstat WHERE name = tree.name AND aggregate = true))
        FROM sqlite_master AS tree WHERE tbl_name LIKE 'dataset%'`),
    usedBytes: () => (number('PRAGMA page_count') - number('PRAGMA freelist_count')) * number('PRAGMA page_size'),
  };
}

/** For a user's own file, whose settings stay as they are. */
export function sqliteDialect(path: string): Dialect {
  const file = new DatabaseSync(path, { timeout: 10_000 });
  return new SqliteDialect({ database: statementsOf(file, path, 'Free some space.') });
}

function statementsOf(file: InstanceType<typeof DatabaseSync>, path: string, cure: string): SqliteDatabase {
  function prepare(sql: string): SqliteStatement {
    const statement = file.prepare(sql);
    return {
      reader: statement.columns().length > 0,
      all: (parameters) => statement.all(...bindable(parameters)),
      iterate: (parameters) => statement.iterate(...bindable(parameters)),
      run(parameters) {
        // A full disk ends the transaction by itself, and a failed rollback would hide the cause.
        if (sql === 'rollback' && !file.isTransaction) return { changes: 0, lastInsertRowid: 0 };
        try {
          return statement.run(...bindable(parameters));
        } catch (error) {
          if (!DISK_FAULTS.includes(((error as { errcode?: number }).errcode ?? 0) & 0xff)) throw error;
          throw new SitegraphError('CRASH', `The disk that holds ${path} is full or failing (${messageOf(error)}).`, {
            hint: `Nothing that was stored is lost. ${cure}`,
          });
        }
      },
    };
  }

  // Kysely prepares a statement anew each time, which costs more than most of ours take to run.
  const statements = new LRUCache<string, SqliteStatement>({ max: 200, memoMethod: prepare });
  return { prepare: (sql) => statements.memo(sql), close: () => file.close() };
}

import { type Dialect, PostgresDialect } from 'kysely';
import pg from 'pg';

export function postgresDialect(url: string): Dialect {
  const pool = new pg.Pool({ connectionString: url, connectionTimeoutMillis: 10_000 });
  // An idle connection that breaks is dropped from the pool, and the next query makes a new one.
  pool.on('error', () => {});
  return new PostgresDialect({ pool });
}

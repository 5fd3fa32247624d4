import { type Dialect, PostgresDialect } from 'kysely';
import pg from 'pg';
import { bindable } from './bindable.js';

export function postgresDialect(url: string): Dialect {
  const pool = new pg.Pool({ connectionString: url, connectionTimeoutMillis: 10_000 });
  // A connection that breaks fails its query and is dropped from the pool. Its `error` event, unheard, would end the process.
  pool.on('error', () => {});
  pool.on('connect', (client) => {
    client.on('error', () => {});
    const query = client.query.bind(client);
    Object.assign(client, { query: (sql: string, parameters: unknown[] = []) => query(sql, bindable(parameters)) });
  });
  return new PostgresDialect({ pool });
}

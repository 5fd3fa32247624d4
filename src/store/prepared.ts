import type { Compilable, QueryResult } from 'kysely';
import type { Database } from './tables.js';

/**
 * A query that is built once: building one costs more than running most of ours. `build` gets each value's name in
 * place of the value, so all its parameters must come from there.
 */
export function prepared<Given extends object, Row = unknown>(
  build: (names: Given) => Compilable<Row>,
): (db: Database, values: Given) => Promise<QueryResult<Row>> {
  const query = build(new Proxy({} as Given, { get: (_, name) => name })).compile();
  const names = query.parameters as (keyof Given)[];
  return (db, values) => db.executeQuery({ ...query, parameters: names.map((name) => values[name]) });
}

import { Kysely, sql } from 'kysely';
import type { LeafType } from '../../contracts/column.js';
import { SitegraphError } from '../../contracts/failure.js';
import type { FlatTable, FlatValue } from '../../contracts/flat-table.js';
import { digest } from '../../contracts/json.js';
import { type Cell, inBatches } from '../batches.js';
import { sqliteDialect } from '../sqlite.js';
import type { Database, Tables } from '../tables.js';

/** In SQLite, and as PostgreSQL's catalog names it. Any other type is text. */
const TYPES: Partial<Record<LeafType, [string, string]>> = {
  Boolean: ['integer', 'bool'],
  Int: ['integer', 'int8'],
  SafeInt: ['integer', 'int8'],
  Float: ['real', 'float8'],
  Decimal: ['numeric', 'numeric'],
  Date: ['text', 'date'],
  DateTime: ['text', 'timestamptz'],
  JSON: ['text', 'jsonb'],
};

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/**
 * Makes a table of the user's own database equal to these rows, in one transaction: it adds and updates by key, and
 * deletes the rest. Columns and indexes that the user has added stay. `place` is a PostgreSQL address or a file.
 */
export async function exportTable(place: string, isPostgres: boolean, name: string, flat: FlatTable): Promise<void> {
  const dialect = isPostgres ? (await import('../postgres.js')).postgresDialect(place) : sqliteDialect(place);
  const db = new Kysely<Tables>({ dialect });
  try {
    await db.transaction().execute((transaction) => new Export(transaction, isPostgres, name, flat).run());
  } finally {
    await db.destroy();
  }
}

class Export {
  private readonly table: string;
  private readonly columns: { name: string; type: string }[];
  private readonly key: { name: string; type: string };

  constructor(
    private readonly db: Database,
    private readonly isPostgres: boolean,
    private readonly name: string,
    private readonly flat: FlatTable,
  ) {
    this.table = quoted(name);
    this.columns = flat.columns.map(({ name, type }) => ({ name, type: TYPES[type]?.[Number(isPostgres)] ?? 'text' }));
    this.key = this.columns[flat.key] as Export['key'];
  }

  async run(): Promise<void> {
    const { db, isPostgres, table, flat } = this;
    await this.shape();
    const [key, names] = [quoted(this.key.name), this.columns.map(({ name }) => quoted(name))];
    const [own, given] = [table, 'excluded'].map((from) => names.map((name) => `${from}.${name}`));
    // A row that has not changed is not written, so that the user's triggers see changes alone.
    const upsert = (values: string): string => `insert into ${table} (${names}) values ${values}
      on conflict (${key}) do update set (${names}) = ${isPostgres ? 'row' : ''}(${given})
      where (${own}) is distinct from (${given})`;
    await this.execute(`create temporary table sitegraph_keys (key ${this.key.type} primary key)`);
    for await (const page of flat.pages) {
      const rows = page.map((row) => row.map((value, at) => this.cell(value, flat.columns[at]?.type)));
      await inBatches(db, isPostgres, rows, upsert);
      const keys = rows.map((row) => [row[flat.key] ?? null]);
      await inBatches(
        db,
        isPostgres,
        keys,
        (values) => `insert into sitegraph_keys values ${values} on conflict do nothing`,
      );
    }
    await this.execute(
      `delete from ${table} where not exists (select 1 from sitegraph_keys where key = ${table}.${key})`,
    );
  }

  /** Makes the table, or gives it the columns that it lacks. The name of its key shows that an export made it. */
  private async shape(): Promise<void> {
    const { db, name, table, key } = this;
    const constraint = `sitegraph_${digest([name, key])}`;
    const [described, marked] = this.isPostgres
      ? [
          sql`select attname as name, typname as type from pg_attribute join pg_type on pg_type.oid = atttypid
            where attrelid = to_regclass(${table}) and attnum > 0`,
          sql`select 1 from pg_constraint where conrelid = to_regclass(${table}) and conname = ${constraint}`,
        ]
      : [
          sql`select name, lower(type) as type from pragma_table_info(${name})`,
          sql`select 1 from sqlite_master where name = ${name} and instr(sql, ${constraint})`,
        ];
    const present = (await described.execute(db)).rows as Export['columns'];
    if (!present.length) {
      const columns = this.columns.map((column) => `${quoted(column.name)} ${column.type}`);
      return this.execute(
        `create table ${table} (${columns}, constraint ${constraint} primary key (${quoted(key.name)}))`,
      );
    }
    if (!(await marked.execute(db)).rows.length) {
      throw new SitegraphError('BAD_INPUT', `The table ${table} was not made by an export with this key.`, {
        hint: 'It was left as it is. Drop it, or name another with --table.',
      });
    }
    for (const column of this.columns) {
      const old = present.find((each) => each.name === column.name);
      if (old?.type === column.type) continue;
      if (old) await this.execute(`alter table ${table} drop column ${quoted(column.name)}`);
      await this.execute(`alter table ${table} add column ${quoted(column.name)} ${column.type}`);
    }
  }

  private cell(value: FlatValue, type?: LeafType): Cell {
    if (value instanceof Date) return value.toISOString().slice(0, type === 'Date' ? 10 : undefined);
    if (typeof value === 'boolean' && !this.isPostgres) return Number(value);
    // jsonb takes neither a NUL nor half of a surrogate pair, which are all that JSON.stringify writes as these escapes.
    return type === 'JSON' && typeof value === 'string'
      ? value.replace(/\\(\\|u0000|ud[89a-f]\w\w)/g, (whole, what) => (what === '\\' ? whole : ''))
      : value;
  }

  private async execute(statement: string): Promise<void> {
    await sql.raw(statement).execute(this.db);
  }
}

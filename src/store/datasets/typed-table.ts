import { type RawBuilder, sql } from 'kysely';
import { isText, type Leaf, leavesOf, typedValue, valueAt } from '../../contracts/column.js';
import type { Dataset } from '../../contracts/dataset.js';
import { digest, type Json } from '../../contracts/json.js';
import { type Cell, inBatches } from '../batches.js';
import type { Database } from '../tables.js';

/** Of a longer text, the start and a digest stand in for it. So it can be indexed, and equality is still exact. */
const LONGEST_TEXT = 200;
/** Each index slows every write, so a very wide dataset's later columns are scanned. */
const MOST_INDEXES = 32;
const BATCH = 500;

const holdsText = ({ type }: Leaf): boolean => isText(type) || type === 'JSON';

/**
 * A table with one typed, indexed row for each version of a dataset's rows, by which `stored` filters and sorts. A
 * version holds from its `seq` until the change `until`. The table is made from the changes alone and named after
 * its columns, so it is in no backup and needs no migration.
 */
export class TypedTable {
  readonly name: string;
  private readonly leaves: Leaf[];
  private readonly numbers: Map<string, number>;

  constructor(
    private readonly dataset: Dataset,
    private readonly isPostgres: boolean,
  ) {
    this.leaves = leavesOf(dataset.columns).filter(({ type, isTexts }) => type !== 'JSON' || isTexts);
    this.numbers = new Map(this.leaves.map(({ path }, number) => [path.join('.'), number]));
    this.name = `${prefixOf(dataset)}${digest([1, this.leaves], 8)}`;
  }

  /** A leaf's column. A text has a second, `folded`, with the whole of it in lower case. */
  column({ path }: Leaf, kind: 'value' | 'folded' = 'value'): RawBuilder<unknown> {
    return sql.id(`${kind}_${this.numbers.get(path.join('.'))}`);
  }

  /** Takes in some of the changes that it lacks, and gives the `seq` that it has reached. The dataset must be locked. */
  async advance(db: Database, latest: number): Promise<number> {
    const table = sql.id(this.name);
    const [last] = (await sql<{ seq: number | null }>`select max(seq) as seq from ${table}`.execute(db)).rows;
    const from = last?.seq ?? 0;
    const changes = await db
      .selectFrom('dataset_changes')
      .select(['seq', 'place', 'prior', 'data'])
      .where('dataset', '=', this.dataset.id)
      .where('seq', '>', from)
      .orderBy('seq')
      .limit(BATCH)
      .execute();
    const rows = changes.map(({ seq, place, data }) => [seq, place, data ? null : seq, ...this.cells(data)]);
    await inBatches(db, this.isPostgres, rows, (values) => `insert into ${this.name} values ${values}`);
    const ends = changes.flatMap(({ seq, prior }) => (prior ? [[prior, seq]] : []));
    await inBatches(
      db,
      this.isPostgres,
      ends,
      (values) => `update ${this.name} set until = cast(ends.column2 as integer) from (values ${values}) as ends
        where seq = cast(ends.column1 as integer)`,
    );
    return changes.length < BATCH ? latest : (changes.at(-1)?.seq as number);
  }

  /** Makes the table if need be, in place of those of the dataset's earlier columns. */
  async create(db: Database): Promise<void> {
    await dropTypedTables(db, this.isPostgres, this.dataset, this.name);
    const text = this.isPostgres ? 'text collate "C"' : 'text';
    const columns = this.leaves.flatMap((leaf, number) =>
      holdsText(leaf) ? [`value_${number} ${text}`, `folded_${number} text`] : `value_${number} double precision`,
    );
    const all = ['seq integer primary key', 'place integer not null', 'until integer', ...columns];
    await sql.raw(`create table if not exists ${this.name} (${all})`).execute(db);
  }

  /** Indexes are cheapest to build on a table that is already full. */
  async index(db: Database): Promise<void> {
    const values = this.leaves.slice(0, MOST_INDEXES).map((_, number) => `value_${number}, place`);
    for (const [number, columns] of ['place', ...values].entries())
      await sql
        .raw(`create index if not exists ${this.name}_${number} on ${this.name} (${columns}, until)`)
        .execute(db);
  }

  async analyze(db: Database): Promise<void> {
    await sql`analyze ${sql.id(this.name)}`.execute(db);
  }

  async prune(db: Database, seq: number): Promise<void> {
    await sql`delete from ${sql.id(this.name)} where until <= ${seq}`.execute(db);
  }

  private cells(data: string | null): Cell[] {
    const row: Json = JSON.parse(data ?? 'null');
    return this.leaves.flatMap((leaf) => {
      const value = valueAt(row, leaf.path);
      return holdsText(leaf) ? [cellOf(value, leaf), folded(value)] : cellOf(value, leaf);
    });
  }
}

export function cellOf(value: Json | undefined, { type }: Leaf): string | number | null {
  const typed = typedValue(value, type);
  if (typeof typed !== 'string') return typed === null ? null : Number(typed);
  return typed.length > LONGEST_TEXT ? typed.slice(0, LONGEST_TEXT) + digest(typed) : typed;
}

/** SQLite's own `lower` knows ASCII alone. A list's items stand between separators, so that each matches only whole. */
export function folded(value: Json | undefined): string | null {
  if (Array.isArray(value)) return ['', ...value.map(folded), ''].join('\u001f');
  return (typedValue(value, 'String') as string | null)?.normalize().toLowerCase() ?? null;
}

function prefixOf({ id }: Dataset): string {
  return `dataset_${id}_`;
}

export async function dropTypedTables(db: Database, isPostgres: boolean, dataset: Dataset, but = ''): Promise<void> {
  const tables = isPostgres
    ? sql<{ name: string }>`select tablename as name from pg_tables where schemaname = current_schema()`
    : sql<{ name: string }>`select name from sqlite_master where type = 'table'`;
  for (const { name } of (await tables.execute(db)).rows)
    if (name.startsWith(prefixOf(dataset)) && name !== but) await db.schema.dropTable(name).execute();
}

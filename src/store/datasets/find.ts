import { type RawBuilder, sql } from 'kysely';
import type { Leaf } from '../../contracts/column.js';
import type { Condition, Dataset, FoundRow, RowQuery } from '../../contracts/dataset.js';
import { SitegraphError } from '../../contracts/failure.js';
import type { Json } from '../../contracts/json.js';
import type { Database } from '../tables.js';
import { cellOf, folded, type TypedTable } from './typed-table.js';

type Sql = RawBuilder<unknown>;

const SIGNS = { eq: '=', lt: '<', lte: '<=', gt: '>', gte: '>=' } as const;

/** A filter on one field is wide if more than this share of the rows pass it. */
const WIDE_SHARE = 0.1;

type Test = Extract<Condition, { leaf: Leaf }>;

/** The tests that every matching row passes. */
const requiredIn = (condition?: Condition): Test[] =>
  condition && 'all' in condition
    ? condition.all.flatMap(requiredIn)
    : condition && 'leaf' in condition
      ? [condition]
      : [];
const nameOf = ({ path }: Leaf): string => path.join('.');

const joined = (parts: Sql[], word: 'and' | 'or'): Sql =>
  parts.length ? sql`(${sql.join(parts, sql.raw(` ${word} `))})` : sql.raw(String(word === 'and'));

/** A query of one dataset's typed table. */
export class Finder {
  /** The fields whose index SQLite is kept from using. */
  private readonly unindexed = new Set<string>();

  constructor(
    private readonly db: Database,
    private readonly isPostgres: boolean,
    private readonly dataset: Dataset,
    private readonly table: TypedTable,
    private readonly query: RowQuery,
  ) {}

  async count(): Promise<number> {
    await this.steer();
    const { rows } = await sql<{ count: number }>`select count(*) as count ${this.matching()}`.execute(this.db);
    return Number(rows[0]?.count);
  }

  async find(limit: number, after?: number): Promise<FoundRow[]> {
    await this.steer(this.query.order?.[0]?.leaf);
    const last = after === undefined ? undefined : await this.sortValues(after);
    const seqs: number[] = [];
    for (const [range, order] of this.ranges(last)) {
      if (seqs.length === limit) break;
      const found = sql<{ seq: number }>`select seq ${this.matching()} and ${range}
        order by ${sql.join(order)} limit ${limit - seqs.length}`;
      seqs.push(...(await found.execute(this.db)).rows.map(({ seq }) => seq));
    }
    if (!seqs.length) return [];
    const versions = await this.db
      .selectFrom('dataset_changes')
      .select(['seq', 'key', 'data', 'unread'])
      .where('dataset', '=', this.dataset.id)
      .where('seq', 'in', seqs)
      .execute();
    const bySeq = new Map(versions.map((version) => [version.seq, version]));
    return seqs.map((seq) => {
      const { key, data, unread } = bySeq.get(seq) ?? expired();
      return { seq, key: JSON.parse(key), data: JSON.parse(data as string), unread: JSON.parse(unread ?? '[]') };
    });
  }

  /**
   * SQLite would fetch half of a table row by row through an index, which takes ten times as long as reading all of it
   * in order. So it gets no index for a wide filter, nor one for the order when a text has to be searched.
   */
  private async steer(sortedBy?: Leaf): Promise<void> {
    if (this.isPostgres) return;
    const tests = requiredIn(this.query.where);
    const sorted = sortedBy && nameOf(sortedBy);
    const names = new Set(tests.map(({ leaf }) => nameOf(leaf)).concat(sorted ?? []));
    const isSearch = tests.some(({ operator }) => operator === 'contains');
    // One index then answers by itself.
    if (!isSearch && names.size < 2) return;
    for (const name of names) {
      const own = tests.filter(({ leaf, operator }) => nameOf(leaf) === name && operator !== 'contains');
      if (name === sorted ? !isSearch : !own.length) continue;
      const beyond = sql`select 1 from ${sql.id(this.table.name)} where ${this.test({ all: own })}
        limit 1 offset ${Math.ceil(this.dataset.count * WIDE_SHARE)}`;
      if ((await beyond.execute(this.db)).rows.length) this.unindexed.add(name);
    }
  }

  private column(leaf: Leaf): Sql {
    const column = this.table.column(leaf);
    return this.unindexed.has(nameOf(leaf)) ? sql`+${column}` : column;
  }

  private matching(): Sql {
    const { seq, where } = this.query;
    if (seq < (this.dataset.pruned?.seq ?? 0)) expired();
    // The sum keeps the planner off the primary key, which would never narrow the search as a filter's index does.
    return sql`from ${sql.id(this.table.name)} where seq + 0 <= ${seq} and (until is null or until > ${seq})
      and ${where ? this.test(where) : sql`true`}`;
  }

  private test(condition: Condition): Sql {
    const each = (conditions: Condition[]): Sql[] => conditions.map((inner) => this.test(inner));
    if ('all' in condition) return joined(each(condition.all), 'and');
    if ('any' in condition) return joined(each(condition.any), 'or');
    if ('not' in condition) return sql`(${this.test(condition.not)}) is not true`;
    const { leaf, operator, value } = condition;
    const column = this.column(leaf);
    if (operator === 'isNull') return value ? sql`${column} is null` : sql`${column} is not null`;
    if (operator === 'ne') return sql`${column} is distinct from ${cellOf(value, leaf)}`;
    if (operator === 'contains')
      return sql`${sql.raw(this.isPostgres ? 'strpos' : 'instr')}(${this.table.column(leaf, 'folded')}, ${folded(leaf.isTexts ? [value] : value)}) > 0`;
    if (operator !== 'in') return sql`${column} ${sql.raw(SIGNS[operator])} ${cellOf(value, leaf)}`;
    const cells = (value as Json[]).map((item) => cellOf(item, leaf));
    return cells.length ? sql`${column} in (${sql.join(cells)})` : sql`false`;
  }

  private get sorts(): { column: Sql; isDescending: boolean }[] {
    const given = (this.query.order ?? []).map(({ leaf, isDescending }) => ({
      column: this.column(leaf),
      isDescending,
    }));
    return [...given, { column: sql`place`, isDescending: false }];
  }

  private async sortValues(seq: number): Promise<unknown[]> {
    const columns = this.sorts.map(({ column }, at) => sql`${column} as ${sql.id(`sort_${at}`)}`);
    const row = sql<object>`select ${sql.join(columns)} from ${sql.id(this.table.name)} where seq = ${seq}`;
    return Object.values((await row.execute(this.db)).rows[0] ?? expired());
  }

  /**
   * The rows that come after `last`, as conditions to be asked in turn, each with its order. Those whose first sort
   * value is null are asked for apart, since one index cannot put nulls last in both directions.
   */
  private ranges(last?: unknown[]): [Sql, Sql[]][] {
    const { sorts } = this;
    const order = sorts.map(({ column, isDescending }, at) => {
      const mayBeNull = at > 0 && at < sorts.length - 1;
      return sql`${column} ${sql.raw(`${isDescending ? 'desc' : 'asc'}${mayBeNull ? ' nulls last' : ''}`)}`;
    });
    const beyond = (at: number): Sql => {
      const [sort, value] = [sorts[at], last?.[at]];
      if (!sort || !last) return last ? sql`false` : sql`true`;
      const { column, isDescending } = sort;
      if (at === sorts.length - 1) return sql`${column} > ${value}`;
      if (value === null) return sql`(${column} is null and ${beyond(at + 1)})`;
      const sign = sql.raw(isDescending ? '<' : '>');
      const further = sql`${column} ${sign}= ${value} and (${column} ${sign} ${value} or ${beyond(at + 1)})`;
      return at ? sql`(${column} is null or ${further})` : further;
    };
    const first = sorts[0]?.column;
    if (sorts.length === 1) return [[beyond(0), order]];
    if (last?.[0] === null) return [[beyond(0), order.slice(1)]];
    return [
      [sql`${first} is not null and ${beyond(0)}`, order],
      [sql`${first} is null`, order.slice(1)],
    ];
  }
}

function expired(): never {
  throw new SitegraphError('BAD_INPUT', 'The history that these rows belong to is no longer kept.', {
    hint: 'Start again from the first page.',
  });
}

import { flatNames, type LeafType, leavesOf, typedValue, valueAt } from './column.js';
import { type Dataset, type DatasetReads, type DatasetRow, pagesOf } from './dataset.js';
import type { Json } from './json.js';

export type FlatValue = ReturnType<typeof typedValue>;

/** A dataset's rows with one typed value in each column, for Parquet and for SQL. */
export interface FlatTable {
  columns: { name: string; type: LeafType }[];
  /** The place of the column that holds the key. */
  key: number;
  pages: AsyncIterable<FlatValue[][]>;
}

/** The key gets a column of its own if no other holds it, and so do the names of unread fields if there have been any. */
export function flatTable(reads: DatasetReads, dataset: Dataset, seq: number): FlatTable {
  const { keyColumn, hasUnread } = dataset;
  type Part = { path: string[]; type: LeafType; of(row: DatasetRow): Json | undefined };
  const parts = leavesOf(dataset.columns).map(
    (leaf): Part => ({ ...leaf, of: ({ data }) => valueAt(data, leaf.path) }),
  );
  let key = parts.findIndex(({ path }) => path.join('.') === keyColumn);
  if (key < 0) {
    const of = (row: DatasetRow): string => (typeof row.key === 'string' ? row.key : JSON.stringify(row.key));
    key = parts.push({ path: ['_key'], type: 'String', of }) - 1;
  }
  if (hasUnread) parts.push({ path: ['_unread'], type: 'JSON', of: ({ unread }) => (unread.length ? unread : null) });

  function flat(row: DatasetRow): FlatValue[] {
    return parts.map(({ type, of }) => {
      const [value, typed] = [of(row), typedValue(of(row), type)];
      // An amount stays text, which is exact.
      return type === 'Decimal' && typed !== null ? String(value) : typed;
    });
  }
  async function* pages(): AsyncGenerator<FlatValue[][]> {
    for await (const rows of pagesOf(reads, dataset, { seq })) yield rows.map(flat);
  }
  const names = flatNames(parts);
  return { columns: parts.map(({ type }, at) => ({ name: names[at] as string, type })), key, pages: pages() };
}

import { fileWriter, parquetWriteRows } from 'hyparquet-writer';
import type { LeafType } from '../contracts/column.js';
import type { FlatTable, FlatValue } from '../contracts/flat-table.js';

type Element = Omit<NonNullable<Parameters<typeof parquetWriteRows>[0]['schema']>[number], 'name'>;
interface Kind {
  element: Element;
  convert?(value: string): unknown;
}

const TEXT: Kind = { element: { type: 'BYTE_ARRAY', converted_type: 'UTF8' } };
const WHOLE: Kind = { element: { type: 'INT64' }, convert: BigInt };
const KINDS: Partial<Record<LeafType, Kind>> = {
  Boolean: { element: { type: 'BOOLEAN' } },
  Int: WHOLE,
  SafeInt: WHOLE,
  Float: { element: { type: 'DOUBLE' } },
  Decimal: { element: { type: 'DOUBLE' }, convert: Number },
  Date: { element: { type: 'INT32', converted_type: 'DATE' } },
  DateTime: { element: { type: 'INT64', converted_type: 'TIMESTAMP_MILLIS' } },
  JSON: { element: { type: 'BYTE_ARRAY', converted_type: 'JSON' }, convert: JSON.parse },
};
/** One group is in memory at a time. */
const GROUP_ROWS = 10_000;

export async function writeParquet(path: string, { columns, pages }: FlatTable): Promise<void> {
  const kinds = columns.map(({ name, type }) => ({ name, ...(KINDS[type] ?? TEXT) }));
  const record = (row: FlatValue[]): object =>
    Object.fromEntries(
      kinds.map(({ name, convert }, at) => [name, convert && row[at] !== null ? convert(row[at] as string) : row[at]]),
    );
  async function* rows(): AsyncGenerator<object> {
    for await (const page of pages) yield* page.map(record);
  }
  await parquetWriteRows({
    writer: fileWriter(path),
    rows: rows(),
    columns: kinds.map(({ name }) => ({ name })),
    schema: [
      { name: 'root', num_children: kinds.length },
      ...kinds.map(({ name, element }) => ({ name, ...element, repetition_type: 'OPTIONAL' as const })),
    ],
    rowGroupSize: GROUP_ROWS,
  });
}

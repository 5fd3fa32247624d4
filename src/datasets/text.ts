import { stringify } from 'csv-stringify/sync';
import { type Column, leavesOf, valueAt } from '../contracts/column.js';
import { type Dataset, type DatasetReads, pagesOf, type RowQuery } from '../contracts/dataset.js';
import type { JsonObject } from '../contracts/json.js';
import { cell } from '../resolvers/csv.js';

export const TEXT_FORMATS = ['csv', 'jsonl'] as const;
export type TextFormat = (typeof TEXT_FORMATS)[number];

export interface TextRow {
  data: JsonObject;
  failures: { path: (string | number)[]; code: string; message: string }[];
}

/** Rows as text, a batch at a time. A value that failed never looks like one that the site does not have. */
export function textOf(format: TextFormat, columns: Column[]): { header: string; lines(rows: TextRow[]): string } {
  if (format === 'jsonl') {
    const line = ({ data, failures }: TextRow): string =>
      `${JSON.stringify(failures.length ? { ...data, _errors: failures } : data)}\n`;
    return { header: '', lines: (rows) => rows.map(line).join('') };
  }
  const paths = leavesOf(columns).map(({ path }) => path);
  // An empty line would be skipped by most readers, and its row lost.
  const write = (records: string[][]): string => stringify(records, { quoted_empty: paths.length === 1 });
  // The header is sent before any failure is known, so a failure shows in its cell, as in a spreadsheet.
  const cells = ({ data, failures }: TextRow): string[] =>
    paths.map((path) => {
      const failure = failures.find((each) => path.every((step, at) => step === (each.path[at] ?? step)));
      return failure ? `#${failure.code}` : cell(valueAt(data, path));
    });
  return { header: write([paths.map((path) => path.join('.'))]), lines: (rows) => write(rows.map(cells)) };
}

/** A dataset's rows that match the query. */
export async function* datasetText(
  reads: DatasetReads,
  dataset: Dataset,
  query: RowQuery,
  format: TextFormat,
): AsyncGenerator<string> {
  const { columns } = dataset;
  const { header, lines } = textOf(format, columns);
  yield header;
  for await (const rows of pagesOf(reads, dataset, query)) {
    yield lines(
      rows.map(({ data, unread }) => ({
        data: Object.fromEntries(columns.map(({ name }) => [name, data[name] ?? null])),
        failures: unread.map((name) => ({ path: [name], code: 'UNREAD', message: 'No sync has yet read it.' })),
      })),
    );
  }
}

import type { Column } from '../contracts/column.js';
import type { Failure, Warning } from '../contracts/failure.js';
import type { Context } from '../resolvers/context.js';
import type { Operation } from '../resolvers/selected.js';
import { planOf } from './plan.js';
import { startReading } from './reading.js';
import { type TextFormat, textOf } from './text.js';

export interface RowSink {
  /** The next rows are not read until this resolves. */
  write(text: string, rows: number): Promise<void>;
  fail(failure: Failure): void;
  warn(warning: Warning): void;
}

/** Writes every row of a document, and keeps none. Several lists follow one another, told apart by a `list` column. */
export async function writeAllRows(
  operation: Operation,
  context: Context,
  format: TextFormat,
  sink: RowSink,
): Promise<void> {
  const plan = planOf(operation, context.services.catalog, ['stored']);
  const label = plan.columns.some(({ name }) => name === 'list') ? '_list' : 'list';
  const labels: Column[] = plan.feeds.length > 1 ? [{ name: label, type: 'String', lists: 0 }] : [];
  const { header, lines } = textOf(format, [...labels, ...plan.columns]);
  const reading = await startReading(plan, context, { warn: sink.warn });
  await sink.write(header, 0);
  for (const feed of plan.feeds) {
    const own = labels.length ? { [label]: feed.path.join('.') } : {};
    const { failures } = await reading(feed, async ({ rows, resolve }) => {
      const read = await resolve(rows);
      for (const failure of read.flatMap((row) => row.failures)) sink.fail(failure);
      await sink.write(lines(read.map((row) => ({ ...row, data: { ...own, ...row.data } }))), read.length);
    });
    for (const failure of failures) sink.fail(failure);
  }
}

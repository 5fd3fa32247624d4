import { createWriteStream, existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Dataset, DatasetReads } from '../../contracts/dataset.js';
import { messageOf, SitegraphError } from '../../contracts/failure.js';
import { flatTable } from '../../contracts/flat-table.js';
import { datasetText, type TextFormat } from '../../datasets/text.js';
import { UsageError } from '../command.js';
import { writeOutput } from '../output.js';

type Kind = TextFormat | 'parquet' | 'sqlite' | 'postgres';

const EXTENSIONS: Record<string, Kind> = {
  '.csv': 'csv',
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.parquet': 'parquet',
  '.sqlite': 'sqlite',
  '.sqlite3': 'sqlite',
  '.db': 'sqlite',
};

export interface Target {
  kind: Kind;
  /** Standard output, unless given. */
  to?: string;
  table?: string;
}

export function targetOf({ to, format, table }: { to?: string; format?: TextFormat; table?: string }): Target {
  const isPrinted = to === undefined || to === '-';
  const named = /^postgres(ql)?:\/\//.test(to ?? '') ? 'postgres' : EXTENSIONS[extname(to ?? '').toLowerCase()];
  const kind = named ?? format ?? (isPrinted ? 'jsonl' : undefined);
  if (!kind || (kind !== 'postgres' && to?.includes('://')))
    throw new UsageError(
      '--to takes a file that ends in .csv, .jsonl, .parquet or .sqlite, or postgres://USER@HOST/NAME.',
    );
  if (format && format !== kind)
    throw new UsageError(`--format says ${format}, and --to says ${kind}. Leave --format out.`);
  if (table !== undefined && kind !== 'sqlite' && kind !== 'postgres')
    throw new UsageError('--table goes with SQLite and PostgreSQL.');
  return { kind, to: isPrinted ? undefined : to, table };
}

/** Writes the rows as they were at `seq`: all of them, or else the target is left as it was. */
export async function exportDataset(reads: DatasetReads, dataset: Dataset, seq: number, target: Target): Promise<void> {
  const { kind, to, table = dataset.name } = target;
  if (to === undefined) {
    for await (const text of datasetText(reads, dataset, { seq }, kind as TextFormat)) await writeOutput(text);
    return;
  }
  if (kind !== 'postgres' && !existsSync(dirname(to)))
    throw new SitegraphError('BAD_INPUT', `${to} could not be written: there is no folder ${dirname(to)}.`, {
      hint: 'Make it first.',
    });
  try {
    if (kind === 'sqlite' || kind === 'postgres') {
      const { exportTable } = await import('../../store/datasets/export-table.js');
      await exportTable(to, kind === 'postgres', table, flatTable(reads, dataset, seq));
    } else {
      await replaceFile(to, async (path) =>
        kind === 'parquet'
          ? (await import('../../datasets/parquet.js')).writeParquet(path, flatTable(reads, dataset, seq))
          : pipeline(datasetText(reads, dataset, { seq }, kind), createWriteStream(path)),
      );
    }
  } catch (error) {
    if (error instanceof SitegraphError && error.code !== 'CRASH') throw error;
    // A database's address may hold its password.
    throw new SitegraphError(
      'CRASH',
      `${kind === 'postgres' ? 'PostgreSQL' : to} could not be written: ${messageOf(error)}.`,
      {
        hint: 'It was left as it is.',
      },
    );
  }
}

async function replaceFile(path: string, write: (partial: string) => Promise<void>): Promise<void> {
  const old = statSync(path, { throwIfNoEntry: false });
  // A device or a named pipe is written to, and never replaced.
  if (old && !old.isFile()) return write(path);
  const real = old ? realpathSync(path) : path;
  const partial = `${real}.${process.pid}.partial`;
  try {
    // The rows may be private, so a file that others could not read stays so.
    writeFileSync(partial, '', { mode: old?.mode });
    await write(partial);
    renameSync(partial, real);
  } finally {
    rmSync(partial, { force: true });
  }
}

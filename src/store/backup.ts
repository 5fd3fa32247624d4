import { once } from 'node:events';
import { createReadStream, createWriteStream, renameSync, rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { messageOf, SitegraphError } from '../contracts/failure.js';
import { BACKED_UP, type Store, type StoredRow } from '../contracts/store.js';

// A backup is gzipped JSON Lines: a header, the rows, and an end that counts them. Either database takes it.

const Header = z.object({ format: z.literal('sitegraph-backup'), version: z.int(), vaultKey: z.string().optional() });
const Line = z.union([
  z.object({
    table: z.enum(BACKED_UP),
    row: z.record(z.string(), z.union([z.string(), z.number(), z.null()])),
  }),
  z.object({ end: z.int() }),
]);
/** Version 2 has documents that the first release would pass over, 3 the tables of datasets, and 4 the runs' `output`. */
const VERSION = 4;

/** Writes the file whole or not at all, and gives the number of rows. */
export async function writeBackup(store: Store, path: string, vaultKey?: string): Promise<number> {
  const [gzip, partial] = [createGzip(), `${path}.partial`];
  const written = pipeline(gzip, createWriteStream(partial, { mode: 0o600 }));
  async function write(line: object): Promise<void> {
    if (!gzip.write(`${JSON.stringify(line)}\n`)) await Promise.race([once(gzip, 'drain'), written]);
  }
  let rows = 0;
  async function fill(): Promise<void> {
    await write({ format: 'sitegraph-backup', version: VERSION, vaultKey });
    await store.dump((row) => {
      rows += 1;
      return write(row);
    });
    gzip.end(`${JSON.stringify({ end: rows })}\n`);
  }
  try {
    await Promise.all([fill(), written]);
    renameSync(partial, path);
    return rows;
  } catch (error) {
    gzip.destroy();
    rmSync(partial, { force: true });
    throw new SitegraphError('CRASH', `${path} could not be written: ${messageOf(error)}.`);
  }
}

/** Restores all of a backup or none of it. `onKey` gets the vault key, if the backup has it, before anything is kept. */
export async function restoreBackup(store: Store, path: string, onKey: (key: string) => void): Promise<number> {
  let count = 0;
  async function* rows(): AsyncGenerator<StoredRow> {
    const gunzip = createGunzip();
    const input = createReadStream(path)
      .on('error', (error) => gunzip.destroy(error))
      .pipe(gunzip);
    let header: z.infer<typeof Header> | undefined;
    for await (const text of createInterface({ input })) {
      if (!header) {
        header = Header.parse(JSON.parse(text));
        if (header.version > VERSION) throw new Error('a newer Sitegraph wrote it');
        continue;
      }
      const line = Line.parse(JSON.parse(text));
      if ('end' in line) {
        if (line.end !== count) break;
        return void (header.vaultKey && onKey(header.vaultKey));
      }
      count += 1;
      yield line;
    }
    throw new Error('it is cut short');
  }
  try {
    await store.load(rows());
    return count;
  } catch (error) {
    if (error instanceof SitegraphError) throw error;
    const cause = error instanceof z.ZodError ? 'it is not a backup of Sitegraph' : messageOf(error);
    throw new SitegraphError('UNREADABLE', `${path} could not be restored: ${cause}.`, {
      hint: 'Nothing was changed.',
    });
  }
}

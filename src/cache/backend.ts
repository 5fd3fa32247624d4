import { rmSync } from 'node:fs';
import { KeyvSqlite, type SqliteDriver } from '@keyv/sqlite';
import { DatabaseSync } from '@photostructure/sqlite';
import Keyv from 'keyv';
import { messageOf } from '../contracts/failure.js';

/** Where entries outlive the process. Its values are JSON text. */
export interface Backend {
  get(key: string): Promise<string | undefined>;
  setMany(entries: { key: string; value: string; ttl: number }[]): Promise<unknown>;
  close(): Promise<void>;
  /** The least time between two writes, where a write costs more than the entries in it. */
  gatherMs?: number;
}

const GATHER_MS = 100;
const SWEEP_MS = 10 * 60_000;
const DAMAGE = /malformed|not a database|corrupt|no such (table|column)/i;
/** The file is measured after this share of its size has been written, and trimmed to this share of it. */
const SHARES = { measureEvery: 0.05, trimTo: 0.8 } as const;
const USED_BYTES =
  'SELECT (page_count - freelist_count) * page_size AS bytes FROM pragma_page_count, pragma_freelist_count, pragma_page_size';
const DROP_OLDEST =
  'DELETE FROM keyv WHERE rowid IN (SELECT rowid FROM keyv ORDER BY expires LIMIT (SELECT count(*) / 10 + 1 FROM keyv))';

const DRIVER: SqliteDriver = {
  name: 'custom',
  async connect({ filename }) {
    const file = new DatabaseSync(filename, { timeout: 10_000 });
    // Without these a write takes 16 ms.
    file.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    return {
      query: async (sql, ...parameters) => file.prepare(sql).all(...parameters),
      close: async () => file.close(),
    };
  },
};

/** The cache on disk, within `maxBytes`. It holds nothing that cannot be fetched again, so a damaged one is started anew. */
export async function openSqliteBackend(
  path: string,
  maxBytes: number,
  report: (error: unknown) => void,
): Promise<Backend> {
  let unmeasured = Number.POSITIVE_INFINITY;
  let current = connect().catch(rebuild);
  await current;

  async function connect(): Promise<{ keyv: Keyv<string>; store: KeyvSqlite }> {
    const store = new KeyvSqlite({ uri: `sqlite://${path}`, driver: DRIVER, clearExpiredInterval: SWEEP_MS });
    const opened = { store, keyv: new Keyv<string>({ store }) };
    let isOpen = false;
    opened.keyv.on('error', (error) => {
      if (!DAMAGE.test(messageOf(error))) return isOpen ? report(error) : undefined;
      if (isOpen) current = opened.keyv.disconnect().then(() => rebuild(error));
      isOpen = false;
    });
    await store.ready;
    isOpen = true;
    return opened;
  }

  function rebuild(error: unknown): ReturnType<typeof connect> {
    if (!DAMAGE.test(messageOf(error))) throw error;
    report(new Error(`The cache ${path} was damaged (${messageOf(error)}), and has been started anew.`));
    removeCache(path);
    return connect();
  }

  async function trim(store: KeyvSqlite): Promise<void> {
    const used = async (): Promise<number> => ((await store.query(USED_BYTES)) as [{ bytes: number }])[0].bytes;
    if ((await used()) <= maxBytes * (1 - SHARES.measureEvery)) return;
    for (let round = 0; round < 50 && (await used()) > maxBytes * SHARES.trimTo; round += 1)
      await store.query(DROP_OLDEST);
  }

  return {
    gatherMs: GATHER_MS,
    get: async (key) => (await current).keyv.get(key),
    async setMany(entries) {
      const { keyv, store } = await current;
      // The file never shrinks, so a large write is made in parts, with room made between them.
      let from = 0;
      for (const [index, { value }] of entries.entries()) {
        unmeasured += value.length;
        if (unmeasured < maxBytes * SHARES.measureEvery) continue;
        await keyv.setMany(entries.slice(from, index + 1));
        [from, unmeasured] = [index + 1, 0];
        await trim(store);
      }
      if (from < entries.length) await keyv.setMany(entries.slice(from));
    },
    close: async () => (await current).keyv.disconnect(),
  };
}

export function removeCache(path: string): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true });
}

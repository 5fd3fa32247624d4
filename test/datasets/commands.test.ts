import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { DatabaseSync } from '@photostructure/sqlite';
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import pg from 'pg';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CLI, runCli, startGateway, tempFolder } from '../support/gateway.js';
import { startMcp } from '../support/mcp.js';
import { lacksServers } from '../support/servers.js';
import { startSite } from '../support/site.js';
import {
  bySlug,
  clientOf,
  DOCUMENT,
  expireLeases,
  rowOf,
  STORES,
  startReceiver,
  startShop,
  startSynced,
  toy,
  useStores,
} from './shop.js';

const storeOf = useStores();
const linesOf = (printed) =>
  printed
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const commandIn =
  (cwd) =>
  (...args) =>
    runCli(args, { cwd });

function startCli(cwd, args, stdout: 'pipe' | number = 'pipe') {
  const child = spawn(process.execPath, [CLI, ...args, '--only-hosts', '127.0.0.1'], {
    cwd,
    stdio: ['ignore', stdout, 'pipe'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  return { child, ended: Promise.all([once(child, 'exit').then(([code]) => code), text(child.stderr)]) };
}

/** A source of `items` that needs no pages. */
async function projectOf(fields, items) {
  const source = `import { defineSource, entity, list, money, z } from 'sitegraph';
    const Item = entity('Item', { key: 'id', url: '/{id}', fields: { id: z.int(), ${fields} } });
    const items = list(Item, { api: (_, ctx) => ctx.json('/items', { query: { page: ctx.cursor } }) });
    export default defineSource({ name: 'site', origin: 'ORIGIN', robots: false, queries: { items } });`;
  const site = await startSite({
    '/items': ({ url }) => {
      const page = Number(url.searchParams.get('page'));
      return {
        json: {
          items: items.slice(page * 700, page * 700 + 700),
          next: page * 700 + 700 < items.length ? page + 1 : null,
        },
      };
    },
  });
  return tempFolder({ 'sites/site/source.ts': source.replace('ORIGIN', site.origin) });
}

describe('query --all', () => {
  it('streams every row, far past the limit of a query', async () => {
    const items = Array.from({ length: 12_000 }, (_, id) => ({ id, name: `Item ${id}` }));
    const sitegraph = commandIn(await projectOf('name: z.string()', items));
    const document =
      'query ($n: Int) { site { items(first: $n) { nodes { ...Row } } } } fragment Row on SiteItem { id name }';
    const { code, stdout, stderr } = await sitegraph('query', document, '--all', '--var', 'n=5');
    expect([code, stderr.trim().split('\n').at(-1)]).toEqual([0, '12000 rows']);
    expect(linesOf(stdout)).toEqual(items);
  });

  it('prints rows before the list has ended, marks the values that failed, and exits with 1', async () => {
    const shop = await startShop(7);
    shop.toys[1].stock = 'ask us';
    let printed = '';
    shop.intercept = async (path) => {
      if (path === '/toys?page=2') return vi.waitUntil(() => printed.includes('toy-5') && { status: 503 }, 20_000);
    };
    const { child, ended } = startCli(shop.folder, ['query', DOCUMENT, '--all', '--format', 'csv']);
    child.stdout.on('data', (chunk) => {
      printed += chunk;
    });
    expect(await ended).toEqual([1, expect.stringMatching(/^DRIFT: .*\nUPSTREAM: .*\n5 rows, 2 failures\n$/ms)]);
    expect(printed.split('\n').slice(0, 3)).toEqual([
      'slug,name,price.amount,stock',
      'toy-1,Toy 1,1.50,1',
      'toy-2,Toy 2,2.50,#DRIFT',
    ]);
  });

  it('fails when its pipe is closed or its disk is full, as an export does', async () => {
    const { shop } = await startSynced();
    for (const args of [
      ['query', DOCUMENT, '--all'],
      ['dataset', 'export', 'toys'],
    ]) {
      const piped = startCli(shop.folder, args);
      piped.child.stdout.destroy();
      expect(await piped.ended).toEqual([1, expect.stringContaining('closed the pipe')]);
      if (existsSync('/dev/full'))
        expect(await startCli(shop.folder, args, openSync('/dev/full', 'w')).ended).toEqual([
          1,
          expect.stringContaining('ENOSPC'),
        ]);
    }
  });

  it('streams the stored rows that match a filter', async () => {
    const { shop } = await startSynced();
    const document =
      '{ stored { toys(where: { stock: { gt: 9 } }, orderBy: [{ stock: DESC }], first: 1) { nodes { slug } } } }';
    const { stdout } = await commandIn(shop.folder)('query', document, '--all', '--format', 'csv');
    expect([stdout, shop.site.visits]).toEqual(['slug\ntoy-12\ntoy-11\ntoy-10\n', []]);
  });
});

describe('sitegraph dataset', () => {
  it('saves, syncs, lists, follows and removes, and goes on after a kill from the page that it had reached', async () => {
    const [shop, receiver] = [await startShop(20), await startReceiver()];
    const sitegraph = commandIn(shop.folder);
    const { webhook, webhookSecret } = receiver.input;
    const saved = await sitegraph(
      'dataset',
      'save',
      'toys',
      DOCUMENT,
      '--schedule',
      '1d',
      '--webhook',
      webhook,
      '--webhook-secret',
      webhookSecret,
    );
    expect(saved.code).toBe(0);

    const { child, ended } = startCli(shop.folder, ['dataset', 'sync', 'toys']);
    shop.intercept = async (path) => {
      if (path !== '/toys/toy-17') return;
      await vi.waitUntil(() => receiver.changes().length === 15, 20_000);
      await new Promise((resolve) => setTimeout(resolve, 300));
      child.kill('SIGKILL');
    };
    await ended;
    shop.intercept = () => undefined;
    shop.site.visits.length = 0;
    expireLeases(shop.options.data);
    expect(await sitegraph('dataset', 'sync', 'toys')).toMatchObject({
      code: 0,
      stdout: 'toys has 20 rows: 20 added, 0 changed, 0 removed.\n',
    });
    expect([shop.site.requestedPaths()[0], shop.site.visits.length]).toEqual(['/toys?page=3', 7]);
    expect(receiver.changes().map(({ after }) => after)).toEqual(shop.toys.map(rowOf));

    expect((await sitegraph('dataset', 'list')).stdout).toMatch(/toys +20 +20 +1d +SUCCEEDED \S+ +0 to send/);
    expect(linesOf((await sitegraph('dataset', 'changes', 'toys', '--after', '18')).stdout)).toEqual(
      receiver.changes().slice(18),
    );
    const following = startCli(shop.folder, ['dataset', 'changes', 'toys', '--after', '19', '--follow']);
    await once(following.child.stdout, 'data');
    const later = text(following.child.stdout);
    shop.toys[0].stock = 0;
    shop.intercept = (path) => (path === '/toys?page=2' ? { status: 503 } : undefined);
    expect(await sitegraph('dataset', 'sync', 'toys')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('UPSTREAM'),
    });
    expect((await sitegraph('dataset', 'remove', 'toys')).code).toBe(0);
    expect(linesOf(await later)).toMatchObject([{ seq: 21, after: { stock: 0 } }]);
    expect(await sitegraph('dataset', 'sync', 'toys')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no dataset "toys"'),
    });
  });

  it('ends with an error when the store has no room, and goes on once it has', async () => {
    const items = Array.from({ length: 4200 }, (_, id) => ({ id, name: `Item ${id} `.repeat(30) }));
    const cwd = await projectOf('name: z.string()', items);
    await commandIn(cwd)('dataset', 'save', 'items', '{ site { items { nodes { name } } } }');
    const limited = ['-c', 'ulimit -f 1500; exec "$@"', '-', process.execPath, CLI, 'dataset', 'sync', 'items'];
    const child = spawn('bash', [...limited, '--only-hosts', '127.0.0.1'], { cwd });
    onTestFinished(() => void child.kill('SIGKILL'));
    const [[code], said] = await Promise.all([once(child, 'exit'), text(child.stderr)]);
    expect([code, said]).toEqual([
      1,
      expect.stringMatching(/CRASH: The disk .* is full.*Nothing that was stored is lost/),
    ]);
    expireLeases(join(cwd, '.sitegraph'));
    expect(await commandIn(cwd)('dataset', 'sync', 'items')).toMatchObject({
      code: 0,
      stdout: 'items has 4200 rows: 4200 added, 0 changed, 0 removed.\n',
    });
  });

  it('names a misuse', async () => {
    const { shop } = await startSynced({ count: 1 });
    const misuses = {
      'dataset sync toys --to a.csv': '--to does not go with sync',
      'dataset export toys --to a.xlsx': '.parquet',
      'dataset export toys --to a.csv --table t': '--table goes with',
      'dataset export toys --as-of yesterday': '--as-of takes',
      'query {__typename} --format jsonl': 'goes with --all',
    };
    for (const [line, message] of Object.entries(misuses))
      expect(await commandIn(shop.folder)(...line.split(' '))).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(message),
      });
  });

  const FIELDS = `name: z.string(), price: money().optional(), ok: z.boolean(), day: z.iso.date().optional(),
    at: z.iso.datetime().optional(), tags: z.array(z.string())`;
  async function startItems() {
    const items = [
      {
        id: 1,
        name: 'Kite "№1"',
        price: '9.50',
        ok: true,
        day: '2026-01-31',
        at: '2026-01-01T08:00:00Z',
        tags: ['a', 'b'],
      },
      { id: 2, name: 'Loom', price: null, ok: false, day: null, at: null, tags: [] },
      { id: 3, name: 'Easel', price: '3', ok: false, day: null, at: null, tags: [] },
    ];
    const folder = await projectOf(FIELDS, items);
    const client = clientOf(
      await startGateway({ sites: join(folder, 'sites'), data: join(folder, '.sitegraph') }),
      'items',
    );
    async function sync(fields) {
      await client.save({ document: `{ site { items { nodes { ${fields} } } } }` });
      expect((await client.sync()).failure).toBeNull();
    }
    await sync('id price { amount } ok day at tags');
    return {
      items,
      folder,
      sync,
      exportTo: (...args) => commandIn(folder)('dataset', 'export', 'items', '--to', ...args),
    };
  }

  it('exports typed Parquet, CSV and JSON Lines, and leaves nothing behind when it cannot', async () => {
    const { folder, exportTo, sync } = await startItems();
    await sync('name price { amount } ok day at tags');
    writeFileSync(join(folder, 'a.CSV'), '', { mode: 0o600 });
    for (const file of ['a.parquet', 'a.CSV', 'a.jsonl'])
      expect(await exportTo(file)).toMatchObject({ code: 0, stderr: 'Exported 3 rows.\n' });
    expect(statSync(join(folder, 'a.CSV')).mode & 0o777).toBe(0o600);
    const rows = await parquetReadObjects({ file: await asyncBufferFromFile(join(folder, 'a.parquet')) });
    expect(rows.slice(0, 2)).toEqual([
      {
        _key: '1',
        name: 'Kite "№1"',
        price_amount: 9.5,
        ok: true,
        day: new Date('2026-01-31'),
        at: new Date('2026-01-01T08:00:00Z'),
        tags: ['a', 'b'],
      },
      { _key: '2', name: 'Loom', price_amount: null, ok: false, day: null, at: null, tags: [] },
    ]);
    expect(readFileSync(join(folder, 'a.CSV'), 'utf8').split('\n').slice(0, 3)).toEqual([
      'name,price.amount,ok,day,at,tags',
      expect.stringMatching(/^"Kite ""№1""",9.50,true,2026-01-31,2026-01-01T08:00:00.*Z,"\[""a"",""b""\]"$/),
      'Loom,,false,,,[]',
    ]);
    expect(linesOf(readFileSync(join(folder, 'a.jsonl'), 'utf8'))[1]).toEqual({
      name: 'Loom',
      price: null,
      ok: false,
      day: null,
      at: null,
      tags: [],
    });
    expect((await exportTo('empty.parquet', '--as-of', '2001-01-01 09:30')).code).toBe(0);
    expect(await parquetReadObjects({ file: await asyncBufferFromFile(join(folder, 'empty.parquet')) })).toEqual([]);

    writeFileSync(join(folder, 'notes.sqlite'), 'These are my notes, and no database.');
    for (const file of ['nowhere/a.csv', 'nowhere/a.parquet', 'notes.sqlite'])
      expect(await exportTo(file)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(`${file} could not be written`),
      });
    expect(readdirSync(folder).filter((name) => name.includes('partial'))).toEqual([]);
  });

  it.each(STORES)("updates a typed table in %s by key, and touches nothing of the user's", async (kind) => {
    const { items, folder, exportTo, sync } = await startItems();
    const { database } = await storeOf(kind);
    const target = database ?? join(folder, 'mine.sqlite');
    async function sql(statement) {
      if (!database) {
        const file = new DatabaseSync(target);
        const rows = file.prepare(statement).all();
        file.close();
        return rows.map((row) => ({ ...row }));
      }
      const client = new pg.Client(database);
      await client.connect();
      return (await client.query(statement).finally(() => client.end())).rows;
    }
    expect(await exportTo(target)).toMatchObject({ code: 0 });
    const typed = `price_amount < 10 and ok and day = '2026-01-31' and at < '2026-01-02' and tags ->> 1 = 'b'`;
    expect(await sql(`select cast(id as integer) as id from items where ${typed}`)).toEqual([{ id: 1 }]);
    await sql('alter table items add column note text');
    await sql("update items set note = 'mine'");

    items[1].price = '20';
    items.splice(2, 1, { ...items[2], id: 4 });
    await sync('id name price { amount } ok day at tags');
    expect(await exportTo(target)).toMatchObject({ code: 0 });
    expect(await sql('select name, cast(price_amount as real) as price, note from items order by id')).toEqual([
      { name: 'Kite "№1"', price: 9.5, note: 'mine' },
      { name: 'Loom', price: 20, note: 'mine' },
      { name: 'Easel', price: 3, note: null },
    ]);
    await sql('create table orders (id integer primary key)');
    await sql('insert into orders values (77)');
    expect(await exportTo(target, '--table', 'orders')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not made by an export'),
    });
    expect(await sql('select * from orders')).toEqual([{ id: 77 }]);
  });

  it.skipIf(lacksServers)(
    'is in a backup, which takes it from SQLite to PostgreSQL with its history and webhook',
    async () => {
      const receiver = await startReceiver();
      const { shop, gateway, toys } = await startSynced({ input: receiver.input });
      const [then, before] = [new Date().toISOString(), shop.truth()];
      shop.toys.splice(3, 1, toy(13));
      await toys.sync();
      await gateway.drain();
      const history = await toys.changes();
      await gateway.shutdown();

      const [{ database }, data] = [await storeOf('PostgreSQL'), tempFolder()];
      expect((await commandIn(shop.folder)('backup', 'all.gz', '--with-key')).code).toBe(0);
      expect((await commandIn(shop.folder)('restore', 'all.gz', '--database', database, '--data', data)).code).toBe(0);
      const restored = clientOf(await startGateway({ ...shop.options, database, data }));
      expect([await restored.changes(), bySlug(await restored.rows(`asOf: "${then}"`))]).toEqual([history, before]);
      shop.toys[0].stock = 0;
      expect((await restored.sync()).output).toMatchObject({ added: 0, changed: 1, removed: 0 });
      await vi.waitUntil(() => receiver.changes().length === 15, 20_000);
    },
  );

  it('has its types in a generated client', async () => {
    const { shop } = await startSynced({ count: 1 });
    writeFileSync(
      join(shop.folder, 'a.graphql'),
      'query Low($where: StoredToysWhere) { stored { toys(where: $where) { nodes { stock } } } }',
    );
    expect((await commandIn(shop.folder)('codegen')).code).toBe(0);
    expect(readFileSync(join(shop.folder, 'generated/graphql.ts'), 'utf8')).toMatch(
      /LowQuery = .*stock\??: number \| null/,
    );
  });
});

it('serves datasets over MCP', async () => {
  const shop = await startShop(3);
  const { call } = await startMcp(['--sites', shop.options.sites]);
  const json = async (name, input = {}) => JSON.parse(await call(name, input));
  expect(await json('save_dataset', { name: 'toys', document: DOCUMENT })).toMatchObject({ name: 'toys', count: 0 });
  expect(await json('sync_dataset', { name: 'toys' })).toMatchObject({ status: 'SUCCEEDED', output: { added: 3 } });
  expect(await json('list_datasets')).toMatchObject([{ name: 'toys', count: 3 }]);
  expect((await json('dataset_changes', { name: 'toys', after: 2 })).changes).toMatchObject([{ key: 'toy-3' }]);
  expect((await json('query', { document: '{ stored { toys { totalCount } } }' })).data.stored.toys.totalCount).toBe(3);
});

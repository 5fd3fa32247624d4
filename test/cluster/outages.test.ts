import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { restoreBackup } from '../../src/store/backup.js';
import { openStore } from '../../src/store/open.js';
import { startGateway, tempFolder } from '../support/gateway.js';
import { freePort, lacksServers, startPostgres, startRedis } from '../support/servers.js';

describe.skipIf(lacksServers)('PostgreSQL', () => {
  let postgres;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres?.stop());
  async function open() {
    const url = await postgres.database();
    const store = await openStore(url);
    onTestFinished(() => store.close());
    return { url, store };
  }

  // Vitest fails the run on an `error` event that nothing hears, where Node would end the process.
  it('fails only the transaction whose connection drops', async () => {
    const { url, store } = await open();
    await store.records.put('things', 'a', 1);
    const dumping = store.dump(async () => {
      const other = new pg.Client(url);
      await other.connect();
      await other.query(
        'SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()',
      );
      await other.end();
    });
    await expect(dumping).rejects.toThrow(/connection/i);
    expect(await store.records.get('things', 'a')).toBe(1);
  });

  it('takes an old backup whose tag has a NUL, and keeps its outputs apart', async () => {
    const { store } = await open();
    const state = JSON.stringify({ status: 'SUCCEEDED', output: { text: 'a\0b' } });
    const row = { id: 'run_1', created_at: 1, status: 'SUCCEEDED', tag: 'a\0b', request: '{}', state };
    const lines = [{ format: 'sitegraph-backup', version: 1 }, { table: 'runs', row }, { end: 1 }];
    const path = join(tempFolder(), 'backup.gz');
    writeFileSync(path, gzipSync(lines.map((line) => JSON.stringify(line)).join('\n')));
    await restoreBackup(store, path, () => {});
    expect((await store.runs.get('run_1')).output).toEqual({ text: 'a\0b' });
    expect((await store.runs.list({ tag: 'a\ufffdb', limit: 1, isBrief: true })).map(({ output }) => output)).toEqual([
      undefined,
    ]);
  });
});

describe.skipIf(lacksServers)('a Redis on which runs would fail is refused at the start:', () => {
  async function redisUrl(...flags) {
    const redis = await startRedis(flags);
    onTestFinished(async () => void (await redis.stop()));
    return redis.url;
  }

  it('a node of a cluster', async () => {
    const redis = await redisUrl(
      '--cluster-enabled',
      'yes',
      '--cluster-port',
      String(await freePort()),
      '--dir',
      tempFolder(),
    );
    await expect(startGateway({ redis })).rejects.toThrow('is a node of a Redis Cluster');
  });

  it('one that says it is older than 6.2', async () => {
    const { port } = new URL(await redisUrl());
    const older = (bytes) =>
      bytes.toString('latin1').replace(/(?<=redis_version:)\d+\.\d+/, (now) => '6.0'.padEnd(now.length, '0'));
    const proxy = createServer((client) => {
      const server = connect(Number(port), '127.0.0.1').on('error', () => {});
      client.on('error', () => {}).pipe(server);
      server.on('data', (bytes) => client.write(older(bytes), 'latin1')).on('end', () => client.end());
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());
    await expect(startGateway({ redis: `redis://127.0.0.1:${proxy.address().port}` })).rejects.toThrow(
      /is Redis 6\.0.* needs 6\.2/,
    );
  });
});

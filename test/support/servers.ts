import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { findServers } from '../../scripts/servers.mjs';

const programs = findServers();

/** Tests that need Redis and PostgreSQL are skipped without them, except in CI, where they fail. */
export const lacksServers = !process.env.CI && !(programs.redis && programs.postgres);

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Starts a program, and waits until it prints `ready`. */
export async function startProgram(path, args, ready: RegExp, options = {}) {
  const child = spawn(path, args, options);
  const exited = once(child, 'exit');
  let output = '';
  await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        output += text;
        if (ready.test(output)) resolve(undefined);
      });
    }
    exited.then(() => reject(new Error(`${path} ended early:\n${output}`)), reject);
  });
  function stop(signal: NodeJS.Signals = 'SIGKILL') {
    child.kill(signal);
    return exited;
  }
  return {
    pid: child.pid as number,
    stop,
    output: () => output,
    isAlive: () => child.exitCode === null && child.signalCode === null,
  };
}

/** A Redis that keeps nothing on disk, so that `restart` loses all that it held. */
export async function startRedis(flags: string[] = []) {
  const port = await freePort();
  const start = () =>
    startProgram(
      programs.redis ?? 'redis-server',
      ['--bind', '127.0.0.1', '--port', String(port), '--save', '', ...flags],
      /Ready to accept/i,
      { cwd: tmpdir() },
    );
  let server = await start();
  return {
    url: `redis://127.0.0.1:${port}`,
    stop: () => server.stop(),
    async restart(whileAway = async () => {}) {
      await server.stop();
      await whileAway();
      server = await start();
    },
  };
}

export async function startPostgres() {
  const [port, folder] = [await freePort(), mkdtempSync(join(tmpdir(), 'sitegraph-pg-'))];
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  const data = join(folder, 'data');
  execFileSync(
    join(programs.postgres ?? '', 'initdb'),
    ['-D', data, '-U', 'test', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'],
    options,
  );
  const args = ['-D', data, '-p', String(port), '-h', '127.0.0.1', '-k', folder, '-F'];
  const start = () =>
    startProgram(join(programs.postgres ?? '', 'postgres'), args, /ready to accept connections/, options);
  let server = await start();
  const urlOf = (name) => `postgres://test@127.0.0.1:${port}/${name}`;
  return {
    pid: server.pid,
    /** The address of a new, empty database. */
    async database() {
      const [name, client] = [`t${randomUUID().replaceAll('-', '')}`, new pg.Client(urlOf('postgres'))];
      await client.connect();
      await client.query(`CREATE DATABASE ${name}`).finally(() => client.end());
      return urlOf(name);
    },
    /** Cuts every connection off, as a crash does. */
    async restart(whileAway = async () => {}) {
      await server.stop('SIGQUIT');
      await whileAway();
      server = await start();
    },
    async stop() {
      await server.stop('SIGQUIT');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

import { type ChildProcess, fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Pool } from 'undici';

const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
export const PEERS = fileURLToPath(new URL('../peers/', import.meta.url));

/** Pages in flight at once, for every contender. */
const LANES = 4;

export interface Reply<Data> {
  data: Data;
  errors?: { message: string }[];
  extensions: { cost: { fetches: number; browserPages: number } };
}

/** A process that answers GraphQL over HTTP. */
export interface Endpoint {
  pid: number;
  post(body: string): Promise<string>;
  query<Data>(document: string, variables?: object): Promise<Reply<Data>>;
}

export interface Peer {
  pid: number;
  ask<Answer>(job: object): Promise<Answer>;
}

/** Starts what one row needs, and ends it all afterwards. */
export class Stage {
  readonly #endings: (() => unknown)[] = [];

  /** A site that answers from memory, so that it is never what a contender waits for. */
  async site(pageAt: (path: string) => Buffer | string | undefined): Promise<string> {
    const server = createServer(({ url = '' }, response) => {
      const page = pageAt(url);
      response.statusCode = page ? 200 : 404;
      response.setHeader('content-type', 'text/html; charset=utf-8').end(page);
    });
    server.keepAliveTimeout = 0;
    await once(server.listen(0, '127.0.0.1'), 'listening');
    this.#endings.push(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  /** A project folder with one site folder for each `source.ts` given. */
  project(sources: string[]): string {
    const folder = mkdtempSync(join(tmpdir(), 'sitegraph-bench-'));
    this.#endings.push(() => rmSync(folder, { recursive: true, force: true }));
    for (const [index, text] of sources.entries()) {
      mkdirSync(join(folder, 'sites', `site-${index}`), { recursive: true });
      writeFileSync(join(folder, 'sites', `site-${index}`, 'source.ts'), text);
    }
    return folder;
  }

  /** `sitegraph serve` with its defaults: the store and the cache on disk, and no pacing on loopback. */
  async gateway(project: string): Promise<Endpoint & { stop(): Promise<void> }> {
    const profiles = process.env.BENCH_PROFILES;
    const flags = profiles ? ['--cpu-prof', `--cpu-prof-dir=${profiles}`] : [];
    const child = spawn(process.execPath, [...flags, CLI, 'serve', '--port', '0', '--only-hosts', '127.0.0.1'], {
      cwd: project,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    const stop = (): Promise<void> => end(child, () => child.kill());
    this.#endings.push(stop);
    const origin = await new Promise<string>((resolve, reject) => {
      let said = '';
      child.stderr.on('data', (chunk) => {
        said += chunk;
        const [, address] = /serving (\S+)\/graphql/.exec(said) ?? [];
        if (address) resolve(address);
      });
      child.once('exit', () => reject(new Error(`The gateway did not start: ${said}`)));
    });
    return { ...this.endpoint(child.pid as number, origin), stop };
  }

  endpoint(pid: number, origin: string): Endpoint {
    const pool = new Pool(origin, { connections: LANES });
    this.#endings.push(() => pool.destroy());
    const headers = { 'content-type': 'application/json' };
    const post = async (body: string): Promise<string> =>
      (await pool.request({ path: '/graphql', method: 'POST', headers, body })).body.text();
    return {
      pid,
      post,
      query: async (query, variables) => JSON.parse(await post(JSON.stringify({ query, variables }))),
    };
  }

  /** One of the modules in bench/peers. */
  async peer(name: string, options: object = {}): Promise<Peer> {
    const child = fork(join(PEERS, 'main.mjs'), [name, JSON.stringify({ lanes: LANES, ...options })], {
      cwd: this.project([]),
      execArgv: [],
    });
    this.#endings.push(() => end(child, () => child.disconnect()));
    const died = new Promise<never>((_, reject) => child.once('exit', () => reject(new Error(`${name} has ended.`))));
    const answer = async <Answer>(): Promise<Answer> => (await Promise.race([once(child, 'message'), died]))[0];
    await answer();
    return {
      pid: child.pid as number,
      ask(job) {
        child.send(job);
        return answer();
      },
    };
  }

  async close(): Promise<void> {
    for (const ending of this.#endings.reverse()) await ending();
  }
}

async function end(child: ChildProcess, ask: () => void): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return;
  ask();
  await once(child, 'exit');
}

/** Does the work for every item, `LANES` at a time. */
export async function inLanes<Item, Result>(items: Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  const left = items.entries();
  async function lane(): Promise<void> {
    for (const [index, item] of left) results[index] = await work(item);
  }
  await Promise.all(Array.from({ length: LANES }, lane));
  return results;
}

import { type ChildProcess, fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { Pool } from 'undici';

const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
export const PEERS = fileURLToPath(new URL('../peers/', import.meta.url));

/** Pages in flight at once, for every contender, unless a row says otherwise. */
const LANES = 4;

export interface Reply<Data> {
  data: Data;
  errors?: { message: string }[];
  extensions: { cost: { fetches: number; browserPages: number } };
}

/** A process that answers GraphQL over HTTP. */
export interface Endpoint {
  pid: number;
  /** How many requests it is sent at once. */
  lanes: number;
  post(body: string): Promise<string>;
  query<Data>(document: string, variables?: object): Promise<Reply<Data>>;
}

export interface Peer {
  pid: number;
  ask<Answer>(job: object): Promise<Answer>;
}

/** What one command used, from its start to its end. */
export interface Usage {
  cpuMs: number;
  peakMb: number;
  /** The end of what it printed. */
  lastWords: string;
}

/** Has a process write what it used to its fourth stream as it ends. */
const TELL_USAGE = `data:text/javascript,import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

function profiling(): string[] {
  const profiles = process.env.BENCH_PROFILES;
  return profiles ? ['--cpu-prof', `--cpu-prof-dir=${profiles}`] : [];
}

/** Starts what one row needs, and ends it all afterwards. */
export class Stage {
  readonly #endings: (() => unknown)[] = [];
  /** For the contenders that are started from now on. */
  lanes = LANES;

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
    for (const [index, source] of sources.entries()) {
      mkdirSync(join(folder, 'sites', `site-${index}`), { recursive: true });
      writeFileSync(join(folder, 'sites', `site-${index}`, 'source.ts'), source);
    }
    return folder;
  }

  /** `sitegraph serve` with its defaults: the store and the cache on disk, and no pacing on loopback. */
  async gateway(project: string, flags: string[] = []): Promise<Endpoint & { stop(): Promise<void> }> {
    const args = [
      ...profiling(),
      CLI,
      'serve',
      '--port',
      '0',
      '--only-hosts',
      '127.0.0.1',
      '--concurrency',
      String(this.lanes),
      ...flags,
    ];
    const child = spawn(process.execPath, args, {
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

  /** Runs `sitegraph` to its end. */
  async command(project: string, args: string[]): Promise<Usage> {
    const all = [...profiling(), '--import', TELL_USAGE, CLI, ...args, '--only-hosts', '127.0.0.1'];
    const child = spawn(process.execPath, all, { cwd: project, stdio: ['ignore', 'pipe', 'pipe', 'pipe'] });
    this.#endings.push(() => end(child, () => child.kill()));
    const ends = ['', ''];
    for (const [at, stream] of [child.stdout, child.stderr].entries())
      stream?.on('data', (chunk) => {
        ends[at] = `${ends[at]}${chunk}`.slice(-500);
      });
    const [told, [code]] = await Promise.all([text(child.stdio[3] as Readable), once(child, 'close')]);
    if (code !== 0) throw new Error(`sitegraph ${args[0]} failed: ${ends[1]}`);
    const { userCPUTime, systemCPUTime, maxRSS }: NodeJS.ResourceUsage = JSON.parse(told);
    return { cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMb: maxRSS / 1024, lastWords: ends.join('') };
  }

  endpoint(pid: number, origin: string): Endpoint {
    const pool = new Pool(origin, { connections: this.lanes });
    this.#endings.push(() => pool.destroy());
    const headers = { 'content-type': 'application/json' };
    const post = async (body: string): Promise<string> =>
      (await pool.request({ path: '/graphql', method: 'POST', headers, body })).body.text();
    return {
      pid,
      lanes: this.lanes,
      post,
      query: async (query, variables) => JSON.parse(await post(JSON.stringify({ query, variables }))),
    };
  }

  /** One of the modules in bench/peers. */
  async peer(name: string, options: object = {}): Promise<Peer> {
    const child = fork(join(PEERS, 'main.mjs'), [name, JSON.stringify({ lanes: this.lanes, ...options })], {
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

/** Does the work for every item, `lanes` at a time. */
export async function inLanes<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
  lanes = LANES,
): Promise<Result[]> {
  const results: Result[] = [];
  const left = items.entries();
  async function lane(): Promise<void> {
    for (const [index, item] of left) results[index] = await work(item);
  }
  await Promise.all(Array.from({ length: lanes }, lane));
  return results;
}

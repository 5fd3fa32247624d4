// A healthy host's queries beside a slow host, a rate-limited one, heavy pages and learning, with heaps of 512 MB.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { startPostgres, startProgram, startRedis } from '../../test/support/servers.js';
import { LEARNINGS, startHosts } from './hosts.js';
import { type Question, wrongPlaces } from './questions.js';
import { itemOf } from './site.js';

const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const SECONDS = Number(process.env.SOAK_SECONDS ?? 120);
/** The healthy host is asked this often, whether or not the last answer has come, so that a stall counts in full. */
const PROBE_MS = 100;
const CALLERS = { slow: 100, limited: 40, heavy: 2 } as const;
const MOST_SLOWDOWN = 3;
const OUTAGE_MS = 2000;
/** For the runs that an outage left open to be taken up and ended. */
const SETTLING_MS = 120_000;

const shown = (id: number): object => ({ name: itemOf(id).name, price: { amount: itemOf(id).price } });

function itemQuestion(source: string, id: number, policy = ''): Question {
  return {
    document: `{ it: ${source}(policy: { ${policy} }) { item(id: ${id}) { name price { amount } } } }`,
    expected: { it: { item: shown(id) } },
  };
}

function tableQuestion(start: number): Question {
  const nodes = Array.from({ length: 1000 }, (_, n) => shown(start + n));
  return {
    document: `{ it: table${start} { rows(first: 1000) { nodes { name price { amount } } } } }`,
    expected: { it: { rows: { nodes } } },
  };
}

class Callers {
  readonly tallies = new Map<string, { right: number; refused: number; wrong: number }>();
  private lastId = 0;

  constructor(private readonly url: string) {}

  async post(query: string): Promise<{ data: Record<string, { nodes: unknown[] }>; errors?: { path?: string[] }[] }> {
    const request = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ query }),
    };
    return (await fetch(this.url, request)).json();
  }

  async ask(name: string, { document, expected }: Question): Promise<void> {
    const { data, errors = [] } = await this.post(document);
    const wrong = wrongPlaces(
      data,
      expected,
      errors.map(({ path = [] }) => path),
    );
    const tally = this.tallies.get(name) ?? { right: 0, refused: 0, wrong: 0 };
    if (wrong.length && !tally.wrong) console.error(`${document}\n  ${wrong[0]}`);
    tally[wrong.length ? 'wrong' : errors.length ? 'refused' : 'right'] += 1;
    this.tallies.set(name, tally);
  }

  /** Asks the healthy host for new items for so long, and gives the times of the answers in order. */
  async probe(name: string, seconds: number): Promise<number[]> {
    const times: Promise<number>[] = [];
    for (const until = Date.now() + seconds * 1000; Date.now() < until; await sleep(PROBE_MS)) {
      const started = performance.now();
      times.push(
        this.ask(name, itemQuestion('healthy', ++this.lastId)).then(
          () => performance.now() - started,
          () => Number.POSITIVE_INFINITY,
        ),
      );
    }
    return (await Promise.all(times)).sort((a, b) => a - b);
  }

  /** Keeps the other hosts busy until `signal` aborts. */
  trouble(signal: AbortSignal): Promise<unknown> {
    const caller = async (name: string): Promise<void> => {
      while (!signal.aborted)
        await this.ask(name, itemQuestion(name, ++this.lastId, 'maxMs: 30000')).then(() => sleep(100));
    };
    const learner = async (): Promise<void> => {
      for (let start = 1; start <= LEARNINGS && !signal.aborted; start++)
        await Promise.all([this.ask('learning', tableQuestion(start)), sleep((SECONDS * 1000) / LEARNINGS)]);
    };
    return Promise.allSettled([
      learner(),
      ...Object.entries(CALLERS).flatMap(([name, count]) => Array.from({ length: count }, () => caller(name))),
    ]);
  }

  async openRuns(): Promise<number> {
    const { data } = await this.post(
      '{ a: runs(status: QUEUED) { nodes { id } } b: runs(status: RUNNING) { nodes { id } } }',
    );
    return Object.values(data).flatMap(({ nodes }) => nodes).length;
  }
}

const at = (times: number[], share: number): number => times[Math.floor(times.length * share)] as number;
const spread = (times: number[]): string =>
  `median ${at(times, 0.5).toFixed(0)} ms, 99th percentile ${at(times, 0.99).toFixed(0)} ms`;

/** In one process, or as a gateway and two workers whose Redis and PostgreSQL are restarted. Says whether it passed. */
export async function soakInTrouble(isCluster: boolean): Promise<boolean> {
  const cwd = mkdtempSync(join(tmpdir(), 'sitegraph-soak-'));
  const endings: (() => unknown)[] = [() => rmSync(cwd, { recursive: true, force: true })];
  try {
    const hosts = await startHosts();
    endings.push(hosts.close);
    for (const [name, text] of Object.entries(hosts.sources)) {
      mkdirSync(join(cwd, 'sites', name), { recursive: true });
      writeFileSync(join(cwd, 'sites', name, 'source.ts'), text);
    }
    const servers = isCluster ? { redis: await startRedis(), postgres: await startPostgres() } : undefined;
    const shared = servers ? ['--redis', servers.redis.url, '--database', await servers.postgres.database()] : [];
    if (servers) endings.push(servers.redis.stop, servers.postgres.stop);
    const commands = isCluster
      ? [['serve', '--port', '0', '--workers', '0'], ['worker'], ['worker']]
      : [['serve', '--port', '0']];
    const programs = [];
    for (const command of commands) {
      const args = ['--max-old-space-size=512', CLI, ...command, ...shared, '--only-hosts', '127.0.0.1'];
      const program = await startProgram(process.execPath, args, /Sitegraph is/, { cwd });
      endings.push(program.stop);
      programs.push(program);
    }
    const callers = new Callers(/http:\S+graphql/.exec(programs[0]?.output() ?? '')?.[0] as string);

    await callers.probe('healthy, idle', SECONDS / 12);
    const idle = await callers.probe('healthy, idle', SECONDS / 4);
    const calm = new AbortController();
    const trouble = callers.trouble(calm.signal);
    const busy = await callers.probe('healthy', SECONDS);
    for (const server of Object.values(servers ?? {}))
      await Promise.all([server.restart(() => sleep(OUTAGE_MS)), callers.probe('healthy, in outages', SECONDS / 12)]);
    calm.abort();
    await trouble;

    const dead = programs.filter((program) => !program.isAlive());
    for (const program of dead) console.error(`A process died:\n${program.output().slice(-2000)}`);
    if (dead.length) return false;
    await callers.probe('healthy', 1);
    for (const until = Date.now() + SETTLING_MS; Date.now() < until && (await callers.openRuns()); ) await sleep(1000);
    const open = await callers.openRuns();

    for (const [name, { right, refused, wrong }] of callers.tallies)
      console.log(`  ${name}: ${right} right, ${refused} with an error, ${wrong} wrong`);
    const slowdown = at(busy, 0.99) / at(idle, 0.99);
    console.log(
      `  The healthy host when idle: ${spread(idle)}. Beside the others: ${spread(busy)}, or ${slowdown.toFixed(1)} times that.`,
    );
    console.log(`  No process died. Unfinished runs: ${open}. Load: ${loadavg()[0]?.toFixed(1)}.`);
    const isRight =
      [...callers.tallies.values()].every(({ wrong }) => !wrong) && !callers.tallies.get('healthy')?.refused;
    return isRight && !open && slowdown <= MOST_SLOWDOWN;
  } finally {
    for (const ending of endings.reverse()) await ending();
  }
}

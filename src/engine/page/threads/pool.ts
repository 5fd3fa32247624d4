// The one pool of threads, for all work on a page that could hold up other callers or fill the heap.

import { once } from 'node:events';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { entryOf } from '../../../contracts/entry-of.js';
import { SitegraphError } from '../../../contracts/failure.js';
import { MORE_HEAP } from '../../../contracts/heap.js';
import { LIMITS } from '../../../contracts/limits.js';
import { createSlots, type Release } from '../../../contracts/slots.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Answer, Question } from './entry.js';
import { isHeavy, type WorkKind } from './weight.js';

const THREADS = Math.min(Math.max(availableParallelism(), 2), 8);
/** Pages of over `characters` share `together`, and leave a thread to smaller ones. A tree is about 20 times its page. */
const LARGE = { characters: 4_000_000, together: 32_000_000 } as const;
/** A thread stays with a page this long after an answer, since the next question is most often about the same one. */
const LINGER_MS = 10;
const IDLE_MS = 30_000;
/** A thread can run only built code, wherever this file itself is run from. */
const ENTRY = 'dist/engine/page/threads/entry.js';

export type Pages = Snapshot | Snapshot[];
/** Functions of a page or pages, whose other arguments and results are plain data. */
type Work = Record<string, (pages: never, ...args: never[]) => unknown>;

type Call<Functions extends Work> = <Name extends keyof Functions & string>(
  name: Name,
  ...args: Parameters<Functions[Name]>
) => Promise<Awaited<ReturnType<Functions[Name]>>>;

interface Thread {
  /** None until it is needed, and after it has been ended. */
  worker?: Worker;
  holds?: WeakRef<Pages>;
  idle?: NodeJS.Timeout;
}

/** A thread for as long as questions come about one page. They take turns, so ending it costs only the one at fault. */
interface Lease {
  taken: Promise<{ thread: Thread; held: Release[] }>;
  line: Promise<unknown>;
  open: number;
  linger?: NodeJS.Timeout;
}

const slots = createSlots();
const free: Thread[] = [];
const leases = new Map<Pages, Lease>();

/**
 * Gives the way to call, in another thread, the functions that `engine/MODULE.ts` exports as `WORK`. A call throws
 * TOO_LARGE when it takes too much memory, or longer than `limitOf` allows its first page.
 */
export function threaded<Functions extends Work>(
  module: string,
  limitOf: (page?: Snapshot) => number = () => LIMITS.runMs,
): Call<Functions> {
  return (name, ...[pages, ...args]) =>
    call(pages as Pages, { module, name, args }, limitOf([pages as Pages].flat()[0])) as never;
}

/** The same, but only for pages that are heavy for one of these kinds of work. `work` is that file's `WORK`. */
export function threadedIfHeavy<Functions extends Work>(
  module: string,
  work: Functions,
  ...kinds: WorkKind[]
): Call<Functions> {
  const inThread = threaded<Functions>(module);
  const either = async (name: string, ...args: unknown[]): Promise<unknown> =>
    kinds.some((kind) => isHeavy(kind, ...[args[0] as Pages].flat()))
      ? inThread(name, ...(args as never))
      : (work[name] as (...args: unknown[]) => unknown)(...args);
  return either as Call<Functions>;
}

async function call(pages: Pages, question: Question, ms: number): Promise<unknown> {
  const lease = entryOf(leases, pages, (): Lease => ({ taken: take(pages), line: Promise.resolve(), open: 0 }));
  clearTimeout(lease.linger);
  lease.open += 1;
  const answering = lease.line.then(async () => ask((await lease.taken).thread, pages, question, ms));
  lease.line = answering.catch(() => {}).then(() => {});
  try {
    const answer = await answering;
    if ('failure' in answer) throw SitegraphError.from(answer.failure);
    return answer.value;
  } finally {
    if (--lease.open === 0) lease.linger = setTimeout(() => giveBack(pages, lease), LINGER_MS);
  }
}

async function take(pages: Pages): Lease['taken'] {
  const all = [pages].flat();
  const size = all.reduce((sum, { body }) => sum + body.length, 0);
  const lane = URL.parse(all[0]?.url ?? '')?.host;
  const held: Release[] = [];
  if (size > LARGE.characters) {
    const share = Math.max(size, LARGE.together / (THREADS - 1));
    held.push(await slots.take('large', LARGE.together, undefined, { lane, size: Math.floor(share) }));
  }
  held.push(await slots.take('threads', THREADS, undefined, { lane }));
  // The one that has this page, or else the one that worked last.
  const thread =
    free.splice(
      free.findIndex(({ holds }) => holds?.deref() === pages),
      1,
    )[0] ?? {};
  clearTimeout(thread.idle);
  return { thread, held };
}

async function giveBack(pages: Pages, { taken }: Lease): Promise<void> {
  leases.delete(pages);
  const { thread, held } = await taken;
  thread.idle = setTimeout(() => end(thread), IDLE_MS).unref();
  free.push(thread);
  for (const release of held) release();
}

function end(thread: Thread): void {
  void thread.worker?.terminate();
  thread.worker = thread.holds = undefined;
}

function start(thread: Thread): Worker {
  const root = dirname(createRequire(import.meta.url).resolve('sitegraph/package.json'));
  const worker = new Worker(join(root, ENTRY), {
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: LIMITS.heavyPageHeapMb },
  });
  // An error that nothing hears, as from a thread that fails between questions, would end the process.
  return worker.on('error', () => thread.worker === worker && end(thread));
}

async function ask(thread: Thread, pages: Pages, question: Question, ms: number): Promise<Answer> {
  thread.worker ??= start(thread);
  const { worker } = thread;
  const [page] = [pages].flat();
  worker.ref();
  try {
    worker.postMessage(thread.holds?.deref() === pages ? question : { ...question, pages });
    thread.holds = new WeakRef(pages);
    return (await once(worker, 'message', { signal: AbortSignal.timeout(ms) }))[0];
  } catch (error) {
    end(thread);
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ABORT_ERR') throw new Overrun(`${page?.url} takes more than ${ms / 1000} s to read.`, '');
    if (code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    throw new Overrun(`${page?.url} takes too much memory to read.`, `, or ${MORE_HEAP}`);
  } finally {
    worker.unref();
  }
}

/** The work was cut off. */
export class Overrun extends SitegraphError {
  constructor(message: string, otherCure: string) {
    super('TOO_LARGE', message, { hint: `Read a smaller page, or less of it with selectors${otherCure}.` });
  }
}

import { once } from 'node:events';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { SitegraphError } from '../../../contracts/failure.js';
import { LIMITS } from '../../../contracts/limits.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Answer, Question } from './entry.js';

const IDLE_MS = 5000;
/** A thread can run only built code, wherever this file itself is run from. */
const ENTRY = join(
  dirname(createRequire(import.meta.url).resolve('sitegraph/package.json')),
  'dist/engine/views/heavy/entry.js',
);

// Pages take turns, so that ending the thread costs only the page at fault.
const inTurn = pLimit(1);
const overruns = new WeakSet<Snapshot>();
let thread: { worker: Worker; holds?: Snapshot } | undefined;
let idle: NodeJS.Timeout | undefined;

function stop(): void {
  void thread?.worker.terminate();
  thread = undefined;
}

/** Throws TOO_LARGE for a page that takes too much time or memory. */
export function viewInThread(name: Question['name'], snapshot: Snapshot, options?: object): Promise<unknown> {
  return inTurn(async () => {
    const answer = overruns.has(snapshot) ? undefined : await ask({ name, snapshot, options });
    if (answer && 'failure' in answer) throw SitegraphError.from(answer.failure);
    if (answer) return answer.value;
    overruns.add(snapshot);
    const { heavyPageMs, heavyPageHeapMb } = LIMITS;
    const message = `${snapshot.url} takes more than ${heavyPageMs / 1000} s or ${heavyPageHeapMb} MB to read.`;
    throw new SitegraphError('TOO_LARGE', message, { hint: 'Select its html, or read it with selectors.' });
  });
}

async function ask(question: Question): Promise<Answer | undefined> {
  clearTimeout(idle);
  thread ??= {
    worker: new Worker(ENTRY, { execArgv: [], resourceLimits: { maxOldGenerationSizeMb: LIMITS.heavyPageHeapMb } }),
  };
  const { worker, holds } = thread;
  // The thread keeps its last page, and with it that page's tree.
  worker.postMessage(holds === question.snapshot ? { ...question, snapshot: undefined } : question);
  thread.holds = question.snapshot;
  worker.ref();
  try {
    return (await once(worker, 'message', { signal: AbortSignal.timeout(LIMITS.heavyPageMs) }))[0];
  } catch (error) {
    stop();
    if (['ABORT_ERR', 'ERR_WORKER_OUT_OF_MEMORY'].includes((error as NodeJS.ErrnoException).code ?? ''))
      return undefined;
    throw error;
  } finally {
    worker.unref();
    idle = setTimeout(stop, IDLE_MS).unref();
  }
}

import { UNSTORED_CHANNEL } from '../../contracts/events.js';
import { FAILURES, type Failure, failureOf, parseInput, SitegraphError } from '../../contracts/failure.js';
import { LIMITS } from '../../contracts/limits.js';
import {
  hasEnded,
  noCost,
  type Outcome,
  type RunRecord,
  type RunStatus,
  ScrapeRequest,
  spelledOut,
  taskOf,
  type WrittenRequest,
} from '../../contracts/run.js';
import { packRows } from '../../contracts/run-rows.js';
import type { Aside } from '../../contracts/web.js';
import { type Deps, type FullDeps, withDefaults } from '../run/deps.js';
import { Run, redactedFor } from '../run/run.js';
import { TimeLimit } from '../run/time-limit.js';
import { TASKS } from '../tasks/index.js';
import type { Task, TaskResult } from '../tasks/task.js';
import { sleep, untilAborted } from '../web/waiting.js';
import { noteHealth } from './signs.js';

const ATTEMPTS = 2;
const RETRY_MS = 200;
/** How long a task may take to hand over what it has, once it is told to stop. */
const GRACE_MS = 250;

const loadedTasks = new Map<string, Task>();

/**
 * The one pipeline. It resolves however the run ends, and rejects only for a request that is not valid or a store
 * that cannot be written. A request with the id of a stored run takes that run up again.
 */
export async function runScrape(
  input: WrittenRequest,
  given: Deps,
  signal?: AbortSignal,
  aside?: Aside,
): Promise<Outcome> {
  const deps = withDefaults(given);
  const request = checkRequest(spelledOut(input));
  const record =
    (request.id !== undefined && (await deps.store.runs.get(request.id))) || (await storeRun(request, deps));
  if (hasEnded(record.status)) return record;

  const release = deps.leases.hold(record.id);
  try {
    return await execute(record, request, deps, signal, aside);
  } catch (error) {
    deps.bus.publish(UNSTORED_CHANNEL, { runId: record.id, ...failureOf(error) });
    throw error;
  } finally {
    release();
  }
}

async function execute(
  record: RunRecord,
  request: ScrapeRequest,
  deps: FullDeps,
  signal?: AbortSignal,
  aside?: Aside,
  parent?: Run,
): Promise<Outcome> {
  const limit = new TimeLimit(record, deps.clock);
  const stop = signal ? AbortSignal.any([signal, limit.signal]) : limit.signal;
  const spawn: Run['spawn'] = (other, closing) => runScrape(other, deps, closing);
  const perform: Run['perform'] = (part, stopping) =>
    execute(newRecord(deps.ids(), part, deps), checkRequest(part), deps, stopping, aside, run);
  const run: Run = new Run(record, request, deps, stop, limit, spawn, perform, parent, aside);
  try {
    const began = deps.clock();
    const result = await attempts(run);
    if (taskOf(request) === 'operation') noteHealth(run, result, began);
    return await finish(run, result);
  } catch (error) {
    // The end could not be stored, so the store will go on saying that the write was cut off.
    throw run.state.effectStarted ? SitegraphError.from(effectUnknown(failureOf(error))) : error;
  } finally {
    limit.clear();
    run.chargeParent();
  }
}

/** Throws BAD_INPUT for a request that no task could run. */
export function checkRequest(input: ScrapeRequest): ScrapeRequest {
  const request = parseInput(ScrapeRequest, input, 'The request');
  const task = taskOf(request);
  if (task === 'page' && request.url === undefined) {
    throw new SitegraphError('BAD_INPUT', 'The request says nothing to do.', {
      hint: 'Give a source and an operation, or a url.',
    });
  }
  if (!Object.hasOwn(TASKS, task)) throw new SitegraphError('BAD_INPUT', `There is no task "${task}".`);
  return request;
}

export async function storeRun({ attachment, ...request }: ScrapeRequest, deps: FullDeps): Promise<RunRecord> {
  const id = request.id ?? deps.ids();
  const stored = { ...request, id, ...(attachment !== undefined && { attachment: 'not stored' }) };
  const record = newRecord(id, redactedFor(request, deps, stored), deps);
  await deps.store.runs.create(record);
  return record;
}

function newRecord(id: string, request: ScrapeRequest, { clock }: FullDeps): RunRecord {
  return { id, request, createdAt: clock(), status: 'QUEUED', attempts: 0, warnings: [], cost: noCost(), lastSeq: 0 };
}

/** The only layer that retries. */
async function attempts(run: Run): Promise<TaskResult> {
  const { state, request } = run;
  if (state.effectStarted || state.attempts > ATTEMPTS) {
    return { failures: [{ code: 'CRASH', message: 'The process that had this run stopped before the run ended.' }] };
  }
  let result: TaskResult | undefined;
  for (;;) {
    state.status = 'RUNNING';
    state.attempts += 1;
    run.emit({ type: 'RunStarted', task: taskOf(request), source: request.source, operation: request.operation });
    result = await attempt(run, result);
    if (result.isFinal) return result;

    const outages = result.failures?.filter(({ code }) => FAILURES[code].retry) ?? [];
    const [outage] = outages;
    const waitMs = Math.ceil(Math.max(RETRY_MS, ...outages.map(({ retryAfterMs = 0 }) => retryAfterMs)));
    const inTime = run.deps.clock() + waitMs < run.deadline && waitMs <= (run.policy.maxMs ?? LIMITS.retryAfterMs);
    if (!outage || state.attempts >= ATTEMPTS || state.effectStarted || run.signal.aborted || !inTime) return result;
    run.emit({ type: 'RetryScheduled', code: outage.code, message: outage.message, waitMs });
    await run.aside(sleep(waitMs, run.signal)).catch(() => {});
    if (run.signal.aborted) return { ...result, failures: [failureOf(run.signal.reason, 'CANCELLED')] };
  }
}

/** Node resolves a module anew at each `import()`, even one that is loaded. */
async function loadTask(name: string): Promise<Task> {
  const task = loadedTasks.get(name) ?? (await (TASKS[name] as () => Promise<Task>)());
  loadedTasks.set(name, task);
  return task;
}

async function attempt(run: Run, previous?: TaskResult): Promise<TaskResult> {
  const abandoned = new AbortController();
  const abandon = (): void => void setTimeout(() => abandoned.abort(run.signal.reason), GRACE_MS).unref();
  run.signal.addEventListener('abort', abandon, { once: true });
  try {
    run.signal.throwIfAborted();
    const task = await loadTask(taskOf(run.request));
    return await untilAborted(task(run, previous), abandoned.signal);
  } catch (error) {
    return {
      ...previous,
      failures: [run.signal.aborted ? failureOf(run.signal.reason, 'CANCELLED') : failureOf(error)],
    };
  } finally {
    run.signal.removeEventListener('abort', abandon);
  }
}

async function finish(
  run: Run,
  { output, detail, tier, recipe, provenance, rows, failures = [] }: TaskResult,
): Promise<Outcome> {
  const { state } = run;
  const first = failures.find(({ code }) => code === 'CANCELLED') ?? failures[0];
  const failure = first && state.effectStarted ? afterEffect(first) : first;
  const status = statusOf(failure, output !== undefined);
  Object.assign(state, { status, output, tier, recipe, provenance, failure, finishedAt: run.deps.clock() });
  if (rows && !run.parent) state.rows = packRows(rows);
  run.emit({ type: 'RunFinished', status, failure });
  if (!run.parent) await run.flush();
  const { rows: _, ...ended } = state;
  return { ...ended, failure: redactedFor(run.request, run.deps, failure), id: run.partId, detail };
}

/** A write that was cut off may have happened or not. */
function afterEffect(failure: Failure): Failure {
  const { code } = failure;
  if (code === 'RATE_LIMITED' || !(FAILURES[code].retry || code === 'CANCELLED' || code === 'BUDGET')) return failure;
  return effectUnknown(failure);
}

function effectUnknown({ message }: Failure): Failure {
  return {
    code: 'EFFECT_UNKNOWN',
    message: `The write may or may not have happened. ${message}`,
    hint: 'Check the site before you send it again.',
  };
}

function statusOf(failure: Failure | undefined, hasOutput: boolean): RunStatus {
  if (!failure) return 'SUCCEEDED';
  if (failure.code === 'CANCELLED') return 'CANCELLED';
  return hasOutput ? 'PARTIAL' : 'FAILED';
}

import { explain, type Failure, failureOf } from '../../contracts/failure.js';
import type { RunInput, RunRecord } from '../../contracts/run.js';
import { createSlots } from '../../contracts/slots.js';
import { laneOf } from '../../engine/runner/lane.js';
import { OPEN_PER_WORKER } from '../../engine/runner/worker.js';
import type { Gateway } from '../../gateway.js';
import { say } from '../command.js';
import type { Ledger } from './ledger.js';
import { Progress } from './progress.js';

export type Item = { line: number } & ({ request: RunInput } | { failure: Failure });

export interface Done {
  line: number;
  run?: RunRecord;
  failure?: Failure;
}

export interface BatchParts {
  gateway: Gateway;
  ledger: Ledger;
  /** Once it aborts, no further row starts. */
  signal: AbortSignal;
  onDone(done: Done): void;
}

/** Runs every row that is not done yet. One that fails is reported, and the rest go on. */
export async function runBatch(items: Item[], { gateway, ledger, signal, onDone }: BatchParts): Promise<Done[]> {
  const { runs, catalog } = gateway.services;
  const progress = new Progress(items.length);

  async function run(request: RunInput, row: string): Promise<RunRecord | undefined> {
    const earlier = await ledger.earlier(row);
    if (earlier) return earlier;
    const idempotencyKey = request.idempotencyKey ?? (request.allowWrites ? ledger.writeKey(row) : undefined);
    const { id, status } = await runs.submit({ ...request, idempotencyKey });
    // The row is done whether or not that can be noted, and a write's key keeps it from being done again.
    if (status === 'SUCCEEDED') await ledger.keep(row, id).catch(gateway.deps.report);
    return runs.get(id);
  }

  async function settle(item: Item, row: string): Promise<Done> {
    if ('failure' in item) return item;
    try {
      const record = await run(item.request, row);
      return { line: item.line, run: record, failure: record?.failure };
    } catch (error) {
      return { line: item.line, failure: failureOf(error) };
    }
  }

  // Each host's rows go in their own line, so that a slow one holds up no other.
  const [slots, workers] = [createSlots(), Math.max(gateway.settings.workers, 1)];
  const results = await Promise.all(
    items.map(async (item) => {
      const [row, lane] =
        'request' in item ? [ledger.nameOf(item.request), laneOf(item.request, catalog).lane] : ['', ''];
      const held = [await slots.take(lane, workers), await slots.take('rows', workers * OPEN_PER_WORKER)];
      try {
        if (signal.aborted) return [];
        const done = await settle(item, row);
        progress.clear();
        if (done.failure) say(`Row ${done.line}: ${done.failure.code}: ${explain(done.failure)}`);
        onDone(done);
        progress.count(!done.failure);
        return done;
      } finally {
        for (const release of held) release();
      }
    }),
  );
  await gateway.drain();
  return results.flat();
}

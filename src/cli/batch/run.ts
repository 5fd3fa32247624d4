import pLimit from 'p-limit';
import { explain, type Failure, failureOf } from '../../contracts/failure.js';
import type { RunInput, RunRecord } from '../../contracts/run.js';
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
  const { runs } = gateway.services;
  const progress = new Progress(items.length);

  async function run(request: RunInput, row: string): Promise<RunRecord | undefined> {
    const earlier = await ledger.earlier(row);
    if (earlier) return earlier;
    const idempotencyKey = request.idempotencyKey ?? (request.allowWrites ? ledger.writeKey(row) : undefined);
    const { id, status } = await runs.submit({ ...request, idempotencyKey });
    if (status === 'SUCCEEDED') await ledger.keep(row, id);
    return runs.get(id);
  }

  async function settle(item: Item): Promise<Done> {
    if ('failure' in item) return item;
    try {
      const record = await run(item.request, ledger.nameOf(item.request));
      return { line: item.line, run: record, failure: record?.failure };
    } catch (error) {
      return { line: item.line, failure: failureOf(error) };
    }
  }

  const results = await pLimit(gateway.settings.workers).map(items, async (item) => {
    if (signal.aborted) return [];
    const done = await settle(item);
    progress.clear();
    if (done.failure) say(`Row ${done.line}: ${done.failure.code}: ${explain(done.failure)}`);
    onDone(done);
    progress.count(!done.failure);
    return done;
  });
  await gateway.drain();
  return results.flat();
}

import { type Failure, SitegraphError } from '../../contracts/failure.js';
import type { Json } from '../../contracts/json.js';
import { type FieldResults, failuresIn } from '../../contracts/reading.js';
import { provenanceOf, type RunProvenance } from '../../contracts/run.js';
import type { RunRows } from '../../contracts/run-rows.js';
import type { Operation } from '../../contracts/source.js';
import { costliest, type Tier } from '../../contracts/tier.js';
import type { Run } from '../run/run.js';

export interface TaskResult {
  /** Stored with the run. Leave it out when nothing was achieved: with failures, the run is then FAILED, not PARTIAL. */
  output?: Json;
  /** JSON for the caller that waits, such as a Snapshot. It is not stored. */
  detail?: unknown;
  tier?: Tier;
  recipe?: Json;
  provenance?: RunProvenance;
  rows?: RunRows;
  /** What went wrong with parts of the work. An outage among them earns a second attempt. */
  failures?: Failure[];
  /** Its parts have had their second attempts, so it gets none. */
  isFinal?: boolean;
}

/** One attempt at a run's work. It throws to fail as a whole. `previous` lets it keep what the first attempt achieved. */
export type Task = (run: Run, previous?: TaskResult) => Promise<TaskResult>;

/** All of a task's result that follows from its records, but for the output. */
export function resultOf(records: FieldResults[]): Required<Pick<TaskResult, 'failures'>> & TaskResult {
  const results = records.flatMap((record) => Object.values(record));
  const tier = costliest(results.flatMap((result) => (result.state === 'failed' ? [] : result.from.tier)));
  return { tier, provenance: provenanceOf(records[0]), failures: failuresIn(results) };
}

/** Throws FORBIDDEN for a write that the request does not allow. */
export function checkWrite({ request }: Run, operation: Operation, name: string): void {
  if (operation.kind !== 'action' || request.allowWrites) return;
  throw new SitegraphError('FORBIDDEN', `${name} writes to the site.`, {
    hint: 'Set allowWrites, or call its mutation.',
  });
}

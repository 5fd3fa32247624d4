import type { Failure } from '../../contracts/failure.js';
import type { Json } from '../../contracts/json.js';
import type { RunProvenance } from '../../contracts/run-provenance.js';
import type { Tier } from '../../contracts/tier.js';
import type { Run } from '../run/run.js';

export interface TaskResult {
  /** Stored with the run. Leave it out when nothing was achieved: with failures, the run is then FAILED, not PARTIAL. */
  output?: Json;
  /** JSON for the caller that waits, such as a Snapshot. It is not stored. */
  detail?: unknown;
  tier?: Tier;
  recipe?: Json;
  provenance?: RunProvenance;
  /** What went wrong with parts of the work. An outage among them earns a second attempt. */
  failures?: Failure[];
}

/** One attempt at a run's work. It throws to fail as a whole. `previous` lets it keep what the first attempt achieved. */
export type Task = (run: Run, previous?: TaskResult) => Promise<TaskResult>;

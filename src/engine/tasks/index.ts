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

/** Every kind of work that a run can be. Each is loaded on first use. */
export const TASKS: Readonly<Record<string, () => Promise<Task>>> = {
  adapter: async () => (await import('./adapter.js')).runAdapter,
  operation: async () => (await import('./operation.js')).runOperation,
  draft: async () => (await import('./draft.js')).runDraft,
  audit: async () => (await import('./audit.js')).runAudit,
  check: async () => (await import('./check.js')).runCheck,
  learn: async () => (await import('./learn.js')).runLearn,
  extract: async () => (await import('./extract.js')).runExtract,
  generateAdapter: async () => (await import('./generate-adapter.js')).runGenerateAdapter,
  objective: async () => (await import('./objective.js')).runObjective,
  page: async () => (await import('./page.js')).runPage,
  preview: async () => (await import('./preview/index.js')).runPreview,
  recording: async () => (await import('./recording.js')).runRecording,
  search: async () => (await import('./search.js')).runSearch,
  sitemaps: async () => (await import('./sitemaps.js')).runSitemaps,
  workflow: async () => (await import('./workflow.js')).runWorkflow,
  login: async () => (await import('./login.js')).runLogin,
};

import type { Cache, Reads } from './cache.js';
import type { RunEvent } from './events.js';
import type { EvidenceStore } from './evidence.js';
import type { Grant } from './grant.js';
import type { Json } from './json.js';
import type { Knowledge } from './knowledge.js';
import type { Lookups } from './lookups.js';
import type { Pages } from './page.js';
import type { Profiles } from './profile.js';
import type { ScrapeRequest } from './request.js';
import type { Outcome, RunRecord } from './run.js';
import type { SavedQueries } from './saved-query.js';
import type { Screenshots } from './screenshots.js';
import type { Catalog } from './source.js';
import type { RunFilter } from './store.js';

export interface ActivityFilter {
  source?: string;
  tag?: string;
  /** Replay the events from this time on, in epoch milliseconds. With a tag, all are replayed. */
  since?: number;
  /** Only the runs that this key may see. */
  grant?: Grant;
}

export interface Runs {
  /** Queues a run and waits for it. It rejects only when the run could not be accepted. */
  submit(request: ScrapeRequest): Promise<Outcome>;
  /** Resolves once the run is stored. */
  start(request: ScrapeRequest): Promise<RunRecord>;
  cancel(id: string): Promise<RunRecord>;
  /** Gives a WAITING run what it asked a person for. */
  answer(runId: string, interactionId: string, value: Json): Promise<RunRecord>;
  get(id: string): Promise<RunRecord | undefined>;
  list(filter: RunFilter): Promise<RunRecord[]>;
  events(id: string, after: number): Promise<RunEvent[]>;
  /** Replays, follows, and ends with the run. */
  follow(id: string, after: number): Promise<AsyncIterableIterator<RunEvent>>;
  activity(filter: ActivityFilter): AsyncIterableIterator<RunEvent>;
}

/** All that a gateway offers to GraphQL, REST, MCP and the commands. */
export interface Services {
  catalog: Catalog;
  hasModel: boolean;
  runs: Runs;
  cache: Cache;
  reads: Reads;
  lookups: Lookups;
  pages: Pages;
  profiles: Profiles;
  savedQueries: SavedQueries;
  knowledge(): Promise<Knowledge>;
  /** Aborts when the gateway starts to shut down. */
  closing: AbortSignal;
  evidence: EvidenceStore;
  screenshots: Screenshots;
  /** Loads the site folders again, and builds the schema anew. */
  reload(): Promise<void>;
  /** Signs cursors, so that a caller cannot steer a list to an address of their choice. */
  cursorKey: string;
}

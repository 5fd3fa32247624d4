import type { Cache, Lookups, Reads, Scope } from './cache.js';
import type { CrawlEvent, CrawlInput } from './crawl.js';
import type { Datasets } from './dataset.js';
import type { RunEvent } from './events.js';
import type { EvidenceStore, Screenshots } from './evidence.js';
import type { Files } from './file.js';
import type { Json } from './json.js';
import type { Knowledge } from './knowledge.js';
import type { PageResult, PageViews, Rendering, SearchResult } from './page.js';
import type { Profiles } from './profile.js';
import type { Outcome, RunRecord, ScrapeRequest } from './run.js';
import type { PackedRows } from './run-rows.js';
import type { Catalog } from './source.js';
import type { SourceLogs } from './source-log.js';
import type { RunFilter } from './store.js';
import type { DraftText } from './working-draft.js';

/** Events are replayed from `since` on. With a tag, all are replayed. */
export type ActivityFilter = Pick<RunFilter, 'source' | 'tag' | 'since' | 'grant'>;

export interface Runs {
  /** Queues a run and waits for it. It rejects only when the run could not be accepted. */
  submit(request: ScrapeRequest): Promise<Outcome>;
  /** Resolves once the run is stored. */
  start(request: ScrapeRequest): Promise<RunRecord>;
  /** Takes a run up, if the process that had it has died. */
  adopt(id: string): Promise<void>;
  cancel(id: string): Promise<RunRecord>;
  /** Gives a WAITING run what it asked a person for. */
  answer(runId: string, interactionId: string, value: Json): Promise<RunRecord>;
  get(id: string): Promise<RunRecord | undefined>;
  list(filter: RunFilter): Promise<RunRecord[]>;
  rows(id: string): Promise<PackedRows | undefined>;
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
  sourceLogs: Pick<SourceLogs, 'get'>;
  pages: Pages;
  files: Files;
  profiles: Profiles;
  savedQueries: SavedQueries;
  datasets: Datasets;
  knowledge(): Promise<Knowledge>;
  /** Aborts when the gateway starts to shut down. */
  closing: AbortSignal;
  evidence: EvidenceStore;
  screenshots: Screenshots;
  /** Loads the site folders again, and builds the schema anew. */
  reload(): Promise<void>;
  /** Writes a draft to its file and loads it. `over` is the hash of the file that it changes, if it is not a new one. */
  saveSource(text: DraftText, over?: string): Promise<void>;
  /** Signs cursors, so that a caller cannot steer a list to an address of their choice. */
  cursorKey: string;
}

/** The web beyond the sources: any page, a search and a crawl, behind the cache. */
export interface Pages {
  /** Those that the cache cannot answer make one run for each site. */
  load(scope: Scope, urls: string[], rendering?: Rendering): Promise<PageResult[]>;
  views(): Promise<PageViews>;
  search(scope: Scope, text: string, first: number): Promise<SearchResult>;
  crawl(scope: Scope, input: CrawlInput): AsyncGenerator<CrawlEvent>;
}

export interface SavedQuery {
  name: string;
  document: string;
}

export interface SavedQueries {
  get(name: string): Promise<SavedQuery | undefined>;
  put(query: SavedQuery): Promise<void>;
  /** In order of name. */
  list(): Promise<SavedQuery[]>;
  remove(name: string): Promise<boolean>;
}

import type { DatasetStore } from './dataset-store.js';
import type { RunEvent } from './events.js';
import type { Grant } from './grant.js';
import type { Json } from './json.js';
import type { RunRecord, RunState, RunStatus } from './run.js';
import type { PackedRows } from './run-rows.js';

export interface RunFilter {
  statuses?: readonly RunStatus[];
  source?: string;
  tag?: string;
  ids?: readonly string[];
  /** Words that its id, its request or its events must all hold. */
  search?: string;
  /** Created at or after this time, in epoch milliseconds. */
  since?: number;
  /** Only the runs that this key may see. */
  grant?: Grant;
  /** The id of the last run of the previous page. */
  after?: string;
  limit: number;
  /** Outputs may be left out, since a few hundred of them can fill the heap. `get` gives a run whole. */
  isBrief?: boolean;
}

export interface RunStore {
  create(run: RunRecord): Promise<void>;
  /** Stores the events and the state that follows from them, both or neither. */
  append(id: string, events: RunEvent[], state: RunState): Promise<void>;
  get(id: string): Promise<RunRecord | undefined>;
  /** Newest first. */
  list(filter: RunFilter): Promise<RunRecord[]>;
  rows(id: string): Promise<PackedRows | undefined>;
  count(status?: RunStatus): Promise<number>;
  events(id: string, after: number): Promise<RunEvent[]>;
  /** Deletes the ended runs that are older than `before`, or beyond the newest `keep`. */
  prune(retention: { before: number; keep: number }): Promise<void>;
}

export const BACKED_UP = ['runs', 'events', 'records', 'dataset_rows', 'dataset_changes'] as const;

export interface StoredRow {
  table: (typeof BACKED_UP)[number];
  row: object;
}

export interface Store {
  runs: RunStore;
  records: Records;
  datasets: DatasetStore;
  /** A cheap mark that changes with every write by any process. Only a store in a file can tell. */
  stamp?(): string;
  /** Only a store in a file can tell. */
  datasetBytes?(): number;
  /** Only a store in a file can tell. */
  usedBytes?(): number;
  /** Gives every row as it was at one moment. */
  dump(take: (row: StoredRow) => Promise<void>): Promise<void>;
  /** Fills an empty store, with all of the rows or none. */
  load(rows: AsyncIterable<StoredRow>): Promise<void>;
  close(): Promise<void>;
}

/** JSON documents by collection and key. Use them through `collection()`, which validates and versions them. */
export interface Records {
  get(collection: string, key: string): Promise<Json | undefined>;
  put(collection: string, key: string, value: Json): Promise<void>;
  /** Atomic across processes. `change` may be called again, so it must have no side effects. */
  update(collection: string, key: string, change: (current: Json | undefined) => Json): Promise<Json>;
  delete(collection: string, key: string): Promise<boolean>;
  /** In order of key. */
  list(collection: string, range?: KeyRange): Promise<{ key: string; value: Json }[]>;
}

export interface KeyRange {
  prefix?: string;
  after?: string;
  limit?: number;
}

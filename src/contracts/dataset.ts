import { z } from 'zod';
import { Column, type Leaf } from './column.js';
import { Failure, SitegraphError, type Warning } from './failure.js';
import { type Json, type JsonObject, JsonObjectSchema, JsonSchema } from './json.js';
import type { Outcome, RunRecord, ScrapeRequest } from './run.js';

export const DatasetInput = z.strictObject({
  name: z
    .string()
    .regex(/^[A-Za-z]\w{0,49}$/, 'It becomes a GraphQL field: use a letter, then up to 49 letters, digits and _'),
  document: z.string(),
  variables: JsonObjectSchema.optional(),
  key: z.array(z.string()).optional(),
  schedule: z.string().optional(),
  webhook: z.url({ protocol: /^https?$/, error: 'Expected an address that starts with https://' }).optional(),
  webhookSecret: z.string().optional(),
  /** With no `webhook`, the one that it has stays. */
  keepWebhook: z.boolean().optional(),
  skipUnchanged: z.boolean().optional(),
});
export type DatasetInput = z.infer<typeof DatasetInput>;

/** How far a sync has come. A sync that is killed leaves it behind, and the next goes on from there. */
export const Progress = z.object({
  /** Rows are stamped with it as they are seen. */
  number: z.int(),
  /** The first reading is 0. Later ones look again for the rows that it did not see. */
  reading: z.int(),
  /** The feed being read, and the place in it. */
  feed: z.int(),
  position: JsonSchema.optional(),
  /** By group: why its rows may not all have been seen. */
  unfinished: z.record(z.string(), z.string()),
  /** The groups that this reading covers. All, if left out. */
  groups: z.array(z.string()).optional(),
  /** This reading has met a row that the ones before it missed. */
  hasMoved: z.boolean(),
  counts: z.record(z.enum(['read', 'added', 'changed', 'removed', 'failed']), z.int()),
  /** The first few. */
  failures: z.array(Failure),
});
export type Progress = z.infer<typeof Progress>;

const Webhook = z.object({
  origin: z.string(),
  /** The address and the secret, encrypted. */
  sealed: z.string(),
  isSigned: z.boolean(),
  /** The `seq` of the last change that the receiver has accepted. */
  delivered: z.int(),
  /** The last `seq` of the message being tried, so that each try sends the same one. */
  sending: z.int().optional(),
  tries: z.int(),
  failure: z.string().optional(),
  retryAt: z.number().optional(),
  /** Until then, some process is sending. */
  busyUntil: z.number().optional(),
});
export type Webhook = z.infer<typeof Webhook>;

/** One message, by its last try. */
const Delivery = z.object({
  /** The `seq` of its first and its last change. */
  first: z.int(),
  last: z.int(),
  origin: z.string(),
  at: z.number(),
  ms: z.int(),
  tries: z.int(),
  isAccepted: z.boolean(),
  /** Of the last try that failed. */
  failure: z.string().optional(),
});
export type Delivery = z.infer<typeof Delivery>;

/** A dataset as the store keeps it. Times are epoch milliseconds. */
export const Dataset = DatasetInput.omit({ webhook: true, webhookSecret: true, keepWebhook: true }).extend({
  /** A dataset that is removed and saved again is another one. */
  id: z.string(),
  columns: z.array(Column),
  /** The one column that holds the key, with dots, if there is one. */
  keyColumn: z.string().optional(),
  /** All that any of its documents has read. A key must cover each. */
  access: z.array(z.object({ source: z.string().optional(), profile: z.string().optional() })),
  count: z.int(),
  /** Of the latest change. */
  seq: z.int(),
  changedAt: z.number(),
  /** Some row has been stored with a field that could not be read. */
  hasUnread: z.boolean().optional(),
  /** The last change whose history has been deleted. */
  pruned: z.object({ seq: z.int(), at: z.number() }).optional(),
  syncs: z.int(),
  runId: z.string().optional(),
  /** The attempt that may write. One that has been taken for dead is thus locked out. */
  writer: z.string().optional(),
  progress: Progress.optional(),
  /** Its sync was stopped by a shutdown, and the next gateway is to go on with it. */
  isPaused: z.boolean().optional(),
  /** When a sync last read everything. */
  syncedAt: z.number().optional(),
  /** Rows last seen before the sync of this number have been missed by a whole sync already. By group. */
  missedBefore: z.record(z.string(), z.int()),
  nextSyncAt: z.number().optional(),
  webhook: Webhook.optional(),
  /** The latest, newest first. */
  deliveries: z.array(Delivery).optional(),
});
export type Dataset = z.infer<typeof Dataset>;

export const CHANGE_KINDS = ['ADDED', 'CHANGED', 'REMOVED'] as const;

export interface Change {
  seq: number;
  kind: (typeof CHANGE_KINDS)[number];
  key: Json;
  before: JsonObject | null;
  after: JsonObject | null;
  /** ISO 8601. */
  at: string;
  /** The fields of `after` that are null because they have never been read. */
  unread?: string[];
}

export interface DatasetRow {
  key: Json;
  data: JsonObject;
  /** The fields that are null because they have never been read. */
  unread: string[];
}

export const OPERATORS = ['eq', 'ne', 'in', 'lt', 'lte', 'gt', 'gte', 'contains', 'isNull'] as const;
export type Operator = (typeof OPERATORS)[number];

export type Condition =
  { leaf: Leaf; operator: Operator; value: Json } | { all: Condition[] } | { any: Condition[] } | { not: Condition };

export interface RowQuery {
  /** The rows as they were after the change of this `seq`. */
  seq: number;
  where?: Condition;
  /** Nulls come last. Ties stay in the order in which the rows were added. */
  order?: { leaf: Leaf; isDescending: boolean }[];
}

export interface FoundRow extends DatasetRow {
  /** Of the change that made this version of the row. */
  seq: number;
}

/** What is asked of a dataset's rows and history. None of it fetches. */
export interface DatasetReads {
  /** In order of name. */
  list(): Promise<Dataset[]>;
  get(name: string): Promise<Dataset | undefined>;
  /** Large rows make it give fewer than `limit`, but never none while there are more. */
  changes(dataset: Dataset, after: number, limit: number): Promise<Change[]>;
  /** The changes of one row, newest first. */
  history(dataset: Dataset, key: Json, limit: number): Promise<Change[]>;
  /** The `seq` of the last change at or before this time. */
  seqAt(dataset: Dataset, time: number): Promise<number>;
  /** `after` is the `seq` of a row that the same query gave. */
  find(dataset: Dataset, query: RowQuery, limit: number, after?: number): Promise<FoundRow[]>;
  count(dataset: Dataset, query: RowQuery): Promise<number>;
}

export interface Datasets extends DatasetReads {
  save(input: DatasetInput): Promise<Dataset>;
  /** Starts a sync, unless one is under way: then that run is the answer. */
  sync(name: string, options?: { skipUnchanged?: boolean }): Promise<RunRecord>;
  /** Ends the wait before its webhook's next try. */
  retryWebhook(name: string): Promise<Dataset>;
  lastSync(dataset: Dataset): Promise<RunRecord | undefined>;
  remove(name: string): Promise<boolean>;
  /** Replays the changes after `after`, and then follows until the dataset is removed. */
  follow(dataset: Dataset, after: number): AsyncIterableIterator<Change>;
  /** Brings the schema up to date with the datasets that other processes have saved. */
  refresh(): Promise<void>;
  /** Ends this process's syncs where they are, to be taken up later, and starts no more. */
  stop(): void;
}

/** What the engine lends to a sync: its run. */
export interface SyncHost {
  readonly id: string;
  readonly request: ScrapeRequest;
  readonly signal: AbortSignal;
  /** Does a request's work within the run, with no wait in the queue. */
  perform(request: ScrapeRequest, signal: AbortSignal): Promise<Outcome>;
  say(message: string): void;
  warn(warning: Warning): void;
}

export type Sync = (host: SyncHost) => Promise<{ output?: Json; failures: Failure[] }>;

export async function datasetNamed(datasets: Pick<DatasetReads, 'get' | 'list'>, name: string): Promise<Dataset> {
  const dataset = await datasets.get(name);
  if (dataset) return dataset;
  const names = (await datasets.list()).map((each) => each.name).join(', ');
  throw new SitegraphError('NOT_FOUND', `There is no dataset "${name}".`, {
    hint: names ? `There are: ${names}.` : 'Save one with saveDataset, or with: sitegraph dataset save',
  });
}

/** A reader that is ahead of a dataset would miss its next changes, and not know it. */
export function beyondHistory(name: string, seq: number, after: number): string {
  return `"${name}" has only ${seq} changes, and none numbered ${after}. If it has been removed or restored, start again from 0.`;
}

/** Every row of a query, a page at a time. Later changes do not show, since the query names its `seq`. */
export async function* pagesOf(
  reads: DatasetReads,
  dataset: Dataset,
  query: RowQuery,
  after?: number,
): AsyncGenerator<FoundRow[]> {
  for (let last = after; ; ) {
    const rows = await reads.find(dataset, query, 500, last);
    if (!rows.length) return;
    yield rows;
    last = rows.at(-1)?.seq;
  }
}

import { entryOf } from './entry-of.js';
import type { ListData, Load, Loaded, RecordData } from './load.js';
import type { Outcome, Policy, ScrapeRequest } from './run.js';
import type { Operation, Source } from './source.js';

/** What an answer from the cache rests on. While all of it holds, the same question has the same answer. */
export interface Basis {
  /** Held weakly, since a reply that is kept would otherwise keep a whole list for its one page of it. */
  entries: Map<string, WeakRef<object>>;
  /** The counter of each hit, so that a reply that is sent again counts again. */
  hits: LookupCounts[];
  /** Each says whether one keyspace is still the one in force. */
  keyspaces: (() => Promise<boolean>)[];
  /** When the first value stops being fresh, in epoch milliseconds. */
  until: number;
  /** The store's stamp when the keyspaces were last confirmed. */
  stamp?: string;
}

/** One branch of a query: whose it is, what it accepts, and what it has spent. */
export interface Scope {
  readonly profile?: string;
  readonly policy: Policy;
  /** Freshness is judged at this time, so that one query never loads a page twice. */
  readonly startedAt: number;
  /** Shared by all the branches of one reply. */
  readonly basis: Basis;
  /** Loads in flight are shared within one lane alone. */
  readonly lane?: string;
  /** It reads whole lists, and is unlikely to want a page twice. */
  readonly isScan?: boolean;
  /** Runs a request under this profile and what is left of the budget, and counts its cost. */
  submit(request: ScrapeRequest): Promise<Outcome>;
  /** Counts a run that another caller started and this one waited for. */
  count(outcome: Outcome): void;
  /** Whether this scope waited for that run. What came from any other came from the cache. */
  waitedFor(runId: string): boolean;
  /** Computes a value once for this scope. */
  once<Value>(name: string, make: () => Value): Value;
}

export interface Cache {
  /**
   * The start of every key for this owner under the scope's profile. An owner is a source, or an origin named after
   * itself; a write moves it to a new keyspace. Throws LOGIN_REQUIRED when the profile holds nothing for the origin.
   */
  keyspace(scope: Scope, owner: { name: string; origin: string }): Promise<string>;
  /** From memory alone. */
  peek<Entry>(key: string): Entry | undefined;
  /** Looks on disk unless memory has an entry that is `good`. What it returns may be neither good nor fresh. */
  get<Entry>(key: string, good: (entry: Entry) => boolean, isScan?: boolean): Promise<Entry | undefined>;
  /** Entries are shared, so none may be changed afterwards. They outlive `ttlMs`, to serve as stale data. */
  set(key: string, entry: object, ttlMs: number): void;
  /** The same for a scan, whose entries would fill memory and push out those that queries want. */
  setScanned(key: string, entry: object, ttlMs: number): void;
  /** Calls `load` unless a scope with the same limits is already loading `key`. */
  share<Result>(scope: Scope, key: string, load: () => Promise<Result>): Promise<Result>;
  holds(basis: Basis): Promise<boolean>;
}

/** A source's operations, behind the cache. */
export interface Reads {
  /** The loads that the cache cannot answer make one run. */
  records(scope: Scope, source: Source, operation: Operation, loads: Load[]): Promise<Loaded<RecordData>[]>;
  listPage(scope: Scope, source: Source, operation: Operation, load: Load): Promise<Loaded<ListData>>;
}

/** How often the cache could answer for one source. A lookup is one record, or one page of a list. */
export interface LookupCounts {
  hits: number;
  misses: number;
}

/** By source, since this process started. */
export type Lookups = Map<string, LookupCounts>;

export function countsOf(lookups: Lookups, source: string): LookupCounts {
  return entryOf(lookups, source, () => ({ hits: 0, misses: 0 }));
}

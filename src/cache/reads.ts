import { type Cache, countsOf, type LookupCounts, type Lookups, type Reads, type Scope } from '../contracts/cache.js';
import { onlyConfident } from '../contracts/confidence.js';
import type { Failure } from '../contracts/failure.js';
import { digest } from '../contracts/json.js';
import type { ListData, Load, Loaded, LoadOutcome, RecordData } from '../contracts/load.js';
import { failuresIn } from '../contracts/reading.js';
import type { Outcome } from '../contracts/run.js';
import type { Operation, Source } from '../contracts/source.js';
import { batchOf } from './batch.js';
import { type EntryKind, listEntries, RECORD_ENTRIES } from './entries.js';
import { allowsStale, isFresh, MISSING_TTL_MS } from './freshness.js';

type Data = RecordData | ListData;
type Entry<Kind> = Kind | { state: 'missing'; fetchedAt: number };

interface Flight<Kind> {
  /** The fields that were asked for, and so climbed for. */
  fields: string[];
  loaded: Loaded<Kind>;
  outcome?: Outcome;
}

export function createReads(cache: Cache, lookups: Lookups): Reads {
  return {
    records: (scope, source, operation, loads) =>
      new CachedRead(cache, countsOf(lookups, source.name), scope, source, operation, RECORD_ENTRIES).read(loads),
    async listPage(scope, source, operation, load) {
      const [counts, entries] = [countsOf(lookups, source.name), listEntries(source, operation)];
      const [page] = await new CachedRead(cache, counts, scope, source, operation, entries).read([load]);
      return page as Loaded<ListData>;
    },
  };
}

/** One operation's loads for one scope: from the cache, else from a load in flight, else from one new run. */
class CachedRead<Kind extends Data> {
  constructor(
    private readonly cache: Cache,
    private readonly counts: LookupCounts,
    private readonly scope: Scope,
    private readonly source: Source,
    private readonly operation: Operation,
    private readonly kind: EntryKind<Kind>,
  ) {}

  /** What is cached does not depend on the confidence that a caller asks for, so that is applied on the way out. */
  async read(loads: Load[]): Promise<Loaded<Kind>[]> {
    const { scope, source, operation } = this;
    const [loaded, least] = [await this.all(loads), scope.policy.minConfidence];
    if (!least) return loaded;
    const about = { path: `${source.name}.${operation.name}`, key: operation.shape.key };
    return loaded.map((each) => (each.state === 'loaded' ? onlyConfident(each as Kind, about, least) : each));
  }

  private async all(loads: Load[]): Promise<Loaded<Kind>[]> {
    const { cache, scope, source, operation } = this;
    const keyspace = await cache.keyspace(scope, source);
    // No entry on disk could answer such a read, so the one in memory will do for its validators.
    const isAfresh = scope.policy.maxAgeSeconds === 0 && !scope.policy.staleIfError;
    const wants = await Promise.all(
      loads.map(async (load) => {
        const key =
          keyspace + digest([source.edition, operation.name, operation.contract, load.input, load.cursor], 32);
        return {
          key,
          load,
          entry: await cache.get<Entry<Kind>>(key, (entry) => isAfresh || this.answers(entry, load), scope.isScan),
        };
      }),
    );

    // Nothing is awaited between the last look at the cache and the start of a flight, or two could start.
    const submit = batchOf<Kind>(scope, (loads) => ({ source: source.name, operation: operation.name, loads }));
    return Promise.all(
      wants.map(async ({ key, load, entry: earlier }) => {
        const entry = cache.peek<Entry<Kind>>(key) ?? earlier;
        if (entry && this.answers(entry, load)) {
          scope.basis.entries.set(key, new WeakRef(entry));
          scope.basis.hits.push(this.counts);
          this.counts.hits += 1;
          return entry;
        }
        this.counts.misses += 1;
        const flight = await cache.share(scope, key, async (): Promise<Flight<Kind>> => {
          const { outcome, result } = await submit(
            entry?.state === 'loaded' ? this.kind.narrow(entry, load, this.fresh) : load,
          );
          const loaded = this.keep(key, result, entry, outcome?.id);
          return { fields: load.fields, loaded, outcome };
        });
        if (flight.outcome) scope.count(flight.outcome);
        if (!this.covers(flight, load)) return (await this.all([load]))[0] as Loaded<Kind>;
        return this.orStale(flight.loaded, entry, load);
      }),
    );
  }

  private readonly fresh = (fetchedAt: number): boolean => isFresh(this.scope, fetchedAt, this.operation.ttlMs);

  private answers(entry: Entry<Kind>, load: Load): boolean {
    if (entry.state === 'loaded') return this.kind.answers(entry, load, this.fresh);
    return isFresh(this.scope, entry.fetchedAt, this.operation.ttlMs, MISSING_TTL_MS);
  }

  /** A flight that was started for other fields may not have climbed far enough for ours. */
  private covers({ fields, loaded }: Flight<Kind>, load: Load): boolean {
    const more = load.fields.filter((name) => !fields.includes(name));
    return (
      loaded.state !== 'loaded' || !more.length || this.kind.answers(loaded, { ...load, fields: more }, this.fresh)
    );
  }

  private keep(key: string, result: LoadOutcome<Kind>, entry: Entry<Kind> | undefined, runId = ''): Loaded<Kind> {
    if (result.state === 'failed') return result;
    const old = entry?.state === 'loaded' ? entry : undefined;
    const { fetchedAt } = result;
    let loaded: Entry<Kind>;
    if (result.state === 'unchanged') {
      const renewed = this.kind.restamp(old as Kind, (from) =>
        from.tier === 'HTML' ? { ...from, fetchedAt, runId } : from,
      );
      loaded = { ...renewed, fetchedAt };
    } else loaded = old && result.state === 'loaded' ? this.kind.merge(old, result, this.fresh) : result;

    const storable = loaded.state === 'loaded' ? this.kind.storable(loaded) : loaded;
    if (storable && this.scope.isScan) this.cache.setScanned(key, storable, this.operation.ttlMs);
    else if (storable) this.cache.set(key, storable, this.operation.ttlMs);
    return loaded;
  }

  private orStale(loaded: Loaded<Kind>, entry: Entry<Kind> | undefined, load: Load): Loaded<Kind> {
    if (entry?.state !== 'loaded' || !outagesOf(loaded, load).some((failure) => allowsStale(this.scope, failure)))
      return loaded;
    const stale = this.kind.restamp(entry, (from) => (this.fresh(from.fetchedAt) ? from : { ...from, stale: true }));
    if (!('fields' in stale)) return stale;
    // The old record stands in field by field: what it never had stays a failure.
    const fields = { ...stale.fields };
    for (const name of load.fields) {
      const result = 'fields' in loaded ? loaded.fields[name] : loaded.state === 'failed' ? loaded : undefined;
      if (result && !(fields[name] && result.state === 'failed' && allowsStale(this.scope, result.failure)))
        fields[name] = result;
    }
    return { ...stale, fields };
  }
}

function outagesOf(loaded: Loaded<Data>, load: Load): Failure[] {
  const results = 'fields' in loaded ? load.fields.map((name) => loaded.fields[name]) : [loaded];
  return failuresIn(results);
}

import { randomUUID } from 'node:crypto';
import type { Dataset, Progress, Sync, SyncHost } from '../contracts/dataset.js';
import type { DatasetStore, RowUpdate, RowWriter } from '../contracts/dataset-store.js';
import { type Failure, failureOf, SitegraphError } from '../contracts/failure.js';
import { digest, type Json } from '../contracts/json.js';
import type { Policy } from '../contracts/run.js';
import type { Services } from '../contracts/services.js';
import { createContext } from '../resolvers/context.js';
import type { Listed } from '../resolvers/whole.js';
import type { Key } from './key.js';
import { doubtedChanges, isSame, merged } from './merge.js';
import { type Feed, type Plan, refusal, succeeding } from './plan.js';
import { type Batch, type ReadRow, startReading } from './reading.js';
import { countUnseen, judgeMissing } from './removal.js';

/** A list that is still moving after this many readings is taken as it is. */
const MOST_READINGS = 3;
const KEPT_FAILURES = 5;
const REMOVED_AT_ONCE = 500;
const LEAD_CHARACTERS = 32;
const PROGRESS_MS = 1000;

export interface SyncParts {
  host: SyncHost;
  store: DatasetStore;
  services: Services;
  plan: Plan;
  key: Key;
  skipUnchanged: boolean;
  /** Aborts when the gateway shuts down. */
  stopping: AbortSignal;
  /** Changes have been stored. */
  announce(): void;
}

/**
 * A row's identity, a dot, and all that its list shows of it, as digests. It opens with the row's own first letters:
 * lists tend to be sorted, so one page's marks then lie together in their index, and far less of it is written.
 */
type Mark = string;
const identityIn = (mark: Mark): string | undefined => mark.split('.', 1)[0];

/** One attempt at a sync. Each batch of rows is stored with its changes and the place to go on from, or not at all. */
export class Syncing {
  private readonly writer = randomUUID();
  private readonly signal: AbortSignal;
  private readonly edition: string;
  private readonly progress: Progress;
  private saidAt = Date.now();

  constructor(
    private dataset: Dataset,
    private readonly parts: SyncParts,
  ) {
    this.signal = AbortSignal.any([parts.host.signal, parts.stopping]);
    this.edition = editionOf(dataset);
    this.progress = dataset.progress ?? {
      number: dataset.syncs + 1,
      reading: 0,
      feed: 0,
      unfinished: {},
      hasMoved: false,
      counts: { read: 0, added: 0, changed: 0, removed: 0, failed: 0 },
      failures: [],
    };
  }

  async run(): ReturnType<Sync> {
    const { host, stopping } = this.parts;
    const { counts, failures } = this.progress;
    if (this.dataset.progress) host.say(`Going on after ${counts.read} rows.`);
    await this.claim();
    try {
      do await this.read();
      while (await this.mustLookAgain());
      await this.finish();
    } catch (error) {
      await this.write((dataset) => {
        if (stopping.aborted) dataset.isPaused = true;
        else if (failureOf(error).code !== 'CRASH') dataset.progress = undefined;
      }).catch(() => {});
      throw error;
    }
    for (const { code, message } of failures.slice(1)) host.warn({ code, message });
    const { name, count, seq } = this.dataset;
    const didNothing = failures.length && !counts.read && !counts.removed && this.hasFailedToRead;
    return { output: didNothing ? undefined : { dataset: name, count, seq, ...counts }, failures };
  }

  private get hasFailedToRead(): boolean {
    return Object.keys(this.progress.unfinished).length > 0;
  }

  private async claim(): Promise<void> {
    const { store, plan, key } = this.parts;
    await store.update(this.dataset, (dataset) => {
      if (editionOf(dataset) !== this.edition) return;
      // The source's types may have changed since the dataset was saved.
      const columns = succeeding(dataset.columns, plan.columns);
      const syncs = Math.max(dataset.syncs, this.progress.number);
      Object.assign(dataset, { writer: this.writer, syncs, columns, keyColumn: key.column, isPaused: undefined });
    });
    await this.write((dataset) => {
      dataset.progress = this.progress;
    });
  }

  /** One transaction, unless another has taken the dataset over. */
  private async write(work: (dataset: Dataset, rows: RowWriter) => unknown): Promise<void> {
    const before = this.dataset.seq;
    const written = await this.parts.store.update(this.dataset, async (dataset, rows) => {
      if (dataset.writer !== this.writer) return undefined;
      await work(dataset, rows);
      return dataset;
    });
    if (!written)
      throw new SitegraphError('CANCELLED', `"${this.dataset.name}" was changed, removed or taken over meanwhile.`);
    this.dataset = written;
    if (written.seq > before) this.parts.announce();
  }

  /** Does `work`, and notes how far the sync has come. */
  private advance(work?: (rows: RowWriter) => Promise<unknown>): Promise<void> {
    this.signal.throwIfAborted();
    return this.write(async (dataset, rows) => {
      await work?.(rows);
      dataset.progress = this.progress;
    });
  }

  private async read(): Promise<void> {
    const { progress, signal } = this;
    const { host, services, plan } = this.parts;
    const runs: Services['runs'] = { ...services.runs, submit: (request) => host.perform(request, signal) };
    const policy = ({ maxAgeSeconds = 0, ...asked }: Policy): Policy => ({
      ...asked,
      maxAgeSeconds: progress.reading ? 0 : maxAgeSeconds,
      staleIfError: false,
    });
    // A load that a query has in flight may be queued behind this very run, so the sync keeps to a lane of its own.
    const options = { isKept: true, policy, lane: this.writer, warn: host.warn };
    const reading = await startReading(plan, createContext({ ...services, runs }), options);

    for (const feed of plan.feeds.slice(progress.feed)) {
      if (progress.groups?.includes(feed.group) ?? true) {
        const { failures, doubt } = await reading(feed, (batch) => this.take(feed, batch), progress.position);
        for (const failure of failures) this.fail(failure);
        const cause = failures[0]?.message ?? doubt;
        if (cause !== undefined) progress.unfinished[feed.group] ??= cause;
      }
      Object.assign(progress, { feed: progress.feed + 1, position: undefined });
      await this.advance();
    }
  }

  private async take(feed: Feed, { rows, resolve }: Batch): Promise<void> {
    const { progress } = this;
    const { host, store, skipUnchanged } = this.parts;
    const listed = rows.map((row) => ({ row, mark: this.markOf(feed, row) }));
    const maySkip = skipUnchanged || progress.reading > 0;
    const known = maySkip
      ? await store.marked(
          this.dataset,
          listed.map(({ mark }) => mark),
        )
      : [];
    const skipped = new Set(
      known.flatMap(({ mark, seen, isWhole }) => (seen === progress.number || (skipUnchanged && isWhole) ? mark : [])),
    );
    const wanted = listed.filter(({ mark }) => !skipped.has(mark));
    const read = await resolve(wanted.map(({ row }) => row));

    await this.advance(async (writer) => {
      await writer.touch([...skipped], progress.number);
      const found = wanted.map(({ row, mark }, at) => ({ entityKey: row.key, mark, read: read[at] as ReadRow }));
      await writer.put(feed.group, progress.number, await this.updates(feed, found, writer));
      if (!progress.reading) progress.counts.read += rows.length;
      else if (known.some(({ seen }) => seen < progress.number)) progress.hasMoved = true;
      progress.position = rows.at(-1)?.position?.();
    });
    if (Date.now() - this.saidAt < PROGRESS_MS || progress.reading) return;
    this.saidAt = Date.now();
    host.say(`Read ${progress.counts.read} rows.`);
  }

  private markOf({ group, shape }: Feed, { key, shown }: Listed): Mark {
    const text = JSON.stringify(shown());
    const values = digest(`${this.edition} ${group} ${text}`);
    const lead = String(key ?? text.slice(text.indexOf(':')))
      .slice(0, LEAD_CHARACTERS)
      .replace(/\W/g, '');
    return `${lead}${key === undefined ? values : digest(`${group} ${shape?.name} ${key}`)}.${values}`;
  }

  private async updates(
    feed: Feed,
    found: { entityKey?: Json; mark: Mark; read: ReadRow }[],
    writer: RowWriter,
  ): Promise<RowUpdate[]> {
    const { counts, number, reading } = this.progress;
    const { columns } = this.dataset;
    const keyed = found.flatMap(({ entityKey, mark, read }) => {
      for (const { code, message } of read.failures) this.fail({ code, message });
      counts.failed += Number(read.failures.length > 0);
      const key = this.keyFor(feed, read, entityKey);
      return key === undefined ? [] : { key, mark, read };
    });
    const stored = await writer.get(keyed.map(({ key }) => key));
    const taken = new Map<string, Mark>();

    return keyed.flatMap(({ key, mark, read }, at): RowUpdate | [] => {
      const [old, id] = [stored[at], JSON.stringify(key)];
      const twin = taken.get(id) ?? (old?.seen === number ? old.mark : undefined);
      if (twin !== undefined) {
        if (!reading && identityIn(twin) !== identityIn(mark)) throw this.repeated(id);
        // The same record has come again, on a later page or in another list.
        counts.read -= Number(!reading);
        return [];
      }
      taken.set(id, mark);
      const doubted = doubtedChanges(read, old);
      for (const { code, message } of doubted) this.fail({ code, message });
      counts.failed += Number(doubted.length > 0 && !read.failures.length);
      const failures = [...read.failures, ...doubted];
      const row = merged(columns, { data: read.data, failures }, old);
      if (!row) return [];
      const isChanged = !old || !isSame(columns, old.data, row.data);
      if (isChanged) counts[old ? 'changed' : 'added'] += 1;
      if (reading) this.progress.hasMoved = true;
      return { row: { key, ...row }, old, isChanged, mark, isWhole: !failures.length };
    });
  }

  /** A row with no key could be any of those that are stored, so its group then loses none. */
  private keyFor(feed: Feed, { data, failures }: ReadRow, entityKey?: Json): Json | undefined {
    const { names, of } = this.parts.key;
    const failure = failures.find(({ path }) => names.some((name) => `${name}.`.startsWith([...path, ''].join('.'))));
    const key = failure ? undefined : of(feed, data, entityKey);
    if (key !== undefined) return key;
    const message = `A row of ${feed.path.join('.')} is left out, since it has no ${names.join(' and no ')}.`;
    if (!failure) this.fail({ code: 'BAD_INPUT', message, hint: 'Save the dataset with a key that every row has.' });
    this.progress.unfinished[feed.group] ??= message;
    return undefined;
  }

  private repeated(key: string): SitegraphError {
    const fields = this.parts.key.names.join(', ') || "the entity's own";
    return refusal(
      `The key of "${this.dataset.name}" (${fields}) is repeated: two different rows have ${key.slice(0, 200)}.`,
      'Save the dataset again, with more fields in "key".',
    );
  }

  private fail(failure: Failure): void {
    const { failures } = this.progress;
    if (failures.length < KEPT_FAILURES && !failures.some(({ message }) => message === failure.message))
      failures.push(failure);
  }

  /** A row may only have slipped to a page that was already read. So the lists are read again before it counts as gone. */
  private async mustLookAgain(): Promise<boolean> {
    const { progress } = this;
    const { store, plan, host } = this.parts;
    if (progress.reading + 1 >= MOST_READINGS || (progress.reading && !progress.hasMoved)) return false;
    const census = await store.census(this.dataset);
    const groups = [...new Set(plan.feeds.map(({ group }) => group))].filter(
      (group) => !Object.hasOwn(progress.unfinished, group) && countUnseen(census, group, progress.number),
    );
    if (!groups.length) return false;
    host.say(`Some rows were not seen. Reading ${groups.join(', ')} again.`);
    Object.assign(progress, { reading: progress.reading + 1, feed: 0, groups, hasMoved: false });
    await this.advance();
    return true;
  }

  private async finish(): Promise<void> {
    const { number, unfinished, counts, failures } = this.progress;
    const { store, plan } = this.parts;
    const census = await store.census(this.dataset);
    const held: Dataset['missedBefore'] = {};
    for (const group of new Set(census.map((part) => part.group))) {
      const isDropped = !plan.feeds.some((feed) => feed.group === group);
      // The rows of a source that the document no longer has may yet turn up in one that failed.
      const { goneSince, isHeld, failure } = isDropped
        ? { goneSince: this.hasFailedToRead ? 0 : number, isHeld: false, failure: undefined }
        : judgeMissing(census, this.dataset, group, number, unfinished[group]);
      if (failure) this.fail(failure);
      if (isHeld) held[group] = number;
      for (let after: string | undefined = ''; goneSince && after !== undefined; ) {
        await this.advance(async (rows) => {
          const ids = await rows.removeUnseen(group, goneSince, after as string, REMOVED_AT_ONCE);
          counts.removed += ids.length;
          after = ids[REMOVED_AT_ONCE - 1];
        });
      }
    }
    await this.write((dataset) => {
      dataset.progress = undefined;
      Object.assign(dataset.missedBefore, held);
      if (!failures.length) dataset.syncedAt = Date.now();
    });
  }
}

/** Changes with anything that changes what the rows are. */
export function editionOf({ document, variables, key }: Pick<Dataset, 'document' | 'variables' | 'key'>): string {
  return digest([document, variables ?? {}, key ?? null]);
}

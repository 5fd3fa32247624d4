import { setTimeout as sleep } from 'node:timers/promises';
import type { GraphQLSchema } from 'graphql';
import { z } from 'zod';
import type { Alarms, Bus, Locks } from '../contracts/coordination.js';
import { type Dataset, DatasetInput, type Datasets, datasetNamed, type Sync } from '../contracts/dataset.js';
import { messageOf, parseInput, SitegraphError } from '../contracts/failure.js';
import { hasEnded, type RunRecord, type ScrapeRequest } from '../contracts/run.js';
import type { Services } from '../contracts/services.js';
import type { Settings } from '../contracts/settings.js';
import { emptyDataset, examine, redefine } from './define.js';
import { DATASETS_CHANNEL, followChanges, POLL_MS } from './follow.js';
import { nextTime } from './schedule.js';
import { editionOf, Syncing } from './sync.js';
import { type WebhookParts, Webhooks } from './webhooks.js';

const DAY_MS = 86_400_000;
/** How long a shutdown waits for work that cannot be stopped, such as a lock in a Redis that is away. */
const CLOSE_MS = 5000;

const SyncInput = z.strictObject({ dataset: z.string(), skipUnchanged: z.boolean().optional() });

export interface DatasetParts extends Omit<WebhookParts, 'stopping'> {
  settings: Pick<Settings, 'keepHistoryDays' | 'workers'>;
  bus: Bus;
  locks: Locks;
  createAlarms(ring: () => void): Alarms;
  /** The gateway that these datasets are part of. It is not asked for until `start`. */
  gateway(): { schema: GraphQLSchema; services: Services };
  /** Gets all the datasets, whenever they may have changed. */
  onList(datasets: Dataset[]): void;
  report(error: unknown): void;
}

export interface DatasetKeeper {
  datasets: Datasets;
  sync: Sync;
  /** Watches the store. A process that lasts also fires the schedules, and sends what webhooks are owed. */
  start(isLasting: boolean): void;
  /** Waits for the webhook messages in flight. */
  drain(): Promise<void>;
  close(): Promise<void>;
}

export function createDatasets(parts: DatasetParts): DatasetKeeper {
  const { store, bus, locks, settings, gateway, onList, report } = parts;
  const stopper = new AbortController();
  const stopping = stopper.signal;
  const webhooks = new Webhooks({ ...parts, stopping });
  const chores = new Map<string, Promise<void>>();
  const lastFaults = new Map<string, string>();
  let timer: NodeJS.Timeout | undefined;
  let alarms: Alarms | undefined;

  /** Starts work that no reply waits for, unless the same is under way. A fault that goes on is reported once. */
  function chore(name: string, work: () => Promise<unknown>): void {
    if (chores.has(name) || stopping.aborted) return;
    const fault = (error: unknown): void => {
      if (lastFaults.get(name) !== messageOf(error)) report(error);
      lastFaults.set(name, messageOf(error));
    };
    const done = work().then(() => void lastFaults.delete(name), fault);
    chores.set(
      name,
      done.finally(() => chores.delete(name)),
    );
  }

  const deliver = (dataset: Dataset): void =>
    dataset.webhook && chore(`webhook ${dataset.id}`, () => webhooks.deliver(dataset));
  const lastSync = async ({ runId }: Dataset): Promise<RunRecord | undefined> =>
    runId === undefined ? undefined : gateway().services.runs.get(runId);
  const openSync = (dataset: Dataset): Promise<RunRecord | undefined> =>
    lastSync(dataset).then((run) => (run && !hasEnded(run.status) ? run : undefined));
  const alone = <Result>(name: string, work: () => Promise<Result>): Promise<Result> =>
    locks.hold(`dataset ${name}`, work);

  /** One listing at a time, or an older one could have the last word. */
  let listing: Promise<unknown> = Promise.resolve();
  function refresh(): Promise<Dataset[]> {
    const listed = listing.then(store.list).then((all) => {
      onList(all);
      return all;
    });
    listing = listed.catch(() => {});
    return listed;
  }

  async function cancelSync(dataset?: Dataset): Promise<void> {
    const run = dataset && (await openSync(dataset));
    if (run) await gateway().services.runs.cancel(run.id);
  }

  /** The dataset's lock must be held. `change` is stored with the run's id. */
  async function startSync(dataset: Dataset, skipUnchanged?: boolean, change?: Partial<Dataset>): Promise<RunRecord> {
    const { runs } = gateway().services;
    const open = await openSync(dataset);
    if (open) await runs.adopt(open.id);
    const run = open ?? (await runs.start(requestFor(dataset, skipUnchanged)));
    await store.update(dataset, (current) => Object.assign(current, { runId: run.id, ...change }));
    return run;
  }

  /** An alarm may ring twice, and the first machine to hold the lock moves the time on. So a time fires once, however late. */
  async function fireSchedules(): Promise<void> {
    const all = await refresh();
    const running = await Promise.all(all.map(openSync));
    // A sync holds a worker for as long as it takes, so half are left for queries.
    let room = (settings.workers ? Math.ceil(settings.workers / 2) : all.length) - running.filter(Boolean).length;
    const due = all.map((dataset, at) => ({ ...dataset, isRunning: Boolean(running[at]) })).filter(isDue);
    for (const { name, isRunning } of due.sort((a, b) => (a.nextSyncAt ?? 0) - (b.nextSyncAt ?? 0))) {
      if (stopping.aborted || (!isRunning && room-- <= 0)) continue;
      await alone(name, async () => {
        const dataset = await store.get(name);
        if (!dataset || !isDue(dataset) || (dataset.isPaused && (await openSync(dataset)))) return;
        const { schedule, id } = dataset;
        const nextSyncAt = schedule === undefined ? undefined : await nextTime(schedule, Date.now(), id);
        await startSync(dataset, undefined, { nextSyncAt, isPaused: undefined });
      });
    }
  }

  const datasets: Datasets = {
    list: store.list,
    get: store.get,
    changes: store.changes,
    history: store.history,
    seqAt: store.seqAt,
    find: store.find,
    count: store.count,
    lastSync,
    refresh: async () => void (await refresh()),
    follow: (dataset, after) => followChanges(store, bus, dataset, after, gateway().services.closing),
    stop() {
      clearInterval(timer);
      const hint = 'The next sync goes on from where this one was.';
      stopper.abort(new SitegraphError('CANCELLED', 'The gateway shut down during the sync.', { hint }));
    },

    async save(given) {
      const input = parseInput(DatasetInput, given, 'The dataset');
      const { name, schedule } = input;
      const { schema, services } = gateway();
      const examined = examine(input, schema, services.catalog, `The dataset "${name}" was not saved.`);
      const saved = await alone(name, async () => {
        const old = await store.get(name);
        const dataset = old ?? emptyDataset(input);
        const nextSyncAt = schedule === undefined ? undefined : await nextTime(schedule, Date.now(), dataset.id);
        const definition = { ...input, nextSyncAt, receiver: await webhooks.seal(input, old) };
        const define = (current: Dataset): Dataset => redefine(current, definition, examined);
        if (!old) return store.create(define(dataset)).then(() => dataset);
        if (editionOf(old) !== editionOf(input)) await cancelSync(old);
        return (await store.update(old, define)) as Dataset;
      });
      await refresh();
      return saved;
    },

    sync: (name, { skipUnchanged } = {}) =>
      alone(name, async () => startSync(await datasetNamed(store, name), skipUnchanged)),

    async retryWebhook(name) {
      const dataset = await store.update(await datasetNamed(store, name), (current) => {
        if (current.webhook) current.webhook.retryAt = undefined;
        return current;
      });
      if (!dataset?.webhook) throw new SitegraphError('BAD_INPUT', `The dataset "${name}" has no webhook.`);
      deliver(dataset);
      return dataset;
    },

    async remove(name) {
      const isRemoved = await alone(name, async () => {
        const dataset = await store.get(name);
        await cancelSync(dataset);
        if (dataset) await store.remove(dataset);
        return dataset !== undefined;
      });
      await refresh();
      bus.publish(DATASETS_CHANNEL, name);
      return isRemoved;
    },
  };

  const sync: Sync = async (host) => {
    const input = parseInput(SyncInput, host.request.input, 'The sync');
    const dataset = await datasetNamed(store, input.dataset);
    const { schema, services } = gateway();
    const unfit = `The dataset "${dataset.name}" no longer fits its sources. Save it again with a document that does, which keeps its history.`;
    const examined = examine(dataset, schema, services.catalog, unfit);
    const skipUnchanged = input.skipUnchanged ?? dataset.skipUnchanged ?? false;
    function announce(): void {
      bus.publish(DATASETS_CHANNEL, dataset.name);
      deliver(dataset);
    }
    const result = await new Syncing(dataset, {
      host,
      store,
      services,
      ...examined,
      skipUnchanged,
      stopping,
      announce,
    }).run();
    const synced = (await refresh()).find(({ id }) => id === dataset.id);
    if (synced) await store.tidy(synced, Date.now() - settings.keepHistoryDays * DAY_MS);
    // A delivery that was just ending may have missed the last changes.
    void Promise.resolve(chores.get(`webhook ${dataset.id}`)).then(() => deliver(dataset));
    return result;
  };

  async function drain(): Promise<void> {
    const sending = (): Promise<void>[] =>
      [...chores].flatMap(([name, done]) => (name.startsWith('webhook') ? done : []));
    while (sending().length) await Promise.all(sending());
  }

  return {
    datasets,
    sync,
    drain,
    start(isLasting) {
      if (isLasting) alarms = parts.createAlarms(() => chore('schedules', fireSchedules));
      async function look(): Promise<void> {
        const all = await refresh();
        if (!isLasting) return;
        for (const dataset of all) if (webhooks.isDue(dataset)) deliver(dataset);
        const times = all.map((dataset) => [dataset.id, dueAt(dataset)] as const);
        chore('alarms', async () => alarms?.set(new Map(times.filter(([, time]) => Number.isFinite(time)))));
      }
      timer = setInterval(() => chore('look', look), POLL_MS).unref();
    },
    async close() {
      datasets.stop();
      await Promise.race([Promise.all(chores.values()), sleep(CLOSE_MS, undefined, { ref: false })]);
      await alarms?.close();
    },
  };
}

/** A sync that a shutdown has paused is due at once. */
function dueAt({ nextSyncAt = Number.POSITIVE_INFINITY, isPaused }: Dataset): number {
  return isPaused ? 1 : Math.ceil(nextSyncAt);
}

function isDue(dataset: Dataset): boolean {
  return dueAt(dataset) <= Date.now();
}

/** A limited key sees a run by its one source and profile. A sync of several has none that such a key could have. */
function requestFor({ name, access }: Dataset, skipUnchanged?: boolean): ScrapeRequest {
  const [source, ...others] = new Set(access.map((part) => part.source));
  const profiles = [...new Set(access.flatMap((part) => part.profile ?? []))];
  return {
    task: 'sync',
    source: others.length ? undefined : source,
    profile: profiles.join(', ') || undefined,
    input: { dataset: name, ...(skipUnchanged !== undefined && { skipUnchanged }) },
  };
}

import { setMaxListeners } from 'node:events';
import type { DocumentNode, GraphQLSchema } from 'graphql';
import type { z } from 'zod';
import * as authoring from './authoring.js';
import { createCache } from './cache/cache.js';
import { createReads } from './cache/reads.js';
import { openBacking } from './cluster/index.js';
import type { Lookups } from './contracts/cache.js';
import type { Dataset } from './contracts/dataset.js';
import { explain, failureOf, parseInput, SitegraphError } from './contracts/failure.js';
import type { Model } from './contracts/model.js';
import type { Services } from './contracts/services.js';
import { Settings } from './contracts/settings.js';
import type { Catalog } from './contracts/source.js';
import { workflowSource } from './contracts/workflow.js';
import { createDatasets } from './datasets/index.js';
import { knowledgeService } from './engine/knowledge/index.js';
import { checkCss } from './engine/page/css/select.js';
import { type FullDeps, withDefaults } from './engine/run/deps.js';
import { createFiles } from './engine/runner/files.js';
import { createPages } from './engine/runner/pages.js';
import { startRecovery } from './engine/runner/recovery.js';
import { createRuns } from './engine/runner/runs.js';
import { createWorker } from './engine/runner/worker.js';
import { createBrowser } from './engine/web/browser/manager.js';
import { checkAddress, createGate } from './engine/web/gate.js';
import { createHttp } from './engine/web/http.js';
import { proxiedFetch } from './engine/web/proxied-fetch.js';
import { createContext } from './resolvers/context.js';
import { runQuery, runSubscription } from './resolvers/execute.js';
import type { Result } from './resolvers/reply.js';
import { buildSchema, schemaByDatasets } from './schema/index.js';
import type { SourceDefinition } from './sources/define.js';
import { fileOf, loadCatalog } from './sources/load.js';
import { saveSource } from './sources/save.js';
import { cursorKeyOf } from './store/cursor-key.js';
import { dataFolder } from './store/data-folder.js';
import { createEvidenceStore, createScreenshots } from './store/evidence.js';
import { createGenerations } from './store/generations.js';
import { createProfiles } from './store/profiles.js';
import { startRetention } from './store/retention.js';
import { createSavedQueries } from './store/saved-queries.js';

export interface GatewayOptions extends Omit<z.input<typeof Settings>, 'model'> {
  /** `anthropic:ID`, `openai:ID` or `compatible:ID`, or a model of your own. */
  model?: string | Model;
  /** Sources given in code, beside those in the site folders. */
  sources?: readonly SourceDefinition[];
  /** Gets the faults that belong to no caller. They go to standard error unless this is given. */
  report?: (error: unknown) => void;
  /** Take up the runs of processes that have died. True unless set; a program that soon exits should say false. */
  recover?: boolean;
}

// biome-ignore lint/suspicious/noExplicitAny: the shape is the document's, and a caller may name it
type Untyped = any;
type Variables = Record<string, unknown>;

export interface Gateway {
  readonly settings: Settings;
  readonly schema: GraphQLSchema;
  readonly services: Services;
  /** For `runScrape`. */
  readonly deps: FullDeps;
  /** Runs a query or a mutation. Failures are in the result's `errors`. */
  query<Data = Untyped>(
    document: string | DocumentNode,
    variables?: Variables,
    operationName?: string,
  ): Promise<Result<Data>>;
  subscribe<Data = Untyped>(
    document: string | DocumentNode,
    variables?: Variables,
  ): Promise<AsyncIterableIterator<Result<Data>>>;
  /** Rejects when the store or Redis does not answer. */
  check(): Promise<unknown>;
  /** Waits for the runs in flight and the queued ones. The gateway stays open. */
  drain(): Promise<void>;
  /** Waits for the runs in flight, cancels the queued ones, pauses syncs, and closes the browser and the files. */
  shutdown(): Promise<void>;
}

/** The only place that wires the parts together. */
export async function createGateway(options: GatewayOptions = {}): Promise<Gateway> {
  const { sources, model: chosen, report = reportToStderr, recover = true, ...rest } = options;
  const settings = parseInput(
    Settings,
    { ...rest, model: typeof chosen === 'string' ? chosen : undefined },
    'A setting',
  );
  const model = typeof chosen === 'object' ? chosen : await namedModel(settings);
  if (!settings.workers && !settings.redis) {
    throw new SitegraphError('BAD_INPUT', 'With no workers, no run would ever start.', {
      hint: 'Raise --workers, or give --redis.',
    });
  }
  // Compiled site files are kept in the data folder, which must not be made with the usual permissions.
  dataFolder(settings.data);
  let loaded = await loadSites(settings, sources);
  /** One object for the gateway's life, so that all who hold it see a reload. */
  const catalog: Catalog = { ...loaded.catalog };

  const backing = await openBacking({ ...settings, isLasting: recover, report });
  const { store, bus, locks, pacer } = backing;
  const gate = createGate({ ...settings, noProxy: settings.noProxyFor, pacer });
  const profiles = createProfiles(store.records, { dataDir: settings.data, locks });
  const cache = createCache({
    backend: backing.cacheBackend,
    generations: createGenerations(store.records),
    stamp: store.stamp,
    profileRevision: async (id, origin) => (await profiles.open(id, new URL(origin).origin)).revision,
    holdsSecret: (text) => profiles.redact(text) !== text,
    report,
  });
  const http = createHttp(gate);
  const browser = createBrowser({ gate, http, executable: settings.browser });
  const { fetch, snapshot, holdBack, isPaced } = http;
  const web = { fetch, snapshot, holdBack, isPaced, withTab: browser.withTab };
  let saved: Dataset[] = await store.datasets.list().catch((error) => {
    report(error);
    return [];
  });
  const keeper = createDatasets({
    store: store.datasets,
    vault: profiles.vault,
    createAlarms: backing.createAlarms,
    http,
    checkAddress: (url) => checkAddress(gate, url),
    gateway: () => ({ schema: loaded.schemaWith(saved), services }),
    onList(all) {
      saved = all;
    },
    ...{ settings, bus, locks, report },
  });
  const deps = withDefaults({
    web,
    store,
    credentials: profiles,
    auditEvery: settings.auditEvery,
    catalog,
    model,
    bus,
    locks,
    report,
    searxng: settings.searxng,
    searchEngines: settings.searchEngines,
    answerMs: settings.answerSeconds * 1000,
    sync: keeper.sync,
  });
  await deps.knowledge.upgrade.done().catch(report);
  const cursorKey = await cursorKeyOf(store.records);
  // Nothing is awaited from here until `services` is made, since a shared queue can bring a sync at once.
  const queue = backing.createQueue(createWorker(deps, gate, settings.workers), deps);

  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const lookups: Lookups = new Map();
  const services: Services = {
    closing: stopping.signal,
    catalog,
    hasModel: model !== undefined,
    runs: createRuns(deps, queue),
    cache,
    reads: createReads(cache, lookups),
    lookups,
    sourceLogs: deps.sourceLogs,
    pages: createPages(cache, deps),
    files: createFiles(deps, stopping.signal),
    profiles,
    evidence: createEvidenceStore(store.records),
    screenshots: createScreenshots(store.records),
    savedQueries: createSavedQueries(store.records),
    datasets: keeper.datasets,
    knowledge: async () => knowledgeService(deps.knowledge),
    cursorKey,
    async reload() {
      loaded = await loadSites(settings, sources);
      Object.assign(catalog, loaded.catalog);
    },
    saveSource: (text, over) => saveSource(settings.sites, text, over, services),
  };

  const stopRetention = await startRetention(store, settings, report);
  const stopRecovery = recover ? startRecovery(deps, queue) : undefined;
  keeper.start(recover);

  async function close(): Promise<void> {
    stopping.abort();
    await keeper.close();
    await stopRetention();
    await stopRecovery?.();
    await queue.close();
    await deps.background.close();
    await Promise.all([browser.close(), http.close(), cache.close()]);
    await backing.close();
  }
  let closing: Promise<void> | undefined;

  return {
    settings,
    services,
    deps,
    get schema() {
      return loaded.schemaWith(saved);
    },
    query: (document, variables, operationName) =>
      runQuery(loaded.schemaWith(saved), createContext(services), { document, variables, operationName }),
    subscribe: (document, variables) =>
      runSubscription(loaded.schemaWith(saved), createContext(services), { document, variables }),
    check: backing.check,
    drain: () => queue.drain().then(keeper.drain).then(deps.background.drain),
    shutdown() {
      closing ??= close();
      return closing;
    },
  };
}

async function loadSites(
  settings: Settings,
  sources?: readonly SourceDefinition[],
): Promise<{ catalog: Catalog; schemaWith(datasets: Dataset[]): GraphQLSchema }> {
  const found = await loadCatalog({ ...settings, sources, authoring, checkCss });
  const all = [...found.sources.values(), ...[...found.workflows.values()].map(workflowSource)];
  const { schema, rejected } = buildSchema(all);
  const clashes = [...rejected].map(([source, message]) => ({
    file: ('workflow' in source && found.workflows.get(source.name)?.file) || fileOf(source),
    source: source.name,
    message,
  }));
  const served = new Map([...found.sources].filter(([, source]) => !rejected.has(source)));
  const accepted = all.filter((source) => !rejected.has(source));
  return {
    schemaWith: schemaByDatasets(accepted, schema),
    catalog: { ...found, sources: served, problems: [...found.problems, ...clashes] },
  };
}

async function namedModel({
  model,
  modelUrl,
  modelKey,
  modelContext,
  modelReply,
  modelSeconds,
  onlyHosts,
  proxy,
  noProxyFor,
}: Settings): Promise<Model | undefined> {
  if (model === undefined) return undefined;
  const { createModel } = await import('./engine/agent/providers/index.js');
  return createModel({
    model,
    url: modelUrl,
    apiKey: modelKey,
    contextTokens: modelContext,
    replyTokens: modelReply,
    seconds: modelSeconds,
    onlyHosts,
    fetch: proxiedFetch({ proxy, noProxy: noProxyFor }),
  });
}

function reportToStderr(error: unknown): void {
  console.error(`sitegraph: ${explain(failureOf(error))}`);
}

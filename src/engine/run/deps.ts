import { randomBytes } from 'node:crypto';
import type { Bus, Locks } from '../../contracts/coordination.js';
import type { Sync } from '../../contracts/dataset.js';
import { entryOf } from '../../contracts/entry-of.js';
import type { RunEvent } from '../../contracts/events.js';
import type { Model } from '../../contracts/model.js';
import type { Credentials } from '../../contracts/profile.js';
import type { Catalog } from '../../contracts/source.js';
import type { SourceLogs } from '../../contracts/source-log.js';
import type { Store } from '../../contracts/store.js';
import type { Web } from '../../contracts/tab.js';
import { type Background, createBackground } from '../../store/background.js';
import { createGenerations, type Generations } from '../../store/generations.js';
import { createLeases } from '../../store/leases.js';
import { createSourceLogs } from '../../store/source-logs.js';
import { createSiteKnowledge, type SiteKnowledge } from '../knowledge/index.js';
import { createLocalBus, createLocalLocks } from './locks.js';
import { createSessions, type Sessions } from './sessions.js';

/** All that a run depends on. Reuse one object: what the engine remembers between runs hangs on its identity. */
export interface Deps {
  web: Web;
  store: Store;
  credentials: Credentials;
  catalog: Catalog;
  /** Gets each event once it is stored. */
  onEvent?: (event: RunEvent) => void;
  model?: Model;
  /** One in so many cheap reads is compared with the browser's. None unless given. */
  auditEvery?: number;
  bus?: Bus;
  locks?: Locks;
  /** Epoch milliseconds. */
  clock?: () => number;
  /** Makes the id of a run. */
  ids?: () => string;
  /** Gets the faults that belong to no caller, such as those of work in the background. */
  report?: (error: unknown) => void;
  /** How long a run waits for a person. */
  answerMs?: number;
  /** The address of a SearXNG server. */
  searxng?: string;
  /** The search engines to fall back on, each `NAME` or `NAME=URL`. All of them unless given. */
  searchEngines?: string[];
  /** Syncs a dataset. That takes GraphQL, which the engine does not know. */
  sync?: Sync;
}

/** The same with its defaults, and with what the runs of one gateway share. */
export interface FullDeps extends Omit<Deps, Defaulted>, Required<Pick<Deps, Defaulted>> {
  knowledge: SiteKnowledge;
  background: Background;
  /** The runs that this gateway has accepted or is running. */
  leases: ReturnType<typeof createLeases>;
  sessions: Sessions;
  sourceLogs: SourceLogs;
  /** Advancing a source's drops its cached answers. */
  generations: Generations;
  /** Aborted when the gateway begins to shut down. */
  stopping: AbortController;
}
type Defaulted = 'bus' | 'locks' | 'clock' | 'ids' | 'report';

const filled = new WeakMap<Deps, FullDeps>();

export function withDefaults(deps: Deps): FullDeps {
  return entryOf(filled, deps, () => {
    const { bus = createLocalBus(), locks = createLocalLocks(), credentials, catalog } = deps;
    const { clock = Date.now, ids = newId, report = console.error } = deps;
    // A copy of a gateway's deps keeps its background, so that the gateway's shutdown waits for those writes too.
    const { background = createBackground(report), sourceLogs } = deps as Partial<FullDeps>;
    const { records } = deps.store;
    const shared = {
      background,
      knowledge: createSiteKnowledge({ records, credentials, background, clock, report }, catalog),
      leases: createLeases(records, clock, report),
      sessions: createSessions(),
      sourceLogs: sourceLogs ?? createSourceLogs(records, background, clock),
      generations: createGenerations(records),
      stopping: new AbortController(),
    };
    const full = { ...deps, bus, locks, clock, ids, report, ...shared };
    filled.set(full, full);
    return full;
  });
}

let made = 0;

/** Ids sort in the order in which one process made them. */
function newId(): string {
  made = (made + 1) % 36 ** 3;
  return `run_${Date.now().toString(36)}${made.toString(36).padStart(3, '0')}${randomBytes(5).toString('hex')}`;
}

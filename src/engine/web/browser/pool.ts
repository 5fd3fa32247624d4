import type { Browser as Chromium } from 'playwright-core';
import type { TabOptions } from '../../../contracts/tab.js';
import { Context, contextKey, type Outside } from './context.js';
import { type LaunchOptions, launch } from './launch.js';

const IDLE_CONTEXTS = 6;
/** A context's cached scripts and anonymous cookies are no older than this. */
const CONTEXT_MS = 5 * 60_000;

/** A context, for as long as one run has a page of it. */
export interface Lease {
  context: Promise<Context>;
  /** With `spoiled`, the context serves no further run. */
  release(spoiled: boolean): Promise<void>;
}

interface Entry {
  context: Promise<Context>;
  users: number;
  openedAt: number;
}

/** One Chromium process and its contexts. */
export class Pool {
  /** Tabs lent so far, and now. */
  loans = 0;
  users = 0;
  /** Chromium has gone, or never came. */
  dead = false;
  readonly #chromium: Promise<Chromium>;
  readonly #options: Outside & LaunchOptions;
  /** By `contextKey`, the least recently used first. */
  readonly #shared = new Map<string, Entry>();
  readonly #open = new Set<Entry>();

  constructor(options: Outside & LaunchOptions) {
    this.#options = options;
    this.#chromium = launch(options);
    const die = (): void => {
      this.dead = true;
    };
    this.#chromium.then((chromium) => chromium.on('disconnected', die), die);
  }

  lease(request: TabOptions): Lease {
    const key = contextKey(request);
    const entry = request.isolated ? this.#newEntry(request) : this.#sharedEntry(key, request);
    entry.users++;
    return {
      context: entry.context,
      release: (spoiled) => {
        entry.users--;
        if (spoiled && this.#shared.get(key) === entry) this.#shared.delete(key);
        return this.#sweep();
      },
    };
  }

  async close(): Promise<void> {
    this.dead = true;
    await Promise.allSettled([this.#chromium.then((chromium) => chromium.close())]);
    await Promise.all([...this.#open].map((entry) => this.#closeEntry(entry)));
  }

  #sharedEntry(key: string, request: TabOptions): Entry {
    const known = this.#shared.get(key);
    const entry = known && Date.now() - known.openedAt < CONTEXT_MS ? known : this.#newEntry(request);
    this.#shared.delete(key);
    this.#shared.set(key, entry);
    return entry;
  }

  #newEntry(request: TabOptions): Entry {
    const { visible = false } = this.#options;
    const context = this.#chromium.then((chromium) => Context.open(chromium, request, this.#options, visible));
    const entry = { context, users: 0, openedAt: Date.now() };
    this.#open.add(entry);
    return entry;
  }

  /** Closes the contexts that nobody has and nobody will get. */
  async #sweep(): Promise<void> {
    const idle = [...this.#shared].filter(([, { users }]) => users === 0);
    for (const [key] of idle.slice(0, -IDLE_CONTEXTS)) this.#shared.delete(key);
    const kept = new Set(this.#shared.values());
    const unwanted = [...this.#open].filter((entry) => entry.users === 0 && !kept.has(entry));
    await Promise.all(unwanted.map((entry) => this.#closeEntry(entry)));
  }

  async #closeEntry(entry: Entry): Promise<void> {
    this.#open.delete(entry);
    await Promise.allSettled([entry.context.then((context) => context.close())]);
  }
}

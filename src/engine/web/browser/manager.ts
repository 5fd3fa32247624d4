import { SitegraphError } from '../../../contracts/failure.js';
import { createSlots } from '../../../contracts/slots.js';
import type { Exchange } from '../../../contracts/snapshot.js';
import type { Browser, Tab, TabOptions } from '../../../contracts/tab.js';
import { untilAborted } from '../waiting.js';
import type { Context, GuardedPage, Outside } from './context.js';
import { crashed, within } from './errors.js';
import type { LaunchOptions } from './launch.js';
import { Pool } from './pool.js';
import { LentTab } from './tab.js';

export interface BrowserOptions extends Outside, LaunchOptions {
  /** Chromium is closed when no tab has been lent for this long. */
  idleMs?: number;
  /** Tabs at work at once. Further runs wait their turn. */
  maxTabs?: number;
  /** Chromium is replaced after lending this many tabs, since its memory only grows. */
  recycleAfter?: number;
}

export interface ManagedBrowser extends Browser {
  withTab<Result>(options: TabOptions, use: (tab: Tab) => Promise<Result>): Promise<Result>;
  /** Closes Chromium now. Tabs still lent fail as CRASH; a later `withTab` starts it again. */
  close(): Promise<void>;
}

/** A tab held for longer gives up its turn: it may be waiting for a person, or for a login that needs a tab too. */
const TURN_MS = 15_000;
const TIDYING_MS = 10_000;

/** Starts nothing, and loads no Playwright, until the first tab is asked for. */
export function createBrowser(options: BrowserOptions): ManagedBrowser {
  const { idleMs = 30_000, maxTabs = 6, recycleAfter = 1000 } = options;
  const turns = createSlots();
  const pools = new Set<Pool>();
  /** By whether they load images. */
  const current = new Map<boolean, { pool: Pool; idleTimer?: NodeJS.Timeout }>();

  async function retire(pool: Pool): Promise<void> {
    for (const [withImages, entry] of current) if (entry.pool === pool) current.delete(withImages);
    await pool.close();
    pools.delete(pool);
  }

  async function withPool<Result>(withImages: boolean, use: (pool: Pool) => Promise<Result>): Promise<Result> {
    let entry = current.get(withImages);
    clearTimeout(entry?.idleTimer);
    if (!entry || entry.pool.dead || entry.pool.loans >= recycleAfter) {
      if (entry?.pool.users === 0) void retire(entry.pool);
      entry = { pool: new Pool({ ...options, withImages }) };
      current.set(withImages, entry);
      pools.add(entry.pool);
    }
    const { pool } = entry;
    pool.loans++;
    pool.users++;
    try {
      return await use(pool);
    } finally {
      if (--pool.users === 0) {
        if (entry !== current.get(withImages) || pool.dead) void retire(pool);
        else entry.idleTimer = setTimeout(() => void retire(pool), idleMs).unref();
      }
    }
  }

  return {
    async withTab<Result>(request: TabOptions, use: (tab: Tab) => Promise<Result>): Promise<Result> {
      const { hosts, isBackground, aside = (waiting) => waiting } = request.access;
      const release = await aside(turns.take('tab', maxTabs, request.signal, { lane: hosts[0], isBackground }));
      const endTurn = (): void => {
        clearTimeout(timer);
        release();
      };
      const timer = setTimeout(endTurn, TURN_MS).unref();
      const loan = withPool(request.withImages === true, (pool) => lend(pool, options, request, use));
      return untilAborted(loan.finally(endTurn), request.signal);
    },
    async close() {
      for (const { idleTimer } of current.values()) clearTimeout(idleTimer);
      await Promise.all([...pools].map(retire));
    },
  };
}

async function lend<Result>(
  pool: Pool,
  outside: Outside,
  request: TabOptions,
  use: (tab: Tab) => Promise<Result>,
): Promise<Result> {
  const { access, signal } = request;
  const lease = pool.lease(request);
  let spoiled = true;
  try {
    const context = await lease.context;
    const page = await within(3 * TIDYING_MS, 'The browser', context.takePage(access));
    const tab = new LentTab(page, context, outside, { access, signal });
    let succeeded = false;
    try {
      const result = await whileAlive(page, signal, () => use(tab));
      succeeded = true;
      return result;
    } finally {
      // What was done by hand with no profile, such as signing in, must not show in another caller's run.
      spoiled = (tab.driven && !access.profile) || holdsCachedData(tab.traffic, page);
      await giveBack(context, page, tab, request, succeeded);
      spoiled ||= access.jar?.isEmpty() === false;
    }
  } catch (error) {
    throw pool.dead && !(error instanceof SitegraphError) && !signal.aborted ? crashed('The browser') : error;
  } finally {
    await within(TIDYING_MS, 'The browser', lease.release(spoiled)).catch(() => pool.close());
  }
}

/** `work`, unless the run is cancelled or the page dies first. */
async function whileAlive<Result>(
  { driver: { page } }: GuardedPage,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const death = new AbortController();
  const die = (): void => death.abort(crashed(`The page ${page.url()}`));
  page.once('crash', die).once('close', die);
  try {
    return await untilAborted(untilAborted(work(), signal), death.signal);
  } finally {
    page.off('crash', die).off('close', die);
  }
}

async function giveBack(
  context: Context,
  page: GuardedPage,
  tab: LentTab,
  request: TabOptions,
  succeeded: boolean,
): Promise<void> {
  const { access, signal, isolated } = request;
  const close = (): Promise<void> => within(TIDYING_MS, 'The page', page.driver.page.close()).catch(() => {});
  // Closing comes first after a cancellation, so that whoever still drives the page can click nothing more.
  if (signal.aborted) await close();
  await tab.end();
  try {
    if (access.profile) await within(TIDYING_MS, 'The page', context.keepStorage(access.profile));
    if (access.jar && succeeded)
      await within(TIDYING_MS, 'The page', context.fillJar(access.jar, page.driver.page.url()));
  } catch (error) {
    if (succeeded) throw error;
  } finally {
    if (!succeeded || tab.driven || isolated || !context.park(page)) await close();
  }
}

/** The guard cannot make the browser revalidate data from another origin, so a cache that holds some is dropped. */
function holdsCachedData(traffic: readonly Exchange[], { driver }: GuardedPage): boolean {
  const own = URL.canParse(driver.page.url()) ? `${new URL(driver.page.url()).origin}/` : '';
  return traffic.some(({ method, url, responseHeaders: headers }) => {
    if (method !== 'GET' || url.startsWith(own) || !headers['content-type']?.includes('json')) return false;
    const control = headers['cache-control'] ?? '';
    if (/no-store|no-cache|max-age=0\b/.test(control)) return false;
    return control.includes('max-age') || 'expires' in headers || 'last-modified' in headers;
  });
}

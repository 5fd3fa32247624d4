import type { BrowserContext, Browser as Chromium } from 'playwright-core';
import { stableJson } from '../../../contracts/json.js';
import type { Profile, StorageState } from '../../../contracts/profile.js';
import type { TabOptions } from '../../../contracts/tab.js';
import { isWebAddress } from '../../../contracts/url-template.js';
import type { Access, CookieJar } from '../../../contracts/web.js';
import type { Gate } from '../gate.js';
import { USER_AGENT } from '../headers.js';
import { type BrowserProxy, startProxy } from '../proxy.js';
import { Driver } from './driver.js';
import { type Doorkeeper, Guard, headersFor } from './guard.js';
import { installProbe } from './in-page/probe.js';
import { sendOnce } from './send-once.js';

/** A page's heap grows with every document that it has shown. */
const USES_OF_A_PAGE = 100;
/** A page that nobody has asked for by then is closed, since its scripts keep running. */
const PARKED_MS = 5000;
/** How long one click or fill may wait for its element. */
const ACTION_MS = 15_000;

export interface Outside {
  gate: Gate;
  http: Doorkeeper;
}

export interface GuardedPage {
  driver: Driver;
  guard: Guard;
  uses: number;
}

type Cookie = StorageState['cookies'][number];

/** Runs may share a context when this is equal: the same identity, allowed to reach the same hosts. */
export function contextKey({ access: { profile, hosts, confined, headers }, locale, timezone }: TabOptions): string {
  const identity = profile && [profile.id, profile.origin, profile.session, profile.revision];
  return stableJson([identity, hosts, confined, headers, locale, timezone]);
}

/** One identity's cookies, storage, cache and pages, behind its own proxy. */
export class Context {
  readonly proxy: BrowserProxy;
  readonly #context: BrowserContext;
  readonly #outside: Outside;
  readonly #parked = new Map<GuardedPage, NodeJS.Timeout>();
  /** The profile's cookies when they were last compared with the browser's. */
  #stored: Cookie[];

  private constructor(context: BrowserContext, proxy: BrowserProxy, outside: Outside, stored: Cookie[]) {
    this.#context = context;
    this.proxy = proxy;
    this.#outside = outside;
    this.#stored = stored;
  }

  static async open(chromium: Chromium, request: TabOptions, outside: Outside, visible: boolean): Promise<Context> {
    const { access, locale = 'en-US', timezone: timezoneId = 'UTC' } = request;
    const proxy = await startProxy(outside.gate, () => access);
    try {
      const storageState = access.profile?.storageState();
      const context = await chromium.newContext({
        proxy: { server: proxy.server, bypass: '<-loopback>' },
        storageState,
        // A worker would answer from its own cache, out of sight of the guard.
        serviceWorkers: 'block',
        ...(visible
          ? { viewport: null }
          : {
              locale,
              timezoneId,
              reducedMotion: 'reduce',
              userAgent: USER_AGENT,
              viewport: { width: 1280, height: 720 },
            }),
      });
      context.setDefaultTimeout(ACTION_MS);
      await context.addInitScript(installProbe);
      if (request.isWriting) await sendOnce(context, proxy, request.isWriting);
      const items = Object.entries(access.profile?.findings?.sessionStorage ?? {});
      if (items.length) await context.addInitScript(restoreSessionStorage, { origin: access.profile?.origin, items });
      return new Context(context, proxy, outside, storageState?.cookies ?? []);
    } catch (error) {
      await proxy.close();
      throw error;
    }
  }

  async takePage(access: Access): Promise<GuardedPage> {
    if (access.profile) await this.loadCookies(access.profile);
    if (access.jar && !access.jar.isEmpty()) await this.#context.addCookies(Object.values(access.jar.byPort).flat());
    for (const [parked, timer] of this.#parked) {
      clearTimeout(timer);
      this.#parked.delete(parked);
      if (!parked.driver.page.isClosed()) return parked;
    }
    const page = await this.#context.newPage();
    page.on('crash', () => void page.close().catch(() => {}));
    return this.guarded(await Driver.of(page), access);
  }

  async guarded(driver: Driver, access: Access): Promise<GuardedPage> {
    const guard = new Guard(driver.cdp, this.#outside.http);
    const tokens = access.profile ? headersFor(access.profile.origin, access) : {};
    await guard.start(Object.keys({ ...access.headers, ...tokens }).length > 0);
    return { driver, guard, uses: 0 };
  }

  /** Keeps a page for the next run. False if it has served long enough. */
  park(parked: GuardedPage): boolean {
    if (++parked.uses >= USES_OF_A_PAGE) return false;
    parked.guard.lend(undefined);
    parked.driver.traffic.pause();
    const close = (): void => {
      this.#parked.delete(parked);
      parked.driver.page.close().catch(() => {});
    };
    this.#parked.set(parked, setTimeout(close, PARKED_MS).unref());
    return true;
  }

  async keepStorage(profile: Profile): Promise<void> {
    await profile.keepStorageState(await this.#context.storageState());
    this.#stored = profile.storageState().cookies;
  }

  /** Hands on what the page at `url` has been given, to the next page of its list. */
  async fillJar(jar: CookieJar, url: string): Promise<void> {
    if (isWebAddress(url)) await jar.add(new URL(url), await this.#context.cookies(url));
  }

  async close(): Promise<void> {
    for (const timer of this.#parked.values()) clearTimeout(timer);
    await Promise.allSettled([this.#context.close(), this.proxy.close()]);
  }

  /** Takes over what plain HTTP has rotated, and leaves alone what another tab has been given but not yet kept. */
  async loadCookies(profile: Profile): Promise<void> {
    const place = ({ name, domain, path }: Cookie): string => `${domain} ${path} ${name}`;
    const before = new Map(this.#stored.map((cookie) => [place(cookie), cookie]));
    this.#stored = profile.storageState().cookies;
    const changed = this.#stored.filter((cookie) => before.get(place(cookie))?.value !== cookie.value);
    for (const cookie of this.#stored) before.delete(place(cookie));
    const expired = [...before.values()].map((cookie) => ({ ...cookie, expires: 1 }));
    if (changed.length || expired.length) await this.#context.addCookies([...changed, ...expired]);
  }
}

/** Runs in each new document. Playwright's storage state leaves sessionStorage out, and some sites keep their token there. */
function restoreSessionStorage({ origin, items }: { origin?: string; items: [string, string][] }): void {
  if (location.origin !== origin || sessionStorage.length) return;
  for (const [name, value] of items) sessionStorage.setItem(name, value);
}

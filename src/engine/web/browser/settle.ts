import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame } from 'playwright-core';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Ready } from '../../../contracts/tab.js';
import type { Driver } from './driver.js';
import { isNavigation, within } from './errors.js';
import { type Pulse, takePulse } from './in-page/probe.js';
import type { Pending } from './traffic.js';

/** How long each sign of loading is believed. A long poll or an analytics timer looks just like data on its way. */
interface Patience {
  /** The longest delay of a timer that is waited for. */
  timerMs: number;
  /** For timers in all, and for a document that keeps changing, counted from the last reply. */
  restlessMs: number;
  ownRequestMs: number;
  otherRequestMs: number;
  socketMs: number;
  /** For a page that says it is loading while nothing else suggests so. */
  signMs: number;
  /** How long nothing at all must happen. */
  quietMs: number;
}

export const PATIENCE = {
  /** The data seems to be there, but it could be a placeholder. */
  ready: {
    timerMs: 1000,
    restlessMs: 2000,
    ownRequestMs: 5000,
    otherRequestMs: 1500,
    socketMs: 300,
    signMs: 0,
    quietMs: 0,
  },
  /** Nobody has said what to wait for. */
  unknown: {
    timerMs: 2000,
    restlessMs: 3000,
    ownRequestMs: 10_000,
    otherRequestMs: 3000,
    socketMs: 1000,
    signMs: 1500,
    quietMs: 100,
  },
  /** What is wanted is not there, or the page says that it is loading. */
  missing: {
    timerMs: 5000,
    restlessMs: 6000,
    ownRequestMs: 20_000,
    otherRequestMs: 8000,
    socketMs: 3000,
    signMs: 2000,
    quietMs: 400,
  },
} as const satisfies Record<string, Patience>;

/** No wait outlasts this, whatever the page does. */
const LONGEST_WAIT_MS = 25_000;
const FRAME_ANSWER_MS = 3000;

/** One wait for a page, in looks that grow further apart. */
export class Watch {
  readonly #driver: Driver;
  readonly #start = Date.now();
  #pulse: Pulse = { version: '', parsing: true, timerMs: -1, saysLoading: false };
  #changedAt = this.#start;
  #steady = false;
  #lookedAt = 0;

  constructor(driver: Driver) {
    this.#driver = driver;
  }

  get version(): string {
    return this.#pulse.version;
  }

  get saysLoading(): boolean {
    return this.#pulse.saysLoading;
  }

  get overdue(): boolean {
    const { traffic, page } = this.#driver;
    // A document that has broken off is parsing for good.
    const isBroken = this.#pulse.parsing && traffic.lossIn(page.mainFrame()) !== undefined;
    return isBroken || Date.now() - this.#start > LONGEST_WAIT_MS;
  }

  async look(): Promise<void> {
    const waited = Date.now() - this.#start;
    // A look that only confirms the last one needs no pause: the page drains its queue before it answers.
    const confirming =
      !this.#steady && this.#pulse.timerMs !== 0 && !this.#driver.traffic.pending().length && waited < 500;
    if (this.#lookedAt && !confirming) await sleep(Math.min(100, 10 + waited / 10));
    // Asking the page costs more than asking its traffic, and no answer would end the wait yet.
    while (this.#awaited(PATIENCE.ready).length && Date.now() - this.#start < waited + 500) await sleep(10);
    this.#lookedAt = Date.now();
    const pulse = await pulseOf(this.#driver);
    this.#steady = pulse.version === this.#pulse.version;
    if (!this.#steady) this.#changedAt = Date.now();
    this.#pulse = pulse;
  }

  /** Nothing that `patience` still believes in was going on at the last look. */
  isCalm(wanted: Patience): boolean {
    const { parsing, timerMs, saysLoading } = this.#pulse;
    const patience = saysLoading ? { ...PATIENCE.missing, quietMs: wanted.quietMs } : wanted;
    const { lastActivity } = this.#driver.traffic;
    if (parsing || this.#awaited(patience).length || lastActivity >= this.#lookedAt) return false;
    const sinceReply =
      this.#lookedAt - Math.max(this.#start, Math.min(lastActivity, this.#start + patience.ownRequestMs));
    if (sinceReply > patience.restlessMs) return true;
    const stillMs = Date.now() - Math.max(this.#changedAt, lastActivity);
    const timerDue = timerMs >= 0 && timerMs <= patience.timerMs;
    return this.#steady && !timerDue && stillMs >= (saysLoading ? patience.signMs : patience.quietMs);
  }

  /** The page's own requests that were given up on. */
  unfinished(): string[] {
    const own = this.#driver.traffic.pending().filter((pending) => !pending.open && this.#isOwn(pending));
    return own.map(({ url }) => url);
  }

  #awaited(patience: Patience): Pending[] {
    return this.#driver.traffic.pending().filter((pending) => {
      const requestMs = this.#isOwn(pending) ? patience.ownRequestMs : patience.otherRequestMs;
      return Date.now() - pending.since < (pending.open ? patience.socketMs : requestMs);
    });
  }

  #isOwn({ url }: Pending): boolean {
    return isSameSite(url, this.#driver.page.url());
  }
}

/** By the last two labels of the host. A wrong guess costs only a longer wait. */
export function isSameSite(a: string, b: string): boolean {
  const site = (url: string): string => (URL.canParse(url) ? new URL(url).hostname.split('.').slice(-2).join('.') : '');
  return site(a) === site(b);
}

export async function settle(driver: Driver, ready?: Ready): Promise<Snapshot> {
  const watch = new Watch(driver);
  let last: { version: string; exchanges: number; snapshot: Snapshot; accepted: boolean } | undefined;
  for (;;) {
    await watch.look();
    const { version, overdue } = watch;
    if (!overdue && !watch.isCalm(ready ? PATIENCE.ready : PATIENCE.unknown)) continue;
    const exchanges = driver.traffic.exchanges.length;
    if (last?.version !== version || last.exchanges !== exchanges) {
      const snapshot = await driver.snapshot();
      last = { version, exchanges, snapshot, accepted: (await ready?.(snapshot)) ?? true };
    }
    if (last.accepted || overdue || watch.isCalm(PATIENCE.missing))
      return warned(watch.saysLoading ? { ...last.snapshot, saysLoading: true } : last.snapshot, watch.unfinished());
  }
}

/** Waits for what an action has set going. */
export async function calm(driver: Driver): Promise<void> {
  const watch = new Watch(driver);
  do await watch.look();
  while (!watch.overdue && !watch.isCalm(PATIENCE.ready));
}

function warned(snapshot: Snapshot, [url]: string[]): Snapshot {
  if (!url) return snapshot;
  const warning = { code: 'STILL_LOADING', message: `${snapshot.url} was still waiting for ${url.split('?')[0]}.` };
  return { ...snapshot, warnings: [...(snapshot.warnings ?? []), warning] };
}

/** The pulse of the page and its frames as one. Only the site's own frames are trusted about timers and signs. */
async function pulseOf(driver: Driver): Promise<Pulse> {
  const { page } = driver;
  const own = (frame: Frame): boolean => frame.url().startsWith('about:') || isSameSite(frame.url(), page.url());
  const frames = page.frames().filter((frame) => frame.parentFrame() && frame.url() && own(frame));
  try {
    const answers = await Promise.all([
      driver.call(takePulse, undefined),
      ...frames.map((frame) => within(FRAME_ANSWER_MS, 'A frame', frame.evaluate(takePulse)).catch(() => [])),
    ]);
    const pulses = answers.flat();
    const timers = pulses.map((pulse) => pulse.timerMs).filter((delay) => delay >= 0);
    return {
      version: `${pulses.map(({ version }) => version)} ${page.frames().length}`,
      parsing: answers[0].parsing,
      timerMs: timers.length ? Math.min(...timers) : -1,
      saysLoading: pulses.some(({ saysLoading }) => saysLoading),
    };
  } catch (error) {
    if (!isNavigation(error)) throw error;
    return { version: '', parsing: true, timerMs: 0, saysLoading: false };
  }
}

import { LRUCache } from 'lru-cache';
import type { Pacer } from '../../contracts/coordination.js';
import { SitegraphError } from '../../contracts/failure.js';
import { createSlots } from '../../contracts/slots.js';
import type { HeaderMap } from '../../contracts/snapshot.js';
import type { Pacing } from '../../contracts/web.js';
import { classifyHostname } from './address.js';
import { retryAfterMs } from './status.js';
import { sleep } from './waiting.js';

const DEFAULTS = { rate: 1, fetchRate: 5, concurrency: 4 } as const;
const RUN_BURST = 5;

const PAUSE_MS = {
  /** After a 429 that names no delay. */
  unstated: 1000,
  /** A fetch sits out a pause up to this long; past it, failing at once serves the caller better. */
  waitedOut: 30_000,
  longest: 3_600_000,
} as const;

export interface Pace {
  /** Waits for the host's next run start. */
  admitRun(url: string, pacing: Pacing | undefined, signal: AbortSignal, isBackground?: boolean): Promise<void>;
  /** Waits for a free connection and the host's next fetch. Call the result, once, when the fetch has ended. */
  admitFetch(url: URL, pacing: FetchPacing, signal: AbortSignal): Promise<() => void>;
  /** Holds back the whole host when a reply says that we are too fast. */
  heed(url: string, status: number, headers: HeaderMap): Promise<void>;
}

export interface FetchPacing extends Pacing {
  /** From robots.txt, in seconds. It can only slow us down. */
  crawlDelay?: number;
  isBackground?: boolean;
}

/** A source's own pacing comes before the gateway's, which comes before the defaults. */
export function createPace(settings: Pacing, pacer: Pacer): Pace {
  const slots = createSlots();
  /** When each lane's reserved turn comes, by `performance.now()`. */
  const reserved = new LRUCache<string, number>({ max: 10_000 });

  function rateOf(kind: 'rate' | 'fetchRate', url: URL, pacing: Pacing | undefined): number {
    return pacing?.[kind] ?? settings[kind] ?? (classifyHostname(url.hostname) === 'loopback' ? 0 : DEFAULTS[kind]);
  }

  /** True when there was a pause to sit out. */
  async function sitOutPause(host: string, signal: AbortSignal): Promise<boolean> {
    const left = Math.ceil(await pacer.reserve(`pause:${host}`, 0, 1));
    if (left > PAUSE_MS.waitedOut) {
      throw new SitegraphError('RATE_LIMITED', `${host} asked us to wait, and ${Math.ceil(left / 1000)} s remain.`, {
        hint: 'Try again then, and lower --fetch-rate if it recurs.',
        retryAfterMs: left,
      });
    }
    await sleep(left, signal);
    return left > 0;
  }

  /** Only the first in line reserves a turn, and leaves it to the next if cancelled. So the line can still be reordered. */
  async function takeTurn(
    lane: string,
    perSecond: number,
    burst: number,
    signal: AbortSignal,
    isBackground?: boolean,
  ): Promise<void> {
    if (perSecond <= 0) return;
    const leave = await slots.take(lane, 1, signal, { isBackground });
    try {
      const left = (reserved.get(lane) ?? 0) - performance.now();
      const waitMs = left > 0 ? left : await pacer.reserve(lane, perSecond, burst);
      reserved.set(lane, performance.now() + waitMs);
      await sleep(waitMs, signal);
      reserved.delete(lane);
    } finally {
      leave();
    }
  }

  async function awaitTurn(
    host: string,
    perSecond: number,
    signal: AbortSignal,
    isBackground?: boolean,
  ): Promise<void> {
    // A turn that fell within a pause is void, or all who waited would leave together at its end.
    do {
      await takeTurn(`fetch:${host}`, perSecond, 1, signal, isBackground);
    } while (await sitOutPause(host, signal));
  }

  return {
    async admitRun(address, pacing, signal, isBackground) {
      signal.throwIfAborted();
      if (!URL.canParse(address)) return;
      const url = new URL(address);
      await takeTurn(`run:${url.host}`, rateOf('rate', url, pacing), RUN_BURST, signal, isBackground);
    },
    async admitFetch(url, pacing, signal) {
      const limit = pacing.concurrency ?? settings.concurrency ?? DEFAULTS.concurrency;
      const { isBackground } = pacing;
      const release = await slots.take(`connections:${url.host}`, limit || Number.POSITIVE_INFINITY, signal, {
        isBackground,
      });
      const rate = rateOf('fetchRate', url, pacing);
      const perSecond = pacing.crawlDelay ? Math.min(rate || Number.POSITIVE_INFINITY, 1 / pacing.crawlDelay) : rate;
      try {
        await awaitTurn(url.host, perSecond, signal, isBackground);
        return release;
      } catch (error) {
        release();
        throw error;
      }
    },
    async heed(url, status, headers) {
      if (status !== 429) return;
      const ms = retryAfterMs(headers, Date.now()) ?? PAUSE_MS.unstated;
      if (ms > 0) await pacer.pause(`pause:${new URL(url).host}`, Math.min(ms, PAUSE_MS.longest));
    },
  };
}

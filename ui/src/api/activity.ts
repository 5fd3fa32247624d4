import { useSyncExternalStore } from 'react';
import { graphql } from '../generated/gql.js';
import { subscribe } from './client.js';

const Activity = graphql(`subscription Activity { activity { seq } }`);

/** A burst of events is one change. */
const GATHER_MS = 400;
/** A cache hit, or a decision made elsewhere, is no event. */
const POLL_MS = 10_000;
/** A source's health and cost are stored this soon after a run, by the machine that ran it. */
const SETTLE_MS = 2500;
export const RECONNECT_MS = 2000;

let state = { changes: 0, isOffline: false };
let gathering: number | undefined;
let settling: number | undefined;
const listeners = new Set<() => void>();

function update(change: Partial<typeof state>): void {
  state = { ...state, ...change };
  for (const listener of listeners) listener();
}

/** Makes every live query ask again. */
export function announceChange(): void {
  clearTimeout(gathering);
  gathering = undefined;
  update({ changes: state.changes + 1 });
}

function listen(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useActivity(): typeof state {
  return useSyncExternalStore(listen, () => state);
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

async function follow(signal: AbortSignal): Promise<void> {
  const polling = setInterval(announceChange, POLL_MS);
  signal.addEventListener('abort', () => clearInterval(polling));
  while (!signal.aborted) {
    try {
      for await (const events of subscribe(Activity, {}, signal)) {
        if (state.isOffline) update({ isOffline: false, changes: state.changes + 1 });
        if (!events.length) continue;
        gathering ??= setTimeout(announceChange, GATHER_MS);
        clearTimeout(settling);
        settling = setTimeout(announceChange, SETTLE_MS);
      }
    } catch {
      if (!signal.aborted) update({ isOffline: true });
    }
    await pause(RECONNECT_MS);
  }
}

/** Follows the gateway's runs while the page is in view: a browser allows only six connections over all its tabs. */
export function followActivity(): () => void {
  let stop = new AbortController();
  function restart(event?: Event): void {
    stop.abort();
    stop = new AbortController();
    if (document.hidden) return;
    if (event) announceChange();
    void follow(stop.signal);
  }
  restart();
  document.addEventListener('visibilitychange', restart);
  return () => {
    stop.abort();
    document.removeEventListener('visibilitychange', restart);
  };
}

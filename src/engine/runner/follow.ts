import { Repeater } from '@repeaterjs/repeater';
import { type Announcement, EVENTS_CHANNEL, type RunEvent, UNSTORED_CHANNEL } from '../../contracts/events.js';
import { type Failure, SitegraphError } from '../../contracts/failure.js';
import { covers } from '../../contracts/grant.js';
import { hasEnded } from '../../contracts/run.js';
import type { ActivityFilter } from '../../contracts/services.js';
import type { FullDeps } from '../run/deps.js';

/** A wake-up can be lost, and another process that shares the store sends none. */
const POLL_MS = 500;
const REPLAYED_RUNS = 1000;

/** A run's events after `after`, from the store, until it ends. The bus only says when to look. */
export function followRun({ store, bus }: FullDeps, id: string, after: number): AsyncIterableIterator<RunEvent> {
  return new Repeater<RunEvent>(async (push, stop) => {
    let [seq, open, wake] = [after, true, (): void => {}];
    const poll = setInterval(() => wake(), POLL_MS);
    const unsubscribe = bus.subscribe(
      EVENTS_CHANNEL,
      (message) => (message as unknown as Announcement).runId === id && wake(),
    );
    const stopListening = bus.subscribe(UNSTORED_CHANNEL, (message) => {
      const { runId, ...failure } = message as unknown as Failure & { runId: string };
      if (runId === id) stop(SitegraphError.from(failure));
    });
    void stop.then(() => {
      open = false;
      clearInterval(poll);
      unsubscribe();
      stopListening();
      wake();
    });
    while (open) {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      // The status is read first: if the run had ended by then, these events are its last.
      const run = await store.runs.get(id);
      for (const event of await store.runs.events(id, seq)) {
        seq = event.seq;
        await push(event);
      }
      if (!run || hasEnded(run.status)) stop();
      await woken;
    }
  });
}

/** The events of all runs that match, as they happen, after a replay of those that the filter reaches back to. */
export function followActivity(
  { store, bus }: FullDeps,
  { source, tag, since, grant }: ActivityFilter,
): AsyncIterableIterator<RunEvent> {
  return new Repeater<RunEvent>(async (push, stop) => {
    const replayed = new Map<string, number>();
    const send = (events: RunEvent[]): void => {
      try {
        for (const event of events) if (event.seq > (replayed.get(event.runId) ?? 0)) void push(event);
      } catch {
        const hint = 'Read faster, or subscribe again with since.';
        stop(new SitegraphError('TOO_LARGE', 'This subscriber is over 1,000 events behind.', { hint }));
      }
    };
    let held: RunEvent[] | undefined = [];
    const unsubscribe = bus.subscribe(EVENTS_CHANNEL, (message) => {
      const run = message as unknown as Announcement;
      if ((source ?? run.source) !== run.source || (tag ?? run.tag) !== run.tag || (grant && !covers(grant, run)))
        return;
      if (held) held.push(...run.events);
      else send(run.events);
    });
    void stop.then(unsubscribe);

    const runs =
      tag === undefined && since === undefined
        ? []
        : await store.runs.list({ source, tag, grant, limit: REPLAYED_RUNS, isBrief: true });
    for (const run of runs
      .reverse()
      .filter(({ finishedAt }) => (finishedAt ?? Number.POSITIVE_INFINITY) >= (since ?? 0))) {
      for (const event of await store.runs.events(run.id, 0)) {
        replayed.set(run.id, event.seq);
        if (event.at >= (since ?? 0)) await push(event);
      }
    }
    send(held);
    held = undefined;
  });
}

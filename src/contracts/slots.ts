import { entryOf } from './entry-of.js';

/** Where a waiter stands in a line. */
export interface Place {
  /** Lanes, such as hosts, are served in rotation. Within one it is first come, first served. */
  lane?: string;
  /** No caller's query waits for it, so those that one does wait for go first. */
  isBackground?: boolean;
  /** How much of the limit it takes: 1 unless given. One that is larger than the limit goes alone. */
  size?: number;
}

/** Lets go of a slot. Calling it again does nothing. */
export type Release = () => void;

export interface Slots {
  /** Waits until there is room under `limit` among the holders of `name`. Rejects with the signal's reason. */
  take(name: string, limit: number, signal?: AbortSignal, place?: Place): Promise<Release>;
  /** Takes a slot now, even past the limit. */
  seize(name: string): Release;
}

interface Waiter {
  limit: number;
  size: number;
  start(): void;
}
type Lanes = Map<string, Set<Waiter>>;

interface Line {
  held: number;
  foreground: Lanes;
  background: Lanes;
  /** How many have gone first since a background waiter last went. */
  overtaken: number;
}

/** After so many, one background waiter goes, or steady queries would stop a sync for good. */
const MOST_OVERTAKING = 8;

export function createSlots(): Slots {
  const lines = new Map<string, Line>();
  const lineOf = (name: string): Line =>
    entryOf(lines, name, () => ({ held: 0, foreground: new Map(), background: new Map(), overtaken: 0 }));
  const fits = ({ held }: Line, limit: number, size: number): boolean => held === 0 || held + size <= limit;

  function hold(name: string, line: Line, size: number): Release {
    let own = size;
    line.held += own;
    return () => {
      if (!own) return;
      line.held -= own;
      own = 0;
      advance(name, line);
    };
  }

  function advance(name: string, line: Line): void {
    const { foreground, background } = line;
    while (foreground.size || background.size) {
      const isOwed = background.size > 0 && line.overtaken >= MOST_OVERTAKING;
      const lanes = foreground.size && !isOwed ? foreground : background;
      const [lane, waiters] = lanes.entries().next().value as [string, Set<Waiter>];
      const waiter = waiters.values().next().value as Waiter;
      if (!fits(line, waiter.limit, waiter.size)) return;
      line.overtaken = lanes === foreground && background.size ? line.overtaken + 1 : 0;
      waiters.delete(waiter);
      lanes.delete(lane);
      if (waiters.size) lanes.set(lane, waiters);
      waiter.start();
    }
    if (line.held === 0) lines.delete(name);
  }

  return {
    seize: (name) => hold(name, lineOf(name), 1),
    take: (name, limit, signal, { lane = '', isBackground, size = 1 } = {}) =>
      new Promise((resolve, reject) => {
        signal?.throwIfAborted();
        const line = lineOf(name);
        if (!line.foreground.size && !line.background.size && fits(line, limit, size))
          return resolve(hold(name, line, size));
        const lanes = isBackground ? line.background : line.foreground;
        const waiters = entryOf(lanes, lane, () => new Set<Waiter>());
        const leave = (): void => {
          waiters.delete(waiter);
          if (!waiters.size) lanes.delete(lane);
          reject(signal?.reason);
          advance(name, line);
        };
        const start = (): void => {
          signal?.removeEventListener('abort', leave);
          resolve(hold(name, line, size));
        };
        const waiter = { limit, size, start };
        signal?.addEventListener('abort', leave, { once: true });
        waiters.add(waiter);
        advance(name, line);
      }),
  };
}

import { entryOf } from '../../contracts/entry-of.js';

/** Settles as `promise` does, or rejects with the signal's reason. The work itself goes on, for others who share it. */
export function untilAborted<Value>(promise: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort, { once: true });
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Rejects with the signal's own reason, which Node's timers would wrap. */
export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  if (ms <= 0) return;
  let timer: NodeJS.Timeout | undefined;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, Math.ceil(ms));
  });
  await (signal ? untilAborted(elapsed, signal) : elapsed).finally(() => clearTimeout(timer));
}

export interface Slots {
  /** Waits until fewer than `limit` hold `name`, first come first served. Returns the way to let go. */
  take(name: string, limit: number, signal: AbortSignal): Promise<() => void>;
}

export function createSlots(): Slots {
  const lines = new Map<string, { held: number; waiting: Set<{ limit: number; start(): void }> }>();

  function advance(name: string): void {
    const line = lines.get(name);
    if (!line) return;
    for (const waiter of line.waiting) {
      if (line.held >= waiter.limit) break;
      line.waiting.delete(waiter);
      line.held++;
      waiter.start();
    }
    if (line.held === 0) lines.delete(name);
  }

  return {
    take: (name, limit, signal) =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted();
        const line = entryOf(lines, name, () => ({ held: 0, waiting: new Set() }));
        const release = (): void => {
          line.held--;
          advance(name);
        };
        if (line.held < limit && line.waiting.size === 0) {
          line.held++;
          return resolve(release);
        }
        const leave = (): void => {
          line.waiting.delete(waiter);
          reject(signal.reason);
          advance(name);
        };
        const start = (): void => {
          signal.removeEventListener('abort', leave);
          resolve(release);
        };
        const waiter = { limit, start };
        signal.addEventListener('abort', leave, { once: true });
        line.waiting.add(waiter);
      }),
  };
}

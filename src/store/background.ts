/** Writes that come within this time are made once. */
const BATCH_MS = 2000;

export interface Background {
  /** Stores something soon. Of the writes that are waiting under one name, only the last is made. */
  save(name: string, write: () => Promise<unknown>): void;
  /** Starts work that no reply waits for. Its signal aborts when the gateway closes. */
  start(work: (signal: AbortSignal) => Promise<unknown>): void;
  /** Makes the waiting writes now. */
  flush(): Promise<void>;
  /** Waits for the work that has started, and for all writes. */
  drain(): Promise<void>;
  close(): Promise<void>;
}

export function createBackground(report: (error: unknown) => void): Background {
  const waiting = new Map<string, () => Promise<unknown>>();
  const working = new Set<Promise<unknown>>();
  const closing = new AbortController();
  let writing = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;

  function flush(): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    const writes = [...waiting.values()];
    waiting.clear();
    writing = writing.then(async () => {
      for (const write of writes) await write().catch(report);
    });
    return writing;
  }

  async function drain(): Promise<void> {
    await Promise.all(working);
    await flush();
  }

  return {
    save(name, write) {
      if (closing.signal.aborted) return;
      waiting.set(name, write);
      timer ??= setTimeout(flush, BATCH_MS).unref();
    },
    start(work) {
      if (closing.signal.aborted) return;
      const done: Promise<unknown> = work(closing.signal)
        .catch(report)
        .finally(() => working.delete(done));
      working.add(done);
    },
    flush,
    drain,
    close() {
      closing.abort();
      return drain();
    },
  };
}

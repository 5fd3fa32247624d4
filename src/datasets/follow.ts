import { Repeater } from '@repeaterjs/repeater';
import type { Bus } from '../contracts/coordination.js';
import type { Change, Dataset, DatasetReads } from '../contracts/dataset.js';

/** Carries a dataset's name when it has new changes, or has been saved or removed. */
export const DATASETS_CHANNEL = 'datasets';
/** A wake-up can be lost, and another process that shares only the store sends none. */
export const POLL_MS = 500;
const PAGE = 100;

/** A dataset's changes, from the store and at the subscriber's own pace. The bus only says when to look. */
export function followChanges(
  store: DatasetReads,
  bus: Bus,
  { name, id }: Dataset,
  after: number,
  closing: AbortSignal,
): AsyncIterableIterator<Change> {
  return new Repeater<Change>(async (push, stop) => {
    let [seq, open, wake] = [after, true, (): void => {}];
    const poll = setInterval(() => wake(), POLL_MS);
    const unsubscribe = bus.subscribe(DATASETS_CHANNEL, (changed) => changed === name && wake());
    void stop.then(() => {
      open = false;
      clearInterval(poll);
      unsubscribe();
      wake();
    });
    while (open && !closing.aborted) {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const dataset = await store.get(name);
      if (dataset?.id !== id) break;
      const changes = dataset.seq > seq ? await store.changes(dataset, seq, PAGE) : [];
      for (const change of changes) await push(change);
      seq = changes.at(-1)?.seq ?? seq;
      if (!changes.length) await woken;
    }
    stop();
  });
}

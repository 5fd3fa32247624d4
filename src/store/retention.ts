import type { Settings } from '../contracts/settings.js';
import type { Store } from '../contracts/store.js';

const DAY_MS = 86_400_000;
const EVERY_MS = 10_000;

type Retention = Pick<Settings, 'keepDays' | 'keepRuns' | 'maxStoreMb'>;

/** Deletes the oldest ended runs, by age, number and size, now and from here on. Returns the way to stop. */
export async function startRetention(
  store: Store,
  retention: Retention,
  report: (error: unknown) => void,
): Promise<() => Promise<void>> {
  let pruning = prune(store, retention).catch(report);
  await pruning;
  const timer = setInterval(() => {
    pruning = pruning.then(() => prune(store, retention)).catch(report);
  }, EVERY_MS).unref();
  return () => {
    clearInterval(timer);
    return pruning;
  };
}

async function prune({ runs, usedBytes }: Store, { keepDays, keepRuns, maxStoreMb }: Retention): Promise<void> {
  await runs.prune({ before: Date.now() - keepDays * DAY_MS, keep: keepRuns });
  const isFull = (): boolean => (usedBytes?.() ?? 0) > maxStoreMb * 2 ** 20;
  if (!isFull()) return;
  for (let keep = await runs.count(); keep > 1 && isFull(); ) {
    keep = Math.floor(keep * 0.8);
    await runs.prune({ before: 0, keep: Math.max(keep, 1) });
  }
}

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
  const isFull = fullness(store, retention.maxStoreMb * 2 ** 20);
  let pruning = prune(store, retention, isFull).catch(report);
  await pruning;
  const timer = setInterval(() => {
    pruning = pruning.then(() => prune(store, retention, isFull)).catch(report);
  }, EVERY_MS).unref();
  return () => {
    clearInterval(timer);
    return pruning;
  };
}

/** Datasets do not count, or a large one would leave room for no run. Measuring them reads them whole, so it is seldom done. */
function fullness({ usedBytes, datasetBytes }: Store, maxBytes: number): () => boolean {
  let measured = { used: 0, datasets: 0 };
  return () => {
    const used = usedBytes?.() ?? 0;
    if (used > maxBytes && Math.abs(used - measured.used) > maxBytes / 10)
      measured = { used, datasets: datasetBytes?.() ?? 0 };
    return used - measured.datasets > maxBytes;
  };
}

async function prune({ runs }: Store, { keepDays, keepRuns }: Retention, isFull: () => boolean): Promise<void> {
  await runs.prune({ before: Date.now() - keepDays * DAY_MS, keep: keepRuns });
  if (!isFull()) return;
  for (let keep = await runs.count(); keep > 1 && isFull(); ) {
    keep = Math.floor(keep * 0.8);
    await runs.prune({ before: 0, keep: Math.max(keep, 1) });
  }
}

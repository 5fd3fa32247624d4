import { z } from 'zod';
import type { FieldResults } from '../../contracts/reading.js';
import type { Tier } from '../../contracts/tier.js';
import { collection } from '../../store/collection.js';
import { shared } from '../run/deps.js';
import type { Job } from '../run/job.js';

/** Stands for a list's rows among the names of fields. */
export const ROWS = '*';
/** After this long, a page that needed the browser is tried without it again. */
const RECHECK_MS = 3_600_000;

/** By field: whether its value was last found on the static page or the rendered one, and since when that is known. */
const Route = z.record(z.string(), z.object({ rendered: z.boolean(), at: z.number() }));
type Route = z.infer<typeof Route>;

const routesOf = shared(({ store }) => ({
  stored: collection(store.records, { name: 'routes', schema: Route }),
  loaded: new Map<string, Promise<Route>>(),
}));

function keyOf({ source, operation }: Job): string {
  return `${source.name}/${operation.name}/${operation.contract}`;
}

/** What has worked for this operation before. */
export function routeOf(job: Job): Promise<Route> {
  const { stored, loaded } = routesOf(job.run.deps);
  const key = keyOf(job);
  if (!loaded.has(key))
    loaded.set(
      key,
      stored.get(key).then(
        (route) => route ?? {},
        () => ({}),
      ),
    );
  return loaded.get(key) as Promise<Route>;
}

/** Whether all of these were lately found on the rendered page alone, so that the static one is not worth a fetch. */
export async function needsBrowser(job: Job, names: string[]): Promise<boolean> {
  const route = await routeOf(job);
  const since = job.run.deps.clock() - RECHECK_MS;
  return (
    names.some((name) => route[name]?.rendered && route[name].at > since) &&
    !names.some((name) => route[name]?.rendered === false)
  );
}

export function rememberTiers(job: Job, results: FieldResults): Promise<void> {
  // An empty array may mean only that nothing matched.
  const found = Object.entries(results).flatMap(([name, result]): [string, Tier][] =>
    result.state === 'found' && result.from.locator && String(result.value) !== '' ? [[name, result.from.tier]] : [],
  );
  return remember(job, found);
}

export function rememberRows(job: Job, tier: Tier): Promise<void> {
  // A scrolling list goes on in the browser even when its first rows are static.
  return remember(job, job.load.cursor?.skip === undefined ? [[ROWS, tier]] : []);
}

async function remember(job: Job, found: [string, Tier][]): Promise<void> {
  const { clock, report } = job.run.deps;
  const route = await routeOf(job);
  const news = found.filter(([name, tier]) => {
    const known = route[name];
    if (tier === 'HTML') return known?.rendered !== false;
    return tier === 'BROWSER' && !(known?.rendered && known.at > clock() - RECHECK_MS);
  });
  if (!news.length) return;
  for (const [name, tier] of news) route[name] = { rendered: tier === 'BROWSER', at: clock() };
  await routesOf(job.run.deps).stored.put(keyOf(job), route).catch(report);
}

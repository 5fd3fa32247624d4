import type { Tier } from '../../contracts/tier.js';
import type { Plan } from '../reach/plan.js';

/** After this long, a page that needed the browser is tried without it again. */
const RECHECK_MS = 3_600_000;

/** Whether all of these were lately found on the rendered page alone, so that the static one is not worth a fetch. */
export function isRoutedToBrowser({ job, notes: { route } }: Plan, names: string[]): boolean {
  const since = job.run.deps.clock() - RECHECK_MS;
  return (
    names.some((name) => route[name]?.rendered && route[name].at > since) &&
    !names.some((name) => route[name]?.rendered === false)
  );
}

/** Notes the tier that gave each field, or for ROWS a list. */
export function noteRoute({ job, notes: { route } }: Plan, found: [string, Tier][]): void {
  const { clock, background, knowledge } = job.run.deps;
  const news = found.filter(([name, tier]) => {
    const known = route[name];
    if (tier === 'HTML') return known?.rendered !== false;
    return tier === 'BROWSER' && !(known?.rendered && known.at > clock() - RECHECK_MS);
  });
  if (!news.length) return;
  const added = Object.fromEntries(news.map(([name, tier]) => [name, { rendered: tier === 'BROWSER', at: clock() }]));
  // The other jobs of a batch hold these same notes, and so need not store the news again.
  Object.assign(route, added);
  background.start(() => knowledge.layers.note(job, (notes) => ({ route: { ...notes.route, ...added } })));
}

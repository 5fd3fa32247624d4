import { z } from 'zod';
import { entryOf } from '../../contracts/entry-of.js';
import { SELECTOR_ACTIONS, type SelectorAction, type SelectorHealth, type Site } from '../../contracts/knowledge.js';
import { backgroundOf } from '../../store/background.js';
import { collection } from '../../store/collection.js';
import { type FullDeps, shared } from '../run/deps.js';
import type { Run } from '../run/run.js';
import { siteKey, siteOf } from './site.js';

const FRAGILE = { uses: 5, share: 0.3 } as const;
/** For each site. The least lately used go first. */
const MOST_SELECTORS = 500;

const Count = z.object({
  selector: z.string(),
  action: z.enum(SELECTOR_ACTIONS),
  successes: z.int(),
  failures: z.int(),
});
type Count = z.infer<typeof Count>;
type Counts = Map<string, Count>;

export interface Use {
  origin: string;
  selector: string;
  action: SelectorAction;
  ok: boolean;
  /** The field that it read. */
  field?: string;
}

interface Tally {
  /** All that is known: what was stored when it was last looked at, and what has been counted since. */
  known: Counts;
  unsaved: Counts;
  loaded: Promise<void>;
}

const healthOf = shared(({ store }) => ({
  stored: collection(store.records, { name: 'selector-health', schema: z.array(Count) }),
  tallies: new Map<string, Tally>(),
}));

/** Counts one use of a selector, and warns the run if it is fragile. It is counted in memory, and stored in batches. */
export function countUse(run: Run, { origin, selector, action, ok, field }: Use): void {
  const { deps } = run;
  const key = siteKey(siteOf(run, origin));
  const tally = tallyOf(deps, key);
  const use = { selector, action, successes: Number(ok), failures: Number(!ok) };
  if (!tally.unsaved.size) backgroundOf(deps).save(`health ${key}`, () => save(deps, key, tally));
  add(tally.unsaved, use);
  const count = add(tally.known, use);
  if (!isFragile(count) || run.state.warnings.some(({ message }) => message.startsWith(`${selector} has failed`)))
    return;
  const message = `${selector} has failed in ${count.failures} of ${count.failures + count.successes} uses on ${origin}.`;
  run.warn({ code: 'FRAGILE_SELECTOR', message, field });
}

/** Resolves once the counts of earlier processes are known, so that the first use can already warn. */
export function loadHealth(run: Run, origin: string): Promise<void> {
  return tallyOf(run.deps, siteKey(siteOf(run, origin))).loaded;
}

/** The fragile first. */
export async function selectorHealth(deps: FullDeps, site: Site): Promise<SelectorHealth[]> {
  await backgroundOf(deps).flush();
  const counts = (await healthOf(deps).stored.get(siteKey(site))) ?? [];
  return counts
    .map((count) => ({ ...count, fragile: isFragile(count) }))
    .sort((a, b) => Number(b.fragile) - Number(a.fragile) || a.selector.localeCompare(b.selector));
}

function isFragile({ successes, failures }: Count): boolean {
  return successes + failures >= FRAGILE.uses && failures / (successes + failures) > FRAGILE.share;
}

function tallyOf(deps: FullDeps, key: string): Tally {
  const { stored, tallies } = healthOf(deps);
  return entryOf(tallies, key, () => {
    const known: Counts = new Map();
    const loaded = stored.get(key).then((counts = []) => {
      for (const count of counts) add(known, count);
    }, deps.report);
    return { known, unsaved: new Map(), loaded };
  });
}

function add(counts: Counts, more: Count): Count {
  const count = entryOf(counts, `${more.action} ${more.selector}`, () => ({ ...more, successes: 0, failures: 0 }));
  count.successes += more.successes;
  count.failures += more.failures;
  return count;
}

/** It adds to what is stored, since other processes count too. */
async function save(deps: FullDeps, key: string, tally: Tally): Promise<void> {
  await tally.loaded;
  const news = deps.credentials.redact([...tally.unsaved.values()]);
  tally.unsaved = new Map();
  const counts = await healthOf(deps).stored.update(key, (old = []) => {
    const isUsed = ({ selector }: Count): number => Number(news.some((each) => each.selector === selector));
    return [...summed([...old, ...news]).values()].sort((a, b) => isUsed(b) - isUsed(a)).slice(0, MOST_SELECTORS);
  });
  tally.known = summed([...counts, ...tally.unsaved.values()]);
}

function summed(counts: Count[]): Counts {
  const sums: Counts = new Map();
  for (const count of counts) add(sums, count);
  return sums;
}

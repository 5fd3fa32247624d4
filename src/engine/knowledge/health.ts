import { z } from 'zod';
import { entryOf } from '../../contracts/entry-of.js';
import { SELECTOR_ACTIONS, type SelectorAction, type SelectorHealth, type Site } from '../../contracts/knowledge.js';
import { type Collection, collection } from '../../store/collection.js';
import { type Shelf, siteKey } from './shelf.js';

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
  selector: string;
  action: SelectorAction;
  ok: boolean;
}

interface Tally {
  /** All that is known: what was stored when it was last looked at, and what has been counted since. */
  known: Counts;
  unsaved: Counts;
  loaded: Promise<void>;
}

/** How often each selector has worked on a site. */
export class Health {
  readonly #stored: Collection<Count[]>;
  readonly #tallies = new Map<string, Tally>();

  constructor(private readonly shelf: Shelf) {
    this.#stored = collection(shelf.records, { name: 'selector-health', schema: z.array(Count) });
  }

  /** Counts one use of a selector, and gives its counts if it is fragile. It is counted in memory, and stored in batches. */
  count(site: Site, { selector, action, ok }: Use): SelectorHealth | undefined {
    const key = siteKey(site);
    const tally = this.#tallyOf(key);
    const use = { selector, action, successes: Number(ok), failures: Number(!ok) };
    if (!tally.unsaved.size) this.shelf.background.save(`health ${key}`, () => this.#save(key, tally));
    add(tally.unsaved, use);
    const count = add(tally.known, use);
    return isFragile(count) ? { ...count, fragile: true } : undefined;
  }

  /** Resolves once the counts of earlier processes are known, so that the first use can already warn. */
  load(site: Site): Promise<void> {
    return this.#tallyOf(siteKey(site)).loaded;
  }

  /** The fragile first. */
  async list(site: Site): Promise<SelectorHealth[]> {
    await this.shelf.background.flush();
    const counts = (await this.#stored.get(siteKey(site))) ?? [];
    return counts
      .map((count) => ({ ...count, fragile: isFragile(count) }))
      .sort((a, b) => Number(b.fragile) - Number(a.fragile) || a.selector.localeCompare(b.selector));
  }

  #tallyOf(key: string): Tally {
    return entryOf(this.#tallies, key, () => {
      const known: Counts = new Map();
      const loaded = this.#stored.get(key).then((counts = []) => {
        for (const count of counts) add(known, count);
      }, this.shelf.report);
      return { known, unsaved: new Map(), loaded };
    });
  }

  /** It adds to what is stored, since other processes count too. */
  async #save(key: string, tally: Tally): Promise<void> {
    await tally.loaded;
    const news = this.shelf.credentials.redact([...tally.unsaved.values()]);
    tally.unsaved = new Map();
    const counts = await this.#stored.update(key, (old = []) => {
      const isUsed = ({ selector }: Count): number => Number(news.some((each) => each.selector === selector));
      return [...summed([...old, ...news]).values()].sort((a, b) => isUsed(b) - isUsed(a)).slice(0, MOST_SELECTORS);
    });
    tally.known = summed([...counts, ...tally.unsaved.values()]);
  }
}

function isFragile({ successes, failures }: Count): boolean {
  return successes + failures >= FRAGILE.uses && failures / (successes + failures) > FRAGILE.share;
}

function add(counts: Counts, more: Count): Count {
  const count = entryOf(counts, `${more.action} ${more.selector}`, () => ({ ...more, successes: 0, failures: 0 }));
  count.successes += more.successes;
  count.failures += more.failures;
  return count;
}

function summed(counts: Count[]): Counts {
  const sums: Counts = new Map();
  for (const count of counts) add(sums, count);
  return sums;
}

import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { RowsRule } from '../../contracts/list-rule.js';
import { Recipe } from '../../contracts/recipe.js';
import { Rules } from '../../contracts/rule.js';
import { backgroundOf } from '../../store/background.js';
import { collection } from '../../store/collection.js';
import { shared } from '../run/deps.js';

/** What a set of examples taught `page.extract`. */
const Extraction = z.object({
  recipe: Recipe.omit({ version: true, operation: true, lesson: true }),
  /** Arrays of objects of which the examples give only some: they are read as lists. */
  lists: z.record(z.string(), z.object({ rows: RowsRule, rules: Rules })),
  at: z.number(),
  /** To the day. */
  usedAt: z.number().optional(),
});
export type Extraction = z.infer<typeof Extraction>;

const NAME = 'extractions';
const DAY_MS = 86_400_000;
const KEPT = { inMemory: 500, stored: 2000, unusedMs: 90 * DAY_MS } as const;
/** The store is looked through at a process's first learning, and after every so many. */
const PRUNE_EVERY = 200;

/** Any caller can give new examples, so what they teach is kept only while it is used. */
export const extractionsOf = shared((deps) => {
  const { store, clock, credentials } = deps;
  const stored = collection(store.records, { name: NAME, schema: Extraction });
  const known = new LRUCache<string, Extraction>({ max: KEPT.inMemory });
  const lastUse = ({ at, usedAt = at }: Pick<Extraction, 'at' | 'usedAt'>): number => usedAt;
  let added = 0;

  async function prune(): Promise<void> {
    const Dated = Extraction.pick({ at: true, usedAt: true });
    const dated = collection(store.records, { name: NAME, schema: Dated });
    const uses: { key: string; at: number }[] = [];
    for (let more = true; more; ) {
      const page = await dated.list({ after: uses.at(-1)?.key, limit: PRUNE_EVERY });
      uses.push(...page.map(({ key, value }) => ({ key, at: lastUse(value) })));
      more = page.length === PRUNE_EVERY;
    }
    for (const [rank, { key, at }] of uses.sort((a, b) => b.at - a.at).entries()) {
      if (rank >= KEPT.stored || at < clock() - KEPT.unusedMs) await stored.delete(key);
    }
  }

  return {
    inMemory: (key: string): Extraction | undefined => known.get(key),
    get: async (key: string): Promise<Extraction | undefined> => known.get(key) ?? (await stored.get(key)),

    async add(key: string, extraction: Extraction): Promise<void> {
      await stored.put(key, credentials.redact(extraction));
      if (added++ % PRUNE_EVERY === 0) backgroundOf(deps).save('prune extractions', prune);
    },

    use(key: string, extraction: Extraction): Extraction {
      known.set(key, extraction);
      if (lastUse(extraction) > clock() - DAY_MS) return extraction;
      extraction.usedAt = clock();
      backgroundOf(deps).save(`extraction ${key}`, () => stored.put(key, credentials.redact(extraction)));
      return extraction;
    },
  };
});

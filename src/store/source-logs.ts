import { entryOf } from '../contracts/entry-of.js';
import { noteSign, type Sign } from '../contracts/health.js';
import { addSpent, emptyLog, recentIn, SourceLog, type SourceLogs, type Spent } from '../contracts/source-log.js';
import type { Records } from '../contracts/store.js';
import type { Background } from './background.js';
import { collection } from './collection.js';

interface Unsaved {
  signs: Sign[];
  spent: Spent[];
}

/** What is noted is gathered in memory, and added to the stored log in batches. */
export function createSourceLogs(records: Records, background: Background, clock: () => number): SourceLogs {
  const logs = collection(records, { name: 'source-logs', schema: SourceLog });
  const unsaved = new Map<string, Unsaved>();

  async function save(source: string, { signs, spent }: Unsaved): Promise<void> {
    unsaved.delete(source);
    await logs.update(source, (log = emptyLog()) => {
      for (const sign of signs) noteSign(log.health, sign);
      for (const each of spent) addSpent(log.spent, each);
      return { ...log, spent: recentIn(log.spent, clock()) };
    });
  }

  const newsOf = (source: string): Unsaved =>
    entryOf(unsaved, source, () => {
      const news = { signs: [], spent: [] };
      background.save(`source log ${source}`, () => save(source, news));
      return news;
    });

  return {
    spend: (source, profile, cost, from) => addSpent(newsOf(source).spent, { from, profile, cost }),
    note: (source, sign) => void newsOf(source).signs.push(sign),
    async get(source) {
      await background.flush();
      return (await logs.get(source)) ?? emptyLog();
    },
  };
}

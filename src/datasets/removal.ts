import type { Dataset } from '../contracts/dataset.js';
import type { DatasetStore } from '../contracts/dataset-store.js';
import type { Failure } from '../contracts/failure.js';

/** So many of a group's rows vanishing at once is likelier a fault of the site than news. So are all of several. */
const MANY = { share: 0.3, rows: 5 };

type Census = Awaited<ReturnType<DatasetStore['census']>>;

export interface Verdict {
  /** Rows that no sync has seen from this one on are gone. */
  goneSince: number;
  /** The rest of the missing rows are gone if the next sync misses them too. */
  isHeld?: boolean;
  /** Why some missing rows stay. */
  failure?: Failure;
}

export function countUnseen(census: Census, group: string, since = Number.POSITIVE_INFINITY): number {
  return census.reduce((sum, part) => sum + (part.group === group && part.seen < since ? part.count : 0), 0);
}

/** What becomes of a group's rows that the sync `number` has not seen. `unfinished` says why it may have missed some. */
export function judgeMissing(
  census: Census,
  { missedBefore }: Dataset,
  group: string,
  number: number,
  unfinished?: string,
): Verdict {
  const missing = countUnseen(census, group, number);
  if (!missing) return { goneSince: 0 };
  if (unfinished !== undefined) {
    const message = `${missing} rows of ${group} were not seen, and are kept, since its end is not certain. ${unfinished}`;
    return { goneSince: 0, failure: { code: 'DRIFT', message } };
  }
  const confirmed = missedBefore[group] ?? 0;
  const [sudden, all] = [missing - countUnseen(census, group, confirmed), countUnseen(census, group)];
  const isMany = (sudden >= MANY.rows && sudden > all * MANY.share) || (sudden > 1 && sudden === all);
  if (!isMany) return { goneSince: number };
  const failure: Failure = {
    code: 'DRIFT',
    message: `${sudden} of the ${all} rows of ${group} have vanished at once, and are kept for now.`,
    hint: 'The next sync removes those that are still gone.',
  };
  return { goneSince: confirmed, isHeld: true, failure };
}

import { SitegraphError } from '../contracts/failure.js';
import type { Outcome } from '../contracts/run.js';

/** A task's full answer. Throws the failure of a run that has none. */
export function detailOf<Detail>({ detail, failure }: Outcome): Detail {
  if (detail === undefined) throw SitegraphError.from(failure ?? { code: 'CRASH', message: 'The run gave no answer.' });
  return detail as Detail;
}

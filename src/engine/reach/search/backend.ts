import type { SearchHit } from '../../../contracts/page.js';
import type { Run } from '../../run/run.js';

/** One place to search. */
export interface Backend {
  name: string;
  /** One page of hits, counted from 1. `[]` says that there are none; when it cannot tell, it throws. */
  page(run: Run, text: string, number: number): Promise<SearchHit[]>;
}

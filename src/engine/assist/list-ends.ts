// What a page says of its list, where a model has read the rows and no rule knows their elements.
import type { NextPage } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { threadedIfHeavy } from '../page/threads/pool.js';
import { looksEmpty } from '../read/list/empty.js';
import { nextPageOf } from '../read/list/next-page.js';

export const WORK = {
  looksEmpty,
  nextPage: (snapshot: Snapshot, count: number): NextPage | undefined => nextPageOf({ snapshot, count, elements: [] }),
};
export const onList = threadedIfHeavy('assist/list-ends', WORK, 'recipe');

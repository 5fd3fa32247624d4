// All that showing a page asks of its tree, in another thread where that is heavy.
import type { Snapshot } from '../../../contracts/snapshot.js';
import { leadsInLinks } from '../../learn/examples/leads.js';
import { threadedIfHeavy } from '../../page/threads/pool.js';
import { CHANCE, pagingControls } from '../../read/list/pager/judged.js';
import { inertPieces } from './inert.js';

export const WORK = {
  pieces: inertPieces,
  nextPage: (page: Snapshot): string | undefined =>
    pagingControls(page, [], CHANCE.doubt).find(({ by }) => by === 'link')?.url,
  /** The page's links to others of the same kind as `own`. */
  linksLike: (page: Snapshot, own: string): string[] =>
    leadsInLinks([page], undefined, own).flatMap(({ url }) => (url === own ? [] : url)),
};

export const onPage = threadedIfHeavy('tasks/preview/on-page', WORK, 'recipe');

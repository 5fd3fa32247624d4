// A page as learning and repairs look at it, in another thread where it is heavy.

import type { Failure } from '../../contracts/failure.js';
import type { ListReading } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { loadContext } from '../page/threads/facts.js';
import type { Plan } from '../reach/plan.js';
import { planSteps } from '../reach/plan-steps.js';
import { heldRead, type Layout, type PageRead, plainRead } from './memory/page-read.js';
import { layoutOf } from './memory/places.js';
import { noticeOn } from './repair/notice.js';
import type { Signs } from './repair/sign.js';
import { signsIn } from './repair/signs.js';

type Read = Omit<PageRead, 'snapshot'>;

export const { WORK, onPage, isInThread } = planSteps(
  'learn/examine',
  {
    read: plainRead,
    list: (plan: Plan, snapshot: Snapshot): ListReading => plan.reader.list?.(snapshot) as ListReading,
    notice: (_: Plan, snapshot: Snapshot): Failure | undefined => noticeOn(snapshot),
    layout: (plan: Plan, snapshot: Snapshot, read: Read): Layout => layoutOf(plan, { ...read, snapshot }),
    signs: (plan: Plan, snapshot: Snapshot, read: Read): Signs => signsIn(plan, { ...read, snapshot }),
  },
  // A record is quicker to read again here, where its tree is, than to parse anew.
  ({ job }) => job.operation.kind === 'list',
);

/** What is read on a page, ready to be held against an answer's values. */
export async function readPage(plan: Plan, page: Snapshot): Promise<PageRead> {
  const read = heldRead(plan, page, await onPage('read', plan, page));
  await loadContext(page);
  return read;
}

/** What is read on a page, with all that remembering the page takes of its tree. */
export async function readToRemember(plan: Plan, page: Snapshot): Promise<PageRead> {
  const { snapshot, ...read } = heldRead(plan, page, await onPage('read', plan, page));
  return { ...read, snapshot, layout: isInThread(plan, page) ? await onPage('layout', plan, page, read) : undefined };
}

/** What is read on a page, and what suggests that the site has changed. */
export async function examine(plan: Plan, page: Snapshot): Promise<{ pageRead: PageRead; signs: Signs }> {
  const pageRead = await readToRemember(plan, page);
  const { snapshot: _, ...read } = pageRead;
  return { pageRead, signs: await onPage('signs', plan, page, read) };
}

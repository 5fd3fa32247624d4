import type { Failure } from '../../contracts/failure.js';
import type { ListReading, Readings } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { crossChecked } from '../learn/answers/cross-check.js';
import type { Layout, PageRead } from '../learn/memory/page-read.js';
import { layoutOf } from '../learn/memory/places.js';
import { noticeOn } from '../learn/repair/notice.js';
import type { Signs } from '../learn/repair/sign.js';
import { signsIn } from '../learn/repair/signs.js';
import { isShell } from '../page/shell.js';
import type { Plan } from '../reach/plan.js';
import { planSteps } from '../reach/plan-steps.js';
import { boundsOf } from './list-bounds.js';
import { judgeRecord } from './rungs/page.js';
import type { Seen } from './rungs/rung.js';

type Read = Omit<PageRead, 'snapshot'>;

/** Every step of an ordinary read that needs the page's tree, so that a heavy page has none in the gateway's thread. */
export const { WORK, onPage, isInThread } = planSteps('ladder/on-page', {
  readings: (plan: Plan, snapshot: Snapshot): Readings => plan.reader.record(snapshot),
  record(plan: Plan, snapshot: Snapshot, readings = plan.reader.record(snapshot)): Pick<Seen, 'rows' | 'doubtful'> {
    const { rows, doubtful } = judgeRecord(plan, readings, snapshot);
    return { rows, doubtful };
  },
  list: (plan: Plan, snapshot: Snapshot): ListReading | undefined => plan.reader.list?.(snapshot),
  signs: (plan: Plan, snapshot: Snapshot, read: Read): Signs => signsIn(plan, { ...read, snapshot }),
  standIn: (_: Plan, snapshot: Snapshot): { notice?: Failure; isShell: boolean } => ({
    notice: noticeOn(snapshot),
    isShell: isShell(snapshot),
  }),
  layout: (plan: Plan, snapshot: Snapshot, read: Read): Layout => layoutOf(plan, { ...read, snapshot }),
  contested: (plan: Plan, snapshot: Snapshot, rows: Readings[]): Readings[] => crossChecked(plan, snapshot, rows),
  bounds: boundsOf,
});

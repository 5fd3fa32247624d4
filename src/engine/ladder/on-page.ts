import type { Warning } from '../../contracts/failure.js';
import type { ListReading, Readings } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { crossChecked } from '../learn/answers/cross-check.js';
import type { Layout, PageRead } from '../learn/memory/page-read.js';
import { layoutOf } from '../learn/memory/places.js';
import type { Signs } from '../learn/repair/sign.js';
import { signsIn } from '../learn/repair/signs.js';
import { threaded } from '../page/threads/pool.js';
import { isHeavy } from '../page/threads/weight.js';
import type { Plan } from '../reach/plan.js';
import { type Bounds, boundsOf } from './list-bounds.js';
import { type PortablePlan, portable, restored } from './portable-plan.js';
import { judgeRecord } from './rungs/page.js';
import { isList, type Seen } from './rungs/rung.js';

type Read = Omit<PageRead, 'snapshot'>;

/**
 * Every step of an ordinary read that needs the page's tree, so that a heavy page has none in the gateway's thread. A step
 * may use no more of its Plan than `portable` carries.
 */
const STEPS = {
  record(plan: Plan, snapshot: Snapshot): Pick<Seen, 'rows' | 'doubtful'> {
    const { rows, doubtful } = judgeRecord(plan, plan.reader.record(snapshot), snapshot);
    return { rows, doubtful };
  },
  list: (plan: Plan, snapshot: Snapshot): ListReading | undefined => plan.reader.list?.(snapshot),
  signs: (plan: Plan, snapshot: Snapshot, read: Read): Signs => signsIn(plan, { ...read, snapshot }),
  layout: (plan: Plan, snapshot: Snapshot, read: Read): Layout => layoutOf(plan, { ...read, snapshot }),
  contested: (plan: Plan, snapshot: Snapshot, rows: Readings[]): Readings[] => crossChecked(plan, snapshot, rows),
  bounds: (plan: Plan, snapshot: Snapshot, count: number, next: Seen['next']): Bounds =>
    boundsOf(plan, snapshot, count, next),
};

type Steps = typeof STEPS;
type Args<Name extends keyof Steps> = Steps[Name] extends (plan: Plan, page: Snapshot, ...args: infer Rest) => unknown
  ? Rest
  : never;

function take(name: keyof Steps, plan: Plan, snapshot: Snapshot, args: unknown[]): unknown {
  return (STEPS[name] as (plan: Plan, snapshot: Snapshot, ...args: unknown[]) => unknown)(plan, snapshot, ...args);
}

export const WORK = {
  step(
    snapshot: Snapshot,
    name: keyof Steps,
    plan: PortablePlan,
    args: unknown[],
  ): { value: unknown; warnings: Warning[] } {
    const warnings: Warning[] = [];
    const warn = (warning: Warning): void => void warnings.push(warning);
    return { value: take(name, restored(plan, warn), snapshot, args), warnings };
  },
};

const inThread = threaded<typeof WORK>('ladder/on-page');

export function isLearned({ reader, layers }: Plan): boolean {
  return reader.recipe !== undefined || layers.length > 0;
}

/** A rendered page has had its tree here since the browser settled. */
export function isReadInThread(plan: Plan, snapshot: Snapshot): boolean {
  return (
    !snapshot.rendered && isHeavy(isLearned(plan) ? (isList(plan) ? 'learnedRows' : 'recipe') : 'selectors', snapshot)
  );
}

export async function onPage<Name extends keyof Steps>(
  name: Name,
  plan: Plan,
  snapshot: Snapshot,
  ...args: Args<Name>
): Promise<ReturnType<Steps[Name]>> {
  if (!isReadInThread(plan, snapshot)) return take(name, plan, snapshot, args) as never;
  const { run } = plan.job;
  run.signal.throwIfAborted();
  const { value, warnings } = await run.aside(inThread('step', snapshot, name, portable(plan), args));
  for (const warning of warnings) run.warn(warning);
  return value as never;
}

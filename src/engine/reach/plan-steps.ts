// Steps that take a Plan and a page. For a heavy page they go to another thread, with the Plan as plain data.

import type { Warning } from '../../contracts/failure.js';
import type { Recipe } from '../../contracts/recipe.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Source } from '../../contracts/source.js';
import { Memory, type StoredValues } from '../knowledge/memory.js';
import { memoize } from '../page/dom.js';
import { type Pages, threaded } from '../page/threads/pool.js';
import { isHeavy, type WorkKind } from '../page/threads/weight.js';
import type { Job } from '../run/job.js';
import { type Plan, readerFor } from './plan.js';

/** A step may use no more of its Plan than `portable` carries. */
type Steps = Record<string, (plan: Plan, pages: never, ...args: never[]) => unknown>;

export interface PlanSteps<Own extends Steps> {
  /** To be exported by the file that `module` names. */
  WORK: {
    step(pages: Pages, name: string, plan: PortablePlan, args: unknown[]): { value: unknown; warnings: Warning[] };
  };
  onPage<Name extends keyof Own & string>(name: Name, ...args: Parameters<Own[Name]>): Promise<ReturnType<Own[Name]>>;
  isInThread(plan: Plan, pages: Pages): boolean;
}

/** The steps go to a thread for pages that are heavy to read, and where `isLearning` for those that are heavy to learn. */
export function planSteps<Own extends Steps>(
  module: string,
  steps: Own,
  isLearning?: (plan: Plan) => boolean,
): PlanSteps<Own> {
  const inThread = threaded<PlanSteps<Own>['WORK']>(module);
  const take = (name: string, ...args: unknown[]): unknown => (steps[name] as (...args: unknown[]) => unknown)(...args);
  const isInThread = (plan: Plan, pages: Pages): boolean =>
    [readingOf(plan), ...(isLearning?.(plan) ? (['learning'] as const) : [])].some((kind) =>
      isHeavy(kind, ...([pages].flat() as Snapshot[])),
    );
  return {
    isInThread,
    WORK: {
      step(pages, name, plan, args) {
        const warnings: Warning[] = [];
        return {
          value: take(
            name,
            restored(plan, (warning) => void warnings.push(warning)),
            pages,
            ...args,
          ),
          warnings,
        };
      },
    },
    async onPage(name, ...all) {
      const [plan, pages, ...args] = all as unknown as [Plan, Pages, ...unknown[]];
      if (!isInThread(plan, pages)) return take(name, ...all) as never;
      const { run } = plan.job;
      run.signal.throwIfAborted();
      const { value, warnings } = await run.aside(inThread('step', pages, name, portable(plan), args));
      for (const warning of warnings) run.warn(warning);
      return value as never;
    },
  };
}

export function isLearned({ reader, layers }: Plan): boolean {
  return reader.recipe !== undefined || layers.length > 0;
}

function readingOf(plan: Plan): WorkKind {
  if (!isLearned(plan)) return 'selectors';
  return plan.job.operation.kind === 'list' ? 'learnedRows' : 'recipe';
}

export interface PortablePlan extends Pick<Plan, 'layers' | 'answers' | 'notes'> {
  job: Pick<Job, 'source' | 'operation' | 'load' | 'input' | 'url'>;
  partId: string;
  recipe?: Recipe;
  remembered: StoredValues;
  foundBy: Map<string, string>;
  /** Of `Memory.oddPages`, if it is waiting. */
  oddPages: number;
}

/** An author's functions and schemas cannot be copied. The steps ask only whether there is one, so each becomes `true`. */
function asData(value: unknown, copies = new Map<object, unknown>()): unknown {
  if (typeof value === 'function') return true;
  if (typeof value !== 'object' || value === null) return value;
  if (copies.has(value)) return copies.get(value);
  if (!Array.isArray(value) && (Object.getPrototypeOf(value) ?? Object.prototype) !== Object.prototype) return true;
  const copy = Array.isArray(value) ? [] : {};
  copies.set(value, copy);
  return Object.assign(
    copy,
    Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asData(item, copies)])),
  );
}

const sourceAsData = memoize((source: Source) => asData(source) as Source);

function portable({ job, reader, layers, answers, notes, memory }: Plan): PortablePlan {
  const { source, operation, load, input, url, run } = job;
  const { pages, places, marks, paged, foundBy, oddPages } = memory;
  return {
    job: { source: sourceAsData(source), operation: asData(operation) as Job['operation'], load, input, url },
    ...{ partId: run.partId, recipe: reader.recipe, layers, answers, notes, foundBy },
    remembered: { meanings: {}, pages, places, paged, marks: [...marks] },
    oddPages: oddPages.isWaiting() ? oddPages.misses : 0,
  };
}

/** A Plan that can read and judge a page. It can neither fetch nor store, and its run only takes warnings. */
function restored(given: PortablePlan, warn: (warning: Warning) => void): Plan {
  const { partId, recipe, layers, answers, notes } = given;
  const job = { ...given.job, run: { partId, warn } } as Job;
  const memory = new Memory({}, given.remembered, Date.now, () => {});
  for (const [field, runId] of given.foundBy) memory.foundBy.set(field, runId);
  while (memory.oddPages.misses < given.oddPages) memory.oddPages.miss();
  return { job, reader: readerFor(job, recipe, layers), layers, answers, notes, memory } as Plan;
}

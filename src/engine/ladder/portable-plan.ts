// A Plan as plain data, for the steps that another thread takes on a page.
import type { Warning } from '../../contracts/failure.js';
import type { Recipe } from '../../contracts/recipe.js';
import type { Source } from '../../contracts/source.js';
import { Memory, type StoredValues } from '../knowledge/memory.js';
import { memoize } from '../page/dom.js';
import { type Plan, readerFor } from '../reach/plan.js';
import type { Job } from '../run/job.js';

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

export function portable({ job, reader, layers, answers, notes, memory }: Plan): PortablePlan {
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
export function restored(given: PortablePlan, warn: (warning: Warning) => void): Plan {
  const { partId, recipe, layers, answers, notes } = given;
  const job = { ...given.job, run: { partId, warn } } as Job;
  const memory = new Memory({}, given.remembered, Date.now, () => {});
  for (const [field, runId] of given.foundBy) memory.foundBy.set(field, runId);
  while (memory.oddPages.misses < given.oddPages) memory.oddPages.miss();
  return { job, reader: readerFor(job, recipe, layers), layers, answers, notes, memory } as Plan;
}

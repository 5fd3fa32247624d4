import type { AdapterContext } from '../../../contracts/adapter.js';
import { type FailureCode, failureOf, messageOf, SitegraphError } from '../../../contracts/failure.js';
import { isObject, type Json } from '../../../contracts/json.js';
import type { Readings } from '../../../contracts/reading.js';
import { createAdapterContext } from '../../reach/adapter-context.js';
import type { Rows } from '../../reach/rendered-rows.js';
import { readSupplied } from '../../read/supplied.js';
import type { Job } from '../../run/job.js';
import { readsPage } from './page.js';
import { agentOf, isList, type Rung } from './rung.js';

/** After these, the page would fare no better, or must not be asked. */
const NO_FALLBACK: FailureCode[] = ['RATE_LIMITED', 'BLOCKED', 'BUDGET', 'CANCELLED'];

interface Answer {
  value: unknown;
  url: string;
  fetchedAt: number;
}

/** The author's own code over the site's API. */
export const adapterRung: Rung = {
  tier: 'API',
  needsNoRecipe: () => true,
  passesOn: (error) => !NO_FALLBACK.includes(failureOf(error).code),

  applies(plan, { fields }) {
    const { operation, load } = plan.job;
    if (!(operation.api || operation.batch) || (load.cursor?.by ?? 'api') !== 'api') return false;
    return !(load.pastApi && readsPage(plan, fields));
  },

  async read(plan, { fields }) {
    const { job } = plan;
    try {
      const { value, url, fetchedAt } = await (usesBatch(job)
        ? fromBatch(job)
        : call(job, (ctx) => job.operation.api?.(job.input, ctx)));
      if (value === null) return { state: 'missing', fetchedAt };
      return { state: 'read', url, fetchedAt, ...(isList(plan) ? rowsIn : recordIn)(job, value, fetchedAt) };
    } catch (error) {
      // An API's 404 may mean only that the API is gone, so it is believed only where there is no page to ask.
      if (failureOf(error).code !== 'NOT_FOUND' || readsPage(plan, fields)) throw error;
      return { state: 'missing', fetchedAt: job.run.deps.clock() };
    }
  },
};

function recordIn(job: Job, value: unknown, fetchedAt: number): Rows {
  if (!isObject(value)) throw wrongShape('an object, or null for no such record', value);
  const readings = readingsOf(job, value, fetchedAt);
  if (!Object.keys(readings).length) throw wrongShape("some of the record's fields", value);
  return { rows: [readings] };
}

function rowsIn(job: Job, value: unknown, fetchedAt: number): Rows {
  const { items, next } = isObject(value) ? value : { items: value, next: undefined };
  if (!Array.isArray(items)) throw wrongShape('{ items, next }', value);
  const rows = items.map((item) => (isObject(item) ? readingsOf(job, item, fetchedAt) : {}));
  const hasNext = next !== undefined && next !== null && next !== false && next !== '';
  return { rows, next: hasNext ? { by: 'api', token: next } : undefined };
}

async function call(job: Job, adapter: (ctx: AdapterContext) => unknown): Promise<Answer> {
  let url = job.source.origin;
  try {
    const value = await adapter(
      createAdapterContext(job, {
        agent: agentOf(job),
        onReply: (reply) => {
          url = reply.url;
        },
      }),
    );
    return { value, url, fetchedAt: job.run.deps.clock() };
  } catch (error) {
    if (error instanceof SitegraphError) {
      const { code, retryAfterMs } = error.failure;
      if (code === 'RATE_LIMITED' && retryAfterMs) await job.run.deps.web.holdBack?.(url, retryAfterMs);
      throw error;
    }
    // Most often the reply no longer has the shape that the code expects.
    throw new SitegraphError('DRIFT', `the adapter threw: ${messageOf(error)}.`, {
      hint: 'Check it against what the API answers now.',
    });
  }
}

function readingsOf({ source, operation }: Job, record: Record<string, unknown>, now: number): Readings {
  return readSupplied(record, operation.shape.fields, { ...source.values, baseUrl: `${source.origin}/`, now }, 'api');
}

function wrongShape(expected: string, value: unknown): SitegraphError {
  const given = String(JSON.stringify(value)).slice(0, 80);
  return new SitegraphError('DRIFT', `the adapter must return ${expected}, and returned ${given}.`, {
    hint: 'Check it against what the API answers now.',
  });
}

function usesBatch({ operation, batch }: Job): boolean {
  return operation.batch !== undefined && (batch.jobs.length > 1 || !operation.api);
}

/** This job's part of the one call that answers all the jobs of its run. */
async function fromBatch(job: Job): Promise<Answer> {
  const { batch, operation } = job;
  const key = operation.shape.key as string;
  const keys = batch.jobs.map(({ input }) => input[key] as Json);
  batch.call ??= call(job, (ctx) => operation.batch?.(keys, ctx));
  const shared = batch.call;
  const answer = await shared.catch((error) => {
    // After a login the call is made again.
    if (error.code === 'LOGIN_REQUIRED' && batch.call === shared) batch.call = undefined;
    throw error;
  });
  const records = answer.value;
  if (!Array.isArray(records)) throw wrongShape('an array', records);
  const index = batch.jobs.findIndex(({ input }) => input === job.input);
  const named = records.filter((record) => isObject(record) && record[key] !== undefined);
  // Position counts only when nothing else can: an API that drops or reorders records would shift every answer.
  if (!named.length && records.length && records.length !== keys.length)
    throw wrongShape(`records that hold their ${key}`, records);
  const same = (value: unknown): boolean =>
    (key === 'url' ? new URL(String(value), job.source.origin).href : String(value)) === String(keys[index]);
  const value = named.length ? named.find((record) => same(record[key])) : records[index];
  if (value === undefined) throw new SitegraphError('NOT_FOUND', `the batch has no record for "${keys[index]}".`);
  return { ...answer, value };
}

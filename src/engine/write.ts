import { SitegraphError } from '../contracts/failure.js';
import { isObject } from '../contracts/json.js';
import type { RecordData } from '../contracts/load.js';
import { createGenerations } from '../store/generations.js';
import { toResults } from './accept.js';
import { createAdapterContext } from './adapter-context.js';
import { noWay } from './climb.js';
import { type Job, nameOf } from './job.js';
import { readSupplied } from './read/supplied.js';
import { signedIn } from './session.js';

/** Does an action, once. Whatever comes of it, the source's cache is invalidated. */
export async function write(job: Job): Promise<RecordData> {
  const { run, source, operation } = job;
  const { api, shape } = operation;
  if (!api) throw SitegraphError.from({ ...noWay(job), message: `${nameOf(job)}: ${noWay(job).message}` });
  try {
    const ctx = createAdapterContext(job, { beforeRequest: (method, url) => run.startEffect(`${method} ${url}`) });
    const value = await signedIn(job, async () => api(job.input, ctx));
    const origin = { tier: 'API', url: source.origin, fetchedAt: run.deps.clock() } as const;
    const context = { ...source.values, baseUrl: `${source.origin}/` };
    const fields = toResults(job, readSupplied(isObject(value) ? value : {}, shape.fields, context, 'api'), origin);
    for (const { name } of shape.fields)
      Object.assign(fields, fields[name] ? {} : toResults(job, { [name]: { state: 'absent' } }, origin));
    return { state: 'loaded', fields, fetchedAt: origin.fetchedAt };
  } finally {
    if (run.state.effectStarted) await createGenerations(run.deps.store.records).advance(source.name);
  }
}

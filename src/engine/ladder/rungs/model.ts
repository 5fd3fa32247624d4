import { failureOf, SitegraphError } from '../../../contracts/failure.js';
import { inputsInAddress, viewOf } from '../../assist/topic.js';
import { isStaged } from '../../reach/stages/cast.js';
import type { Job } from '../../run/job.js';
import { orMissing } from './page.js';
import type { Rung } from './rung.js';

/** Why the model's answer was no good, which says more than an agent's failing after it. */
const rejections = new WeakMap<Job, string>();

/** A model reads the page that a cheaper rung has reached. */
export const modelRung: Rung = {
  tier: 'MODEL',

  async applies(job, fields) {
    const { run, load, snapshot, url } = job;
    if (!run.deps.model || url === undefined || load.cursor?.by === 'api') return false;
    if (isTheApisToSay(job, fields)) return false;
    if (snapshot && viewOf(snapshot) === 'staged') return true;
    if (load.cursor) return load.cursor.by === 'model' || load.cursor.skip === undefined;
    if (run.request.mode) return run.request.mode === 'CONTENT';
    // The page that stages start from, or that knows nothing of an input, answers another question.
    return inputsInAddress(job).length === Object.keys(job.input).length && !(await isStaged(job));
  },

  record: (job, fields) =>
    orMissing(job, async () => {
      const attempt = await (await import('./page-reads.js')).modelRecord(job, fields);
      const failures = Object.values(attempt.readings).flatMap((reading) =>
        reading.state === 'failed' ? reading.failure : [],
      );
      rejections.set(job, failures.map(({ message }) => message).join(' '));
      return attempt;
    }),

  list: (job) => orMissing(job, async () => (await import('./page-reads.js')).modelRows(job)),
};

/** An agent drives the browser to the values. */
export const agentRung: Rung = {
  tier: 'AGENT',

  applies(job, fields) {
    const { run, load, url, operation } = job;
    if (isTheApisToSay(job, fields)) return false;
    const hasStart = url !== undefined || operation.objective !== undefined;
    return run.deps.model !== undefined && hasStart && !load.cursor && run.request.mode !== 'CONTENT';
  },

  record: (job, fields) => inTurn(job, async () => (await import('./guided-read.js')).guidedRecord(job, fields, true)),
  list: (job) => inTurn(job, async () => (await import('./guided-read.js')).guidedList(job, true)),
};

/** An API that leaves out an optional field says that there is none, unless the source names another way to it. */
function isTheApisToSay({ operation }: Job, names: string[]): boolean {
  const { api, batch, kind, objective, examples, read, shape } = operation;
  if (!(api || batch) || kind === 'list' || objective || examples.length) return false;
  return shape.fields.every(
    ({ name, optional, inferred }) => !names.includes(name) || (optional && !inferred && !read[name]),
  );
}

/** One agent at a time for an operation: those that wait then find its stages, and call no model. */
function inTurn<Read>(job: Job, read: () => Promise<Read>): ReturnType<typeof orMissing<Read>> {
  const { run, source, operation } = job;
  return orMissing(job, () => run.deps.locks.hold(`agent/${source.name}/${operation.name}`, read)).catch(
    (error: unknown) => {
      const failure = failureOf(error);
      const rejection = rejections.get(job);
      if (!rejection || run.signal.aborted) throw error;
      throw SitegraphError.from({ ...failure, message: `${rejection} ${failure.message}` });
    },
  );
}

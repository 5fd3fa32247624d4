import { inputsInAddress } from '../../assist/question.js';
import { replan } from '../../reach/plan.js';
import type { Job } from '../../run/job.js';
import type { Rung } from './rung.js';

/** A model reads the page that a cheaper rung has reached. */
export const modelRung: Rung = {
  tier: 'MODEL',

  applies({ job, isStaged }, { fields, page }) {
    const { run, load, url } = job;
    if (!run.deps.model || url === undefined || load.cursor?.by === 'api' || isTheApisToSay(job, fields)) return false;
    if (page?.staged) return true;
    if (load.cursor) return load.cursor.by === 'model' || load.cursor.skip === undefined;
    if (run.request.mode) return run.request.mode === 'CONTENT';
    // The page that stages start from, or that knows nothing of an input, answers another question.
    return inputsInAddress(job).length === Object.keys(job.input).length && !isStaged;
  },

  async read(plan, { fields, page }, turns) {
    const { readByModel, fullestPage } = await import('./model-read.js');
    return readByModel(plan, await fullestPage(plan.job, page), fields, turns);
  },
};

/** An agent drives the browser to the values. */
export const agentRung: Rung = {
  tier: 'AGENT',

  applies({ job }, { fields }) {
    const { run, load, url, operation } = job;
    const hasStart = url !== undefined || operation.objective !== undefined;
    if (!run.deps.model || !hasStart || load.cursor) return false;
    return run.request.mode !== 'CONTENT' && !isTheApisToSay(job, fields);
  },

  async read(plan, { fields }, turns) {
    // One agent at a time for an operation: those that wait then find its stages, and call no model.
    await turns.take(`agent/${plan.job.source.name}/${plan.job.operation.name}`);
    return (await import('./guided-read.js')).readGuided(await replan(plan), fields, true);
  },
};

/** An API that leaves out an optional field says that there is none, unless the source names another way to it. */
function isTheApisToSay({ operation }: Job, names: string[]): boolean {
  const { api, batch, kind, objective, examples, read, shape } = operation;
  if (!(api || batch) || kind === 'list' || objective || examples.length) return false;
  return shape.fields.every(
    ({ name, optional, inferred }) => !names.includes(name) || (optional && !inferred && !read[name]),
  );
}

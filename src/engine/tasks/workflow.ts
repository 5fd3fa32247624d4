import { z } from 'zod';
import { describeIssues, type Failure, SitegraphError } from '../../contracts/failure.js';
import { valuesOf } from '../../contracts/reading.js';
import { type Workflow, workflowNamed } from '../../contracts/source.js';
import { folderNameOf } from '../../sources/load-stages.js';
import { readRecord } from '../ladder/read-record.js';
import { write } from '../ladder/write.js';
import { accessFor } from '../reach/session.js';
import { createJob } from '../run/job.js';
import type { Run } from '../run/run.js';
import { sourceAt } from './host-source.js';
import { checkWrite, resultOf, type TaskResult } from './task.js';

/** A workflow on the site that `url` names. `detail` is its one result, in the form of an operation's. */
export async function runWorkflow(run: Run): Promise<TaskResult> {
  const { url, input = {} } = run.request;
  const workflow = workflowNamed(run.deps.catalog, run.request.operation);
  const { operation } = workflow;
  checkWrite(run, operation, operation.name);
  if (url === undefined) throw new SitegraphError('BAD_INPUT', `The workflow ${operation.name} needs a url.`);
  const source = sourceAt(run.deps.catalog, url);
  if (!source.folder && !run.allows('AGENT')) {
    throw new SitegraphError('NO_STAGE', `No site folder serves ${operation.name} on ${new URL(url).host}.`, {
      hint: `Put its stages in sites/${folderNameOf(url)}/, or make them with sitegraph record.`,
    });
  }

  const load = { input, fields: operation.shape.fields.map(({ name }) => name) };
  const job = createJob({ run, source, operation, load, url, access: await accessFor(run, source) });
  const result = await (operation.kind === 'action' ? write(job) : readRecord(job));
  if (result.state === 'failed') throw SitegraphError.from(result.failure);
  if (result.state !== 'loaded') return { output: null, detail: [result] };

  const { failures, tier } = resultOf([result.fields]);
  const output = valuesOf(result.fields);
  if (!failures.length) checkOutput(workflow, output, run);
  return { output, detail: [result], failures, tier };
}

/** Each field has been held to its own schema. This is for the rules inside objects, and those that span fields. */
function checkOutput({ output: schema, operation }: Workflow, output: unknown, run: Run): void {
  const present = JSON.parse(JSON.stringify(output), (_, value) => value ?? undefined);
  const { error } = schema.safeParse(present);
  // Our form of a date or of an empty field is not always the one that its schema takes.
  const issues = error?.issues.filter(({ code }) => code !== 'invalid_type') ?? [];
  if (!issues.length) return;
  const message = `The output of ${operation.name} breaks its schema (${describeIssues(new z.ZodError(issues))}).`;
  const code: Failure['code'] = run.state.effectStarted ? 'EFFECT_UNKNOWN' : 'DRIFT';
  throw new SitegraphError(code, message, { hint: 'Correct the stage that sets it, or loosen the schema.' });
}

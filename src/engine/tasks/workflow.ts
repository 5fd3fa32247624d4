import { isIP } from 'node:net';
import { z } from 'zod';
import { describeIssues, type Failure, SitegraphError } from '../../contracts/failure.js';
import { valuesOf } from '../../contracts/reading.js';
import type { Catalog, Source } from '../../contracts/source.js';
import { bareSource, type Workflow } from '../../contracts/workflow.js';
import { folderNameOf, folderOfHost, sourceOfHost } from '../../sources/load-stages.js';
import { readRecord } from '../ladder/read-record.js';
import { write } from '../ladder/write.js';
import { accessFor } from '../reach/session.js';
import { createJob } from '../run/job.js';
import type { Run } from '../run/run.js';
import type { TaskResult } from './index.js';

/** A workflow on the site that `url` names. `detail` is its one result, in the form of an operation's. */
export async function runWorkflow(run: Run): Promise<TaskResult> {
  const { url, input = {} } = run.request;
  const workflow = findWorkflow(run);
  const { operation } = workflow;
  if (url === undefined) throw new SitegraphError('BAD_INPUT', `The workflow ${operation.name} needs a url.`);
  const source = siteOf(run.deps.catalog, url);
  if (!source.folder && !run.allows('AGENT')) {
    throw new SitegraphError('NO_STAGE', `No site folder serves ${operation.name} on ${new URL(url).host}.`, {
      hint: `Put its stages in sites/${folderNameOf(url)}/, or make them with sitegraph record.`,
    });
  }

  const load = { input, fields: operation.shape.fields.map(({ name }) => name) };
  const job = { ...createJob({ run, source, operation, load, access: await accessFor(run, source), batch: [] }), url };
  job.batch.push(job);
  const result = await (operation.kind === 'action' ? write(job) : readRecord(job));
  if (result.state === 'failed') throw SitegraphError.from(result.failure);
  if (result.state !== 'loaded') return { output: null, detail: [result] };

  const results = Object.values(result.fields);
  const failures = results.flatMap((each) => (each.state === 'failed' ? each.failure : []));
  const output = valuesOf(result.fields);
  if (!failures.length) checkOutput(workflow, output, run);
  return { output, detail: [result], failures, tier: results.find((each) => each.state !== 'failed')?.from.tier };
}

function findWorkflow({ request, deps }: Run): Workflow {
  const { workflows } = deps.catalog;
  const workflow = workflows.get(request.operation ?? '');
  if (!workflow) {
    const hint = `The workflows are: ${[...workflows.keys()].join(', ') || 'none'}. A source's operation needs its source too.`;
    throw new SitegraphError('BAD_INPUT', `There is no workflow "${request.operation}".`, { hint });
  }
  if (workflow.operation.kind === 'action' && !request.allowWrites) {
    throw new SitegraphError('FORBIDDEN', `${request.operation} writes to the site.`, {
      hint: 'Set allowWrites, or call its mutation.',
    });
  }
  return workflow;
}

/** The host's source, with its login and its pace, or else a bare one around the host's folder. */
export function siteOf(catalog: Catalog, url: string): Source {
  const known = sourceOfHost(catalog, url);
  if (known) return known;
  const { origin, host, hostname } = new URL(url);
  const folder = folderOfHost(catalog, url);
  // Several names share one folder's name, and a stranger could point one of them at a private address.
  const trusted = folder !== undefined && (isIP(hostname) !== 0 || hostname === 'localhost');
  return { ...bareSource(folderNameOf(url), origin), hosts: trusted ? [host] : [], folder };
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

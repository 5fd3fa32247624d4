import { z } from 'zod';
import { digest } from '../../contracts/digest.js';
import type { Json, JsonObject } from '../../contracts/json.js';
import type { Wanted } from '../../contracts/json-schema.js';
import type { Operation } from '../../contracts/source.js';
import { accessFor } from '../reach/session.js';
import { createJob, type Job } from '../run/job.js';
import type { Run } from '../run/run.js';
import { siteOf } from './workflow.js';

/**
 * An objective as a job of an operation that no source declares, so that it climbs the one ladder. The operation is
 * named after all that was asked but the page and the inputs' values: asking again finds what was learned.
 */
export async function objectiveJob(run: Run, url: string, wanted: Wanted | undefined): Promise<Job> {
  const { objective, schema, input = {}, allowWrites = false, profile, mode } = run.request;
  const fields = wanted?.fields ?? [];
  const source = siteOf(run.deps.catalog, url);
  // Where nothing is typed, the inputs' values are part of the question.
  const asked = mode === 'CONTENT' ? input : Object.keys(input).sort();
  const contract = digest([new URL(url).origin, objective, schema, fields, asked, allowWrites, profile], 12);
  const schemas = fields.map((field) => {
    const keeps = z.unknown().superRefine((value, context) => {
      const breach = value === undefined ? undefined : wanted?.breach(field, value as Json);
      if (breach) context.addIssue(breach);
    });
    return [field.name, keeps];
  });
  const operation: Operation = {
    name: `objective_${contract}`,
    kind: allowWrites ? 'action' : 'one',
    objective,
    shape: { name: 'page', fields, schemas: Object.fromEntries(schemas), interfaces: [] },
    input: Object.keys(input).map((name) => ({ name, type: { kind: 'json' }, optional: false })),
    inputSchema: z.custom<JsonObject>(),
    byKey: false,
    auth: profile !== undefined && source.login !== undefined,
    ttlMs: 0,
    read: {},
    render: false,
    examples: [],
    contract,
  };
  const load = { input, fields: fields.map(({ name }) => name) };
  const job = { ...createJob({ run, source, operation, load, access: await accessFor(run, source), batch: [] }), url };
  job.batch.push(job);
  return job;
}

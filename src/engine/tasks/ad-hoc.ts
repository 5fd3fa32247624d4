import { z } from 'zod';
import { byName, digest, type JsonObject } from '../../contracts/json.js';
import type { Wanted } from '../../contracts/json-schema.js';
import type { Operation } from '../../contracts/source.js';
import { accessFor } from '../reach/session.js';
import { createJob, type Job } from '../run/job.js';
import type { Run } from '../run/run.js';
import { sourceAt } from './host-source.js';

/** An operation that no source declares, so that a caller's own question climbs the one ladder. */
export function adHocOperation(name: string, contract: string, wanted: Wanted | undefined): Operation {
  const { fields = [], breach } = wanted ?? {};
  const schemas = byName(fields, () => z.unknown());
  return {
    name: `${name}_${contract}`,
    kind: 'one',
    shape: { name: 'page', fields, schemas, breach, interfaces: [] },
    input: [],
    inputSchema: z.custom<JsonObject>(),
    byKey: false,
    auth: false,
    ttlMs: 0,
    read: {},
    render: false,
    examples: [],
    contract,
  };
}

/** An objective's operation is named after all that was asked but the page and the inputs' values: asking again finds what was learned. */
export async function objectiveJob(run: Run, url: string, wanted: Wanted | undefined): Promise<Job> {
  const { objective, schema, input = {}, allowWrites = false, profile, mode } = run.request;
  const fields = wanted?.fields ?? [];
  const source = sourceAt(run.deps.catalog, url);
  // Where nothing is typed, the inputs' values are part of the question.
  const asked = mode === 'CONTENT' ? input : Object.keys(input).sort();
  const contract = digest([new URL(url).origin, objective, schema, fields, asked, allowWrites, profile], 12);
  const operation: Operation = {
    ...adHocOperation('objective', contract, wanted),
    kind: allowWrites ? 'action' : 'one',
    objective,
    input: Object.keys(input).map((name) => ({ name, type: { kind: 'json' }, optional: false })),
    auth: profile !== undefined && source.login !== undefined,
  };
  const load = { input, fields: fields.map(({ name }) => name) };
  return createJob({ run, source, operation, load, url, access: await accessFor(run, source) });
}

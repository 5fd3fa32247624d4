import type { ApiCall, RequestTemplate } from '../../contracts/api-recipe.js';
import { type Failure, failureOf, SitegraphError } from '../../contracts/failure.js';
import type { Exchange } from '../../contracts/snapshot.js';
import { type Operation, sourceNamed } from '../../contracts/source.js';
import type { Visit } from '../induce/api/candidates.js';
import { filled } from '../induce/api/fill.js';
import { countersIn } from '../induce/api/paging.js';
import type { RecordedOperation } from '../induce/api/recorded-source.js';
import { verify } from '../induce/verify.js';
import { tokenNamesOf } from '../learn/api/discover.js';
import { type Proven, pageOf, provenPaging } from '../learn/api/verify-list.js';
import { revise } from '../learn/revise.js';
import { holderOf } from '../reach/api/replay.js';
import { accessFor } from '../reach/session.js';
import { createJob, type Job, nameOf, siteOf } from '../run/job.js';
import type { Run } from '../run/run.js';
import type { TaskResult } from './task.js';

/** The attachment of this task. It holds tokens, so it is never stored with the run. */
export interface Recording {
  traffic: Exchange[];
  operations: RecordedOperation[];
}

/** Puts a recording's tokens in the vault, and makes recipes of its requests. `detail` says which could not be verified. */
export async function runRecording(run: Run): Promise<TaskResult> {
  const source = sourceNamed(run.deps.catalog, run.request.source);
  const { traffic, operations } = run.request.attachment as Recording;
  const access = await accessFor(run, source);
  await run.deps.knowledge.tokens.keep(holderOf({ source, access }), traffic);
  const inputs = operations.flatMap(({ visits }) => visits.flatMap((visit) => Object.values(visit.inputs)));
  run.deps.knowledge.endpoints.note(siteOf(run, source.origin), traffic, inputs);
  const doubts: Failure[] = [];
  for (const { name, call, visits } of operations) {
    const visit = (
      call.rows ? visits.toSorted((a, b) => b.traffic.length - a.traffic.length)[0] : visits.at(-1)
    ) as Visit;
    const load = { input: visit.inputs, fields: [] };
    const job = createJob({ run, source, access, operation: source.operations[name] as Operation, load });
    const proven = await verified(job, call, visit).catch((error): Proven => {
      const failure = failureOf(error);
      doubts.push({ ...failure, message: `${nameOf(job)} could not be verified: ${failure.message}` });
      const [paging] = call.rows ? countersIn(call.request) : [];
      return { call: { ...call, paging }, evidence: [`It was recorded, and could not be verified (${failure.code}).`] };
    });
    const api = { calls: [proven.call], tokens: await tokenNamesOf(job, [proven.call]) };
    await revise(job, { cause: 'recording', rendered: false, api, evidence: proven.evidence });
  }
  return { output: operations.map(({ name }) => name), detail: doubts, tier: 'API' };
}

/** Values have changed since the recording, so it is enough that the live reply can be read. */
async function verified(job: Job, call: ApiCall, visit: Visit): Promise<Proven> {
  const page = await pageOf(job, call, filled(call.request, visit.inputs) as RequestTemplate);
  const [doubt] = verify(job.operation.shape.fields, [
    { url: page.snapshot.url, records: page.rows.slice(0, 1) },
  ]).doubts;
  if (doubt) throw SitegraphError.from({ ...doubt, hint: undefined });
  const evidence = [`Over plain HTTP, ${page.snapshot.url} still has the recorded fields.`];
  if (!call.rows) return { call, evidence };
  const paged = await provenPaging(job, call, page, visit);
  if (paged) return { call: paged, evidence: [...evidence, 'Its next page had further rows.'] };
  return { call: { ...call, paging: countersIn(page.request)[0], whole: page.rows.length }, evidence };
}

import type { ApiCall, RequestTemplate } from '../../../contracts/api-recipe.js';
import { failureOf } from '../../../contracts/failure.js';
import { without } from '../../../contracts/rule.js';
import { type Candidate, candidatesIn, type Visit } from '../../induce/api/candidates.js';
import { filled } from '../../induce/api/fill.js';
import { listCall } from '../../induce/api/list-call.js';
import { readCall } from '../../induce/api/read-call.js';
import { namesIn, recordCalls } from '../../induce/api/record-calls.js';
import { refuted } from '../../induce/verify.js';
import { apiIn } from '../../knowledge/api-state.js';
import { operationKey } from '../../knowledge/shelf.js';
import { replay, schemaOf, tokensFor } from '../../reach/api/replay.js';
import { type Plan, replan } from '../../reach/plan.js';
import { type Job, nameOf } from '../../run/job.js';
import { revise } from '../revise.js';
import { type Proven, settingOf, verifiedList } from './verify-list.js';

/** Makes an API recipe of what the browser's latest visits fetched, if plain HTTP gives the same values. It never fails a read. */
export function discover(plan: Plan): Promise<void> {
  const [job, state] = [plan.job, plan.memory.api];
  const { deps, signal } = job.run;
  return job.run.holding(`discover/${operationKey(job)}`, async () => {
    if (state.discoveries.isWaiting() || state.visits.length < (job.operation.input.length ? 2 : 1) || signal.aborted)
      return;
    try {
      await attempt(await replan(plan));
    } catch (error) {
      const { code, message } = failureOf(error);
      if (code === 'CRASH') deps.report(error);
      job.run.emit({ type: 'Progress', message: `${nameOf(job)} stays with the browser: ${message}` });
    }
  });
}

async function attempt(plan: Plan): Promise<void> {
  const [job, state] = [plan.job, plan.memory.api];
  const { api, barred } = apiIn(plan.layers);
  const { visits } = state;
  const isList = job.operation.kind === 'list';
  const kept = state.calls.misses ? [] : (api?.calls ?? []);
  const served = [...kept.flatMap(namesIn), ...barred];
  const isShown = (name: string): boolean =>
    visits.some(({ records }) => records.some((record) => String(record[name] ?? '') !== ''));
  const schema = schemaOf(job);
  const fields = schema.fields.filter(({ name }) => !served.includes(name) && isShown(name));
  if (!fields.length || (isList && served.length)) return;

  state.discoveries.miss();
  const candidates = candidatesIn(visits, settingOf(job));
  const proven = isList
    ? await provenList(plan, candidates)
    : await provenRecords(job, candidates, recordCalls(candidates, { ...schema, fields }));
  if (!proven.length) return;
  const calls = [...kept, ...proven.map(({ call }) => call)];
  const isSame = JSON.stringify(calls) === JSON.stringify(api?.calls);
  const evidence = proven.flatMap((each) => each.evidence);
  if (!isSame) {
    const api = { calls, tokens: await tokenNamesOf(job, calls) };
    if ((await revise(job, { cause: 'discovery', rendered: false, api, evidence })).status === 'PROPOSED') return;
  }
  state.discoveries.reset();
  state.calls.reset();
  state.witnesses.clear();
  state.marks.clear();
  for (const { inputs, records } of visits) {
    for (const name of calls.flatMap(namesIn))
      if (records.some((record) => String(record[name] ?? '') !== '')) state.witnesses.set(name, inputs);
  }
}

/** What an anonymous visitor must hold before the calls are worth sending. Cookies are many, and seldom needed. */
export async function tokenNamesOf(job: Job, calls: ApiCall[]): Promise<string[]> {
  const inRequests = [...JSON.stringify(calls.map(({ request }) => request)).matchAll(/\{\{token:([^{}]+)\}\}/g)].map(
    (slot) => slot[1] as string,
  );
  const sent = job.access.profile ? [] : await Promise.all(calls.map(({ request }) => tokensFor(job, request)));
  return [...new Set([...inRequests, ...sent.flatMap((each) => Object.keys(each?.headers ?? {}))])]
    .filter((name) => name !== 'cookie')
    .sort();
}

function visitsOf(candidates: Candidate[], { request }: ApiCall): Visit[] {
  return candidates.find((candidate) => candidate.request === request)?.replies.map(({ visit }) => visit) ?? [];
}

async function provenList(plan: Plan, candidates: Candidate[]): Promise<Proven[]> {
  const call = listCall(candidates, schemaOf(plan.job));
  const proven = call && (await verifiedList(plan, call, visitsOf(candidates, call)));
  return proven ? [proven] : [];
}

/** Each call is sent for the newest visit's input, and keeps the fields that come back as the page showed them. */
async function provenRecords(job: Job, candidates: Candidate[], calls: ApiCall[]): Promise<Proven[]> {
  const proven: Proven[] = [];
  for (const call of calls) {
    const visits = visitsOf(candidates, call);
    const { url, inputs, records } = visits[0] as Visit;
    const schema = schemaOf({ ...job, url });
    const snapshot = await replay({ ...job, url }, filled(call.request, inputs) as RequestTemplate);
    const reading = readCall(call, snapshot, schema);
    const trial = reading.state === 'found' && { url, records: reading.rows, known: records };
    const right = without(call, trial ? refuted(schema.fields, trial) : namesIn(call));
    const evidence = [
      `${visits.length} pages fetched ${call.request.path}, and showed its ${namesIn(right).join(', ')}.`,
      `Over plain HTTP, ${snapshot.url} gave what ${url} shows.`,
    ];
    if (namesIn(right).length) proven.push({ call: right, evidence });
  }
  return proven;
}

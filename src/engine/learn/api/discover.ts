import { isDeepStrictEqual } from 'node:util';
import type { ApiCall, RequestTemplate } from '../../../contracts/api-recipe.js';
import { failureOf } from '../../../contracts/failure.js';
import type { Field } from '../../../contracts/field.js';
import { without } from '../../../contracts/rule.js';
import { type Candidate, candidatesIn, type Visit } from '../../induce/api/candidates.js';
import { filled } from '../../induce/api/fill.js';
import { withFormats } from '../../induce/api/formats.js';
import { learnedCalls, readReply } from '../../induce/api/on-replies.js';
import { namesIn } from '../../induce/api/record-calls.js';
import { findValue } from '../../induce/find.js';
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
    if (state.discoveries.isWaiting() || signal.aborted) return;
    if (state.visits.length < (job.operation.input.length ? 2 : 1)) {
      state.verdict = 'no API yet: a request must be seen for two different inputs';
      return;
    }
    try {
      await attempt(await replan(plan));
    } catch (error) {
      const { code, message } = failureOf(error);
      if (code === 'CRASH') deps.report(error);
      state.verdict = `no API: ${message}`;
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
  const candidates = candidatesIn(visits, settingOf(job)).map((candidate) => withFormats(candidate, fields));
  const learned = await job.run.aside(learnedCalls(candidates, isList ? schema : { ...schema, fields }, isList));
  const proven = await (isList ? provenList(plan, candidates, learned) : provenRecords(job, candidates, learned));
  if (!proven.length) {
    if (!kept.length) state.verdict = `no API: ${whyNone(candidates, fields)}`;
    return;
  }
  const calls = [...kept, ...proven.map(({ call }) => call)];
  const isSame = JSON.stringify(calls) === JSON.stringify(api?.calls);
  const evidence = proven.flatMap((each) => each.evidence);
  state.verdict = `served by its API. ${evidence.join(' ')}`;
  if (!isSame) {
    const api = { calls, tokens: await tokenNamesOf(job, calls) };
    if ((await revise(job, { cause: 'discovery', rendered: false, api, evidence })).status === 'PROPOSED') {
      state.verdict = 'an API was found, and waits for approval in: sitegraph revisions';
      return;
    }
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

/** Names the request that came closest, and what it lacked. */
function whyNone(candidates: Candidate[], fields: Field[]): string {
  const lackedBy = ({ replies }: Candidate): string[] =>
    fields.flatMap((field) => {
      const isThere = replies.some(({ visit, snapshot }) => {
        const value = visit.records.map((record) => record[field.name]).find((each) => (each ?? null) !== null) ?? null;
        return field.name === 'url' || Object.values(findValue({ snapshot }, field, value)).flat().length > 0;
      });
      return isThere ? [] : field.name;
    });
  const [best] = candidates
    .map((candidate) => ({ path: candidate.request.path, lacks: lackedBy(candidate) }))
    .sort((a, b) => a.lacks.length - b.lacks.length);
  if (!best) return 'the page made no request that only reads, and that follows from its input';
  if (best.lacks.length >= fields.filter(({ name }) => name !== 'url').length)
    return 'no reply to its scripts has its values';
  return best.lacks.length
    ? `${best.path} came closest, and does not have ${best.lacks.join(', ')} as the page shows it`
    : `${best.path} has the values, but plain HTTP did not give the page's rows from it, in their order and to their end`;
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
  const own = candidates.find((candidate) => isDeepStrictEqual(candidate.request, request));
  return own?.replies.map(({ visit }) => visit) ?? [];
}

async function provenList(plan: Plan, candidates: Candidate[], [call]: ApiCall[]): Promise<Proven[]> {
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
    const reading = await readReply(call, snapshot, schema);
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

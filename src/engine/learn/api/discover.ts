import type { ApiCall, RequestTemplate } from '../../../contracts/api-recipe.js';
import { failureOf } from '../../../contracts/failure.js';
import { type Candidate, candidatesIn, type Visit } from '../../induce/api/candidates.js';
import { filled } from '../../induce/api/fill.js';
import { listCall } from '../../induce/api/list-call.js';
import { disagreements, readCall } from '../../induce/api/read-call.js';
import { namesIn, recordCalls, without } from '../../induce/api/record-calls.js';
import type { Setting } from '../../induce/api/template.js';
import { type ApiState, apiInForce, apiStateOf } from '../../knowledge/api-state.js';
import { keyOf } from '../../knowledge/in-force.js';
import { replay, schemaOf, tokensFor } from '../../reach/api/replay.js';
import { type Job, nameOf } from '../../run/job.js';
import { revise } from '../revise.js';
import { verifiedList } from './verify-list.js';

/** After so many discoveries in a row have come to nothing, the next waits. */
const PATIENCE = { misses: 3, ms: 600_000 } as const;

/** A call that plain HTTP has borne out, and how. */
export interface Proven {
  call: ApiCall;
  evidence: string[];
}

/** Makes an API recipe of what the browser's latest visits fetched, if plain HTTP gives the same values. It never fails a read. */
export function discover(job: Job): Promise<void> {
  const { deps, signal } = job.run;
  const state = apiStateOf(job);
  return deps.locks.hold(`discover/${keyOf(job)}`, async () => {
    const isWaiting = state.misses >= PATIENCE.misses && state.triedAt > deps.clock() - PATIENCE.ms;
    if (isWaiting || state.visits.length < (job.operation.input.length ? 2 : 1) || signal.aborted) return;
    try {
      await attempt({ ...job }, state);
    } catch (error) {
      const { code, message } = failureOf(error);
      if (code === 'CRASH') deps.report(error);
      job.run.emit({ type: 'Progress', message: `${nameOf(job)} stays with the browser: ${message}` });
    }
  });
}

async function attempt(job: Job, state: ApiState): Promise<void> {
  const { api, barred } = await apiInForce(job);
  const { visits } = state;
  const isList = job.operation.kind === 'list';
  const kept = state.failures ? [] : (api?.calls ?? []);
  const served = [...kept.flatMap(namesIn), ...barred];
  const isShown = (name: string): boolean =>
    visits.some(({ records }) => records.some((record) => String(record[name] ?? '') !== ''));
  const schema = schemaOf(job);
  const fields = schema.fields.filter(({ name }) => !served.includes(name) && isShown(name));
  if (!fields.length || (isList && served.length)) return;

  Object.assign(state, { misses: state.misses + 1, triedAt: job.run.deps.clock() });
  const candidates = candidatesIn(visits, settingOf(job));
  const proven = isList
    ? await provenList(job, candidates)
    : await provenRecords(job, candidates, recordCalls(candidates, { ...schema, fields }));
  if (!proven.length) return;
  const calls = [...kept, ...proven.map(({ call }) => call)];
  const isSame = JSON.stringify(calls) === JSON.stringify(api?.calls);
  const evidence = proven.flatMap((each) => each.evidence);
  const revision = isSame
    ? undefined
    : await revise(job, {
        cause: 'discovery',
        rendered: false,
        api: { calls, tokens: await tokenNamesOf(job, calls) },
        evidence,
      });
  if (revision?.status === 'PROPOSED') return;
  Object.assign(state, { misses: 0, failures: 0, witnesses: new Map(), marks: new Set() });
  for (const { inputs, records } of visits) {
    for (const name of calls.flatMap(namesIn))
      if (records.some((record) => String(record[name] ?? '') !== '')) state.witnesses.set(name, inputs);
  }
}

export function settingOf({ run, source, operation }: Pick<Job, 'run' | 'source' | 'operation'>): Setting {
  const slashed = [...(operation.url ?? '').matchAll(/\{\+(\w+)\}/g)].map((slot) => slot[1] as string);
  return { origin: source.origin, slashed, redact: (text) => run.deps.credentials.redact(text) };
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

async function provenList(job: Job, candidates: Candidate[]): Promise<Proven[]> {
  const call = listCall(candidates, schemaOf(job));
  const proven = call && (await verifiedList(job, call, visitsOf(candidates, call)));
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
    const right = without(
      call,
      reading.state === 'found' ? disagreements(reading.rows[0] ?? {}, records[0] ?? {}, schema.fields) : namesIn(call),
    );
    const evidence = [
      `${visits.length} pages fetched ${call.request.path}, and showed its ${namesIn(right).join(', ')}.`,
      `Over plain HTTP, ${snapshot.url} gave what ${url} shows.`,
    ];
    if (namesIn(right).length) proven.push({ call: right, evidence });
  }
  return proven;
}

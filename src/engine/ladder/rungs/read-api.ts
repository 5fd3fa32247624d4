import type { ApiCall, ApiRecipe, RequestTemplate } from '../../../contracts/api-recipe.js';
import { type Failure, type FailureCode, failureOf, SitegraphError } from '../../../contracts/failure.js';
import { isObject, stableJson } from '../../../contracts/json.js';
import type { PageCursor } from '../../../contracts/load.js';
import { hasState, type Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { filled, type Inputs, serves } from '../../induce/api/fill.js';
import { type Reply, saysOfMore, turnAfter, turned } from '../../induce/api/paging.js';
import { namesIn } from '../../induce/api/record-calls.js';
import { marksOf } from '../../page/markup.js';
import { renewTokens, replayWithTokens } from '../../reach/api/credentials.js';
import { CURSOR, inputsOfJob, noteRows, rowKeysOf, rowsIn, SiteAnswer } from '../../reach/api/replay.js';
import type { Plan } from '../../reach/plan.js';
import type { Job } from '../../run/job.js';
import type { Attempt } from './rung.js';

/** A page that is exactly so long, with no sign of more, may still have been cut at the API's default size. */
const PAGE_SIZES = [10, 12, 25];
const ABOUT_THE_RECORD: FailureCode[] = ['NOT_FOUND', 'LOGIN_REQUIRED', 'FORBIDDEN'];
const RECHECK_MS = 60_000;
const MOST_MARKS = 2000;

export async function readApiRecord(plan: Plan, api: ApiRecipe, calls: ApiCall[]): Promise<Attempt> {
  const { job } = plan;
  const inputs = inputsOfJob(job);
  const results = await Promise.allSettled(calls.map((call) => readOne(plan, api, call, inputs)));
  const [failed] = results.flatMap((result, index) =>
    result.status === 'rejected' ? { error: result.reason, call: calls[index] as ApiCall } : [],
  );
  const read = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  if (!read[0]) {
    const { error, call } = failed as NonNullable<typeof failed>;
    const failure = failureOf(error);
    if (!ABOUT_THE_RECORD.includes(failure.code) || !(await isBelieved(plan, api, call, inputs, failure))) throw error;
    if (failure.code === 'NOT_FOUND') return { state: 'missing', fetchedAt: job.run.deps.clock() };
    throw new SiteAnswer(failure.code, failure.message, failure);
  }
  const { url, fetchedAt } = read[0].snapshot;
  return { state: 'read', url, fetchedAt, rows: [Object.assign({}, ...read.map(({ row }) => row))] };
}

async function readOne(
  plan: Plan,
  api: ApiRecipe,
  call: ApiCall,
  inputs: Inputs,
): Promise<{ snapshot: Snapshot; row: Readings }> {
  const { job } = plan;
  const snapshot = await replayWithTokens(job, plan.memory.api, api, filled(call.request, inputs) as RequestTemplate);
  const [row = {}] = await rowsIn(job, call, snapshot);
  const { byKey, shape } = job.operation;
  const key = byKey && shape.key !== 'url' ? row[shape.key ?? ''] : undefined;
  if (key?.state === 'found' && String(key.value).toLowerCase() !== inputs[shape.key ?? '']?.toLowerCase())
    throw drift(`${snapshot.url} answered for "${key.value}".`);
  if (!hasState(row, 'found') && hasState(row, 'failed')) {
    throw drift(`${snapshot.url} no longer has the values that it was learned with.`);
  }
  await checkAbsences(plan, api, call, snapshot, [row]);
  return { snapshot, row };
}

export async function readApiList(plan: Plan, api: ApiRecipe, call: ApiCall): Promise<Attempt> {
  const { job } = plan;
  const since = performance.now();
  const { cursor } = job.load;
  const firstPage = filled(call.request, inputsOfJob(job)) as RequestTemplate;
  const request = turned(firstPage, isObject(cursor?.token) ? cursor.token : {});
  const fetchPage = async (): Promise<{ snapshot: Snapshot; rows: Readings[] }> => {
    const snapshot = await replayWithTokens(job, plan.memory.api, api, request);
    return { snapshot, rows: await rowsIn(job, call, snapshot) };
  };
  let page: Awaited<ReturnType<typeof fetchPage>>;
  try {
    page = await fetchPage();
  } catch (error) {
    // A count of pages finds its end only by passing it.
    if (!cursor || call.paging?.kind !== 'page' || failureOf(error).code !== 'NOT_FOUND') throw error;
    return { state: 'read', url: job.url as string, fetchedAt: job.run.deps.clock(), rows: [] };
  }
  if (!cursor && hasLostRows(plan, page.rows)) {
    await renewTokens(job, plan.memory.api, since);
    page = await fetchPage();
  }
  const { snapshot, rows } = page;
  const broken = namesIn(call).find((name) => rows.length > 0 && rows.every((row) => row[name]?.state === 'failed'));
  if (broken) throw drift(`No row of ${snapshot.url} has its ${broken} where it was.`);
  await checkAbsences(plan, api, call, snapshot, rows);
  if (!cursor) noteRows(job, plan.memory.api, rows);
  const next = nextOf(job, call, { request, snapshot }, rows.length);
  return { state: 'read', url: snapshot.url, fetchedAt: snapshot.fetchedAt, rows, next };
}

/** Where the API's own way on is not known and there may be more, the browser goes on from its last row. */
function nextOf(job: Job, call: ApiCall, reply: Reply, count: number): PageCursor | undefined {
  const token = turnAfter(call, reply);
  if (token) return { by: CURSOR, token };
  if (call.paging || job.load.cursor || !count) return undefined;
  const mayBeCut = count > (call.whole ?? 0) && PAGE_SIZES.some((size) => count % size === 0);
  const says = saysOfMore(reply.snapshot, count);
  return says === 'more' || (mayBeCut && says !== 'none') ? { by: 'page', url: job.url, skip: count } : undefined;
}

function drift(message: string): SitegraphError {
  return new SitegraphError('DRIFT', message, {
    hint: "The site's API has changed. It is learned anew from the browser's next visits.",
  });
}

/** An optional member that is gone from a reply with new members may have been renamed. One that had it will tell. */
async function checkAbsences(
  plan: Plan,
  api: ApiRecipe,
  call: ApiCall,
  snapshot: Snapshot,
  rows: Readings[],
): Promise<void> {
  const { job } = plan;
  const { witnesses, marks } = plan.memory.api;
  const has = (some: Readings[], name: string): boolean => some.some((row) => row[name]?.state === 'found');
  const gone = namesIn(call).filter((name) => rows.length > 0 && witnesses.has(name) && !has(rows, name));
  if (gone.length && [...marksOf(snapshot).keys()].some((mark) => !marks.has(mark))) {
    for (const name of gone) {
      const request = filled(call.request, witnesses.get(name) as Inputs);
      const reply = request && (await replayWithTokens(job, plan.memory.api, api, request));
      if (reply && has(await rowsIn(job, call, reply), name)) continue;
      throw drift(`${name} is gone from ${snapshot.url}, and from a reply that used to have it.`);
    }
  }
  if (marks.size < MOST_MARKS && (gone.length || !namesIn(call).some((name) => witnesses.has(name))))
    for (const mark of marksOf(snapshot).keys()) marks.add(mark);
  if (!job.load.cursor) for (const name of namesIn(call)) if (has(rows, name)) witnesses.set(name, inputsOfJob(job));
}

/**
 * A refusal or a 404 may be about the API and not the record, so it is believed only while a known record is still
 * given. A 404 may also mean that the page would have written an odd input another way.
 */
async function isBelieved(
  plan: Plan,
  api: ApiRecipe,
  call: ApiCall,
  inputs: Inputs,
  { code }: Failure,
): Promise<boolean> {
  const { job } = plan;
  const examples = job.operation.examples.map(({ input }) => inputsOfJob({ ...job, input }));
  const known = [...plan.memory.api.witnesses.values(), ...examples].find(
    (other) => serves(call, other) && stableJson(other) !== stableJson(inputs),
  );
  const plain = /[A-Z]/.test(Object.values(known ?? {}).join('')) ? /^[\w.-]*$/ : /^[a-z\d_.-]*$/;
  if (!known || (code === 'NOT_FOUND' && !Object.values(inputs).every((value) => plain.test(value)))) return false;
  return replayWithTokens(job, plan.memory.api, api, filled(call.request, known) as RequestTemplate).then(
    () => true,
    () => false,
  );
}

/** Some APIs answer a dead login with what a stranger may see, so rows that go missing are a reason to look at the page. */
function hasLostRows(plan: Plan, rows: Readings[]): boolean {
  const { job } = plan;
  const { rows: before, renewedAt } = plan.memory.api;
  if (!job.operation.auth || !job.run.allows('BROWSER') || (renewedAt && renewedAt > performance.now() - RECHECK_MS))
    return false;
  const keys = new Set(rowKeysOf(job, rows));
  return before?.inputs === stableJson(job.input) && before.keys.some((key) => !keys.has(key));
}

import type { ApiCall, RequestTemplate } from '../../../contracts/api-recipe.js';
import { failureOf, SitegraphError } from '../../../contracts/failure.js';
import { stableJson } from '../../../contracts/json.js';
import { type ListReading, type Readings, valuesOf } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { repeatableIn, type Visit } from '../../induce/api/candidates.js';
import { filled } from '../../induce/api/fill.js';
import { withLaterNames } from '../../induce/api/formats.js';
import { countersIn, pagingsOf, type Reply, saysOfMore, turnAfter, turned } from '../../induce/api/paging.js';
import { plainTemplate, type Setting } from '../../induce/api/template.js';
import { areSameRows } from '../../induce/verify.js';
import { noteRows, replay, rowsIn } from '../../reach/api/replay.js';
import type { Plan } from '../../reach/plan.js';
import { collectRows, hasRows } from '../../reach/rendered-rows.js';
import { visitPage } from '../../reach/visit.js';
import type { Job } from '../../run/job.js';
import { onPage } from '../examine.js';

const PAGINGS_TRIED = 4;
/** A reply with more rows than this, and no sign of a next page, is taken for the whole list without scrolling to its end. */
const MOST_SCROLLED = 300;

interface Page extends Reply {
  rows: Readings[];
}

/** A list's call, once plain HTTP has given the page's rows, and either the rows after them or proof that there are none. */
export async function verifiedList(plan: Plan, learned: ApiCall, visits: Visit[]): Promise<Proven | undefined> {
  const { job: given, memory } = plan;
  let call = learned;
  const [longest] = visits.toSorted(
    (a, b) => Number(a.isWhole ?? false) - Number(b.isWhole ?? false) || b.records.length - a.records.length,
  );
  let visit = longest as Visit;
  const job = { ...given, url: visit.url };
  const first = await pageOf(job, call, filled(call.request, visit.inputs) as RequestTemplate);
  const count = first.rows.length;
  if (!areSameRows(first.rows, visit.records, job.operation.shape.fields)) return undefined;
  if (visit.url === given.url) noteRows(job, memory.api, first.rows);
  const evidence = [`Over plain HTTP, ${first.snapshot.url} gave the rows that ${visit.url} shows, in their order.`];
  const says = saysOfMore(first.snapshot, count);
  const endsHere = (): boolean =>
    visit.records.length <= count && (visit.isWhole === true || says === 'none' || (count > MOST_SCROLLED && !says));

  let paged = endsHere() ? undefined : await provenPaging(job, call, first, visit);
  if (!paged && !endsHere()) {
    visit = await followed({ ...plan, job }, visit, count);
    if (!areSameRows(first.rows, visit.records, job.operation.shape.fields) || visit.records.length < count)
      return undefined;
    call = withLaterNames(call, { visit, snapshot: first.snapshot }, job.operation.shape.fields);
    paged = endsHere() ? undefined : await provenPaging(job, call, first, visit);
  }
  if (paged) return { call: paged, evidence: [...evidence, 'Its next page had further rows.'] };
  if (!endsHere()) return undefined;
  // Other inputs may have more pages than these had, and a page number in the request says how they would go on.
  const [paging] = countersIn(first.request);
  return { call: { ...call, ...(paging ? { paging } : { whole: count }) }, evidence };
}

export async function pageOf(job: Job, call: ApiCall, request: RequestTemplate): Promise<Page> {
  const snapshot = await replay(job, request);
  return { request, snapshot, rows: await rowsIn(job, call, snapshot) };
}

/** The first way on that leads to new rows, which must be the page's own where it has shown them. */
export async function provenPaging(job: Job, call: ApiCall, first: Page, visit: Visit): Promise<ApiCall | undefined> {
  const later = repeatableIn(visit).map((exchange) => plainTemplate(exchange, settingOf(job)));
  const known = new Set(first.rows.map((row) => stableJson(valuesOf(row))));
  // With no paging at all, a Link header is still followed.
  for (const paging of [undefined, ...pagingsOf(call, first, later).slice(0, PAGINGS_TRIED)]) {
    const paged = { ...call, ...(paging && { paging }) };
    const turn = turnAfter(paged, first);
    const next = turn && (await pageOf(job, paged, turned(first.request, turn)).catch(unlessSpent));
    if (!next?.rows.length || next.rows.some((row) => known.has(stableJson(valuesOf(row))))) continue;
    if (areSameRows(next.rows, visit.records.slice(first.rows.length), job.operation.shape.fields)) return paged;
  }
  return undefined;
}

/** A guess that the site rejects is only a wrong guess. */
function unlessSpent(error: unknown): undefined {
  if (['BUDGET', 'CANCELLED', 'RATE_LIMITED'].includes(failureOf(error).code)) throw error;
  return undefined;
}

/** The same visit, carried on past `count` rows, to see what the page fetches then. */
async function followed(plan: Plan, visit: Visit, count: number): Promise<Visit> {
  const { job } = plan;
  const { deps, deadline } = job.run;
  // The run has its own load to answer yet.
  const until = (deps.clock() + deadline) / 2;
  const read = (snapshot: Snapshot): Promise<ListReading> => {
    if (deps.clock() > until) throw new SitegraphError('BUDGET', 'there was no time to scroll to the end of the list.');
    return onPage('list', plan, snapshot);
  };
  const fromStart = { ...job, load: { ...job.load, cursor: undefined, limit: count } };
  return visitPage(job, visit.url, {
    settle: (tab) => tab.settle(async (now) => hasRows(await read(now))),
    async use(snapshot, tab) {
      const { rows, next, failure } = await collectRows(fromStart, tab, snapshot, read, true);
      if (failure) throw SitegraphError.from(failure);
      return { ...visit, records: rows.map(valuesOf), traffic: [...visit.traffic, ...tab.traffic], isWhole: !next };
    },
  });
}

/** A call that plain HTTP has borne out, and how. */
export interface Proven {
  call: ApiCall;
  evidence: string[];
}

export function settingOf({ run, source, operation }: Pick<Job, 'run' | 'source' | 'operation'>): Setting {
  const slashed = [...(operation.url ?? '').matchAll(/\{\+(\w+)\}/g)].map((slot) => slot[1] as string);
  return { origin: source.origin, slashed, redact: (text) => run.deps.credentials.redact(text) };
}

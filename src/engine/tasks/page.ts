import { FAILURES, type Failure, failureOf, SitegraphError } from '../../contracts/failure.js';
import type { Json } from '../../contracts/json.js';
import { LIMITS } from '../../contracts/limits.js';
import type { LoadOutcome, Validators } from '../../contracts/load.js';
import type { PageData } from '../../contracts/page.js';
import { failuresIn } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { forwardingOf } from '../page/shell.js';
import { cheapestPage } from '../reach/cheapest-page.js';
import { accessFor, checkSignedIn, signedIn } from '../reach/session.js';
import { conditionalHeaders, fetchSnapshot, visitPage } from '../reach/visit.js';
import type { Visitor } from '../run/job.js';
import type { Run } from '../run/run.js';
import { pageViews } from '../views/page-views.js';
import { failureOfReply } from '../web/status.js';
import type { TaskResult } from './task.js';

type PageOutcome = LoadOutcome<PageData>;

/** A reply that never ends fails within half a minute, the second attempt included. A policy's `maxMs` replaces this. */
const PATIENCE_MS = 20_000;
const MOST_FORWARDS = 3;

/** With `loads`, reaches a batch of one site's pages for the cache. Without, reads `url` and gives its Markdown. */
export async function runPage(run: Run, previous?: TaskResult): Promise<TaskResult> {
  const { url = '', loads } = run.request;
  const visitor = { run, access: await accessFor(run, { url }) };
  if (!loads) return await readOne(visitor, url);
  const earlier = (previous?.detail ?? []) as PageOutcome[];
  const outcomes = await Promise.all(
    loads.map(async (load, index): Promise<PageOutcome> => {
      const kept = earlier[index];
      if (kept && !(kept.state === 'failed' && FAILURES[kept.failure.code].retry)) return kept;
      return await reach(visitor, load.url ?? url, load.validators).catch((error) => ({
        state: 'failed',
        failure: failureOf(error),
      }));
    }),
  );
  const failures = failuresIn(outcomes);
  const output: Json = outcomes.map(({ state }, index) => ({ url: loads[index]?.url ?? url, state }));
  const rendered = outcomes.some((outcome) => outcome.state === 'loaded' && outcome.snapshot.rendered);
  if (failures.length === outcomes.length) return { detail: outcomes, failures };
  return { output, detail: outcomes, failures, tier: rendered ? 'BROWSER' : 'HTML' };
}

async function readOne(visitor: Visitor, url: string): Promise<TaskResult> {
  const page = await reach(visitor, url);
  if (page.state !== 'loaded') throw new SitegraphError('NOT_FOUND', `There is no page at ${url}.`);
  const { snapshot, unrendered } = page;
  const markdown = await pageViews.markdown(snapshot);
  for (const warning of [...(snapshot.warnings ?? []), ...(await pageViews.omissions(snapshot))])
    visitor.run.warn(warning);
  if (unrendered && !markdown) throw SitegraphError.from(unrendered);
  const output = { url: snapshot.url, title: (await pageViews.title(snapshot)) ?? null, markdown };
  return { output, tier: snapshot.rendered ? 'BROWSER' : 'HTML', failures: unrendered ? [unrendered] : [] };
}

function reach(visitor: Visitor, url: string, validators?: Validators): Promise<PageOutcome> {
  return signedIn({ ...visitor, url }, (who) => reachOnce(who, url, validators));
}

/** Plain HTTP first, and the browser only for an empty shell. Throws for all but a page, a 404 and a 304. */
async function reachOnce(visitor: Visitor, url: string, validators?: Validators): Promise<PageOutcome> {
  const { run } = visitor;
  if (!run.allows('HTML')) throw aboveMaxTier(`${url} can only be read from its page`, 'HTML');
  const { last, obstacle } = await cheapestPage(
    async (rendered) =>
      rendered ? outcomeOf(visitor, await render(visitor, url)) : fetchStatic(visitor, url, validators),
    async (plain) => plain.state === 'loaded' && (await pageViews.isUnfinished(plain.snapshot)),
    run.request.mode === 'INTERACTIVE',
  );
  if (!obstacle) return last;
  // The shell still has its title and metadata to give.
  if (last.state === 'loaded' && isOurOwnLimit(obstacle) && !run.signal.aborted)
    return { ...last, unrendered: obstacle };
  throw SitegraphError.from(obstacle);
}

async function fetchStatic(visitor: Visitor, url: string, validators?: Validators): Promise<PageOutcome> {
  const { run } = visitor;
  const timeoutMs = Math.min(
    run.policy.maxMs ?? (run.state.attempts > 1 ? PATIENCE_MS / 2 : PATIENCE_MS),
    LIMITS.runMs,
  );
  const reply = await fetchSnapshot(visitor, { url, headers: conditionalHeaders(validators), timeoutMs }, 'HTML');
  if (reply.status === 304 && validators) return { state: 'unchanged', fetchedAt: reply.fetchedAt };
  return outcomeOf(visitor, await forwarded(visitor, reply, timeoutMs));
}

/** A site with no server of its own redirects by a `meta` refresh. Another origin is left to the caller. */
async function forwarded(visitor: Visitor, start: Snapshot, timeoutMs: number): Promise<Snapshot> {
  let snapshot = start;
  for (let hops = 0; hops <= MOST_FORWARDS; hops++) {
    const url = snapshot.status === 200 ? forwardingOf(snapshot) : undefined;
    if (!url) return snapshot;
    if (new URL(url).origin !== new URL(snapshot.url).origin) {
      const message = `${snapshot.url} only forwards to ${url}. Ask for that page.`;
      return { ...snapshot, warnings: [...(snapshot.warnings ?? []), { code: 'TRUNCATED', message }] };
    }
    const next = await fetchSnapshot(visitor, { url, timeoutMs }, 'HTML');
    // These would be sent to the first address, which knows nothing of this page's changes.
    const { etag: _, 'last-modified': __, ...headers } = next.headers;
    snapshot = { ...next, headers };
  }
  throw new SitegraphError('NETWORK', `${start.url} is still forwarding after ${MOST_FORWARDS} pages.`, {
    hint: 'Its pages refresh to each other in a loop. Check the address.',
  });
}

function isOurOwnLimit({ code }: Failure): boolean {
  return code === 'NO_BROWSER' || code === 'BUDGET';
}

async function render(visitor: Visitor, url: string): Promise<Snapshot> {
  if (!visitor.run.allows('BROWSER'))
    throw aboveMaxTier(`${url} is filled by its scripts, which takes a browser`, 'BROWSER');
  // The page's own requests can hold tokens, and this Snapshot is bound for the cache.
  const { traffic: _, ...snapshot } = await visitPage(visitor, url, { unchecked: true });
  return snapshot;
}

function aboveMaxTier(why: string, tier: string): SitegraphError {
  return new SitegraphError('BUDGET', `${why}.`, { hint: `Raise the policy's maxTier to ${tier}.` });
}

function outcomeOf(visitor: Visitor, snapshot: Snapshot): PageOutcome {
  const { fetchedAt } = snapshot;
  const failure = failureOfReply(snapshot);
  if (visitor.access.profile && (!failure || failure.code === 'NOT_FOUND')) checkSignedIn(visitor, snapshot);
  if (failure?.code === 'NOT_FOUND') return { state: 'missing', fetchedAt };
  if (failure) throw SitegraphError.from(failure);
  if (!snapshot.body.trim()) throw new SitegraphError('UPSTREAM', `${snapshot.url} answered with an empty page.`);
  return { state: 'loaded', snapshot, fetchedAt };
}

import { FAILURES, type Failure, failureOf, SitegraphError } from '../../contracts/failure.js';
import type { Json } from '../../contracts/json.js';
import { LIMITS } from '../../contracts/limits.js';
import type { LoadOutcome, Validators } from '../../contracts/load.js';
import type { PageData, Rendering } from '../../contracts/page.js';
import { failuresIn } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Tab } from '../../contracts/tab.js';
import { checkCss, memoize } from '../page/dom.js';
import { mayRenderMore } from '../page/shell.js';
import { consentOn, forwardingOn } from '../page/stand-ins/index.js';
import { factOf } from '../page/threads/facts.js';
import { cheapestPage, orInBrowser } from '../reach/cheapest-page.js';
import { checkConsent } from '../reach/consent.js';
import { accessFor, checkSignedIn, signedIn } from '../reach/session.js';
import { conditionalHeaders, failureOfPage, fetchPastConsent, fetchSnapshot, visitPage } from '../reach/visit.js';
import type { Visitor } from '../run/job.js';
import type { Run } from '../run/run.js';
import { pageViews } from '../views/page-views.js';
import type { TaskResult } from './task.js';

type Wanted = Rendering & { validators?: Validators };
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
      return await reach(visitor, load.url ?? url, load).catch((error) => ({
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
  const markdown = await visitor.run.aside(pageViews.markdown(snapshot));
  for (const warning of [...(snapshot.warnings ?? []), ...(await pageViews.omissions(snapshot))])
    visitor.run.warn(warning);
  if (unrendered && !markdown) throw SitegraphError.from(unrendered);
  const output = { url: snapshot.url, title: (await pageViews.title(snapshot)) ?? null, markdown };
  return { output, tier: snapshot.rendered ? 'BROWSER' : 'HTML', failures: unrendered ? [unrendered] : [] };
}

function reach(visitor: Visitor, url: string, wanted: Wanted = {}): Promise<PageOutcome> {
  return signedIn({ ...visitor, url }, (who) => reachOnce(who, url, wanted));
}

/** Plain HTTP first, and the browser only for a page that is not whole. Throws for all but a page, a 404 and a 304. */
async function reachOnce(visitor: Visitor, url: string, wanted: Wanted): Promise<PageOutcome> {
  const { run } = visitor;
  if (!run.allows('HTML')) throw aboveMaxTier(`${url} can only be read from its page`, 'HTML');
  checkRendering(wanted);
  const { validators, waitFor, render: always = waitFor !== undefined || undefined } = wanted;
  const plainly = (): Promise<PageOutcome> => fetchStatic(visitor, url, validators);
  const inBrowser = async (): Promise<PageOutcome> => outcomeOf(visitor, await render(visitor, url, waitFor));
  const get = async (rendered: boolean): Promise<PageOutcome> => {
    if (!rendered) return always === undefined ? orInBrowser(visitor, plainly, inBrowser) : plainly();
    if (always === false)
      throw new SitegraphError('BUDGET', `${url} is filled by its scripts.`, { hint: 'Leave out render: false.' });
    if (!always) return inBrowser();
    // A browser shows no PDF or workbook, and there is nothing in one to render.
    return inBrowser().catch((error) => (failureOf(error).code === 'UNREADABLE' ? get(false) : Promise.reject(error)));
  };
  const isEmpty = async (page: PageOutcome): Promise<boolean> =>
    page.state === 'loaded' &&
    !page.snapshot.rendered &&
    ((await run.aside(pageViews.isUnfinished(page.snapshot))) ||
      (mayRenderMore(page.snapshot) && (await consentOn(page.snapshot, url)) !== undefined));
  const { last, obstacle } = await cheapestPage(get, isEmpty, always === true || run.request.mode === 'INTERACTIVE');
  if (last.state === 'loaded') await run.aside(checkConsent(last.snapshot, url));
  // The shell still has its title and metadata to give.
  if (obstacle && last.state === 'loaded' && isOurOwnLimit(obstacle) && !run.signal.aborted)
    return { ...last, unrendered: obstacle };
  if (obstacle) throw SitegraphError.from(obstacle);
  const mayFill = last.state === 'loaded' && !last.snapshot.rendered && always !== false && run.allows('BROWSER');
  if (!mayFill || !(await run.aside(pageViews.hasLatePart(last.snapshot)))) return last;
  // Most of the page is there, so whatever becomes of the browser, it is given. Its views warn of the part.
  const filled = await inBrowser().catch(() => void run.signal.throwIfAborted());
  return filled?.state === 'loaded' && !(await consentOn(filled.snapshot, url)) ? filled : last;
}

function checkRendering({ render, waitFor }: Rendering): void {
  const fault = waitFor === undefined ? undefined : checkCss(waitFor);
  if (fault) throw new SitegraphError('BAD_INPUT', `waitFor is not a valid selector: ${fault}.`);
  if (waitFor !== undefined && render === false)
    throw new SitegraphError('BAD_INPUT', 'waitFor needs the browser.', { hint: 'Leave out render: false.' });
}

async function fetchStatic(visitor: Visitor, url: string, validators?: Validators): Promise<PageOutcome> {
  const { run } = visitor;
  const timeoutMs = Math.min(
    run.policy.maxMs ?? (run.state.attempts > 1 ? PATIENCE_MS / 2 : PATIENCE_MS),
    LIMITS.runMs,
  );
  const reply = await fetchPastConsent(visitor, { url, headers: conditionalHeaders(validators), timeoutMs });
  if (reply.status === 304 && validators) return { state: 'unchanged', fetchedAt: reply.fetchedAt };
  return outcomeOf(visitor, await forwarded(visitor, reply, timeoutMs));
}

/** A site with no server of its own redirects by a `meta` refresh. Another origin is left to the caller. */
async function forwarded(visitor: Visitor, start: Snapshot, timeoutMs: number): Promise<Snapshot> {
  let snapshot = start;
  for (let hops = 0; hops <= MOST_FORWARDS; hops++) {
    const url = snapshot.status === 200 ? await forwardingOn(snapshot) : undefined;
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

async function render(visitor: Visitor, url: string, waitFor?: string): Promise<Snapshot> {
  if (!visitor.run.allows('BROWSER'))
    throw aboveMaxTier(`${url} is filled by its scripts, which takes a browser`, 'BROWSER');
  // The page's own requests can hold tokens, and this Snapshot is bound for the cache.
  const { traffic: _, ...snapshot } = await visitPage(visitor, url, {
    unchecked: true,
    use: async (opened, tab) =>
      waitFor && !(await failureOfPage(visitor, opened)) ? awaited(visitor, tab, opened, waitFor) : opened,
  });
  return snapshot;
}

export async function awaited({ run }: Visitor, tab: Tab, opened: Snapshot, css: string): Promise<Snapshot> {
  const isThere = memoize((snapshot: Snapshot) => factOf('shows', snapshot, css));
  // A second attempt waits again, so the two share the time.
  const until = Date.now() + (run.policy.maxMs ?? PATIENCE_MS) / 2.5;
  let snapshot = opened;
  if (!(await isThere(snapshot))) await tab.reveal();
  while (!(await isThere(snapshot)) && Date.now() < until) snapshot = await tab.settle(isThere);
  if (await isThere(snapshot)) return snapshot;
  throw new SitegraphError('TIMEOUT', `Nothing on ${snapshot.url} came to match ${css}.`, {
    hint: "Correct waitFor, or raise the policy's maxMs.",
  });
}

function aboveMaxTier(why: string, tier: string): SitegraphError {
  return new SitegraphError('BUDGET', `${why}.`, { hint: `Raise the policy's maxTier to ${tier}.` });
}

async function outcomeOf(visitor: Visitor, snapshot: Snapshot): Promise<PageOutcome> {
  const { fetchedAt } = snapshot;
  const failure = await failureOfPage(visitor, snapshot);
  if (visitor.access.profile && (!failure || failure.code === 'NOT_FOUND')) await checkSignedIn(visitor, snapshot);
  if (failure?.code === 'NOT_FOUND') return { state: 'missing', fetchedAt };
  if (failure) throw SitegraphError.from(failure);
  if (!snapshot.body.trim()) throw new SitegraphError('UPSTREAM', `${snapshot.url} answered with an empty page.`);
  return { state: 'loaded', snapshot, fetchedAt };
}

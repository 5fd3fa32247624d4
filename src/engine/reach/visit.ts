import { type Failure, failureOf, SitegraphError } from '../../contracts/failure.js';
import { type Filling, type FormAddress, formAddress } from '../../contracts/form.js';
import type { Validators } from '../../contracts/load.js';
import type { HeaderMap, Snapshot } from '../../contracts/snapshot.js';
import type { Tab } from '../../contracts/tab.js';
import type { Tier } from '../../contracts/tier.js';
import type { WebRequest } from '../../contracts/web.js';
import { hasScripts } from '../page/form/scripted.js';
import type { FormRequest } from '../page/form/submission.js';
import { consentOn, notFoundOn } from '../page/stand-ins/index.js';
import { ownPageIfAny, type Visitor } from '../run/job.js';
import { pageViews } from '../views/page-views.js';
import { createCookieJar } from '../web/cookie-jar.js';
import { failureOfReply } from '../web/status.js';
import { checkConsent, declineInTab } from './consent.js';
import { type TabUse, withTab } from './evidence.js';
import { fillInTab, showingInput } from './form/in-tab.js';
import { onForm } from './form/on-page.js';
import { checkSearch, fillStatic, needsScripts, type Search, searchAt } from './form/request.js';
import { checkSignedIn } from './session.js';

const MOST_FRAMES = 8;

/** One counted and logged request. It resolves for any status. */
export async function fetchSnapshot(
  { run, access }: Visitor,
  request: Omit<WebRequest, 'access' | 'signal'>,
  tier: Tier,
): Promise<Snapshot> {
  const started = performance.now();
  const snapshot = await run.send('snapshot', { ...request, access, signal: run.signal });
  run.logVisit(snapshot, tier, started);
  return snapshot;
}

/** A GET that ends on the page asked for, if the consent page in its way can be declined with no browser. */
export async function fetchPastConsent(
  visitor: Visitor,
  request: Omit<WebRequest, 'access' | 'signal'>,
): Promise<Snapshot> {
  const { access } = visitor;
  const visiting = { ...visitor, access: { ...access, jar: access.jar ?? createCookieJar(access.profile) } };
  const snapshot = await fetchSnapshot(visiting, request, 'HTML');
  const declining = (await visitor.run.aside(consentOn(snapshot, request.url)))?.decline?.request;
  if (!declining) return snapshot;
  try {
    await fetchSnapshot(visiting, declining, 'HTML');
  } catch (error) {
    if (failureOf(error).code === 'ROBOTS') return snapshot;
    throw error;
  }
  return fetchSnapshot(visiting, request, 'HTML');
}

/** A page over plain HTTP, checked and in a form to be read. A 304 comes back as it is. */
export async function fetchPage(visitor: Visitor, url: string, validators?: Validators): Promise<Snapshot> {
  const search = searchAt(visitor, url);
  if (search) return fetchResults(visitor, search);
  const snapshot = await fetchPastConsent(visitor, { url, headers: conditionalHeaders(validators) });
  if (snapshot.status === 304 && validators) return snapshot;
  await checkPage(visitor, snapshot);
  // As DRIFT, since the browser or a stage may get past it.
  await visitor.run.aside(checkConsent(snapshot, url, 'DRIFT'));
  return readable(visitor, snapshot);
}

async function readable({ run }: Visitor, snapshot: Snapshot): Promise<Snapshot> {
  const page = await run.aside(pageViews.readable(snapshot));
  for (const warning of page.warnings ?? []) run.warn(warning);
  return page;
}

/** Sends a read's form over plain HTTP. It gets cookies of its own, since a site may keep the search in its session. */
async function fetchResults(visitor: Visitor, { url, input, filling }: Search): Promise<Snapshot> {
  const jar = createCookieJar(visitor.access.profile);
  const searcher = { ...visitor, url, access: { ...visitor.access, jar } };
  const page = await pageWithForm(searcher, await fetchPage(searcher, url), filling);
  const { asksAnything, request } = await fillStatic(searcher, page, filling);
  const results = await fetchReplyTo(searcher, request, request.method === 'POST' ? { input } : {}, page);
  // A server that ignores the form gives its page again, which would pass for the results.

  if (asksAnything && hasScripts(page) && (await onForm('isSame', [results, page]))) throw needsScripts(page);
  Object.assign(visitor.access.jar?.byPort ?? {}, jar.byPort);
  return results;
}

/** The page, or the one of its frames on the source's hosts that has more of the form. */
export async function pageWithForm(visitor: Visitor, page: Snapshot, filling: Filling): Promise<Snapshot> {
  const own = (frames: string[]): string[] =>
    frames.filter((url) => visitor.source && ownPageIfAny(url, visitor.source));
  const top = await onForm('fit', page, filling);
  // A page's scripts may yet draw the form, so a frame must have some of it to be preferred.
  let [best, bestFit] = [page, Math.max(top.fit, hasScripts(page) ? 0 : -1)];
  const waiting = bestFit < 1 ? own(top.frames) : [];
  for (const url of waiting) {
    const frame = await fetchSnapshot(visitor, { url, headers: { referer: page.url } }, 'HTML');
    const { fit, frames } = await onForm('fit', frame, filling);
    if (frame.status < 400 && fit > bestFit) [best, bestFit] = [frame, fit];
    if (bestFit === 1) break;
    waiting.push(...own(frames).filter((each) => !waiting.includes(each)));
    waiting.splice(MOST_FRAMES);
  }
  return best;
}

/** The page that answers a form, checked and in a form to be read. `mark` goes into its address. */
export async function fetchReplyTo(
  visitor: Visitor,
  request: FormRequest,
  mark: Omit<FormAddress, 'address'>,
  formPage?: Snapshot,
): Promise<Snapshot> {
  const reply = await fetchSnapshot(visitor, request, 'HTML');
  // No GET could ask whether this page has changed.
  const { etag: _, 'last-modified': __, ...headers } = reply.headers;
  const snapshot = { ...reply, headers, url: formAddress({ ...mark, address: reply.url }) };
  if (formPage) await checkSearch(snapshot, formPage);
  await checkPage(visitor, snapshot);
  return readable(visitor, snapshot);
}

export interface VisitOptions<Result> extends TabUse<Result> {
  /** Waits for the page. Unless given, until it has gone quiet. */
  settle?(tab: Tab): Promise<Snapshot>;
  /** The caller judges the page itself, whatever its status. */
  unchecked?: boolean;
  /** Goes on with the tab. Unless given, the result is the Snapshot. */
  use?(snapshot: Snapshot, tab: Tab): Promise<Result>;
}

/** One counted page in the browser: opened, settled, logged and checked. */
export async function visitPage<Result = Snapshot>(
  visitor: Visitor,
  url: string,
  options: VisitOptions<Result> = {},
): Promise<Result> {
  const { run } = visitor;
  const { settle = (tab) => tab.settle(), unchecked, use } = options;
  const started = performance.now();
  const search = searchAt(visitor, url);
  const origin = URL.canParse(url) ? new URL(url).origin : undefined;
  return withTab(visitor, { origin, ...options, ...(search && { isolated: true }) }, async (opened) => {
    const tab = search ? showingInput(opened, search.input) : opened;
    const formPage = await (search ? sendInTab(visitor, opened, search) : tab.goto(url));
    let snapshot = await settle(tab);
    if (!search && (await declineInTab(tab, snapshot, url))) snapshot = await settle(tab);
    run.logVisit(snapshot, 'BROWSER', started);
    if (formPage) await checkSearch(snapshot, formPage);
    if (!unchecked) await checkPage(visitor, snapshot);
    return use ? use(snapshot, tab) : (snapshot as Result);
  });
}

/** Sends a read's form in the browser, and gives the page as it was just before. */
async function sendInTab(visitor: Visitor, tab: Tab, { url, filling }: Search): Promise<Snapshot> {
  await tab.goto(url);
  let page = await tab.settle();
  if (await declineInTab(tab, page, url)) page = await tab.settle();
  await checkPage(visitor, page);
  const { page: before, send } = await fillInTab(visitor, tab, page, filling);
  await send();
  // The rows that the page had before would satisfy a reader at once.
  await tab.settle();
  return before;
}

export function conditionalHeaders({ etag, lastModified }: Validators = {}): HeaderMap {
  return { ...(etag && { 'if-none-match': etag }), ...(lastModified && { 'if-modified-since': lastModified }) };
}

/** `failureOfReply`, and NOT_FOUND for a page that only says so in words. A list may be empty in much the same words. */
export async function failureOfPage(
  { run }: Visitor,
  snapshot: Snapshot,
  isList = false,
): Promise<Failure | undefined> {
  const failure = failureOfReply(snapshot);
  const notice = failure ? undefined : await run.aside(notFoundOn(snapshot));
  if (!notice || (isList && !notice.isSure)) return failure;
  return { code: 'NOT_FOUND', message: `${snapshot.url} answered ${snapshot.status}, but says "${notice.words}".` };
}

/** Throws unless this is a reply to read: not an error, a wall, or what the site shows to a stranger. */
export async function checkReply(visitor: Visitor, snapshot: Snapshot, askedUrl = visitor.url): Promise<void> {
  const failure =
    visitor.operation?.kind === 'action'
      ? failureOfReply(snapshot)
      : await failureOfPage(visitor, snapshot, visitor.operation?.kind === 'list');
  // Some sites answer a dead login with 404, or with 200 and a form, so the status alone proves nothing.
  if (!failure || failure.code === 'NOT_FOUND' || failure.code === 'FORBIDDEN')
    await checkSignedIn(visitor, snapshot, askedUrl);
  if (failure) throw SitegraphError.from(failure);
}

/** The same for a page, which must also have something in it. */
export async function checkPage(visitor: Visitor, snapshot: Snapshot): Promise<void> {
  await checkReply(visitor, snapshot);
  if (!snapshot.body.trim()) throw new SitegraphError('UPSTREAM', `${snapshot.url} answered with an empty page.`);
  for (const warning of snapshot.warnings ?? []) visitor.run.warn(warning);
}

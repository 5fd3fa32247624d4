import { type Failure, failureOf, SitegraphError } from '../../contracts/failure.js';
import type { Validators } from '../../contracts/load.js';
import type { HeaderMap, Snapshot } from '../../contracts/snapshot.js';
import type { Tab } from '../../contracts/tab.js';
import type { Tier } from '../../contracts/tier.js';
import type { WebRequest } from '../../contracts/web.js';
import { consentOn } from '../page/stand-ins/consent.js';
import { notFoundOn } from '../page/stand-ins/not-found.js';
import type { Visitor } from '../run/job.js';
import { pageViews } from '../views/page-views.js';
import { createCookieJar } from '../web/cookie-jar.js';
import { failureOfReply } from '../web/status.js';
import { checkConsent, declineInTab, declineRequest } from './consent.js';
import { type TabUse, withTab } from './evidence.js';
import { checkSignedIn } from './session.js';

/** One counted and logged request. It resolves for any status. */
export async function fetchSnapshot(
  { run, access }: Visitor,
  request: Omit<WebRequest, 'access' | 'signal'>,
  tier: Tier,
): Promise<Snapshot> {
  run.spend('fetches');
  const started = performance.now();
  const snapshot = await run.deps.web.snapshot({ ...request, access, signal: run.signal });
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
  const control = consentOn(snapshot, request.url)?.decline;
  const declining = control && declineRequest(snapshot, control);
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
  const snapshot = await fetchPastConsent(visitor, { url, headers: conditionalHeaders(validators) });
  if (snapshot.status === 304 && validators) return snapshot;
  checkPage(visitor, snapshot);
  // As DRIFT, since the browser or a stage may get past it.
  checkConsent(snapshot, url, 'DRIFT');
  const page = await visitor.run.aside(pageViews.readable(snapshot));
  for (const warning of page.warnings ?? []) visitor.run.warn(warning);
  return page;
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
export function visitPage<Result = Snapshot>(
  visitor: Visitor,
  url: string,
  options: VisitOptions<Result> = {},
): Promise<Result> {
  const { run } = visitor;
  const { settle = (tab) => tab.settle(), unchecked, use } = options;
  const started = performance.now();
  return withTab(visitor, { origin: URL.canParse(url) ? new URL(url).origin : undefined, ...options }, async (tab) => {
    await tab.goto(url);
    let snapshot = await settle(tab);
    if (await declineInTab(tab, snapshot, url)) snapshot = await settle(tab);
    run.logVisit(snapshot, 'BROWSER', started);
    if (!unchecked) checkPage(visitor, snapshot);
    return use ? use(snapshot, tab) : (snapshot as Result);
  });
}

export function conditionalHeaders({ etag, lastModified }: Validators = {}): HeaderMap {
  return { ...(etag && { 'if-none-match': etag }), ...(lastModified && { 'if-modified-since': lastModified }) };
}

/** `failureOfReply`, and NOT_FOUND for a page that only says so in words. A list may be empty in much the same words. */
export function failureOfPage(snapshot: Snapshot, isList = false): Failure | undefined {
  const failure = failureOfReply(snapshot);
  const notice = failure ? undefined : notFoundOn(snapshot);
  if (!notice || (isList && !notice.isSure)) return failure;
  return { code: 'NOT_FOUND', message: `${snapshot.url} answered ${snapshot.status}, but says "${notice.words}".` };
}

/** Throws unless this is a reply to read: not an error, a wall, or what the site shows to a stranger. */
export function checkReply(visitor: Visitor, snapshot: Snapshot, askedUrl = visitor.url): void {
  const failure =
    visitor.operation?.kind === 'action'
      ? failureOfReply(snapshot)
      : failureOfPage(snapshot, visitor.operation?.kind === 'list');
  // Some sites answer a dead login with 404, or with 200 and a form, so the status alone proves nothing.
  if (!failure || failure.code === 'NOT_FOUND' || failure.code === 'FORBIDDEN')
    checkSignedIn(visitor, snapshot, askedUrl);
  if (failure) throw SitegraphError.from(failure);
}

/** The same for a page, which must also have something in it. */
export function checkPage(visitor: Visitor, snapshot: Snapshot): void {
  checkReply(visitor, snapshot);
  if (!snapshot.body.trim()) throw new SitegraphError('UPSTREAM', `${snapshot.url} answered with an empty page.`);
  for (const warning of snapshot.warnings ?? []) visitor.run.warn(warning);
}

import { SitegraphError } from '../../contracts/failure.js';
import type { Validators } from '../../contracts/load.js';
import type { HeaderMap, Snapshot } from '../../contracts/snapshot.js';
import type { Tab } from '../../contracts/tab.js';
import type { Tier } from '../../contracts/tier.js';
import type { Access, WebRequest } from '../../contracts/web.js';
import type { Job } from '../run/job.js';
import type { Run } from '../run/run.js';
import { failureOfReply } from '../web/status.js';
import { withWitnessedTab } from './evidence.js';
import { checkSignedIn } from './session.js';

/** Who is visiting. A Job is one. */
export interface Visitor {
  run: Run;
  access: Access;
}

/** One counted and logged request. It resolves for any status. */
export async function fetchSnapshot(
  { run, access }: Visitor,
  request: Omit<WebRequest, 'access' | 'signal'>,
  tier: Tier,
): Promise<Snapshot> {
  run.spend('fetches');
  const started = performance.now();
  const snapshot = await run.deps.web.snapshot({ ...request, access, signal: run.signal });
  logVisit(run, snapshot, tier, started);
  return snapshot;
}

/** One counted browser page, opened at `url`. */
export function withPage<Result>(visitor: Visitor, url: string, use: (tab: Tab) => Promise<Result>): Promise<Result> {
  return withWitnessedTab(visitor, {}, async (tab) => {
    await tab.goto(url);
    return use(tab);
  });
}

export function logVisit(
  run: Run,
  { url, status }: Pick<Snapshot, 'url' | 'status'>,
  tier: Tier,
  started: number,
): void {
  run.emit({ type: 'Fetched', url, httpStatus: status, tier, ms: Math.round(performance.now() - started) });
}

export function conditionalHeaders({ etag, lastModified }: Validators = {}): HeaderMap {
  return { ...(etag && { 'if-none-match': etag }), ...(lastModified && { 'if-modified-since': lastModified }) };
}

export function validatorsOf({ headers }: Snapshot): Validators | undefined {
  const { etag, 'last-modified': lastModified } = headers;
  return etag || lastModified ? { etag, lastModified } : undefined;
}

/** Throws unless this is a reply to read: not an error, a wall, or what the site shows to a stranger. */
export function checkReply(job: Job, snapshot: Snapshot, askedUrl = job.url): void {
  const failure = failureOfReply(snapshot);
  // Some sites answer a dead login with 404, or with 200 and a form, so the status alone proves nothing.
  if (!failure || failure.code === 'NOT_FOUND' || failure.code === 'FORBIDDEN') checkSignedIn(job, snapshot, askedUrl);
  if (failure) throw SitegraphError.from(failure);
}

/** The same for a page, which must also have something in it. */
export function checkPage(job: Job, snapshot: Snapshot): void {
  checkReply(job, snapshot);
  if (!snapshot.body.trim()) throw new SitegraphError('UPSTREAM', `${snapshot.url} answered with an empty page.`);
  for (const warning of snapshot.warnings ?? []) job.run.warn(warning);
}

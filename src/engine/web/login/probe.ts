import { SitegraphError } from '../../../contracts/failure.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { hasScripts } from '../../page/form/scripted.js';
import { failureOfReply } from '../status.js';
import type { Attempt } from './attempt.js';
import { onPage, showsSignedIn } from './signs.js';

/** What a look at the site says of a session. `proofUrl` is a page that showed it alive over plain HTTP. */
export interface Verdict {
  state: 'in' | 'out' | 'unknown';
  proofUrl?: string;
}

/** Asks the site whether the session lives: at a page known to tell, else at the likely ones, else in a browser. */
export async function probe(attempt: Attempt, proofUrl: string | undefined): Promise<Verdict> {
  const seen: Snapshot[] = [];
  for (const url of candidates(attempt, proofUrl ? [proofUrl] : [])) {
    const page = await fetchPage(attempt, url);
    if (await proves(page, url, attempt)) return { state: 'in', proofUrl: url };
    seen.push(page);
  }
  const [front] = seen;
  const mayBeDrawn =
    !proofUrl &&
    front &&
    front.status < 400 &&
    hasScripts(front) &&
    !(await onPage('hasLoginForm', front, attempt.login));
  return { state: mayBeDrawn ? await probeRendered(attempt, front.url) : 'out' };
}

async function probeRendered(
  { login, web, access, signal, mayRender }: Attempt,
  url: string,
): Promise<Verdict['state']> {
  if (!mayRender) return 'unknown';
  try {
    const page = await web.withTab({ access: { ...access, robots: false }, signal }, async (tab) => {
      await tab.goto(login.open && !login.check ? login.url : url);
      return tab.settle((snapshot) => showsSignedIn(snapshot, login));
    });
    throwIfDown(page);
    return (await showsSignedIn(page, login)) ? 'in' : 'out';
  } catch (error) {
    if (error instanceof SitegraphError && error.code === 'NO_BROWSER') return 'unknown';
    throw error;
  }
}

/** The first likely page that shows the session over plain HTTP. Once the login is `confirmed`, a page that is down is passed over. */
export async function findProof(attempt: Attempt, likely: string[], confirmed: boolean): Promise<string | undefined> {
  for (const url of candidates(attempt, likely)) {
    const page = await fetchPage(attempt, url).catch((error: unknown) => {
      if (!confirmed || attempt.signal.aborted) throw error;
    });
    if (page && (await proves(page, url, attempt))) return url;
  }
  return undefined;
}

function candidates({ login, access }: Attempt, likely: string[]): Set<string> {
  const home = `${access.profile.origin}/`;
  // The login page comes last, as some sites end the session of whoever opens it.
  return new Set(login.check ? [login.check] : [...likely, home, ...(likely.length > 0 ? [] : [login.url])]);
}

/** A `check` that answers with data, not with a page, proves the session by answering at all. */
async function proves(page: Snapshot, url: string, { login }: Attempt): Promise<boolean> {
  return (url === login.check && page.status < 300 && page.kind === 'json') || showsSignedIn(page, login);
}

async function fetchPage({ web, access, signal }: Attempt, url: string): Promise<Snapshot> {
  const page = await web.snapshot({ url, access: { ...access, robots: false }, signal });
  throwIfDown(page);
  return page;
}

/** An outage is not a logout. */
function throwIfDown(page: Snapshot): void {
  const failure = failureOfReply(page);
  if (failure && isOutage(failure.code)) throw SitegraphError.from(failure);
}

export function isOutage(code: string): boolean {
  return ['BLOCKED', 'UPSTREAM', 'RATE_LIMITED', 'TIMEOUT', 'NETWORK'].includes(code);
}

import { type FailureCode, failureOf, SitegraphError } from '../../contracts/failure.js';
import { isObject } from '../../contracts/json.js';
import { canLogIn, howToSaveProfile } from '../../contracts/profile.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Source } from '../../contracts/source.js';
import type { Access } from '../../contracts/web.js';
import { mayRenderMore } from '../page/shell.js';
import { factOf } from '../page/threads/facts.js';
import type { SessionSign, Visitor } from '../run/job.js';
import type { Run } from '../run/run.js';
import { loginRequired } from '../web/login/attempt.js';
import { carriesExpiredToken } from '../web/login/findings.js';
import { onPage, showsSignedIn } from '../web/login/signs.js';
import { type Account, confirm, loginBackoff, notesOf, proofUrlOf, renew } from './sign-in.js';

/** A site may answer a dead login with any of these. */
const SUSPECT: FailureCode[] = ['NOT_FOUND', 'FORBIDDEN', 'DRIFT', 'NO_STAGE'];
/** Data from an API or an undrawn page carries no `signedIn`. It is believed for this long after the session was last seen alive. */
const TRUST_MS = 30_000;
/** One try, one after our own login, and one more if someone else's login overtook that. */
const MAX_TRIES = 3;

/** A source's rights at the gate, under the run's profile. Without a source, those of a caller's own `url`. */
export async function accessFor(run: Run, target: Source | { url: string }): Promise<Access> {
  const id = run.request.profile;
  const origin = new URL('url' in target ? target.url : target.origin).origin;
  const profile = id === undefined ? undefined : await run.deps.credentials.open(id, origin);
  const { isBackground, aside } = run;
  if ('url' in target) return { hosts: [], robots: true, profile, isBackground, aside };
  const { hosts, robots, pacing, headers } = target;
  return { hosts, robots, pacing, headers, profile, isBackground, aside };
}

/**
 * Every reach passes here: an adapter's call, a fetch, a browser visit. It signs in when that is due, and hands on
 * nothing that a dead session could have produced. `reach` gets the visitor with which to check its pages. It may be
 * called again, unless it has begun a write.
 */
export async function signedIn<Who extends Visitor, Result>(
  who: Who,
  reach: (who: Who) => Promise<Result>,
): Promise<Result> {
  const { run, operation, access } = who;
  const { profile } = access;
  if (!profile) return keepingSignedIn(who, reach);
  const { session } = profile;
  const note = async (isIn: boolean, of: string): Promise<void> =>
    profile.keepVerdict?.(of, isIn).catch(run.deps.report);
  try {
    const result = await keepingSignedIn(who, reach);
    if (operation?.auth) await note(true, session);
    return result;
  } catch (error) {
    if (failureOf(error).code === 'LOGIN_REQUIRED') await note(false, profile.session);
    throw error;
  }
}

async function keepingSignedIn<Who extends Visitor, Result>(
  who: Who,
  reach: (who: Who) => Promise<Result>,
): Promise<Result> {
  const { run, source, operation, access } = who;
  if (operation?.auth && !access.profile) {
    throw new SitegraphError('LOGIN_REQUIRED', `${source?.name}.${operation.name} needs a profile.`, {
      hint: `Name one, as in ${source?.name}(profile: "ID"). ${howToSaveProfile(source?.name)}`,
    });
  }
  const account = accountOf(who);
  if (!account) return reach(who);
  const { profile } = account.access;
  const notes = notesOf(account);
  let renewed = false;
  for (let tries = 1; ; tries++) {
    const before = profile.session;
    if (!renewed && canLogIn(profile) && (await isDue(who, account))) {
      await renew(account, before);
      renewed = true;
    }
    const { session } = profile;
    try {
      return await vouched({ ...who, session: {} }, account, reach);
    } catch (error) {
      if (failureOf(error).code !== 'LOGIN_REQUIRED') throw error;
      await profile.refresh();
      const overtaken = profile.session !== session;
      if (renewed && !overtaken) notes.futile = { session, backoff: loginBackoff() };
      const futile = notes.futile?.session === session && notes.futile.backoff.isWaiting();
      if (!futile) notes.dead = session;
      if (run.state.effectStarted || tries === MAX_TRIES || !(overtaken || (canLogIn(profile) && !futile))) throw error;
    }
  }
}

/** Throws LOGIN_REQUIRED for a page that is plainly the site's login, and notes for `signedIn` what any other shows. */
export async function checkSignedIn(
  who: Visitor,
  snapshot: Snapshot,
  askedUrl: string | undefined = who.url,
): Promise<void> {
  if (snapshot.kind !== 'html') return;
  const { session = {} } = who;
  const account = accountOf(who);
  const login = account?.login ?? who.source?.login;
  if (login && who.access.profile && (await showsSignedIn(snapshot, login))) {
    session.sign = 'in';
    const canReturn = !snapshot.rendered && snapshot.url === who.url && who.operation?.kind !== 'action';
    if (account && canReturn) notesOf(account).proofUrl ??= snapshot.url;
    return;
  }
  const needsLogin = who.operation?.auth || account !== undefined;
  const wasSent = askedUrl !== snapshot.url && (await onPage('wasSentToLogin', snapshot, askedUrl, login));
  if (wasSent || (needsLogin && (await onPage('isLoginPage', snapshot, login))))
    throw signedOut(who, askedUrl ?? snapshot.url);
  if (account) session.sign = await signOf(snapshot, account);
}

async function signOf(snapshot: Snapshot, account: Account): Promise<SessionSign> {
  if (hasCheapProof(account) || !mayRenderMore(snapshot)) return 'unmarked';
  return (await factOf('isShell', snapshot)) ? 'shell' : 'undrawn';
}

/** Undefined when there is no session to look after: no login, no profile, or public data and no way to sign in. */
function accountOf({ run, access, source: own, operation }: Visitor): Account | undefined {
  const { profile } = access;
  if (!profile || !(operation?.auth || canLogIn(profile))) return undefined;
  const source =
    own ??
    [...run.deps.catalog.sources.values()].find(
      ({ origin, login }) => login && new URL(origin).origin === profile.origin,
    );
  if (!source?.login) return undefined;
  const { login, robots, pacing, headers } = source;
  // A draft is a source with only its caller's rights, and its login must not have more.
  const { hosts } = own ? access : source;
  return { run, login, access: { hosts, robots, pacing, headers, profile } };
}

/** Whether to sign in before reaching. A write cannot be sent again after a login, so for one the site is asked first. */
async function isDue({ operation, url }: Visitor, account: Account): Promise<boolean> {
  const { profile } = account.access;
  const notes = notesOf(account);
  if (notes.dead === profile.session) return true;
  const headers = profile.headersFor(url ?? `${profile.origin}/`);
  if (!profile.findings && Object.keys(headers).length === 0 && profile.storageState().origins.length === 0)
    return true;
  if (!profile.secrets.token && carriesExpiredToken(headers)) return true;
  return (
    operation?.kind === 'action' && hasCheapProof(account) && (await confirm(account, performance.now())) === 'out'
  );
}

/** The result of `reach`, or its failure, once the session is known to have been alive for it. */
async function vouched<Who extends Visitor, Result>(
  who: Who,
  account: Account,
  reach: (who: Who) => Promise<Result>,
): Promise<Result> {
  const { profile } = account.access;
  const { session } = profile;

  async function verify(nothingThere: boolean): Promise<void> {
    const sign = who.session?.sign;
    if (sign === 'in' || who.run.state.effectStarted) return;
    const doubtful = nothingThere || sign === 'unmarked';
    if (!doubtful && sign !== 'undrawn' && !hasCheapProof(account)) return;
    const state = await confirm(account, performance.now() - (doubtful ? 0 : TRUST_MS));
    // A look at a newer session says nothing of the one that was used.
    if (state === 'out' || profile.session !== session || (state === 'unknown' && doubtful))
      throw signedOut(who, who.url ?? profile.origin);
  }

  let result: Result;
  try {
    result = await reach(who);
  } catch (error) {
    if (SUSPECT.includes(failureOf(error).code) && who.session?.sign !== 'shell') await verify(true);
    throw error;
  }
  const { state, rows, doubtful, failure } = isObject(result) ? result : ({} as Record<string, unknown>);
  const isLeftToBrowser = (doubtful || failure) && who.session?.sign === 'shell';
  const empty = Array.isArray(rows) && rows.length === 0 && !isLeftToBrowser;
  await verify(state === 'missing' || empty);
  return result;
}

function hasCheapProof(account: Account): boolean {
  return (account.login.check ?? proofUrlOf(account)) !== undefined;
}

function signedOut({ source, access: { profile } }: Visitor, url: string): SitegraphError {
  const page = url.replace(/[?#].*/s, '');
  if (profile) return loginRequired(`The profile "${profile.id}" is not signed in at ${page}.`, profile);
  return new SitegraphError('LOGIN_REQUIRED', `${page} is only for those who are signed in.`, {
    hint: `Name a profile. ${howToSaveProfile(source?.name)}`,
  });
}

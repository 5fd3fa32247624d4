import { type FailureCode, SitegraphError } from '../../contracts/failure.js';
import type { Profile } from '../../contracts/profile.js';
import type { Login } from '../../contracts/source.js';
import type { Tab, TabOptions } from '../../contracts/tab.js';
import type { Access } from '../../contracts/web.js';
import { Backoff } from '../knowledge/backoff.js';
import { ask } from '../run/interaction.js';
import type { Run } from '../run/run.js';
import type { SessionNotes } from '../run/sessions.js';
import { type Attempt, Unconfirmed } from '../web/login/attempt.js';
import type { Verdict } from '../web/login/probe.js';
import { untilAborted } from '../web/waiting.js';

/** A profile at a source that has a login, within one run. */
export interface Account {
  run: Run;
  login: Login;
  access: Access & { profile: Profile };
}

/** These say something about one run, not about the site. */
const OWN_FAILURES: FailureCode[] = ['CANCELLED', 'BUDGET'];

export function notesOf({ run, access: { profile } }: Account): SessionNotes {
  const { notes } = run.deps.sessions;
  const known = notes.get(profile.revision) ?? {};
  notes.set(profile.revision, known);
  return known;
}

export function loginBackoff(): Backoff {
  return new Backoff('login', () => performance.now()).miss();
}

/** Replaces the session `stale`. Of all who ask at once, in any process, one logs in and the rest take its result. */
export async function renew(account: Account, stale: string): Promise<void> {
  const { run, access } = account;
  const { profile } = access;
  const notes = notesOf(account);
  const asked = performance.now();

  async function logInUnlessDone(): Promise<void> {
    run.signal.throwIfAborted();
    await profile.refresh();
    if (profile.session !== stale) return;
    const { failure } = notes;
    if (failure && (failure.at > asked || failure.backoff?.isWaiting())) throw failure.error;
    const { logIn } = await import('../web/login/log-in.js');
    try {
      const tier = await logIn(attemptOf(account));
      notes.verdict = { state: 'in', session: profile.session, at: performance.now() };
      run.emit({ type: 'SignedIn', profile: profile.id, origin: profile.origin, tier });
    } catch (error) {
      if (error instanceof SitegraphError && !OWN_FAILURES.includes(error.code))
        notes.failure = {
          error,
          at: performance.now(),
          backoff: error instanceof Unconfirmed ? loginBackoff() : undefined,
        };
      throw error;
    }
  }

  await untilAborted(run.holding(`login:${profile.id}:${profile.origin}`, logInUnlessDone), run.signal);
}

/** Whether the session lives, by a look at the site that began no earlier than `since`. Those who ask together share one. */
export async function confirm(account: Account, since: number): Promise<Verdict['state']> {
  const { run, access } = account;
  const { profile } = access;
  const notes = notesOf(account);
  const release = await run.aside(run.deps.sessions.probes.take(profile.revision, 1, run.signal));
  try {
    const { session } = profile;
    const known = notes.verdict?.session === session ? notes.verdict : undefined;
    if (known && known.at >= since && known.state !== 'unknown') return known.state;
    const at = performance.now();
    const { probe } = await import('../web/login/probe.js');
    const verdict = await probe(attemptOf(account), proofUrlOf(account));
    notes.verdict = { ...verdict, session, at };
    notes.proofUrl = verdict.proofUrl ?? notes.proofUrl;
    return verdict.state;
  } finally {
    release();
  }
}

export function proofUrlOf(account: Account): string | undefined {
  return account.access.profile.findings?.proofUrl ?? notesOf(account).proofUrl;
}

function attemptOf({ run, login, access }: Account): Attempt {
  return { ...visitOf(run, access), login };
}

export function visitOf(run: Run, access: Account['access']): Omit<Attempt, 'login'> {
  return {
    access,
    web: counted(run),
    signal: run.signal,
    mayRender: run.allows('BROWSER'),
    ask: (question) => ask(run, question),
  };
}

/** The run that signs in pays for it. Addresses are logged without their queries, which may hold a code or a ticket. */
function counted(run: Run): Attempt['web'] {
  const { web } = run.deps;
  return {
    async snapshot(request) {
      const started = performance.now();
      const snapshot = await run.send('snapshot', request);
      run.logVisit({ ...snapshot, url: snapshot.url.replace(/[?#].*/s, '') }, 'HTML', started);
      return snapshot;
    },
    withTab: <Result>(options: TabOptions, use: (tab: Tab) => Promise<Result>) =>
      web.withTab(options, (tab) => {
        run.spend('browserPages');
        return use(tab);
      }),
  };
}

// Works out a source's `login` from the site itself.
import { SitegraphError } from '../../../contracts/failure.js';
import type { LoginFindings } from '../../../contracts/profile.js';
import { usernameOf } from '../../../contracts/profile.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Login } from '../../../contracts/source.js';

import { hasScripts } from '../../page/form/scripted.js';
import { factOf } from '../../page/threads/facts.js';
import { type Attempt, byCheapestDesk, NeedsBrowser } from './attempt.js';
import { browserDesk } from './browser-desk.js';

import { converse } from './dialogue.js';
import { findingsOf } from './findings.js';
import { httpDesk } from './http-desk.js';
import { signOf, wayInOn } from './ways-in.js';

type Visit = Omit<Attempt, 'login'>;

const OUT_ANYWHERE = ['logout', 'log-out', 'log_out', 'signout', 'sign-out', 'sign_out']
  .map((word) => `a[href*=${word} i], form[action*=${word} i]`)
  .join(', ');

/** A login whose `signedIn` is not known yet, and the pages that a stranger sees. */
export interface LoginPage {
  url: string;
  open?: string;
  strangers: Snapshot[];
}

/** Where a stranger who saw `page` in place of `url` would sign in. It is looked for in the browser only if it has to be. */
export async function findLoginPage(visit: Visit, url: string, page: Snapshot): Promise<LoginPage | undefined> {
  const { web, signal, mayRender } = visit;
  const access = { ...visit.access, profile: undefined, robots: false };
  const strangers = [page];
  const see = (seen: Snapshot): ReturnType<typeof wayInOn> => {
    strangers.push(seen);
    return wayInOn(seen, url);
  };
  let found = await wayInOn(page, url);
  if (!found && page.status >= 400)
    found = await see(await web.snapshot({ url: new URL('/', url).href, access, signal }));
  if (!found && mayRender && hasScripts(page)) {
    found = await web.withTab({ access, signal, isolated: true }, async (tab) => {
      await tab.goto(url);
      return see(await tab.settle());
    });
  }
  return found && { ...found, strangers };
}

/** Signs the profile in, and finds what `url` then shows that a stranger's pages do not. The password is sent once. */
export async function firstLogIn(visit: Visit, { strangers, ...page }: LoginPage, url: string): Promise<Login> {
  const { profile } = visit.access;
  const offersWayOut = await Promise.all(strangers.map((seen) => factOf('shows', seen, OUT_ANYWHERE)));
  const login = { ...page, signedIn: offersWayOut.includes(true) ? ':not(*)' : OUT_ANYWHERE };
  const fresh = (): Attempt => ({
    ...visit,
    login,
    access: { ...visit.access, profile: profile.draft(), robots: false },
  });
  const signOn = (seen: Snapshot): Promise<string | undefined> => signOf(seen, strangers, usernameOf(profile));
  let attempt = fresh();

  const inBrowser = (mustSignIn: boolean): Promise<{ sign?: string; findings: LoginFindings }> =>
    visit.web.withTab({ access: attempt.access, signal: visit.signal, isolated: true }, async (tab) => {
      if (mustSignIn) await converse(browserDesk(attempt, tab), attempt);
      if (mustSignIn) await tab.settle();
      await tab.goto(url);
      const sign = await signOn(await tab.settle());
      return { sign, findings: await findingsOf(tab, attempt.access, profile.origin) };
    });

  async function overHttp(mayRender: boolean): Promise<{ sign?: string; findings: LoginFindings }> {
    if (page.open) throw new NeedsBrowser('a click opens its form');
    attempt = { ...fresh(), mayRender };
    await converse(httpDesk(attempt), attempt);
    const seen = await visit.web.snapshot({ url, access: attempt.access, signal: visit.signal });
    const sign = await signOn(seen);
    if (!sign && hasScripts(seen) && mayRender) return inBrowser(false);
    return { sign, findings: { tokenHeaders: {}, sessionStorage: {}, proofUrl: url } };
  }

  const { sign, findings } = await byCheapestDesk(visit, overHttp, () => {
    attempt = fresh();
    return inBrowser(true);
  });
  if (!sign) {
    throw new SitegraphError('LOGIN_REQUIRED', `After the login, nothing on ${url} shows that anyone is signed in.`, {
      hint: 'Check the password. If it is right, write a source whose `login.signedIn` is CSS for something that only members see.',
    });
  }
  await profile.keepLogin(attempt.access.profile.storageState(), findings);
  return { ...page, signedIn: sign };
}

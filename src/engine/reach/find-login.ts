import { SitegraphError } from '../../contracts/failure.js';
import { canLogIn } from '../../contracts/profile.js';
import type { Login, Source } from '../../contracts/source.js';
import { factOf } from '../page/threads/facts.js';
import type { Run } from '../run/run.js';
import { findLoginPage, firstLogIn } from '../web/login/first-login.js';
import { onPage } from '../web/login/signs.js';
import { signOf } from '../web/login/ways-in.js';
import { accessFor } from './session.js';
import { visitOf } from './sign-in.js';

/** What a drafted source says about who may read it. */
export interface Guard {
  login?: Login;
  auth: boolean;
}

/**
 * Whether `url` is for members only, and how the run's profile becomes one. It signs the profile in, unless a source
 * for the site already says how. With `isAsked`, the caller has said that there is a login.
 */
export async function guardOf(run: Run, url: string, isAsked: boolean): Promise<Guard> {
  const { profile, ...rights } = await accessFor(run, { url });
  if (!profile) return { auth: false };
  const visit = visitOf(run, { ...rights, profile });
  const { web, signal, access } = visit;
  const stranger = await web.snapshot({ url, access: rights, signal });
  const isShut =
    [401, 403, 404].includes(stranger.status) ||
    (await onPage('wasSentToLogin', stranger, url)) ||
    (await onPage('isLoginPage', stranger));
  if (!isAsked && !isShut && !(canLogIn(profile) && (await factOf('isShell', stranger)))) return { auth: false };
  const isOwn = ({ origin, login }: Source): boolean =>
    login !== undefined && new URL(origin).origin === profile.origin;
  const known = [...run.deps.catalog.sources.values()].find(isOwn)?.login;
  if (known) return { login: known, auth: true };

  const page = await findLoginPage(visit, url, stranger);
  if (!page && isAsked) {
    throw new SitegraphError('LOGIN_REQUIRED', `${stranger.url} shows no login form, and no link to one.`, {
      hint: 'Nothing was submitted. Sign in by hand with sitegraph login URL, and then add the page with --profile.',
    });
  }
  if (!page) return { auth: isShut };
  if (!canLogIn(profile)) {
    const signedIn = await signOf(await web.snapshot({ url, access, signal }), page.strangers);
    return { login: signedIn ? { url: page.url, open: page.open, signedIn } : undefined, auth: true };
  }
  run.emit({ type: 'Progress', message: `Signing in at ${page.url}.` });
  return { login: await firstLogIn(visit, page, url), auth: true };
}

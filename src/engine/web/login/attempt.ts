import type { Ask } from '../../../contracts/events.js';
import { failureOf, SitegraphError } from '../../../contracts/failure.js';
import { howToSaveProfile, type Profile, staysWithin } from '../../../contracts/profile.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Login } from '../../../contracts/source.js';
import type { Web } from '../../../contracts/tab.js';
import type { Access } from '../../../contracts/web.js';
import { isAmong } from '../hosts.js';
import type { Control } from './controls.js';

/** What signing in needs of the run that it happens in. */
export interface Attempt {
  /** With absolute addresses. */
  login: Login;
  access: Access & { profile: Profile };
  web: Pick<Web, 'snapshot' | 'withTab'>;
  signal: AbortSignal;
  /** False when the run's policy stops short of the browser, or the machine has been found to have none. */
  mayRender: boolean;
  ask: Ask;
}

/** One moment of a login. */
export interface Screen {
  snapshot: Snapshot;
  controls: Control[];
}

/** A login page as plain HTTP or a browser works it. One loop drives both. */
export interface Desk {
  open(): Promise<Screen>;
  /** Fills in controls of the last screen, and sends their form. */
  submit(entries: Map<Control, string>): Promise<Screen>;
  /** Goes on once a person has approved the login somewhere else. */
  proceed(): Promise<Screen>;
}

/** The form needs its scripts: nothing is known about the password. */
export class NeedsBrowser extends Error {}

/** The form has scripts, and may work without them. */
export class PrefersBrowser extends NeedsBrowser {}

/** The site has turned the password down. */
export class Refused extends SitegraphError {}

/** The form was sent without its scripts, so a browser may fare better. */
export class RefusedPlainly extends Refused {}

/** The password was sent, and the site neither turned it down nor showed `signedIn`. */
export class Unconfirmed extends SitegraphError {}

/** Signs in `plainly`, or `inBrowser` if the form calls for it. With no browser, a form that only prefers one is tried without. */
export async function byCheapestDesk<Result>(
  { mayRender }: Pick<Attempt, 'mayRender'>,
  plainly: (mayRender: boolean) => Promise<Result>,
  inBrowser: (why: string) => Promise<Result>,
): Promise<Result> {
  try {
    return await plainly(mayRender);
  } catch (obstacle) {
    if (!(obstacle instanceof NeedsBrowser)) throw obstacle;
    return inBrowser(obstacle.message).catch((error) => {
      if (!(obstacle instanceof PrefersBrowser) || failureOf(error).code !== 'NO_BROWSER') throw error;
      return plainly(false).catch((later) => Promise.reject(later instanceof NeedsBrowser ? error : later));
    });
  }
}

export function refused(reason: string): Refused {
  return new Refused('LOGIN_REQUIRED', reason, {
    hint: "Give the secrets again, or correct the source's `login`. Until then, a refused login is not repeated.",
  });
}

export function loginRequired(message: string, profile: Pick<Profile, 'id' | 'origin'>): SitegraphError {
  return new SitegraphError('LOGIN_REQUIRED', message, { hint: howToSaveProfile(profile.origin, profile.id) });
}

/** Whether a secret may be typed into a form of this address. The source's own hosts count, as a login often lives on one. */
export function mayReceiveSecrets({ profile, hosts }: Attempt['access'], url: URL): boolean {
  const home = new URL(profile.origin);
  const isSafe = url.protocol === 'https:' || home.protocol === 'http:';
  return staysWithin(home, url) || (url.host !== home.host && isAmong(url, hosts) && isSafe);
}

import type { Ask } from '../../../contracts/events.js';
import { SitegraphError } from '../../../contracts/failure.js';
import { type Profile, staysWithin } from '../../../contracts/profile.js';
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
  /** False when the run's policy stops short of the browser. */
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

/** The site has turned the password down. */
export class Refused extends SitegraphError {}

/** The password was sent, and the site neither turned it down nor showed `signedIn`. */
export class Unconfirmed extends SitegraphError {}

export function refused(profile: Profile, reason: string): Refused {
  return new Refused('LOGIN_REQUIRED', reason, {
    hint: `The login will not be tried again until the profile "${profile.id}" is saved anew, or the source's \`login\` changes.`,
  });
}

export function loginRequired(message: string, profile: Pick<Profile, 'id' | 'origin'>): SitegraphError {
  return new SitegraphError('LOGIN_REQUIRED', message, {
    hint: `Save its username and password with saveProfile, or run: sitegraph login ${profile.origin} --profile ${profile.id}`,
  });
}

/** The username, under any of the names that people give it. */
export function usernameOf({ secrets }: Profile): string | undefined {
  return secrets.username ?? secrets.email ?? secrets.user ?? secrets.login;
}

/** Whether a secret may be typed into a form of this address. The source's own hosts count, as a login often lives on one. */
export function mayReceiveSecrets({ profile, hosts }: Attempt['access'], url: URL): boolean {
  const home = new URL(profile.origin);
  const isSafe = url.protocol === 'https:' || home.protocol === 'http:';
  return staysWithin(home, url) || (url.host !== home.host && isAmong(url, hosts) && isSafe);
}

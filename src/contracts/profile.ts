import type { Json } from './json.js';
import type { HeaderMap } from './snapshot.js';

/** What may be shown of a profile. */
export interface ProfileSummary {
  id: string;
  origins: string[];
  secretNames: string[];
}

export const SESSION_STATES = ['SIGNED_IN', 'UNTRIED', 'SIGNED_OUT', 'EXPIRED', 'REFUSED', 'UNREADABLE'] as const;

/** What may be shown of a profile at one origin. */
export interface ProfileSite {
  origin: string;
  secretNames: string[];
  session: (typeof SESSION_STATES)[number];
  /** When the site first accepted this session, or turned it away. */
  since?: number;
  /** Why the site refused its secrets, or why they cannot be read. */
  reason?: string;
  /** It holds cookies or web storage, which signing out would delete. */
  hasSession: boolean;
  canSignIn: boolean;
}

export function usernameOf({ secrets }: Pick<Profile, 'secrets'>): string | undefined {
  return secrets.username ?? secrets.email ?? secrets.user ?? secrets.login;
}

/** It has secrets that a login form could take. */
export function canLogIn(profile: Pick<Profile, 'secrets'>): boolean {
  return profile.secrets.password !== undefined || (usernameOf(profile) !== undefined && !profile.secrets.token);
}

/** A failure's hint. It is read in a terminal, in the console and by programs alike. */
export function howToSaveProfile(site = 'SITE', id = 'ID'): string {
  return `Save a password or a token in the console or with \`sitegraph profile save\`, or run: sitegraph login ${site} --profile ${id}`;
}

/** One profile, opened for one origin. */
export interface Profile {
  readonly id: string;
  readonly origin: string;
  /** Changes when a caller saves the profile or signs it out, and never comes back. Cache keys hold it. */
  readonly revision: string;
  /** Changes with each login as well, but not when a cookie is rotated. */
  readonly session: string;
  readonly refusal: Refusal | undefined;
  /** `username`, `password`, `token` and the like. They go to `origin` alone. */
  readonly secrets: Readonly<Record<string, string>>;
  /** What the last login found out. Undefined until there has been one. */
  readonly findings: LoginFindings | undefined;
  /** The cookies and tokens for this address; none for another site's. */
  headersFor(url: string): HeaderMap;
  /** Keeps the cookies that a reply set or rotated. */
  keepCookies(url: string, setCookie: string[]): Promise<void>;
  /** Adds or replaces secrets, such as a refreshed token. */
  keepSecrets(secrets: Record<string, string>): Promise<void>;
  /** Cookies and web storage, in the form of Playwright's storage state. */
  storageState(): StorageState;
  /** Keeps what differs from the last `storageState()`, so that cookies rotated elsewhere meanwhile survive. */
  keepStorageState(state: StorageState): Promise<void>;
  /** A signed-out copy that stores nothing. A login works on one, where late replies to the old session cannot disturb it. */
  draft(): Profile;
  /** Starts a new session. */
  keepLogin(state: StorageState, findings: LoginFindings): Promise<void>;
  keepRefusal(refusal: Refusal): Promise<void>;
  /** Notes whether the site accepts this session. It stores nothing unless that is news. */
  keepVerdict?(session: string, isIn: boolean): Promise<void>;
  /** Catches up with what other processes have kept. */
  refresh(): Promise<void>;
  /** Runs one request and its `keepCookies`: alone if the site rotates its cookies, as two at once would spend the same one. */
  inTurn<Result>(url: string, exchange: (alone: boolean) => Promise<Result>): Promise<Result>;
}

/** Secrets that a site turned down are not tried again until the profile is saved anew, or the source's `login` changes. */
export interface Refusal {
  reason: string;
  /** A digest of the `login` that was used. */
  login: string;
}

/** What a login learned, beside cookies and localStorage. */
export interface LoginFindings {
  /** By origin, the headers in which the site's own scripts sent their token. */
  tokenHeaders: Record<string, HeaderMap>;
  /** Of the profile's origin. */
  sessionStorage: Record<string, string>;
  /** A page that showed `signedIn` over plain HTTP, and so can tell cheaply whether the session lives. */
  proofUrl?: string;
}

export type StoredCookie = StorageState['cookies'][number];

/** Whether a credential for `home` may go to `url`: the same origin, or its upgrade to HTTPS. */
export function staysWithin(home: URL, url: URL): boolean {
  return url.origin === home.origin || (url.protocol === 'https:' && !url.port && url.host === home.host);
}

export interface StorageState {
  cookies: {
    name: string;
    value: string;
    domain: string;
    path: string;
    expires: number;
    httpOnly: boolean;
    secure: boolean;
    sameSite: 'Strict' | 'Lax' | 'None';
  }[];
  origins: { origin: string; localStorage: { name: string; value: string }[] }[];
}

/** AES-256-GCM. `label` says what a text is, as in `profile "me"`: it must be the same to open it, and errors quote it. */
export interface Vault {
  seal(text: string, label: string): string;
  /** Throws UNREADABLE, and says whether the key or the data is at fault. */
  open(sealed: string, label: string): string;
}

export interface Credentials {
  /** Throws LOGIN_REQUIRED when there is no such profile, or it holds nothing for this origin. */
  open(id: string, origin: string): Promise<Profile>;
  /**
   * `value`, with a placeholder for each secret, cookie and token that has been opened. If it is known to be of one
   * `origin`, another site's secret that is an ordinary word is left as the word that it is.
   */
  redact<Value>(value: Value, origin?: string): Value;
  /** For other secrets that must pass through the store. */
  readonly vault: Vault;
}

export interface Profiles extends Credentials {
  /**
   * `storageState` is Playwright's, a list of cookies, or the text of a cookies.txt. With `merge`, the secrets that are
   * not named stay, and one that is null goes.
   */
  save(input: {
    id: string;
    origin: string;
    secrets?: Json;
    storageState?: Json;
    merge?: boolean;
  }): Promise<ProfileSummary>;
  list(): Promise<ProfileSummary[]>;
  sites(id: string): Promise<ProfileSite[]>;
  /** All of the profile, or what it holds for one origin. */
  remove(id: string, origin?: string): Promise<boolean>;
  /** Forgets cookies and web storage, for one origin or all, and keeps the secrets. False when there was no such profile. */
  logout(id: string, origin?: string): Promise<boolean>;
}

import type { Json } from './json.js';
import type { HeaderMap } from './snapshot.js';

/** What may be shown of a profile. */
export interface ProfileSummary {
  id: string;
  origins: string[];
  secretNames: string[];
}

/** One profile, opened for one origin. */
export interface Profile {
  readonly id: string;
  readonly origin: string;
  /** `username`, `password`, `token` and the like. They go to `origin` alone. */
  readonly secrets: Readonly<Record<string, string>>;
  /** The cookies and tokens for this address; none for another site's. */
  headersFor(url: string): HeaderMap;
  /** Keeps the cookies that a reply set or rotated. */
  keepCookies(url: string, setCookie: string[]): Promise<void>;
  /** Adds or replaces secrets, such as a refreshed token. */
  keepSecrets(secrets: Record<string, string>): Promise<void>;
  /** Cookies and web storage, in the form of Playwright's storage state. */
  storageState(): StorageState;
  keepStorageState(state: StorageState): Promise<void>;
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

export interface Credentials {
  /** Throws LOGIN_REQUIRED when there is no such profile, or it holds nothing for this origin. */
  open(id: string, origin: string): Promise<Profile>;
  /** `value`, with a placeholder for each secret, cookie and token that has been opened. */
  redact<Value>(value: Value): Value;
}

export interface Profiles extends Credentials {
  save(input: { id: string; origin: string; secrets?: Json; storageState?: Json }): Promise<ProfileSummary>;
  list(): Promise<ProfileSummary[]>;
  remove(id: string): Promise<boolean>;
}

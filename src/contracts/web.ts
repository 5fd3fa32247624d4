import { SitegraphError } from './failure.js';
import type { Profile, StoredCookie } from './profile.js';
import type { HeaderMap, Snapshot } from './snapshot.js';

/** For each host. A rate of 0 is no limit. */
export interface Pacing {
  /** Run starts a second. */
  rate?: number;
  /** Fetches a second. */
  fetchRate?: number;
  /** Fetches at once. */
  concurrency?: number;
}

/** Awaits something that is not the run's own work, such as its host. The run's worker serves others meanwhile. */
export type Aside = <Value>(waiting: Promise<Value>) => Promise<Value>;

/** On whose behalf traffic goes out, and so what the gate lets it do. */
export interface Access {
  /** A source's own hosts, as `host` or `host:port`. They may be private. Empty for a caller's URL. */
  hosts: string[];
  /** Nothing but `hosts` may be reached. */
  confined?: boolean;
  robots: boolean;
  pacing?: Pacing;
  /** Sent to `hosts` alone. */
  headers?: HeaderMap;
  profile?: Profile;
  /** Without one, cookies that are not the profile's last for one chain of redirects. */
  jar?: CookieJar;
  /** No caller's query waits for it, so it lets those go first. */
  isBackground?: boolean;
  aside?: Aside;
}

/** The cookies of one visit, such as the pages of a list. */
export interface CookieJar {
  readonly byPort: Record<string, StoredCookie[]>;
  isEmpty(): boolean;
  headerFor(url: URL): Promise<string | undefined>;
  keep(url: URL, setCookie: string[]): Promise<void>;
  add(url: URL, cookies: StoredCookie[]): Promise<void>;
}

export interface WebRequest {
  url: string;
  method?: string;
  /** Dropped on a redirect to another origin, where they could be credentials. */
  headers?: HeaderMap;
  body?: string | Uint8Array;
  access: Access;
  signal: AbortSignal;
  /** Awaited when the request's turn has come, just before it is sent. A throw stops it. */
  beforeSend?(): Promise<void>;
  /** `manual` answers with the redirect itself. */
  redirect?: 'follow' | 'manual';
  /** For each request of a chain of redirects. `LIMITS.fetchMs` unless given. */
  timeoutMs?: number;
  /** Decompressed. `LIMITS.replyBytes` unless given. */
  maxBytes?: number;
  /** Asked of each reply. One that it gives a taker for goes to that as it arrives, with no limit, and has no `bytes`. */
  stream?(status: number, headers: HeaderMap): ((chunks: AsyncIterable<Uint8Array>) => Promise<void>) | undefined;
}

/** No connection could be opened, so nothing was sent. */
export class Unreached extends SitegraphError {}

export interface WebReply {
  /** After redirects. */
  url: string;
  status: number;
  /** Without `set-cookie`: cookies go to the profile alone. */
  headers: HeaderMap;
  /** Decompressed. */
  bytes: Uint8Array;
  fetchedAt: number;
}

export interface Http {
  /** Resolves for any status. Throws FORBIDDEN, ROBOTS, NETWORK, TIMEOUT, TOO_LARGE or the signal's reason. */
  fetch(request: WebRequest): Promise<WebReply>;
  /** `fetch`, decoded. */
  snapshot(request: WebRequest): Promise<Snapshot>;
  /** It makes requests wait their turn, and calls their `beforeSend`. */
  readonly isPaced?: boolean;
  /** Pauses the whole host as a 429 would, for an API that says "too fast" in a way of its own. */
  holdBack?(url: string, ms: number): Promise<void>;
}

export interface AdapterRequest {
  method?: string;
  headers?: HeadersInit;
  /** Added to the address. Undefined and null values are left out. */
  query?: Record<string, string | number | boolean | null | undefined>;
  body?: string | Uint8Array | URLSearchParams | FormData;
  /** Sent as a JSON body. The method is POST unless set. */
  json?: unknown;
}

// biome-ignore lint/suspicious/noExplicitAny: a reply's shape is the author's to know; what they return is validated
export type Untyped = any;

/** How an adapter or a tool calls its site. Paths resolve against the source's origin, and carry the profile. */
export interface SiteCalls {
  /** Throws the failure that an error status stands for. It also takes a reply of `fetch` that has been looked at. */
  json<Reply = Untyped>(path: string | Response, request?: AdapterRequest): Promise<Reply>;
  /** Throws the failure that an error status stands for. */
  text(path: string, request?: AdapterRequest): Promise<string>;
  /** Resolves for any status. */
  fetch(path: string, request?: AdapterRequest): Promise<Response>;
  readonly origin: string;
  readonly signal: AbortSignal;
}

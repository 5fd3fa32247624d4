import type { CallAgent } from './agent.js';
import type { Json, JsonObject } from './json.js';
import type { SelectorInput } from './selector.js';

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
type Untyped = any;

/** What an adapter calls its site with. Paths resolve against the source's origin, and carry the profile. */
export interface AdapterContext {
  /** Throws the failure that an error status stands for. It also takes a reply of `fetch` that has been looked at. */
  json<Reply = Untyped>(path: string | Response, request?: AdapterRequest): Promise<Reply>;
  /** Throws the failure that an error status stands for. */
  text(path: string, request?: AdapterRequest): Promise<string>;
  /** Resolves for any status. */
  fetch(path: string, request?: AdapterRequest): Promise<Response>;
  /** Applies selectors to a fragment of HTML. The names of the operation's fields are parsed by their types. */
  read<Name extends string>(html: string, read: Record<Name, SelectorInput>): Record<Name, Untyped>;
  /** The `next` that a list's previous page returned. */
  readonly cursor: Untyped;
  /** The profile's secrets; empty without one. */
  readonly secrets: Readonly<Record<string, string>>;
  /** Saves secrets to the profile, such as a refreshed token. */
  keepSecrets(secrets: Record<string, string>): Promise<void>;
  /** Adds a warning to the run, and to the reply that waits for it. */
  warn(code: string, message: string): void;
  /** Runs an agent on this run's budget. It may write only under an action. */
  agent: CallAgent;
  readonly origin: string;
  readonly signal: AbortSignal;
}

export type Adapter = (input: JsonObject, ctx: AdapterContext) => unknown;
export type BatchAdapter = (keys: Json[], ctx: AdapterContext) => unknown;

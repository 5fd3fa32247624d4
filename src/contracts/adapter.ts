import type { CallAgent } from './agent.js';
import type { Json, JsonObject } from './json.js';
import type { SelectorInput } from './selector.js';
import type { SiteCalls, Untyped } from './web.js';

/** What an adapter is given. */
export interface AdapterContext extends SiteCalls {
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
}

export type Adapter = (input: JsonObject, ctx: AdapterContext) => unknown;
export type BatchAdapter = (keys: Json[], ctx: AdapterContext) => unknown;

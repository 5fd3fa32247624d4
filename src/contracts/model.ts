import type { JsonObject } from './json.js';

export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema of an object. */
  parameters: JsonObject;
}

/** One whole question. No request depends on an earlier one, so none can break a provider's rules about history. */
export interface ModelRequest {
  /** The same from call to call, so that a provider can cache it. */
  system: string;
  prompt: string;
  /** JSON Schema of an object: the reply's `text` is to be such JSON. Not given together with `tools`. */
  schema?: JsonObject;
  tools?: ToolSpec[];
  /** For the reply, thinking included. */
  maxTokens: number;
  signal?: AbortSignal;
}

export interface ToolCall {
  name: string;
  /** Unchecked: as the model wrote it, or its text when that is not JSON. */
  input: unknown;
}

/**
 * `truncated`: the reply reached `maxTokens`. `overflow`: the request does not fit the model.
 * `malformed`: the provider could not hold the model to the schema. Only a `done` reply may be acted on.
 */
export type StopReason = 'done' | 'truncated' | 'overflow' | 'refused' | 'malformed';

export interface ModelReply {
  stop: StopReason;
  text: string;
  calls: ToolCall[];
  /** `input` includes `cached`, and `output` includes thinking. */
  usage: { input: number; output: number; cached: number };
}

export interface Model {
  /** As `--model` names it. */
  readonly name: string;
  /** About how many tokens one request may hold. */
  readonly inputTokens: number;
  /** What a request and its reply may hold together, where the server has such a limit. */
  readonly contextTokens?: number;
  /** The room that a reply gets at first, thinking included. */
  readonly replyTokens?: number;
  /** Retries what may pass. Throws a SitegraphError for an outage, a bad key or a spent quota, or the signal's reason. */
  complete(request: ModelRequest): Promise<ModelReply>;
}

import { type JsonObject, parsedJson } from '../../../contracts/json.js';
import type { ModelReply, ModelRequest } from '../../../contracts/model.js';

export interface Connection {
  id: string;
  url: string;
  apiKey?: string;
  fetch?: typeof fetch;
}

/** One try. What it throws is judged by `withRetries`. */
export type Send = (request: ModelRequest) => Promise<ModelReply>;

/** The SDKs' own retries are off, since they repeat even a spent quota and obey any `Retry-After`. */
export const CLIENT_OPTIONS = {
  maxRetries: 0,
  // `withRetries` keeps the time, since an SDK's own limit ends with the reply's headers.
  timeout: 86_400_000,
  logLevel: 'off',
  fetchOptions: { redirect: 'error' },
} as const;

/** A failure that came inside a 200 reply, in the shape of the SDKs' errors. */
export class ReportedError extends Error {
  readonly status: number;
  readonly code: string | undefined;

  constructor(error: unknown) {
    const { message = error, code } = Object(error) as { message?: unknown; code?: unknown };
    super(typeof message === 'string' ? message : JSON.stringify(message));
    this.status = Number(code) >= 400 ? Number(code) : 502;
    this.code = typeof code === 'string' ? code : undefined;
  }
}

/** Reads a streamed reply. Some servers and proxies answer in one piece, whatever was asked for. */
export async function gather<Events, Whole>(
  call: { withResponse(): Promise<{ data: Events; response: Response }> },
  join: (events: Events) => Promise<Whole>,
): Promise<Whole> {
  const { data, response } = await call.withResponse();
  return response.headers.get('content-type')?.includes('json') ? (response.json() as Promise<Whole>) : join(data);
}

/** Half a reply must never pass for a whole one. */
export function brokenOff(): ReportedError {
  return new ReportedError('the reply broke off');
}

/** Whether the server turned down the request's form, in words that match `about`. */
export function rejected(error: unknown, about: RegExp): boolean {
  const { status, message } = Object(error) as { status?: number; message?: string };
  return [400, 404, 422, 500, 501].includes(status ?? 0) && about.test(message ?? '');
}

/** For a server that cannot hold the model to a schema, or does not show it to the model. */
export function withPromptedSchema(system: string, schema: JsonObject): string {
  return `${system}\n\nReply with one JSON object and nothing else. It must fit this JSON Schema:\n${JSON.stringify(schema)}`;
}

/** A tool call's arguments; the text itself when it is not JSON. */
export function argumentsOf(text: unknown): unknown {
  if (typeof text !== 'string') return text ?? {};
  return text.trim() ? (parsedJson(text) ?? text) : {};
}

import type { CostFragment, TypedDocumentString } from '../generated/graphql.js';

export type Document<Data, Variables> = TypedDocumentString<Data, Variables>;

export interface ReplyError {
  message: string;
  path?: (string | number)[];
  locations?: { line: number; column: number }[];
  extensions?: { code?: string };
}

export interface Reply<Data = unknown> {
  data?: Data | null;
  errors?: ReplyError[];
  extensions?: { cost?: CostFragment & { runs?: string[] }; warnings?: { code: string; message: string }[] };
}

/** What went wrong, in the shape of the schema's `Failure`. */
export interface Trouble {
  code?: string;
  message: string;
  hint?: string | null;
}

export class GatewayError extends Error {
  constructor(
    message: string,
    readonly code?: string,
  ) {
    super(message);
  }
}

/** An address that was opened with the key in it cannot be fetched from, so ours is built without. */
export function addressOf(path: string): string {
  return new URL(path, location.origin + location.pathname).href;
}

export function send(path: string, options?: RequestInit): Promise<Response> {
  return fetch(addressOf(path), options).catch(() => {
    throw new GatewayError('The gateway does not answer. Is it still running?');
  });
}

async function post(query: string, variables: unknown, accept: string, signal?: AbortSignal): Promise<Response> {
  const body = JSON.stringify({ query, variables });
  const headers = { 'content-type': 'application/json', accept };
  return send('graphql', { method: 'POST', headers, body, signal });
}

/** A whole reply, for a document that a person wrote: it may hold both data and errors. */
export async function execute<Data>(query: string, variables?: unknown, signal?: AbortSignal): Promise<Reply<Data>> {
  return replyOf(await post(query, variables, 'application/json', signal));
}

export function replyOf<Data>(response: Response): Promise<Reply<Data>> {
  return response.json().catch(() => {
    throw new GatewayError(`The gateway answered with status ${response.status}, and no JSON.`);
  });
}

/** Throws the reply's first error, so that a null that is a failure is never shown as "none". */
export async function request<Data, Variables>(
  document: Document<Data, Variables>,
  variables: Variables,
  signal?: AbortSignal,
): Promise<Data> {
  return dataOf(await execute<Data>(String(document), variables, signal));
}

function dataOf<Data>({ data, errors: [error] = [] }: Reply<Data>): Data {
  if (error || !data) throw new GatewayError(error?.message ?? 'The reply is empty.', error?.extensions?.code);
  return data;
}

/** A subscription over server-sent events. It yields what each chunk brings, and throws if the stream is cut off. */
export async function* subscribe<Data, Variables>(
  document: Document<Data, Variables>,
  variables: Variables,
  signal: AbortSignal,
): AsyncGenerator<Data[]> {
  const response = await post(String(document), variables, 'text/event-stream', signal);
  if (!response.body || !response.headers.get('content-type')?.includes('event-stream'))
    return yield [dataOf<Data>(await response.json())];
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const messages = (rest + chunk.value).split('\n\n');
    rest = messages.pop() ?? '';
    const lines = messages.flatMap((message) => message.split('\n'));
    yield lines.filter((line) => /^data: ?\S/.test(line)).map((line) => dataOf<Data>(JSON.parse(line.slice(5))));
    if (lines.includes('event: complete')) return;
  }
  throw new GatewayError('The connection to the gateway was lost.');
}

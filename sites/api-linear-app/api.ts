import { type AdapterContext, type FailureCode, SitegraphError } from 'sitegraph';

const MINUTE_MS = 60_000;

/** The first that matches an error's code, type or message says what it means. */
const MEANINGS: [RegExp, FailureCode, hint?: string][] = [
  [/ratelimited/i, 'RATE_LIMITED', 'Try again later.'],
  [/authentication.error/i, 'LOGIN_REQUIRED', "Save a new API key as the profile's token."],
  [/entity not found/i, 'NOT_FOUND'],
  [/forbidden|feature.not.accessible/i, 'FORBIDDEN', 'Use a key that may do this.'],
  [/invalid.input|user.error/i, 'BAD_INPUT', 'Check the inputs.'],
  [/graphql/i, 'DRIFT', "Check the source's query against Linear's schema."],
];

interface ApiError {
  message: string;
  extensions?: { code?: string; type?: string; userPresentableMessage?: string };
}

export type Node = Record<string, unknown>;

export interface Connection<Item = Node> {
  nodes: Item[];
  pageInfo: { hasNextPage: boolean; endCursor?: string | null };
}

/** Runs a document that has one root field, and gives that field's value. */
export async function call<Value = Node>(ctx: AdapterContext, query: string, variables: object = {}): Promise<Value> {
  const { token } = ctx.secrets;
  // An API key goes without "Bearer". An OAuth token is sent by the profile, with it.
  const headers = token && !token.startsWith('lin_oauth_') ? { authorization: token } : undefined;
  const reply = await ctx.fetch('/graphql', { headers, json: { query, variables } });
  // Linear reports errors in the body, under a 200 too.
  const error: ApiError | undefined = (await reply.json().catch(() => null))?.errors?.[0];
  if (error && reply.status !== 401 && reply.status !== 429) throw failureOf(error, reply.headers);
  return Object.values<Value>((await ctx.json(reply)).data)[0] as Value;
}

function failureOf({ message, extensions = {} }: ApiError, headers: Headers): SitegraphError {
  const signs = `${extensions.code} ${extensions.type} ${message}`;
  const [, code = 'UPSTREAM', hint] = MEANINGS.find(([pattern]) => pattern.test(signs)) ?? [];
  return new SitegraphError(code, `Linear says: "${extensions.userPresentableMessage ?? message}"`, {
    hint,
    retryAfterMs: code === 'RATE_LIMITED' ? waitOf(headers) : undefined,
  });
}

function waitOf(headers: Headers): number {
  const seconds = headers.get('retry-after');
  if (seconds && Number(seconds) >= 0) return Number(seconds) * 1000;
  const spent = headers.get('x-ratelimit-complexity-remaining') === '0' ? 'complexity' : 'requests';
  const resetMs = Number(headers.get(`x-ratelimit-${spent}-reset`));
  return resetMs ? Math.max(0, resetMs - Date.now()) : MINUTE_MS;
}

/** The selection of one page. */
export function pageOf(fields: string): string {
  return `{ nodes { ${fields} } pageInfo { hasNextPage endCursor } }`;
}

export function toPage<Item>({ nodes, pageInfo }: Connection<Item>): { items: Item[]; next?: string | null } {
  return { items: nodes, next: pageInfo.hasNextPage ? pageInfo.endCursor : null };
}

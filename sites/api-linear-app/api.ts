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
  const { token, refresh_token: canRenew } = ctx.secrets;
  // A write is never sent twice, so it starts with a new token.
  if (canRenew && (!token || /^\s*mutation\b/.test(query))) {
    await renew(ctx);
    return send(ctx, query, variables);
  }
  return send<Value>(ctx, query, variables).catch(async (error) => {
    if (!canRenew || error.code !== 'LOGIN_REQUIRED') throw error;
    if (ctx.secrets.token === token) await renew(ctx);
    return send(ctx, query, variables);
  });
}

async function send<Value>(ctx: AdapterContext, query: string, variables: object): Promise<Value> {
  const { token, refresh_token: isOAuth } = ctx.secrets;
  // An API key goes without "Bearer". An OAuth token is sent by the profile, with it.
  const headers = token && !isOAuth && !token.startsWith('lin_oauth_') ? { authorization: token } : undefined;
  const reply = await ctx.fetch('/graphql', { headers, json: { query, variables } });
  // Linear reports errors in the body, under a 200 too.
  const error: ApiError | undefined = (await reply.json().catch(() => null))?.errors?.[0];
  if (error && reply.status !== 401 && reply.status !== 429) throw failureOf(error, reply.headers);
  return Object.values<Value>((await ctx.json(reply)).data)[0] as Value;
}

/** By origin and refresh token, which is good for one renewal: calls that meet an expired token together share it. */
const renewals = new Map<string, Promise<Record<string, string>>>();

async function renew(ctx: AdapterContext): Promise<void> {
  const key = `${ctx.origin} ${ctx.secrets.refresh_token}`;
  const renewal = renewals.get(key) ?? newTokens(ctx);
  renewals.set(key, renewal);
  try {
    await ctx.keepSecrets(await renewal);
  } finally {
    if (renewals.get(key) === renewal) renewals.delete(key);
  }
}

async function newTokens(ctx: AdapterContext): Promise<Record<string, string>> {
  const { refresh_token = '', client_id = '', client_secret } = ctx.secrets;
  const reply = await ctx.fetch('/oauth/token', {
    body: new URLSearchParams({
      grant_type: 'refresh_token',
      refresh_token,
      client_id,
      ...(client_secret && { client_secret }),
    }),
  });
  if (reply.status === 400 || reply.status === 401) {
    const { error = reply.status } = await reply.json().catch(() => ({}));
    throw new SitegraphError('LOGIN_REQUIRED', `Linear would not renew the profile's token (${error}).`, {
      hint: 'Authorise the app again, and save its refresh_token, client_id and client_secret.',
    });
  }
  const given = await ctx.json(reply);
  return { token: given.access_token, refresh_token: given.refresh_token ?? refresh_token };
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

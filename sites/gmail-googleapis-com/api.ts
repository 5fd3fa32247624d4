import { type AdapterContext, type AdapterRequest, SitegraphError } from 'sitegraph';

export const ORIGIN = 'https://gmail.googleapis.com';
export const TOKEN_HOST = 'oauth2.googleapis.com';

/** Google names no wait, and asks for at least this. */
const WAIT_MS = 1000;
const LIMITED = /"(rateLimitExceeded|userRateLimitExceeded|dailyLimitExceeded)"/;

/** One call. An access token lasts an hour, so it is renewed if the profile has the means. */
export async function call<Body>(ctx: AdapterContext, path: string, request?: AdapterRequest): Promise<Body> {
  const send = (): Promise<Response> => ctx.fetch(`/gmail/v1/users/me${path}`, request);
  const { token, refresh_token: canRenew } = ctx.secrets;
  // A write is never sent twice, so it starts with a new token.
  const renewsFirst = canRenew && (!token || request?.json);
  if (renewsFirst) await renew(ctx);
  let reply = await send();
  if (reply.status === 401 && canRenew && !renewsFirst) {
    if (ctx.secrets.token === token) await renew(ctx);
    reply = await send();
  }
  if (reply.status === 429 || (reply.status === 403 && LIMITED.test(await reply.text()))) {
    throw new SitegraphError('RATE_LIMITED', 'Gmail asks us to slow down.', {
      hint: 'Try again later, and lower --fetch-rate if it recurs.',
      retryAfterMs: Number(reply.headers.get('retry-after')) * 1000 || WAIT_MS,
    });
  }
  return ctx.json(reply);
}

/** By origin and refresh token, so that the calls which meet an expired token together share one renewal. */
const renewals = new Map<string, Promise<string>>();

async function renew(ctx: AdapterContext): Promise<void> {
  const key = `${ctx.origin} ${ctx.secrets.refresh_token}`;
  const renewal = renewals.get(key) ?? newToken(ctx);
  renewals.set(key, renewal);
  try {
    await ctx.keepSecrets({ token: await renewal });
  } finally {
    if (renewals.get(key) === renewal) renewals.delete(key);
  }
}

async function newToken(ctx: AdapterContext): Promise<string> {
  const { refresh_token = '', client_id = '', client_secret = '' } = ctx.secrets;
  // Secrets that were saved for another origin go to that origin, and never to Google.
  const reply = await ctx.fetch(ctx.origin === ORIGIN ? `https://${TOKEN_HOST}/token` : '/token', {
    body: new URLSearchParams({ grant_type: 'refresh_token', refresh_token, client_id, client_secret }),
  });
  if (reply.status === 400 || reply.status === 401) {
    const { error = reply.status } = await reply.json().catch(() => ({}));
    throw new SitegraphError('LOGIN_REQUIRED', `Google would not renew the profile's token (${error}).`, {
      hint: 'Authorise the app again, and save its refresh_token, client_id and client_secret.',
    });
  }
  return (await ctx.json(reply)).access_token;
}

/** One page of a list. `name` is both its path and where the reply holds its items, if it has any. */
export async function page<Item>(
  ctx: AdapterContext,
  name: 'messages' | 'threads',
  query: AdapterRequest['query'],
): Promise<{ items: Item[]; next?: string }> {
  const body = await call<{ [key in typeof name]?: Item[] } & { nextPageToken?: string }>(ctx, `/${name}`, {
    query: { ...query, maxResults: 100, pageToken: ctx.cursor },
  });
  return { items: body[name] ?? [], next: body.nextPageToken };
}

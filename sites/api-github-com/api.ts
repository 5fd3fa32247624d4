import { type AdapterContext, type AdapterRequest, SitegraphError } from 'sitegraph';

const MINUTE_MS = 60_000;

/** One call, and the address of the page after it. The profile's `token` is sent by itself. */
export async function call<Body>(
  ctx: AdapterContext,
  path: string,
  request?: AdapterRequest,
): Promise<{ body: Body; next?: string }> {
  const reply = await ctx.fetch(path, request);
  if (await isLimited(reply)) {
    const retryAfterMs = waitOf(reply.headers);
    throw new SitegraphError('RATE_LIMITED', `GitHub asks us to wait ${Math.ceil(retryAfterMs / 1000)} s.`, {
      hint: 'Try again then. Without a token GitHub allows 60 requests an hour.',
      retryAfterMs,
    });
  }
  return { body: await ctx.json(reply), next: /<([^>]+)>;\s*rel="next"/.exec(reply.headers.get('link') ?? '')?.[1] };
}

/** The first page of a list, or the one that GitHub's `Link` header named. */
export function page<Body>(
  ctx: AdapterContext,
  path: string,
  query?: AdapterRequest['query'],
): Promise<{ body: Body; next?: string }> {
  return ctx.cursor ? call(ctx, ctx.cursor) : call(ctx, path, { query: { ...query, per_page: 100 } });
}

/** A 403 is also how GitHub refuses a token that lacks a permission. */
async function isLimited(reply: Response): Promise<boolean> {
  const { status, headers } = reply;
  if (status !== 403) return status === 429;
  return (
    headers.has('retry-after') || headers.get('x-ratelimit-remaining') === '0' || /rate limit/i.test(await reply.text())
  );
}

function waitOf(headers: Headers): number {
  const [seconds, reset] = [headers.get('retry-after'), headers.get('x-ratelimit-reset')];
  if (seconds && Number(seconds) >= 0) return Number(seconds) * 1000;
  if (headers.get('x-ratelimit-remaining') !== '0' || !Number(reset)) return MINUTE_MS;
  return Math.max(0, Number(reset) * 1000 - Date.now());
}

type Mapped = Record<string, unknown>;

export interface ApiUser {
  login: string;
  html_url: string;
  avatar_url: string;
  name?: string | null;
}

export interface ApiRepo {
  full_name: string;
  html_url: string;
  owner: ApiUser;
  default_branch: string;
  stargazers_count: number;
  forks_count: number;
}

export interface ApiComment {
  html_url: string;
  body?: string | null;
  user: ApiUser | null;
  created_at: string;
  updated_at: string;
}

export interface ApiIssue extends ApiComment {
  number: number;
  repository_url: string;
  labels: (string | { name?: string })[];
  assignees?: ApiUser[] | null;
  comments: number;
  closed_at: string | null;
  pull_request?: object;
}

export interface ApiPull extends Omit<ApiIssue, 'repository_url' | 'comments'> {
  merged_at: string | null;
  head: { ref: string };
  base: { ref: string; repo: { full_name: string } };
}

// Fields that GitHub names as we do pass through. One left undefined is looked up if a query selects it.

export function toUser(user: ApiUser | null): Mapped | null {
  return user && { login: user.login, name: user.name, url: user.html_url, avatarUrl: user.avatar_url };
}

export function toRepo(repo: ApiRepo): Mapped {
  return {
    ...repo,
    fullName: repo.full_name,
    url: repo.html_url,
    owner: toUser(repo.owner),
    defaultBranch: repo.default_branch,
    stars: repo.stargazers_count,
    forks: repo.forks_count,
  };
}

export function toComment(comment: ApiComment): Mapped {
  return {
    ...comment,
    url: comment.html_url,
    body: comment.body ?? null,
    author: toUser(comment.user),
    createdAt: comment.created_at,
    updatedAt: comment.updated_at,
  };
}

function toTopic(topic: ApiIssue | ApiPull, repo: string): Mapped {
  return {
    ...toComment(topic),
    ref: `${repo}#${topic.number}`,
    repo,
    labels: topic.labels.map((label) => (typeof label === 'string' ? label : label.name)),
    assignees: (topic.assignees ?? []).map(toUser),
    closedAt: topic.closed_at,
  };
}

export function toIssue(issue: ApiIssue): Mapped {
  const repo = issue.repository_url.split('/').slice(-2).join('/');
  return { ...toTopic(issue, repo), commentCount: issue.comments };
}

export function toPull(pull: ApiPull): Mapped {
  const { base, head, merged_at: mergedAt } = pull;
  return { ...toTopic(pull, base.repo.full_name), mergedAt, head: head.ref, base: base.ref };
}

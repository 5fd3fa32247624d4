import { type AdapterContext, type AdapterRequest, SitegraphError } from 'sitegraph';
import { type DocumentNode, textOf } from './document.js';

/** Each customer has a site of their own. This address stands in for it, and is never called. */
export const NO_SITE = 'https://your-site.atlassian.net';

async function send(ctx: AdapterContext, path: string, request?: AdapterRequest): Promise<Response> {
  if (ctx.origin === NO_SITE) {
    throw new SitegraphError('BAD_INPUT', 'The source does not know your Jira site.', {
      hint: 'Start with --origin jira=https://NAME.atlassian.net.',
    });
  }
  const { email, token } = ctx.secrets;
  // Without an email, the profile sends its own token or cookies. With cookies, a POST needs this header.
  const headers = new Headers({ accept: 'application/json', 'x-atlassian-token': 'no-check' });
  if (email && token) headers.set('authorization', `Basic ${Buffer.from(`${email}:${token}`).toString('base64')}`);
  const reply = await ctx.fetch(`/rest/api/3${path}`, { ...request, headers });
  if (reply.status === 401 || /FAILED|DENIED/.test(reply.headers.get('x-seraph-loginreason') ?? '')) {
    throw new SitegraphError('LOGIN_REQUIRED', "Jira did not accept the profile's token or session.", {
      hint: 'Save the profile again, with an email and a new API token.',
    });
  }
  return reply;
}

/** Jira serves a dead login as a stranger, who sees nothing. So "nothing" counts only once Jira knows who asks. */
export async function confirmLogin(ctx: AdapterContext): Promise<void> {
  await ctx.json(await send(ctx, '/myself'));
}

export async function call<Body>(ctx: AdapterContext, path: string, request?: AdapterRequest): Promise<Body> {
  const reply = await send(ctx, path, request);
  if (reply.status === 400 || reply.status === 404) await confirmLogin(ctx);
  return ctx.json(reply);
}

/** One page of a list that is counted by `startAt`. `name` is where the reply holds its items. */
export async function page<Item>(
  ctx: AdapterContext,
  path: string,
  name: string,
  query?: AdapterRequest['query'],
): Promise<{ items: Item[]; next?: number }> {
  const startAt: number = ctx.cursor ?? 0;
  const body = await call<Mapped>(ctx, path, { query: { ...query, startAt, maxResults: 50 } });
  const items = body[name] as Item[];
  if (!items.length) await confirmLogin(ctx);
  const next = startAt + items.length;
  return { items, next: !items.length || (body.isLast ?? next >= Number(body.total)) ? undefined : next };
}

type Mapped = Record<string, unknown>;
type Named = { name: string } | null;

export interface ApiUser {
  accountId: string;
  displayName: string;
  emailAddress?: string | null;
}

export interface ApiProject {
  key: string;
  projectTypeKey?: string;
}

export interface ApiComment {
  author?: ApiUser;
  body: DocumentNode;
  created: string;
  updated: string;
}

export interface ApiIssue {
  id: string;
  key: string;
  fields: {
    summary: string;
    description?: DocumentNode | null;
    status?: Named;
    issuetype?: Named;
    priority?: Named;
    labels?: string[];
    project: ApiProject;
    assignee?: ApiUser | null;
    reporter?: ApiUser | null;
    parent?: { key: string };
    created: string;
    updated: string;
  };
}

/** A search gives only ids unless it names these. */
export const ISSUE_FIELDS =
  'summary,description,status,issuetype,priority,labels,project,assignee,reporter,parent,created,updated';

/** Through Atlassian's gateway, which scoped tokens need, the site's own address is not known. */
export function browseUrl({ origin }: AdapterContext, key: string): string | null {
  return origin.includes('/ex/jira/') ? null : `${origin}/browse/${key}`;
}

export function toUser(user?: ApiUser | null): Mapped | null {
  return user
    ? { accountId: user.accountId, name: user.displayName, email: user.emailAddress ?? null, url: null }
    : null;
}

export function toProject(ctx: AdapterContext, project: ApiProject): Mapped {
  return { ...project, type: project.projectTypeKey, url: browseUrl(ctx, project.key) };
}

export function toComment({ author, body, created, updated, ...rest }: ApiComment): Mapped {
  return { ...rest, author: toUser(author), body: textOf(body), createdAt: created, updatedAt: updated };
}

export function toIssue(ctx: AdapterContext, { id, key, fields }: ApiIssue): Mapped {
  return {
    id,
    key,
    url: browseUrl(ctx, key),
    summary: fields.summary,
    description: fields.description ? textOf(fields.description) : null,
    status: fields.status?.name,
    type: fields.issuetype?.name,
    priority: fields.priority?.name ?? null,
    labels: fields.labels ?? [],
    project: fields.project && toProject(ctx, fields.project),
    assignee: toUser(fields.assignee),
    reporter: toUser(fields.reporter),
    parent: fields.parent?.key ?? null,
    createdAt: fields.created,
    updatedAt: fields.updated,
  };
}

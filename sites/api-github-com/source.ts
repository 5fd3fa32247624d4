import { type AdapterContext, action, defineSource, entity, link, list, one, SitegraphError, z } from 'sitegraph';
import {
  type ApiComment,
  type ApiIssue,
  type ApiPull,
  type ApiRepo,
  type ApiUser,
  call,
  page,
  toComment,
  toIssue,
  toPull,
  toRepo,
  toUser,
} from './api.js';

// These go into paths, so each is held to its form.
const REPO = String.raw`[\w-]+/(?!\.\.?(#|$))[\w.-]+`;
const repo = z
  .string()
  .regex(new RegExp(`^${REPO}$`), 'Write it as owner/name')
  .describe('owner/name');
const ref = z
  .string()
  .regex(new RegExp(`^${REPO}#\\d+$`), 'Write it as owner/name#12')
  .describe('owner/name#12');
const number = z.int().positive();
const state = z.enum(['open', 'closed', 'all']).default('open');

const User = entity('User', {
  description: 'A person, an organisation or a bot.',
  key: 'login',
  fields: { login: z.string().regex(/^[\w[\]-]+$/), name: z.string().optional(), avatarUrl: z.url() },
  api: async ({ login }, ctx) => toUser((await call<ApiUser>(ctx, `/users/${encodeURIComponent(login)}`)).body),
});

const Repo = entity('Repo', {
  description: 'A repository.',
  key: 'fullName',
  fields: {
    fullName: repo,
    name: z.string(),
    owner: link('User'),
    description: z.string().optional(),
    private: z.boolean(),
    language: z.string().optional(),
    defaultBranch: z.string(),
    stars: z.int(),
    forks: z.int(),
  },
  api: async ({ fullName }, ctx) => toRepo((await call<ApiRepo>(ctx, `/repos/${fullName}`)).body),
});

const post = {
  body: z.string().optional().describe('Markdown'),
  author: link('User').optional(),
  createdAt: z.iso.datetime(),
  updatedAt: z.iso.datetime(),
};
const topic = {
  ref,
  repo: link('Repo'),
  number,
  title: z.string(),
  state: z.enum(['open', 'closed']),
  ...post,
  labels: z.array(z.string()),
  assignees: z.array(link('User')),
  closedAt: z.iso.datetime().optional(),
};

const Comment = entity('Comment', { key: 'id', fields: { id: z.int(), ...post } });

const Issue = entity('Issue', {
  description: 'An issue. GitHub counts pull requests among them, and this source does not.',
  key: 'ref',
  fields: { ...topic, commentCount: z.int() },
  api: ({ ref }, ctx) => issueAt(ctx, ref.replace('#', '/issues/')),
});

const PullRequest = entity('PullRequest', {
  key: 'ref',
  fields: {
    ...topic,
    draft: z.boolean().optional(),
    mergedAt: z.iso.datetime().optional(),
    head: z.string().describe('The branch with the changes'),
    base: z.string().describe('The branch that they go into'),
  },
  api: async ({ ref }, ctx) => toPull((await call<ApiPull>(ctx, `/repos/${ref.replace('#', '/pulls/')}`)).body),
});

async function issueAt(ctx: AdapterContext, path: string): Promise<Record<string, unknown> | null> {
  const { body } = await call<ApiIssue>(ctx, `/repos/${path}`);
  return body.pull_request ? null : toIssue(body);
}

const SEARCH_LIMIT = 1000;
/** A cursor that leads to an error, so that a list which GitHub cut short does not pass for a whole one. */
const CUT_SHORT = 'cut short';

export default defineSource({
  name: 'github',
  description: "GitHub's repositories, issues and pull requests. Public ones need no profile.",
  origin: 'https://api.github.com',
  headers: { accept: 'application/vnd.github+json', 'x-github-api-version': '2022-11-28' },
  robots: false,
  queries: {
    repo: one(Repo),
    user: one(User),
    viewer: one(User, {
      description: 'The owner of the token.',
      auth: true,
      input: {},
      api: async (_, ctx) => toUser((await call<ApiUser>(ctx, '/user')).body),
    }),
    issue: one(Issue, {
      input: { repo, number },
      api: ({ repo, number }, ctx) => issueAt(ctx, `${repo}/issues/${number}`),
    }),
    issues: list(Issue, {
      description: "A repository's issues, newest first.",
      input: { repo, state, labels: z.array(z.string()).optional().describe('Only issues that have all of these') },
      on: { Repo: { repo: 'fullName' } },
      api: async ({ repo, state, labels }, ctx) => {
        const { body, next } = await page<ApiIssue[]>(ctx, `/repos/${repo}/issues`, { state, labels: labels?.join() });
        return { items: body.filter((issue) => !issue.pull_request).map(toIssue), next };
      },
    }),
    pullRequests: list(PullRequest, {
      description: "A repository's pull requests, newest first.",
      input: { repo, state },
      on: { Repo: { repo: 'fullName' } },
      api: async ({ repo, state }, ctx) => {
        const { body, next } = await page<ApiPull[]>(ctx, `/repos/${repo}/pulls`, { state });
        return { items: body.map(toPull), next };
      },
    }),
    comments: list(Comment, {
      description: 'The conversation on an issue or a pull request, oldest first.',
      input: { repo, number },
      on: { Issue: { repo: 'repo', number: 'number' }, PullRequest: { repo: 'repo', number: 'number' } },
      api: async ({ repo, number }, ctx) => {
        const { body, next } = await page<ApiComment[]>(ctx, `/repos/${repo}/issues/${number}/comments`);
        return { items: body.map(toComment), next };
      },
    }),
    searchIssues: list(Issue, {
      description: 'Issues of any repository. GitHub gives the first 1,000.',
      input: { query: z.string().min(1).describe("GitHub's search syntax, such as: crash repo:owner/name is:open") },
      api: async ({ query }, ctx) => {
        if (ctx.cursor === CUT_SHORT)
          throw new SitegraphError('TOO_LARGE', 'GitHub has more results than it gives.', {
            hint: 'Narrow the search.',
          });
        type Found = { items: ApiIssue[]; total_count: number; incomplete_results: boolean };
        const { body, next } = await page<Found>(ctx, '/search/issues', { q: `${query} is:issue` });
        const whole = body.total_count <= SEARCH_LIMIT && !body.incomplete_results;
        const items = body.items.filter((issue) => !issue.pull_request).map(toIssue);
        return { items, next: next ?? (whole ? null : CUT_SHORT) };
      },
    }),
  },
  mutations: {
    createIssue: action({
      description: 'Opens an issue.',
      auth: true,
      input: { repo, title: z.string().min(1), body: z.string().optional().describe('Markdown') },
      output: { issue: link('Issue') },
      api: async ({ repo, ...json }, ctx) => ({
        issue: toIssue((await call<ApiIssue>(ctx, `/repos/${repo}/issues`, { json })).body),
      }),
    }),
  },
});

import { type AdapterContext, action, defineSource, entity, link, list, one, z } from 'sitegraph';
import {
  type ApiComment,
  type ApiIssue,
  type ApiProject,
  type ApiUser,
  browseUrl,
  call,
  confirmLogin,
  ISSUE_FIELDS,
  NO_SITE,
  page,
  toComment,
  toIssue,
  toProject,
  toUser,
} from './api.js';
import { documentOf } from './document.js';

// These go into paths and JQL, so each is held to its form.
const projectKey = z.string().regex(/^\w+$/, 'Write it as ENG').describe("A project's key, such as ENG");
const issueKey = z
  .string()
  .regex(/^(\w+-)?\d+$/, 'Write it as ENG-1')
  .describe("An issue's key, such as ENG-1");
const dates = { createdAt: z.iso.datetime(), updatedAt: z.iso.datetime() };

const User = entity('User', {
  key: 'accountId',
  auth: true,
  fields: {
    accountId: z.string(),
    name: z.string(),
    email: z.string().optional().describe('Unless its owner hides it'),
  },
  api: async (query, ctx) => toUser(await call<ApiUser>(ctx, '/user', { query })),
});

const Project = entity('Project', {
  key: 'key',
  auth: true,
  fields: { key: projectKey, id: z.string(), name: z.string(), type: z.string().describe('Such as software') },
  api: async ({ key }, ctx) => toProject(ctx, await call(ctx, `/project/${key}`)),
});

const Issue = entity('Issue', {
  key: 'key',
  auth: true,
  fields: {
    key: issueKey,
    id: z.string(),
    summary: z.string(),
    description: z.string().optional().describe('Plain text'),
    status: z.string(),
    type: z.string().describe('Such as Bug or Task'),
    priority: z.string().optional(),
    labels: z.array(z.string()),
    project: link('Project'),
    assignee: link('User').optional(),
    reporter: link('User').optional(),
    parent: link('Issue').optional(),
    ...dates,
  },
  api: async ({ key }, ctx) => toIssue(ctx, await call(ctx, `/issue/${key}`, { query: { fields: ISSUE_FIELDS } })),
});

const Comment = entity('Comment', {
  key: 'id',
  fields: { id: z.string(), body: z.string().describe('Plain text'), author: link('User').optional(), ...dates },
});

async function search(ctx: AdapterContext, jql: string): Promise<{ items: Record<string, unknown>[]; next?: string }> {
  const json = { jql, fields: ISSUE_FIELDS.split(','), maxResults: 100, nextPageToken: ctx.cursor };
  const found = await call<{ issues: ApiIssue[]; nextPageToken?: string; isLast?: boolean }>(ctx, '/search/jql', {
    json,
  });
  if (!found.issues.length) await confirmLogin(ctx);
  return {
    items: found.issues.map((issue) => toIssue(ctx, issue)),
    next: found.isLast ? undefined : found.nextPageToken,
  };
}

export default defineSource({
  name: 'jira',
  description: "A Jira Cloud site's projects and issues. Name the site with --origin jira=https://NAME.atlassian.net.",
  origin: NO_SITE,
  robots: false,
  queries: {
    viewer: one(User, {
      description: 'The owner of the token.',
      auth: true,
      input: {},
      api: async (_, ctx) => toUser(await call<ApiUser>(ctx, '/myself')),
    }),
    project: one(Project),
    projects: list(Project, {
      auth: true,
      input: { query: z.string().optional().describe('Part of a name or a key') },
      api: async (query, ctx) => {
        const { items, next } = await page<ApiProject>(ctx, '/project/search', 'values', query);
        return { items: items.map((project) => toProject(ctx, project)), next };
      },
    }),
    issue: one(Issue),
    issues: list(Issue, {
      description: "A project's issues, newest first.",
      auth: true,
      input: { project: projectKey },
      on: { Project: { project: 'key' } },
      api: ({ project }, ctx) => search(ctx, `project = "${project}" ORDER BY created DESC`),
    }),
    searchIssues: list(Issue, {
      auth: true,
      input: { jql: z.string().min(1).describe('It must restrict something, as in: assignee = currentUser()') },
      api: ({ jql }, ctx) => search(ctx, jql),
    }),
    comments: list(Comment, {
      description: "An issue's comments, oldest first.",
      auth: true,
      input: { issue: issueKey },
      on: { Issue: { issue: 'key' } },
      api: async ({ issue }, ctx) => {
        const { items, next } = await page<ApiComment>(ctx, `/issue/${issue}/comment`, 'comments');
        return { items: items.map(toComment), next };
      },
    }),
  },
  mutations: {
    createIssue: action({
      description: 'Creates an issue.',
      auth: true,
      input: {
        project: projectKey,
        summary: z.string().min(1),
        description: z.string().optional().describe('Plain text'),
        type: z.string().default('Task'),
      },
      output: { issue: link('Issue') },
      api: async ({ project, summary, description, type }, ctx) => {
        const fields = {
          project: { key: project },
          issuetype: { name: type },
          summary,
          description: description ? documentOf(description) : undefined,
        };
        const { id, key } = await call<ApiIssue>(ctx, '/issue', { json: { fields } });
        return { issue: { id, key, url: browseUrl(ctx, key) } };
      },
    }),
  },
});

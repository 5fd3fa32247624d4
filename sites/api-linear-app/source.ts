import { type AdapterContext, action, defineSource, entity, link, list, one, SitegraphError, z } from 'sitegraph';
import { type Connection, call, type Node, pageOf, toPage } from './api.js';

// Linear speaks GraphQL too, so its replies need almost no mapping: these select our fields.
const USER = 'id name email url';
const TEAM = 'id key name description';
const ISSUE = `id identifier url title description priority priorityLabel dueDate createdAt updatedAt completedAt
  state { name type } team { ${TEAM} } assignee { ${USER} } creator { ${USER} } parent { identifier }`;
const COMMENT = `id url body createdAt user { ${USER} }`;

const teamKey = z.string().min(1).describe("A team's key, such as ENG");
const identifier = z.string().min(1).describe('Such as ENG-1');

const User = entity('User', {
  key: 'id',
  auth: true,
  fields: { id: z.string(), name: z.string(), email: z.string() },
  api: (lookup, ctx) => call(ctx, `query($id: String!) { user(id: $id) { ${USER} } }`, lookup),
});

const Team = entity('Team', {
  key: 'key',
  auth: true,
  fields: { key: teamKey, id: z.string(), name: z.string(), description: z.string().optional() },
  api: ({ key }, ctx) => findTeam(ctx, key),
});

const Issue = entity('Issue', {
  key: 'identifier',
  auth: true,
  fields: {
    identifier,
    id: z.string(),
    title: z.string(),
    description: z.string().optional().describe('Markdown'),
    state: z.object({ name: z.string(), type: z.string().describe('Such as backlog, started or completed') }),
    priority: z.int().describe('1 is urgent, 4 is low, and 0 is none'),
    priorityLabel: z.string(),
    team: link('Team'),
    assignee: link('User').optional(),
    creator: link('User').optional(),
    parent: link('Issue').optional(),
    dueDate: z.iso.date().optional(),
    createdAt: z.iso.datetime(),
    updatedAt: z.iso.datetime(),
    completedAt: z.iso.datetime().optional(),
  },
  api: ({ identifier }, ctx) => findIssue(ctx, identifier),
});

const Comment = entity('Comment', {
  key: 'id',
  fields: {
    id: z.string(),
    body: z.string().describe('Markdown'),
    user: link('User').optional(),
    createdAt: z.iso.datetime(),
  },
});

async function findTeam(ctx: AdapterContext, key: string): Promise<Node | null> {
  const query = `query($filter: TeamFilter) { teams(filter: $filter) { nodes { ${TEAM} } } }`;
  return (await call<Connection>(ctx, query, { filter: { key: { eq: key } } })).nodes[0] ?? null;
}

function findIssue(ctx: AdapterContext, id: string): Promise<Node> {
  return call(ctx, `query($id: String!) { issue(id: $id) { ${ISSUE} } }`, { id });
}

export default defineSource({
  name: 'linear',
  description: "A Linear workspace's teams and issues.",
  origin: 'https://api.linear.app',
  robots: false,
  queries: {
    viewer: one(User, {
      description: 'The owner of the token.',
      auth: true,
      input: {},
      api: (_, ctx) => call(ctx, `{ viewer { ${USER} } }`),
    }),
    team: one(Team),
    teams: list(Team, {
      auth: true,
      api: async (_, ctx) => {
        const query = `query($after: String) { teams(first: 50, after: $after) ${pageOf(TEAM)} }`;
        return toPage(await call<Connection>(ctx, query, { after: ctx.cursor }));
      },
    }),
    issue: one(Issue, {
      auth: true,
      input: { id: z.string().min(1).describe('An identifier such as ENG-1, or an id') },
      api: ({ id }, ctx) => findIssue(ctx, id),
    }),
    issues: list(Issue, {
      description: 'The issues of the workspace, or of one team.',
      auth: true,
      input: { team: teamKey.optional() },
      on: { Team: { team: 'key' } },
      api: async ({ team }, ctx) => {
        const query = `query($filter: IssueFilter, $after: String) {
          issues(filter: $filter, first: 50, after: $after) ${pageOf(ISSUE)} }`;
        const filter = team && { team: { key: { eq: team } } };
        return toPage(await call<Connection>(ctx, query, { filter, after: ctx.cursor }));
      },
    }),
    searchIssues: list(Issue, {
      description: 'Issues by the words in them.',
      auth: true,
      input: { query: z.string().min(1) },
      api: async ({ query: term }, ctx) => {
        const query = `query($term: String!, $after: String) {
          searchIssues(term: $term, first: 50, after: $after) ${pageOf(ISSUE)} }`;
        return toPage(await call<Connection>(ctx, query, { term, after: ctx.cursor }));
      },
    }),
    comments: list(Comment, {
      auth: true,
      input: { issue: identifier },
      on: { Issue: { issue: 'identifier' } },
      api: async ({ issue }, ctx) => {
        const query = `query($issue: String!, $after: String) {
          issue(id: $issue) { comments(first: 50, after: $after) ${pageOf(COMMENT)} } }`;
        return toPage((await call<{ comments: Connection }>(ctx, query, { issue, after: ctx.cursor })).comments);
      },
    }),
  },
  mutations: {
    createIssue: action({
      description: 'Creates an issue.',
      auth: true,
      input: {
        team: teamKey.describe("A team's key, such as ENG, or its id"),
        title: z.string().min(1),
        description: z.string().optional().describe('Markdown'),
      },
      output: { issue: link('Issue') },
      api: async ({ team, ...input }, ctx) => {
        const teamId = z.guid().safeParse(team).success ? team : (await findTeam(ctx, team))?.id;
        if (!teamId)
          throw new SitegraphError('BAD_INPUT', `Linear has no team "${team}".`, { hint: 'See linear.teams.' });
        const query = `mutation($input: IssueCreateInput!) { issueCreate(input: $input) { success issue { ${ISSUE} } } }`;
        const created = await call(ctx, query, { input: { teamId, ...input } });
        if (!created.success) throw new SitegraphError('UPSTREAM', 'Linear did not report success.');
        return created;
      },
    }),
  },
});

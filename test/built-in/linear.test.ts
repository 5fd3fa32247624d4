import { buildSchema, graphql } from 'graphql';
import { expect, it } from 'vitest';
import { errorsOf } from '../support/gateway.js';
import { FIVE, readSpec, slice, startSource } from './support.js';

// The server runs Linear's own schema, so a request or a reply that breaks it comes back as an error.
const schema = buildSchema(readSpec('linear.graphql'));
const AT = '2026-03-01T10:00:00.000Z';
const TEAM_ID = '2f1c7a9e-3b5d-4c8f-9a10-6e2d4b7c8a01';

function connection(all, { after }) {
  const { items, next } = slice(all, after);
  return { nodes: items, pageInfo: { hasNextPage: next !== undefined, endCursor: next ?? 'last' } };
}

const ann = { id: 'u1', name: 'Ann', email: 'ann@acme.example', url: 'https://linear.app/acme/profiles/ann' };
const teams = ['ENG', 'OPS', 'WEB'].map((key) => ({ id: key === 'ENG' ? TEAM_ID : key, key, name: `Team ${key}` }));
const comments = FIVE.map((n) => ({
  id: `c${n}`,
  url: `https://linear.app/c/${n}`,
  body: `Comment ${n}`,
  createdAt: AT,
  user: ann,
}));
const issues = FIVE.map((n) => ({
  id: `i${n}`,
  identifier: `ENG-${n}`,
  url: `https://linear.app/acme/issue/ENG-${n}`,
  title: `Issue ${n}`,
  priority: 2,
  priorityLabel: 'High',
  dueDate: '2026-04-01',
  createdAt: AT,
  updatedAt: AT,
  state: { name: 'Todo', type: 'unstarted' },
  team: teams[0],
  creator: ann,
  parent: () => (n === 2 ? issues[0] : null),
  comments: (args) => connection(comments, args),
}));

const refusal = (status, type, code, headers = {}) => ({
  status,
  headers,
  json: { errors: [{ message: type, extensions: { type, code } }] },
});
const rootValue = {
  viewer: ann,
  teams: (args) =>
    connection(
      teams.filter(({ key }) => key === (args.filter?.key.eq ?? key)),
      args,
    ),
  issues: (args) => connection((args.filter?.team.key.eq ?? 'ENG') === 'ENG' ? issues : [], args),
  searchIssues: (args) =>
    connection(
      issues.filter(({ title }) => title.includes(args.term)),
      args,
    ),
  issue({ id }) {
    const issue = issues.find((each) => each.id === id || each.identifier === id);
    if (issue) return issue;
    throw Object.assign(new Error('Entity not found: Issue'), { extensions: { type: 'invalid input' } });
  },
  issueCreate: ({ input }) => ({
    success: input.teamId === TEAM_ID,
    issue: { ...issues[0], identifier: 'ENG-9', ...input },
  }),
};

function start(token = 'lin_api_good') {
  const route = async ({ method, url, headers, body }) => {
    if (`${method} ${url.pathname}` !== 'POST /graphql') return { status: 404 };
    if (!['lin_api_good', 'Bearer lin_oauth_good'].includes(headers.authorization))
      return refusal(200, 'authentication error', 'AUTHENTICATION_ERROR');
    const { query, variables } = JSON.parse(body);
    return { json: await graphql({ schema, rootValue, source: query, variableValues: variables }) };
  };
  return startSource('linear', route, { token });
}

it('pages through issues, and asks for nothing that the rows hold', async () => {
  const { site, read } = await start();
  const { issues } = await read(
    'issues(team: "ENG") { end nodes { identifier url description priority dueDate state { name } team { name } creator { email } assignee { name } } }',
  );
  expect(issues.nodes.map(({ identifier }) => identifier)).toEqual(FIVE.map((n) => `ENG-${n}`));
  expect(issues.end).toBe('EXHAUSTED');
  expect(issues.nodes[0]).toEqual({
    identifier: 'ENG-1',
    url: 'https://linear.app/acme/issue/ENG-1',
    description: null,
    priority: 2,
    dueDate: '2026-04-01',
    state: { name: 'Todo' },
    team: { name: 'Team ENG' },
    creator: { email: 'ann@acme.example' },
    assignee: null,
  });
  expect(site.visits).toHaveLength(3);
});

it('walks from teams to their issues, and from an issue to its parent and its comments', async () => {
  const { read } = await start();
  const data = await read(`teams { nodes { key issues(first: 1) { nodes { title } } } }
    issue(id: "ENG-2") { parent { title } comments { nodes { body user { name } } } } searchIssues(query: "4") { nodes { identifier } }`);
  expect(data.teams.nodes).toEqual([
    { key: 'ENG', issues: { nodes: [{ title: 'Issue 1' }] } },
    { key: 'OPS', issues: { nodes: [] } },
    { key: 'WEB', issues: { nodes: [] } },
  ]);
  expect(data.issue).toEqual({
    parent: { title: 'Issue 1' },
    comments: { nodes: FIVE.map((n) => ({ body: `Comment ${n}`, user: { name: 'Ann' } })) },
  });
  expect(data.searchIssues.nodes).toEqual([{ identifier: 'ENG-4' }]);
});

it('tells an empty list and a missing record from a failure', async () => {
  const { read } = await start();
  const data = await read(
    'searchIssues(query: "\\"} nothing") { nodes { id } } issue(id: "ENG-99") { id } team(key: "NO") { id }',
  );
  expect(data).toEqual({ searchIssues: { nodes: [] }, issue: null, team: null });
});

it('sends an OAuth token with Bearer', async () => {
  const { read } = await start('lin_oauth_good');
  expect(await read('viewer { name }')).toEqual({ viewer: { name: 'Ann' } });
});

it('renews an OAuth token once for several calls, keeps the next refresh token, and renews before a write', async () => {
  let [issued, live] = [0, ''];
  const route = async ({ url, headers, body }) => {
    if (url.pathname === '/oauth/token') {
      if (new URLSearchParams(body).get('refresh_token') !== `refresh-${issued}`)
        return { status: 400, json: { error: 'invalid_grant' } };
      live = `access-${++issued}`;
      return { json: { access_token: live, refresh_token: `refresh-${issued}`, expires_in: 86399 } };
    }
    if (headers.authorization !== `Bearer ${live}`) return refusal(200, 'authentication error', 'AUTHENTICATION_ERROR');
    const { query, variables } = JSON.parse(body);
    return { json: await graphql({ schema, rootValue, source: query, variableValues: variables }) };
  };
  const secrets = { token: 'lin_oauth_old', refresh_token: 'refresh-0', client_id: 'app', client_secret: 'app-secret' };
  const { read, write, codesOf } = await startSource('linear', route, secrets);
  expect(await read('viewer { name } issue(id: "ENG-2") { title }')).toEqual({
    viewer: { name: 'Ann' },
    issue: { title: 'Issue 2' },
  });
  expect(issued).toBe(1);
  await write(`linearCreateIssue(profile: "me", team: "${TEAM_ID}", title: "Torn") { issue { title } }`);
  expect(issued).toBe(2);
  [issued, live] = [9, 'revoked'];
  expect(await codesOf('teams { end }')).toEqual(['LOGIN_REQUIRED']);
});

it('waits out a rate limit that is about to end, and reports one that is not', async () => {
  const { site, read, codesOf, interrupt } = await start();
  const until = (ms) =>
    refusal(400, 'ratelimited', 'RATELIMITED', { 'x-ratelimit-requests-reset': String(Date.now() + ms) });
  interrupt(until(50));
  expect(await read('viewer { name }')).toEqual({ viewer: { name: 'Ann' } });
  interrupt(until(600_000));
  expect(await codesOf('teams { end }')).toEqual(['RATE_LIMITED']);
  expect(site.visits).toHaveLength(3);
});

it('reports an expired token, though Linear answers 200', async () => {
  const { codesOf } = await start('lin_api_old');
  expect(await codesOf('issues { end }')).toEqual(['LOGIN_REQUIRED']);
});

it.each([
  ['ENG', 2],
  [TEAM_ID, 1],
])('creates an issue in the team %s', async (team, requests) => {
  const { site, write } = await start();
  const created = await write(
    `linearCreateIssue(profile: "me", team: "${team}", title: "Torn", description: "Badly") { issue { identifier title description } }`,
  );
  expect(created).toEqual({ issue: { identifier: 'ENG-9', title: 'Torn', description: 'Badly' } });
  expect(site.visits).toHaveLength(requests);
});

it.each([
  ['NO', 'BAD_INPUT'],
  ['OPS', 'EFFECT_UNKNOWN'],
])('does not call a write in the team %s done', async (team, code) => {
  const { gateway } = await start();
  const result = await gateway.query(
    `mutation { linearCreateIssue(profile: "me", team: "${team}", title: "Torn") { issue { id } } }`,
  );
  expect(errorsOf(result)).toEqual([`${code} linearCreateIssue`]);
});

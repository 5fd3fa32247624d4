import { expect, it } from 'vitest';
import { errorsOf, startGateway } from '../support/gateway.js';
import { checkedRoute, FIVE, loadSpec, slice, startSource } from './support.js';

const spec = loadSpec('jira.json');
const AT = '2026-03-01T11:00:00.000+0100';
const GOOD = { email: 'ann@acme.example', token: 'good-token' };
const text = (words) => ({ type: 'text', text: words });
const node = (type, ...content) => ({ type, content });
const doc = (...content) => ({ type: 'doc', version: 1, content });
const ann = { accountId: '557058:a1', displayName: 'Ann' };
const projects = ['ENG', 'OPS', 'WEB'].map((key, id) => ({
  id: String(id),
  key,
  name: `Project ${key}`,
  projectTypeKey: 'software',
}));
const fieldsOf = (n) => ({
  summary: `Issue ${n}`,
  description: doc(
    node(
      'paragraph',
      text('Ask '),
      { type: 'mention', attrs: { id: 'a1', text: '@Ann' } },
      { type: 'hardBreak' },
      text('today'),
    ),
    node(
      'bulletList',
      node('listItem', node('paragraph', text('one'))),
      node('listItem', node('paragraph', text('two'))),
    ),
  ),
  status: { name: 'To Do' },
  issuetype: { name: 'Bug' },
  priority: null,
  labels: ['kite'],
  project: projects[0],
  assignee: null,
  reporter: ann,
  created: AT,
  updated: AT,
});
/** With the fields that were named, and no others. */
const issue = (n, names = []) => ({
  id: `100${n}`,
  key: `ENG-${n}`,
  fields: Object.fromEntries(Object.entries(fieldsOf(n)).filter(([name]) => names.includes(name))),
});
const refusal = (status, message, headers = {}) => ({
  status,
  headers,
  json: { errorMessages: [message], errors: {} },
});

function start(secrets: object = GOOD) {
  const basic = `Basic ${btoa(`${GOOD.email}:${GOOD.token}`)}`;
  const knows = ({ headers }) =>
    headers.authorization === basic || headers.cookie === 'tenant.session.token=alive-session';
  const route = checkedRoute(spec, {
    'GET /rest/api/3/myself': {
      params: 'GetCurrentUser',
      reply: 'DashboardUser',
      answer: ({ visit }) => (knows(visit) ? { json: ann } : { status: 401, body: 'Client must be authenticated' }),
    },
    'POST /rest/api/3/search/jql': {
      body: 'SearchAndReconcileRequest',
      reply: 'SearchAndReconcileResults',
      answer({ body, visit }) {
        if (body.jql.startsWith('ORDER')) return refusal(400, 'Unbounded JQL queries are not allowed here.');
        const { items, next } = slice(knows(visit) && /ENG|loop/.test(body.jql) ? FIVE : [], body.nextPageToken);
        return {
          json: {
            issues: items.map((n) => issue(n, body.fields)),
            isLast: !next,
            nextPageToken: body.jql === 'loop' ? '2' : next,
          },
        };
      },
    },
    'GET /rest/api/3/issue/{issueIdOrKey}': {
      params: 'GetIssue',
      reply: 'Issue',
      answer: ({ params, visit }) =>
        knows(visit) && params.issueIdOrKey !== 'ENG-99'
          ? { json: issue(params.issueIdOrKey.at(-1), params.fields.split(',')) }
          : refusal(404, 'Issue does not exist or you do not have permission to see it.'),
    },
    'GET /rest/api/3/issue/{issueIdOrKey}/comment': {
      params: 'GetComments',
      reply: 'PageOfComments',
      answer({ params }) {
        const comments = slice(FIVE, params.startAt).items.map((n) => ({
          id: String(n),
          author: ann,
          body: doc(node('paragraph', text(`Comment ${n}`))),
          created: AT,
          updated: AT,
        }));
        return { json: { comments, startAt: Number(params.startAt), maxResults: 2, total: 5 } };
      },
    },
    'GET /rest/api/3/project/search': {
      params: 'SearchProjects',
      reply: 'PageProject',
      answer({ params, visit }) {
        const { items, next } = slice(knows(visit) ? projects : [], params.startAt);
        return { json: { values: items, isLast: !next, startAt: Number(params.startAt), maxResults: 2, total: 3 } };
      },
    },
    'GET /rest/api/3/project/{projectIdOrKey}': {
      params: 'GetProject',
      reply: 'Project',
      answer: () => ({ json: projects[0] }),
    },
    'POST /rest/api/3/issue': {
      body: 'IssueUpdateDetails',
      reply: 'CreatedIssue',
      answer: () => ({ status: 201, json: { id: '1009', key: 'ENG-9', self: 'https://acme.example/1009' } }),
    },
  });
  const marked = (visit) => ({
    ...route(visit),
    headers: visit.headers.authorization && !knows(visit) ? { 'x-seraph-loginreason': 'AUTHENTICATED_FAILED' } : {},
  });
  return startSource('jira', marked, secrets);
}

it('pages through a search by its token, and reads descriptions as text', async () => {
  const { site, read } = await start();
  const { issues } = await read(
    'issues(project: "ENG") { end nodes { key url description status type priority labels createdAt project { name } reporter { name email } assignee { name } parent { key } } }',
  );
  expect(issues.nodes.map(({ key }) => key)).toEqual(FIVE.map((n) => `ENG-${n}`));
  expect(issues.end).toBe('EXHAUSTED');
  expect({ ...issues.nodes[0], createdAt: Date.parse(issues.nodes[0].createdAt) }).toEqual({
    key: 'ENG-1',
    url: `${site.origin}/browse/ENG-1`,
    description: 'Ask @Ann\ntoday\n\n- one\n- two',
    status: 'To Do',
    type: 'Bug',
    priority: null,
    labels: ['kite'],
    createdAt: Date.parse('2026-03-01T10:00:00Z'),
    project: { name: 'Project ENG' },
    reporter: { name: 'Ann', email: null },
    assignee: null,
    parent: null,
  });
  expect(site.requestedPaths()).toEqual(Array(3).fill('/rest/api/3/search/jql'));
});

it('pages through projects and comments by startAt', async () => {
  const { read } = await start();
  const data =
    await read(`viewer { name } projects { nodes { key } } issue(key: "ENG-2") { comments { nodes { body } } }
    project(key: "ENG") { issues(first: 1) { nodes { summary } } }`);
  expect(data).toEqual({
    viewer: { name: 'Ann' },
    projects: { nodes: projects.map(({ key }) => ({ key })) },
    issue: { comments: { nodes: FIVE.map((n) => ({ body: `Comment ${n}` })) } },
    project: { issues: { nodes: [{ summary: 'Issue 1' }] } },
  });
});

it('stops at a token that repeats', async () => {
  const { read } = await start();
  const { searchIssues } = await read('searchIssues(jql: "loop") { end nodes { key } }');
  expect([searchIssues.end, searchIssues.nodes.length]).toEqual(['REPEATED_PAGE', 4]);
});

it('tells an empty list and a missing issue from a failure', async () => {
  const { read } = await start();
  expect(await read('issues(project: "OPS") { nodes { key } } issue(key: "ENG-99") { key }')).toEqual({
    issues: { nodes: [] },
    issue: null,
  });
});

it("repeats Jira's reason for refusing a search", async () => {
  const { ask } = await start();
  expect((await ask('searchIssues(jql: "ORDER BY created") { end }')).errors).toMatchObject([
    { message: expect.stringContaining('Unbounded JQL'), extensions: { code: 'BAD_INPUT' } },
  ]);
});

it('waits out a short rate limit, and reports a long one', async () => {
  const { read, codesOf, interrupt } = await start();
  const limit = (seconds) =>
    refusal(429, 'Rate limit exceeded', { 'retry-after': seconds, 'ratelimit-reason': 'jira-burst-based' });
  interrupt(limit('0'));
  expect(await read('viewer { name }')).toEqual({ viewer: { name: 'Ann' } });
  interrupt(limit('600'));
  expect(await codesOf('projects { end }')).toEqual(['RATE_LIMITED']);
});

it.each([
  ['token', { ...GOOD, token: 'old-token' }],
  ['session', { cookie: 'tenant.session.token=dead-session' }],
])('reports an expired %s, though Jira answers with an empty 200 or a 404', async (_, secrets) => {
  const { codesOf } = await start(secrets);
  expect(await codesOf('issues(project: "ENG") { end } projects { end } issue(key: "ENG-1") { key }')).toEqual(
    Array(3).fill('LOGIN_REQUIRED'),
  );
});

it("reads with a browser's saved state", async () => {
  const { site, gateway } = await start();
  const storageState = [{ name: 'tenant.session.token', value: 'alive-session', domain: '127.0.0.1', path: '/' }];
  await gateway.services.profiles.save({ id: 'browser', origin: site.origin, storageState });
  const { data, errors } = await gateway.query('{ jira(profile: "browser") { viewer { name } } }');
  expect([errors, data.jira.viewer.name]).toEqual([undefined, expect.any(String)]);
});

it("reads with a signed-in browser's cookies", async () => {
  const { read } = await start({ cookie: 'tenant.session.token=alive-session' });
  expect((await read('issues(project: "ENG", first: 1) { nodes { key } }')).issues.nodes).toEqual([{ key: 'ENG-1' }]);
});

it('creates an issue whose description is a document', async () => {
  const { site, write } = await start();
  const created = await write(
    'jiraCreateIssue(profile: "me", project: "ENG", summary: "Torn", description: "One\\ntwo\\n\\nThree") { issue { key status } }',
  );
  expect(created).toEqual({ issue: { key: 'ENG-9', status: 'To Do' } });
  const { fields } = JSON.parse(site.visits[0].body);
  expect(spec.faultsOf('Document', fields.description)).toEqual([]);
  expect(fields).toEqual({
    project: { key: 'ENG' },
    issuetype: { name: 'Task' },
    summary: 'Torn',
    description: doc(
      node('paragraph', text('One'), { type: 'hardBreak' }, text('two')),
      node('paragraph', text('Three')),
    ),
  });
});

it('asks for the address of the site when it has none', async () => {
  const gateway = await startGateway({ use: ['jira'] });
  await gateway.query(
    'mutation { saveProfile(id: "me", origin: "https://your-site.atlassian.net", secrets: { token: "good-token" }) { id } }',
  );
  const result = await gateway.query('{ jira(profile: "me") { viewer { name } } }');
  expect(errorsOf(result)).toEqual(['BAD_INPUT jira.viewer']);
  expect(JSON.stringify(result.errors)).toContain('--origin jira=');
});

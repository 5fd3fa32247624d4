import { expect, it } from 'vitest';
import { errorsOf } from '../support/gateway.js';
import { checkedRoute, FIVE, loadSpec, slice, startSource } from './support.js';

const spec = loadSpec('github.json');
const AT = '2026-03-01T10:00:00Z';
const ann = { login: 'ann', html_url: 'https://github.com/ann', avatar_url: 'https://avatars.example/ann' };
const repo = {
  full_name: 'acme/kite',
  name: 'kite',
  html_url: 'https://github.com/acme/kite',
  owner: ann,
  stargazers_count: 7,
  description: null,
};
const post = { user: ann, created_at: AT, updated_at: AT };
const topic = (number) => ({
  ...post,
  number,
  title: `Topic ${number}`,
  state: 'open',
  closed_at: null,
  html_url: `https://github.com/acme/kite/issues/${number}`,
});
const issue = (number) => ({
  ...topic(number),
  repository_url: 'https://api.github.com/repos/acme/kite',
  labels: [{ name: 'bug' }],
  comments: 5,
  ...(number === 3 && { pull_request: {} }),
});
const pull = (number) => ({ ...topic(number), merged_at: null, head: { ref: 'fix' }, base: { ref: 'main', repo } });

function endpoint(name, answer, body = false) {
  return {
    params: `${name}.query`,
    body: body ? `${name}.body` : undefined,
    reply: `${name}.reply`,
    answer(request) {
      const reply = answer(request);
      return reply.status >= 400 ? reply : { ...reply, json: spec.fill(`${name}.reply`, reply.json) };
    },
  };
}

function paged(all, { params, visit }, wrap = (items) => items) {
  const page = Number(params.page ?? 1);
  const { items, next } = slice(all, (page - 1) * 2);
  const url = new URL(visit.url);
  url.searchParams.set('page', String(page + 1));
  return { json: wrap(items), headers: { link: `<${visit.url}>; rel="first"${next ? `, <${url}>; rel="next"` : ''}` } };
}

const refusal = (status, message, headers = {}) => ({ status, headers, json: spec.fill('basic-error', { message }) });

function start(token = 'ghp_good') {
  const found = (request) => {
    const { q } = request.params;
    const all = q.startsWith('nothing') ? [] : [1, 2, 4].map(issue);
    return paged(all, request, (items) => ({ items, total_count: q.startsWith('many') ? 5000 : all.length }));
  };
  const route = checkedRoute(spec, {
    'GET /user': endpoint('users.get-authenticated', () => ({ json: { ...ann, name: 'Ann Lee' } })),
    'GET /users/ann': endpoint('users.get-by-username', () => ({ json: { ...ann, name: 'Ann Lee' } })),
    'GET /repos/acme/kite': endpoint('repos.get', () => ({ json: repo })),
    'GET /repos/acme/secret': endpoint('repos.get', () => refusal(404, 'Not Found')),
    'GET /repos/acme/kite/issues': endpoint('issues.list-for-repo', (request) =>
      paged(request.params.state === 'closed' ? [] : FIVE.map(issue), request),
    ),
    'GET /repos/acme/kite/issues/*': endpoint('issues.get', ({ visit }) => ({
      json: issue(Number(visit.url.pathname.at(-1))),
    })),
    'GET /repos/acme/kite/issues/*/comments': endpoint('issues.list-comments', (request) =>
      paged(
        FIVE.map((id) => ({ ...post, id, body: `Comment ${id}`, html_url: `https://github.com/c/${id}` })),
        request,
      ),
    ),
    'GET /repos/acme/kite/pulls': endpoint('pulls.list', (request) => paged([3, 6, 7].map(pull), request)),
    'GET /search/issues': endpoint('search.issues-and-pull-requests', found),
    'POST /repos/acme/kite/issues': endpoint(
      'issues.create',
      ({ body }) => ({ status: 201, json: { ...issue(9), ...body } }),
      true,
    ),
  });
  const guarded = (visit) =>
    [undefined, 'Bearer ghp_good'].includes(visit.headers.authorization)
      ? route(visit)
      : refusal(401, 'Bad credentials');
  return startSource('github', guarded, { token });
}

it('follows Link headers, leaves out pull requests, and asks for nothing that the rows hold', async () => {
  const { site, read } = await start();
  const { issues } = await read(
    'issues(repo: "acme/kite") { end nodes { number ref url state body labels createdAt closedAt author { login url } repo { fullName } } }',
  );
  expect(issues.nodes.map(({ number }) => number)).toEqual([1, 2, 4, 5]);
  expect(issues.end).toBe('EXHAUSTED');
  expect(issues.nodes[0]).toEqual({
    number: 1,
    ref: 'acme/kite#1',
    url: 'https://github.com/acme/kite/issues/1',
    state: 'open',
    body: null,
    labels: ['bug'],
    createdAt: expect.stringMatching(/^2026-03-01T10:00:00/),
    closedAt: null,
    author: { login: 'ann', url: 'https://github.com/ann' },
    repo: { fullName: 'acme/kite' },
  });
  expect(site.visits).toHaveLength(3);
  expect(site.visits[2].headers).toMatchObject({
    authorization: 'Bearer ghp_good',
    accept: 'application/vnd.github+json',
    'x-github-api-version': '2022-11-28',
    'user-agent': expect.any(String),
  });
});

it('goes on from a cursor', async () => {
  const { read } = await start();
  const first = await read('issues(repo: "acme/kite", first: 3) { pageInfo { endCursor } }');
  const rest = await read(
    `issues(repo: "acme/kite", after: "${first.issues.pageInfo.endCursor}") { nodes { number } }`,
  );
  expect(rest.issues.nodes).toEqual([{ number: 5 }]);
});

it("walks from an issue to its comments, its author, its repository and that one's pull requests", async () => {
  const { read } = await start();
  const data = await read(`viewer { name } issue(repo: "acme/kite", number: 2) {
    author { name } comments { nodes { body } } repo { stars description pullRequests { nodes { number head } } } }`);
  expect(data).toEqual({
    viewer: { name: 'Ann Lee' },
    issue: {
      author: { name: 'Ann Lee' },
      comments: { nodes: FIVE.map((id) => ({ body: `Comment ${id}` })) },
      repo: {
        stars: 7,
        description: null,
        pullRequests: { nodes: [3, 6, 7].map((number) => ({ number, head: 'fix' })) },
      },
    },
  });
});

it('reads a public repository with no profile', async () => {
  const { gateway } = await start();
  expect((await gateway.query('{ github { repo(fullName: "acme/kite") { name } } }')).data).toEqual({
    github: { repo: { name: 'kite' } },
  });
});

it('tells an empty list, a hidden repository and a pull request from a failure', async () => {
  const { read } = await start();
  const data =
    await read(`issues(repo: "acme/kite", state: closed) { nodes { ref } } searchIssues(query: "nothing") { nodes { ref } }
    repo(fullName: "acme/secret") { name } issue(repo: "acme/kite", number: 3) { title }`);
  expect(data).toEqual({ issues: { nodes: [] }, searchIssues: { nodes: [] }, repo: null, issue: null });
});

it('searches issues alone, and says when GitHub holds results back', async () => {
  const { site, read, ask } = await start();
  expect((await read('searchIssues(query: "kite") { end }')).searchIssues.end).toBe('EXHAUSTED');
  expect(site.visits[0].url.searchParams.get('q')).toBe('kite is:issue');
  const many = await ask('searchIssues(query: "many") { end nodes { number } }');
  expect(many.data.github.searchIssues).toEqual({
    end: 'FAILED',
    nodes: [{ number: 1 }, { number: 2 }, { number: 4 }],
  });
  expect(errorsOf(many)).toEqual(['TOO_LARGE github.searchIssues']);
});

it('waits out a short rate limit', async () => {
  const { read, interrupt } = await start();
  interrupt(refusal(403, 'You have exceeded a secondary rate limit', { 'retry-after': '0' }));
  expect(await read('viewer { login }')).toEqual({ viewer: { login: 'ann' } });
});

it.each([
  [
    403,
    'API rate limit exceeded',
    { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(Math.round(Date.now() / 1000) + 3000) },
    /wait \d{4} s/,
  ],
  [403, 'You have exceeded a secondary rate limit', {}, /wait 60 s/],
  [429, 'Too many', { 'retry-after': '90' }, /wait 90 s/],
])('reports a long rate limit, and asks no more: %i %s', async (status, message, headers, said) => {
  const { site, ask, codesOf, interrupt } = await start();
  interrupt(refusal(status, message, headers));
  expect((await ask('viewer { login }')).errors).toMatchObject([
    { message: expect.stringMatching(said), extensions: { code: 'RATE_LIMITED' } },
  ]);
  expect(await codesOf('repo(fullName: "acme/kite") { name }')).toEqual(['RATE_LIMITED']);
  expect(site.visits).toHaveLength(1);
});

it('does not take a missing permission for a rate limit', async () => {
  const { codesOf, interrupt } = await start();
  interrupt(refusal(403, 'Resource not accessible by personal access token'));
  expect(await codesOf('viewer { login }')).toEqual(['FORBIDDEN']);
});

it('reports an expired token', async () => {
  const { codesOf } = await start('ghp_old');
  expect(await codesOf('issues(repo: "acme/kite") { end }')).toEqual(['LOGIN_REQUIRED']);
});

it.each(['acme', 'acme/..', 'acme/kite/pulls', 'acme/kite?x=1'])('refuses the repository %s unasked', async (name) => {
  const { site, codesOf } = await start();
  expect(await codesOf(`issues(repo: "${name}") { end }`)).toEqual(['BAD_INPUT']);
  expect(site.visits).toEqual([]);
});

it('opens an issue with one request', async () => {
  const { site, write } = await start();
  const created = await write(
    'githubCreateIssue(profile: "me", repo: "acme/kite", title: "Torn", body: "At the *tail*") { issue { number title body } }',
  );
  expect(created).toEqual({ issue: { number: 9, title: 'Torn', body: 'At the *tail*' } });
  expect(site.visits).toHaveLength(1);
});

it('never sends a write twice', async () => {
  const { site, gateway, interrupt } = await start();
  interrupt(refusal(502, 'Server Error'));
  const result = await gateway.query(
    'mutation { githubCreateIssue(profile: "me", repo: "acme/kite", title: "Torn") { issue { ref } } }',
  );
  expect(errorsOf(result)).toEqual(['EFFECT_UNKNOWN githubCreateIssue']);
  expect(site.visits).toHaveLength(1);
});

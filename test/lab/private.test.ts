import { defineSource, entity, list, one, z } from 'sitegraph';
import { expect, it } from 'vitest';
import { errorsOf, serveGateway, tempFolder } from '../support/gateway.js';
import { truthOf } from './support/lab.js';

const SAVE =
  'mutation ($id: ID!, $origin: URL!, $secrets: JSON) { saveProfile(id: $id, origin: $origin, secrets: $secrets) { id } }';
const by = (name) => (a, b) => (a[name] < b[name] ? -1 : 1);
const pick = (records, fields) =>
  records.map((record) => Object.fromEntries(fields.map((name) => [name, record[name]]))).sort(by(fields[0]));

function giteaSource(origin) {
  const Issue = entity('Issue', {
    key: 'number',
    url: '/atelier/vault/issues/{number}',
    auth: true,
    fields: {
      number: z.int(),
      title: z.string(),
      body: z.string(),
      state: z.enum(['open', 'closed']),
      author: z.string(),
      created: z.iso.datetime(),
    },
    read: {
      body: '.comment.first .render-content',
      state: '.issue-state-label',
      author: '.comment.first a.author',
      created: '.comment.first relative-time@datetime',
    },
  });
  const issues = list(Issue, {
    url: '/atelier/vault/issues?state=all',
    auth: true,
    rows: '#issue-list > .flex-item',
    read: { number: 'a.index@href', title: '.issue-title' },
    next: '.pagination a.navigation:has(.octicon-chevron-right)',
  });
  const login = { url: '/user/login', signedIn: '[data-url="/user/logout"]' };
  return defineSource({ name: 'gitea', origin, login, queries: { issue: one(Issue), issues } });
}

function verdaccioSource(origin) {
  const Package = z.object({ name: z.string(), version: z.string(), description: z.string() });
  const read = {
    name: '.package-title',
    description: 'li:first-child .MuiListItemText-secondary > span',
    version: { css: 'li:last-child > span:nth-child(2)', pattern: /^v(.+)/ },
  };
  return defineSource({
    name: 'verdaccio',
    origin,
    login: { url: '/', open: '[data-testid=header--button-login]', signedIn: '[data-testid=logInDialogIcon]' },
    queries: {
      shown: list(Package, { url: '/', rows: '.package', read }),
      served: list(Package, { api: async (_, ctx) => ({ items: await ctx.json('/-/verdaccio/data/packages') }) }),
    },
  });
}

it("reads Gitea's private issues under a profile with no browser, and never without one", async () => {
  const { base, login, private: hidden } = await truthOf('gitea');
  const options = { sources: [giteaSource(base)], data: tempFolder() };
  const { query, gateway } = await serveGateway(options);
  const { username, password } = login;
  await query(SAVE, { id: 'me', origin: base, secrets: { username, password } });
  await query(SAVE, { id: 'stranger', origin: base, secrets: { cookie: 'i_like_gitea=0123456789abcdef' } });
  await query(SAVE, { id: 'mistaken', origin: base, secrets: { username, password: 'not-the-password' } });
  const fields = ['number', 'title', 'body', 'state', 'author', 'created'];
  const issues = (args) => query(`{ gitea${args} { issues(first: 100) { nodes { ${fields} } } } }`);

  const { data, errors, extensions } = await issues('(profile: "me")');
  expect(errors).toBeUndefined();
  expect(hidden.records).toHaveLength(29);
  expect(pick(data.gitea.issues.nodes, fields)).toEqual(pick(hidden.records, fields));
  expect(extensions.cost.browserPages).toBe(0);
  for (const args of ['', '(profile: "stranger")', '(profile: "mistaken")']) {
    const result = await issues(args);
    expect([result.data.gitea.issues, errorsOf(result)]).toEqual([null, ['LOGIN_REQUIRED gitea.issues']]);
  }
  const missing = await query('{ gitea(profile: "me") { issue(number: 9999) { state } } }');
  expect([missing.data.gitea.issue, missing.errors]).toEqual([null, undefined]);

  // Gitea answers a dead session with 404.
  await (await gateway.services.profiles.open('me', base)).keepCookies(base, [
    'i_like_gitea=dead; Path=/',
    'gitea_incredible=; Path=/; Max-Age=0',
  ]);
  await gateway.shutdown();
  const renewed = await (await serveGateway(options)).query(
    '{ gitea(profile: "me", policy: { maxAgeSeconds: 0 }) { issue(number: 1) { body } } }',
  );
  expect(renewed.data.gitea.issue.body).toBe(hidden.records.find(({ number }) => number === 1).body);
});

it("reads Verdaccio's private packages from its page and its API after one login, and never without it", async () => {
  const { base, login, records, private: hidden } = await truthOf('verdaccio');
  const { query } = await serveGateway({ sources: [verdaccioSource(base)] });
  await query(SAVE, { id: 'me', origin: base, secrets: { username: login.username, password: login.password } });
  const fields = ['name', 'version', 'description'];
  async function packages(name, args) {
    const { data, errors } = await query(`{ verdaccio${args} { ${name}(first: 200) { nodes { ${fields} } } } }`);
    expect(errors).toBeUndefined();
    return pick(data.verdaccio[name].nodes, fields);
  }

  expect(hidden.records).toHaveLength(29);
  for (const name of ['served', 'shown']) {
    expect(await packages(name, '(profile: "me")')).toEqual(pick([...records, ...hidden.records], fields));
    expect(await packages(name, '')).toEqual(pick(records, fields));
  }
  const { data } = await query('{ runs { nodes { events { __typename } } } }');
  expect(
    data.runs.nodes.flatMap(({ events }) => events).filter(({ __typename }) => __typename === 'SignedIn'),
  ).toHaveLength(1);
});

it.each([false, true])("signs in to WordPress's dashboard, with render: %s", async (render) => {
  const { base, login } = await truthOf('wordpress');
  const account = one(z.object({ username: z.string() }), {
    url: '/wp-admin/profile.php',
    auth: true,
    read: { username: '#user_login@value' },
  });
  const source = defineSource({
    name: 'blog',
    origin: base,
    robots: false,
    login: { url: login.path, signedIn: '#wp-admin-bar-logout', render },
    queries: { account },
  });
  const { query } = await serveGateway({ sources: [source] });
  const accountWith = async (password) => {
    await query(SAVE, { id: 'me', origin: base, secrets: { username: login.username, password } });
    return query('{ blog(profile: "me") { account { username } } }');
  };

  expect((await accountWith('not-the-password')).errors[0].message).toContain('is incorrect');
  const { data, errors, extensions } = await accountWith(login.password);
  expect([data.blog.account, errors, extensions.cost.browserPages]).toEqual([
    { username: login.username },
    undefined,
    Number(render),
  ]);
});

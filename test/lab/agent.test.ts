import { action, defineSource, z } from 'sitegraph';
import { scriptedModel } from 'sitegraph/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { startGateway } from '../support/gateway.js';
import { recordedModel } from '../support/recorded-model.js';
import { truthOf } from './support/lab.js';

const FIXTURE = new URL('fixtures/gitea-comment.json', import.meta.url);
const RUN_MS = 240_000;

const THINGS = ['Kettle', 'Ladder', 'Window', 'Lantern', 'Wheelbarrow', 'Doorbell'];
const TROUBLES = ['rattles in the wind', 'needs fresh paint', 'has gone missing', 'squeaks at night'];
const TITLES = TROUBLES.flatMap((trouble) => THINGS.map((thing) => `${thing} ${trouble}`));

/** A repository of the test's own, so that no comment changes a seeded record. Its oldest issues are on page two. */
async function makeRepository({ base, login }) {
  const path = `/${login.username}/upkeep`;
  const authorization = `Basic ${btoa(`${login.username}:${login.password}`)}`;
  const api = async (method, route, json?) => {
    const headers = { authorization, 'content-type': 'application/json' };
    const reply = await fetch(`${base}/api/v1${route}`, { method, headers, body: json && JSON.stringify(json) });
    return reply.json().catch(() => undefined);
  };
  await api('DELETE', `/repos${path}`);
  await api('POST', '/user/repos', { name: 'upkeep' });
  onTestFinished(() => api('DELETE', `/repos${path}`));
  for (const title of TITLES)
    await api('POST', `/repos${path}/issues`, { title, body: 'Noticed on the weekly round.' });
  const indexed = async () => expect(await api('GET', `/repos${path}/issues?q=Doorbell`)).toHaveLength(TROUBLES.length);
  await vi.waitFor(indexed, { timeout: 60_000, interval: 500 });
  const comments = async () =>
    (await api('GET', `/repos${path}/issues/comments`)).map(({ issue_url, user, body }) => ({
      title: TITLES[Number(issue_url.split('/').at(-1)) - 1],
      author: user.login,
      comment: body,
    }));
  return { path, comments };
}

it("signs in to Gitea and comments by a model's own replies, then does it again by the learned stages", {
  timeout: RUN_MS * 2,
}, async () => {
  const { base, login } = await truthOf('gitea');
  const repository = await makeRepository({ base, login });
  const model = recordedModel(FIXTURE, base);
  const comment = action({
    url: `${repository.path}/issues`,
    objective: 'Sign in, find the issue that has this title, and add the comment to it',
    input: { title: z.string(), comment: z.string() },
  });
  const gateway = await startGateway({
    model,
    sources: [defineSource({ name: 'forge', origin: base, robots: false, mutations: { comment } })],
  });
  const secrets = { username: login.username, password: login.password };
  for (const id of ['first', 'second']) await gateway.services.profiles.save({ id, origin: base, secrets });
  const send = (profile, input) =>
    gateway.query(
      `mutation ($profile: ID, $title: String!, $comment: String!) {
        forgeComment(profile: $profile, title: $title, comment: $comment, policy: { maxMs: ${RUN_MS} }) { __typename }
      }`,
      { profile, ...input },
    );
  const inputs = [
    { title: TITLES[1], comment: 'I have tied it to the wall for now.' },
    { title: TITLES[2], comment: 'A new latch is on order.' },
    { title: TITLES[9], comment: 'Green, please.' },
  ];

  const byAgent = await send('first', inputs[0]);
  expect(byAgent.errors).toBeUndefined();
  expect(byAgent.extensions.cost.modelCalls).toBeGreaterThan(0);
  expect(JSON.stringify(model.requests)).not.toContain(login.password);

  // The first profile is signed in by now, and the second is not.
  for (const replayed of [await send('first', inputs[1]), await send('second', inputs[2])]) {
    expect(replayed.errors).toBeUndefined();
    expect(replayed.extensions.cost.modelCalls).toBe(0);
  }
  expect(await repository.comments()).toEqual(inputs.map((input) => ({ ...input, author: login.username })));
});

it("outlines Gitea's issue list in under a tenth of its HTML, with every title and visible control", async () => {
  const { base, list, records } = await truthOf('gitea');
  const html = await (await fetch(base + list)).text();
  const { deps } = await startGateway();
  const { outline, controls } = await deps.web.withTab(
    { access: { hosts: [], robots: false }, signal: AbortSignal.timeout(RUN_MS) },
    async (tab) => {
      await tab.goto(base + list);
      await tab.settle();
      const outline = await tab.outline();
      const mark = ([, ref]) => tab.page.getByRef(ref).evaluate((element) => element.setAttribute('data-outlined', ''));
      await Promise.all([...outline.matchAll(/\[ref=(\w+)\]/g)].map(mark));
      const controls = await tab.page
        .locator('a[href], :is(button, input, select, textarea):enabled')
        .filter({ visible: true })
        .evaluateAll((all) =>
          all.map((element) => ({
            html: element.outerHTML.slice(0, 120),
            outlined: element.hasAttribute('data-outlined'),
          })),
        );
      return { outline, controls };
    },
  );
  const newest = records.toSorted((a, b) => b.created.localeCompare(a.created) || b.number - a.number).slice(0, 20);
  console.info(
    `The outline has ${outline.length} characters, the HTML ${html.length}, and the page ${controls.length} controls.`,
  );
  expect(outline.length).toBeLessThan(html.length / 10);
  expect(controls.filter(({ outlined }) => !outlined)).toEqual([]);
  // Nothing can be done with a disabled control, so it has a line and no ref.
  expect(outline).toContain('button "Star" [disabled]');
  expect(newest.filter(({ title }) => !outline.includes(JSON.stringify(title.replace(/\s+/g, ' '))))).toEqual([]);
});

it("extracts 50 of Gitea's issues with no examples, asking a model that knows the truth about at most 3", async () => {
  const { base, records } = await truthOf('gitea');
  const issues = records.slice(0, 50);
  const wanted = ({ title, number, author, labels }) => ({
    headline: title,
    ticket: number,
    opener: author,
    badges: labels.toSorted(),
  });
  const model = scriptedModel(({ prompt }) => ({
    json: wanted(issues.find(({ path }) => prompt.includes(`${base}${path}:`) || prompt.includes(`${base}${path}. `))),
  }));
  const gateway = await startGateway({ model, ignoreRobots: true });
  const text = { type: 'string' };
  const properties = {
    headline: text,
    ticket: { type: 'integer' },
    opener: text,
    badges: { type: 'array', items: text },
  };
  const schema = { type: 'object', properties, required: Object.keys(properties) };
  const results = [];
  for (const { path } of issues) {
    const query =
      'query ($url: URL!, $schema: JSON!) { page(url: $url) { extract(schema: $schema) { data failures { message } } } }';
    const { data, extensions } = await gateway.query(query, { url: base + path, schema });
    results.push({ ...data.page.extract, asked: extensions.cost.modelCalls > 0 });
  }
  expect(results.flatMap(({ failures }) => failures)).toEqual([]);
  expect(results.map(({ data }) => ({ ...data, badges: data.badges.toSorted() }))).toEqual(issues.map(wanted));
  const asked = results.filter((result) => result.asked).length;
  console.info(`The model was asked about ${asked} pages.`);
  expect(asked).toBeLessThanOrEqual(3);
});

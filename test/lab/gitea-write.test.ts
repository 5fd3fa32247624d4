import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { demonstrate, project, source } from '../stages/support.js';
import { CLI, errorsOf, serveGateway } from '../support/gateway.js';
import { startSite, type Visit } from '../support/site.js';
import { truthOf } from './support/lab.js';

const create = (title: string) =>
  `mutation { shopOpenIssue(title: "${title}", body: "About ${title}", profile: "me", idempotencyKey: "${title}") { number } }`;

/** A private repository of this test's own, so that the lab's records stay as they are. */
async function scratchRepository({ base, login }: { base: string; login: Record<string, string> }) {
  const name = `scratch-${randomUUID().slice(0, 8)}`;
  const headers = {
    authorization: `Basic ${btoa(`${login.username}:${login.password}`)}`,
    'content-type': 'application/json',
  };
  const path = `/${login.username}/${name}`;
  await fetch(`${base}/api/v1/user/repos`, {
    method: 'POST',
    headers,
    body: JSON.stringify({ name, private: true, auto_init: true }),
  });
  onTestFinished(async () => void (await fetch(`${base}/api/v1/repos${path}`, { method: 'DELETE', headers })));
  async function issues() {
    const found = await (await fetch(`${base}/api/v1/repos${path}/issues`, { headers })).json();
    return found.map(({ number, title, body }: Record<string, string>) => `${number} ${title}: ${body}`).sort();
  }
  return { path, issues };
}

/** Stands in front of Gitea, so that the test can act between the site's taking a write and our hearing of it. */
function relayTo(base: string, afterWrite: () => Promise<unknown> | undefined) {
  return startSite({
    '*': async ({ method, url, headers, body }: Visit) => {
      const sent = {
        cookie: headers.cookie ?? '',
        'content-type': headers['content-type'] ?? '',
        'x-csrf-token': String(headers['x-csrf-token'] ?? ''),
      };
      if (url.pathname === '/user/events') return { status: 204 };
      const reply = await fetch(base + url.pathname + url.search, {
        method,
        headers: sent,
        body: body || undefined,
        redirect: 'manual',
      });
      if (method === 'POST' && url.pathname.endsWith('/issues/new')) await afterWrite();
      const kept = ['content-type', 'location', 'cache-control'].flatMap((name) =>
        reply.headers.has(name) ? [[name, reply.headers.get(name)]] : [],
      );
      return {
        status: reply.status,
        headers: { ...Object.fromEntries(kept), 'set-cookie': reply.headers.getSetCookie() },
        body: new Uint8Array(await reply.arrayBuffer()),
      };
    },
  });
}

it('opens one Gitea issue by recorded stages, though it is sent twice or the process is killed after the click', async () => {
  const truth = await truthOf('gitea');
  const { path, issues } = await scratchRepository(truth);
  let afterWrite: () => Promise<unknown> | undefined = () => undefined;
  const { origin } = await relayTo(truth.base, () => afterWrite());
  const { gateway, query, folder } = await project({
    'sites/gitea/source.ts': source(
      origin,
      `login: { url: '/user/login', signedIn: '[data-url="/user/logout"]' },
       mutations: { openIssue: action({ url: '${path}/issues', auth: true, input: { title: z.string(), body: z.string() }, output: { number: z.int() } }) }`,
    ),
  });
  const { username, password } = truth.login;
  await gateway.services.profiles.save({ id: 'me', origin, secrets: { username, password } });
  expect(
    (await gateway.services.runs.submit({ task: 'login', source: 'shop', profile: 'me' })).failure,
  ).toBeUndefined();
  await demonstrate(
    gateway,
    { name: 'shop.openIssue', inputs: { title: 'Shown', body: 'By hand' }, profile: 'me' },
    async (page) => {
      await page.getByRole('link', { name: 'New Issue' }).click();
      await page.getByPlaceholder('Title').fill('Shown');
      await page.getByPlaceholder('Leave a comment').fill('By hand');
      await page.getByRole('button', { name: 'Create Issue' }).click();
      await page.waitForURL('**/issues/1');
    },
    () => '1',
  );

  for (const _ of [1, 2])
    expect(await query(create('Twice'))).toMatchObject({ data: { shopOpenIssue: { number: 2 } } });
  await gateway.shutdown();

  const doomed = spawn(process.execPath, [CLI, 'query', create('Killed'), '--only-hosts', '127.0.0.1'], {
    cwd: folder,
    env: { ...process.env, SITEGRAPH_DATA: 'data' },
  });
  const exited = once(doomed, 'exit');
  afterWrite = () => (doomed.kill('SIGKILL') ? exited : undefined);
  expect(await exited).toEqual([null, 'SIGKILL']);

  const restarted = await serveGateway({ sites: join(folder, 'sites'), data: join(folder, 'data') });
  expect(errorsOf(await restarted.query(create('Killed')))).toEqual(['EFFECT_UNKNOWN shopOpenIssue']);
  expect(await issues()).toEqual(['1 Shown: By hand', '2 Twice: About Twice', '3 Killed: About Killed']);
});

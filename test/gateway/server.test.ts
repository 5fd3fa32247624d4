import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { serverAudits } from 'graphql-http';
import { chromium } from 'playwright-core';
import { expect, it, onTestFinished } from 'vitest';
import { findBrowser } from '../../src/engine/web/browser/find.js';
import { CLI, serveGateway, tempFolder } from '../support/gateway.js';

it("passes graphql-http's audits", async () => {
  const { url } = await serveGateway();
  const results = await Promise.all(serverAudits({ url: `${url}/graphql` }).map(({ fn }) => fn()));
  expect(results.length).toBeGreaterThan(50);
  expect(results.filter(({ status }) => status !== 'ok').map(({ name, reason }) => `${name}: ${reason}`)).toEqual([]);
});

it('gives a cost even to a document that is refused', async () => {
  const { errors, extensions } = await (await serveGateway()).query('{ nope }');
  expect(errors[0].message).toContain('nope');
  expect(extensions).toEqual({
    cost: { fetches: 0, browserPages: 0, modelCalls: 0, modelTokens: 0, runs: [] },
    warnings: [],
  });
});

it('serves the demo, whose GraphiQL runs its opening query with no network, and stops at SIGTERM', async () => {
  const child = spawn(process.execPath, [CLI, 'serve', '--demo', '--port', '0', '--only-hosts', '127.0.0.1'], {
    cwd: tempFolder(),
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const address = await new Promise<string>((resolve) =>
    child.stderr.on('data', (text) => /http:\S+graphql/.test(text) && resolve(/http:\S+graphql/.exec(text)[0])),
  );
  const browser = await chromium.launch({ executablePath: findBrowser(process.env.SITEGRAPH_BROWSER) });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.route(
    (url) => url.protocol.startsWith('http') && url.hostname !== '127.0.0.1',
    (route) => route.abort(),
  );

  await page.goto(address);
  await page.getByText('listPrice').first().waitFor({ timeout: 60_000 });
  await page.locator('.graphiql-execute-button').click();
  await page.locator('.graphiql-response').getByText('Oak Kite').waitFor({ timeout: 60_000 });

  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
});

import { readFileSync } from 'node:fs';
import { type Browser, chromium } from 'playwright-core';
import type { GatewayOptions } from 'sitegraph';
import { afterAll, expect, onTestFinished, vi } from 'vitest';
import { findBrowser } from '../../src/engine/web/browser/find.js';
import { serveGateway } from '../support/gateway.js';

/** A person's Chromium for a whole test file. The console is the built one; `npm test` builds it first. */
export function consoleOpener() {
  // Some tests drive two browsers: the person's and the gateway's.
  vi.setConfig({ testTimeout: 180_000 });
  let browser: Promise<Browser> | undefined;
  afterAll(async () => (await browser)?.close());

  /** A gateway and its console at `route`. The test fails if the console throws. */
  return async function openConsole(route: string, options: GatewayOptions = {}) {
    const served = await serveGateway(options);
    // Not the gateway's own launch, which loads no images.
    browser ??= chromium.launch({ executablePath: findBrowser(process.env.SITEGRAPH_BROWSER) });
    const httpCredentials = options.apiKey ? { username: '', password: options.apiKey } : undefined;
    const context = await (await browser).newContext({ httpCredentials, viewport: { width: 1280, height: 900 } });
    context.setDefaultTimeout(60_000);
    const page = await context.newPage();
    const thrown: string[] = [];
    page.on('pageerror', ({ message }) => thrown.push(message));
    onTestFinished(async () => {
      await context.close();
      expect(thrown).toEqual([]);
    });
    await page.goto(`${served.url}/#/${route}`);

    const button = (name: string) => page.getByRole('button', { name, exact: true }).first();
    return {
      ...served,
      page,
      frame: page.frameLocator('iframe'),
      button,
      /** Presses a button of the topmost dialog. */
      answer: (name: string) => page.locator('dialog').last().getByRole('button', { name, exact: true }).click(),
      link: (name: string | RegExp) => page.getByRole('link', { name, exact: true }).first(),
      visit: (to: string) => page.goto(`${served.url}/#/${to}`),
      async exported(format: string) {
        const [download] = await Promise.all([
          page.waitForEvent('download'),
          page.getByLabel(`Export as ${format}`, { exact: true }).click(),
        ]);
        return readFileSync(await download.path(), 'utf8');
      },
      sees: (text: string | RegExp) => page.getByText(text).first().waitFor(),
      async openInPlayground(url: string) {
        await page.getByLabel('Address', { exact: true }).fill(url);
        await button('Open').click();
      },
      /** The cells of the tables in the card with this heading, once nothing is loading. */
      async rowsUnder(heading: string) {
        const card = page.locator('.card', { has: page.getByRole('heading', { name: heading }) });
        await card.waitFor();
        await card.locator('.loading').last().waitFor({ state: 'detached' });
        return card
          .locator('tbody tr')
          .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));
      },
    };
  };
}

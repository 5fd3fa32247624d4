import { afterAll } from 'vitest';
import type { Tab, TabOptions } from '../../src/contracts/tab.js';
import { type BrowserOptions, createBrowser } from '../../src/engine/web/browser/manager.js';
import { createGate } from '../../src/engine/web/gate.js';
import { createHttp } from '../../src/engine/web/http.js';
import { createMemoryPacer } from '../../src/engine/web/pacer.js';
import { BROWSER } from './gateway.js';

/** A real Chromium that can reach 127.0.0.1 alone. The caller closes it. */
export function openBrowser(options: Partial<BrowserOptions> = {}) {
  const gate = createGate({ onlyHosts: ['127.0.0.1'], pacer: createMemoryPacer(), rate: 0, fetchRate: 0 });
  const http = createHttp(gate);
  const browser = createBrowser({ gate, http, executable: BROWSER, ...options });
  return {
    /** Opens `url` in a tab and hands the tab to `use`. */
    visit: <Result>(url: string, use: (tab: Tab) => Promise<Result>, more: Partial<TabOptions> = {}) =>
      browser.withTab(
        { access: { hosts: [], robots: false }, signal: AbortSignal.timeout(80_000), ...more },
        async (tab) => {
          await tab.goto(url);
          return use(tab);
        },
      ),
    close: () => browser.close().then(() => http.close()),
  };
}

/** One Chromium for a whole test file. */
export function sharedBrowser() {
  const browser = openBrowser();
  afterAll(browser.close);
  return browser;
}

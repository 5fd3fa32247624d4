import { randomUUID } from 'node:crypto';
import { PlaywrightCrawler } from '@crawlee/playwright';
import { tuned } from './crawlee.mjs';
import { launchOptions, readInPage } from './fields.mjs';

/** The crawler stays alive between rounds, so that it pays for its browser's launch and a cold HTTP cache only once. */
export function start({ fields, ready, lanes, browser }) {
  const waiting = new Map();
  const crawler = new PlaywrightCrawler({
    ...tuned(lanes),
    keepAlive: true,
    launchContext: { launchOptions: launchOptions(browser) },
    browserPoolOptions: {
      useFingerprints: false,
      retireBrowserAfterPageCount: 1e6,
      retireInactiveBrowserAfterSecs: 1e4,
    },
    preNavigationHooks: [(_, options) => Object.assign(options, { waitUntil: 'commit' })],
    async requestHandler({ page, request }) {
      await page.waitForSelector(ready, { state: 'attached' });
      waiting.get(request.url)(await page.evaluate(readInPage, fields));
    },
    failedRequestHandler: ({ request }) => waiting.get(request.url)(null),
  });
  void crawler.run();

  return async (urls) => {
    const records = urls.map((url) => new Promise((resolve) => waiting.set(url, resolve)));
    await crawler.addRequests(urls.map((url) => ({ url, uniqueKey: randomUUID() })));
    return Promise.all(records);
  };
}

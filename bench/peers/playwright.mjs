import { chromium } from 'playwright';
import { launchOptions, readInPage } from './fields.mjs';

/** One context, so that scripts come from the HTTP cache, and one page for each lane, used again and again. */
export async function start({ fields, ready, lanes, browser }) {
  const context = await (await chromium.launch(launchOptions(browser))).newContext();
  const pages = await Promise.all(Array.from({ length: lanes }, () => context.newPage()));

  return async (urls) => {
    const records = [];
    const left = urls.entries();
    await Promise.all(
      pages.map(async (page) => {
        for (const [index, url] of left) {
          await page.goto(url, { waitUntil: 'commit' });
          await page.waitForSelector(ready, { state: 'attached' });
          records[index] = await page.evaluate(readInPage, fields);
        }
      }),
    );
    return records;
  };
}

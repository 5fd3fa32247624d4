import { CheerioCrawler, RequestList } from '@crawlee/cheerio';
import { tuned } from './crawlee.mjs';
import { readWithCheerio } from './fields.mjs';

export function start({ fields, lanes }) {
  return async (urls) => {
    const records = new Map();
    const crawler = new CheerioCrawler({
      ...tuned(lanes),
      // A list costs less than the default queue.
      requestList: await RequestList.open(null, urls),
      preNavigationHooks: [(_, options) => Object.assign(options, { useHeaderGenerator: false, http2: false })],
      requestHandler: ({ $, request }) => void records.set(request.url, readWithCheerio($, fields)),
    });
    await crawler.run();
    return urls.map((url) => records.get(url));
  };
}

import { startSite } from '../../support/site.js';
import { pagesOnly } from './wordpress.js';

export { THEMES } from './wordpress.js';

/** WordPress under another address, with no API and no feeds: only its pages can give a value. Closed when the test ends. */
export function startWordpressProxy(base: string) {
  return startSite({ '*': ({ url }) => pagesOnly(base, url) });
}

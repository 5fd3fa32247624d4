import { pageAddress } from '../../../cache/pages.js';
import { withoutSessionIds } from '../../../contracts/session-ids.js';

/** Where a crawl stays. */
export interface Bounds {
  origin: string;
  /** Ends with a slash. */
  folder: string;
  subdomains?: boolean;
}

const TRACKING = /^(?:utm_\w+|fbclid|gclid|msclkid|mc_[ce]id|_ga)$/;
const ASSET =
  /\.(?:png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|css|mjs|map|woff2?|ttf|otf|eot|mp[34]|m4[av]|mov|avi|webm|ogg|wav|zip|t?gz|bz2|xz|zst|7z|rar|tar|whl|jar|exe|msi|dmg|pkg|deb|rpm|iso|apk|wasm|epub|doc|xls|pptx?)$/i;

/** `/docs`, `/docs/` and `/docs/index.html` all stand for the folder `/docs/`. */
export function boundsAround(address: string, within?: string): Bounds {
  const { origin, pathname } = new URL(address);
  const path = within ? new URL(origin + within).pathname : pathname.replace(/\/[^/]*\.[a-z]{2,5}$/i, '/');
  return { origin, folder: path.endsWith('/') ? path : `${path}/` };
}

export function isInside({ origin, folder, subdomains }: Bounds, address: string): boolean {
  const url = new URL(address);
  const isOwn =
    url.origin === origin ||
    (subdomains === true && `.${url.host}`.endsWith(`.${new URL(origin).host.replace(/^www\./, '')}`));
  return isOwn && `${url.pathname}/`.startsWith(folder);
}

/**
 * Whether a link on the page at `copy` has a new value for a long token that made no difference to that page, which is
 * the same as `original`. That is how a session id of any name shows itself.
 */
export function renewsToken(original: string, copy: string, link: string): boolean {
  const [first, again, next] = [new URL(original), new URL(copy), new URL(link)];
  const isRenewed = ([name, value]: [string, string]): boolean =>
    /^[\w.-]{12,}$/.test(value) &&
    first.searchParams.get(name) !== value &&
    ![null, value].includes(next.searchParams.get(name));
  return first.pathname === again.pathname && [...again.searchParams].some(isRenewed);
}

/** One spelling for each page. */
export function crawlAddress(address: string): string {
  const url = new URL(withoutSessionIds(pageAddress(address)));
  const kept = url.search
    .slice(1)
    .split('&')
    .filter((pair) => !TRACKING.test(pair.split('=')[0] ?? ''));
  url.search = kept.join('&');
  return url.href;
}

/** Images, archives and the like are not worth a request. */
export function isAsset(address: string): boolean {
  return ASSET.test(new URL(address).pathname);
}

/** Whether the path and query begin as `pattern` does, in which `*` is any text. */
export function matchesPattern(address: string, pattern: string): boolean {
  const { pathname, search } = new URL(address);
  const path = pathname + search;
  const [start = '', ...rest] = pattern.split('*');
  let from = start.length;
  return (
    path.startsWith(start) &&
    rest.every((part) => {
      const at = path.indexOf(part, from);
      from = at + part.length;
      return at >= 0;
    })
  );
}

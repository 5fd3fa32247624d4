import { entryOf } from '../../contracts/entry-of.js';
import type { ValueContext } from '../../contracts/field.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { all, documentOf, first, isElement, memoize } from './dom.js';

const SESSION_PAIR =
  /[?&;](?:s|\w{0,5}sid|\w{0,8}sess(?:ion)?[_-]?(?:id|key|token)?|visit(?:or)?(?:_?id)?)=[\w.-]{8,}/gi;

const known = memoize((_: Snapshot): { context?: ValueContext } => ({}));

function ownContext(snapshot: Snapshot): ValueContext {
  const own = known(snapshot);
  own.context ??= {
    baseUrl: baseOf(snapshot),
    locale: localeOf(snapshot),
    now: snapshot.fetchedAt,
    encoding: snapshot.encoding,
    sessionIds: sessionIdsOf(snapshot),
  };
  return own.context;
}

/** Takes the page's own say from another thread. */
export function keepContext(snapshot: Snapshot, context: ValueContext): void {
  known(snapshot).context ??= context;
}

const NONE: ValueContext = {};
const contextsOf = memoize((_: Snapshot) => new WeakMap<ValueContext, ValueContext>());

/** What settles this page's values: `settings` (a source's locale, timezone and currency), then the page's own say. */
export function contextOf(snapshot: Snapshot, settings: ValueContext = NONE): ValueContext {
  return entryOf(contextsOf(snapshot), settings, () => {
    const own = ownContext(snapshot);
    return { ...settings, ...own, locale: settings.locale ?? own.locale };
  });
}

/** These names are used for records too. A session's is the one whose value most of the page's links carry. */
function sessionIdsOf(snapshot: Snapshot): string[] | undefined {
  if (snapshot.kind !== 'html') return undefined;
  const hrefs = all(documentOf(snapshot), 'a[href]:not([href^="#"])').map(({ attribs }) => attribs.href ?? '');
  if (!hrefs.some((href) => href.includes('=') && href.search(SESSION_PAIR) >= 0)) return undefined;
  const { origin } = new URL(snapshot.url);
  const links = new Set(hrefs.flatMap((href) => URL.parse(href, snapshot.url)?.href ?? []));
  const own = [...links].filter((link) => link.startsWith(`${origin}/`));
  const carried = own.flatMap((link) => link.match(SESSION_PAIR)?.map((pair) => pair.slice(1)) ?? []);
  const [id] = carried;
  // A search word is carried along too, and has no digit.
  const isSession =
    id && /=.*\d/.test(id) && carried.every((each) => each === id) && carried.length > Math.max(1, own.length / 2);
  return isSession ? [id] : undefined;
}

function baseOf(snapshot: Snapshot): string {
  if (snapshot.kind !== 'html') return snapshot.url;
  const href = first(documentOf(snapshot), 'base[href]')?.attribs.href;
  return href !== undefined && URL.canParse(href, snapshot.url) ? new URL(href, snapshot.url).href : snapshot.url;
}

function localeOf(snapshot: Snapshot): string | undefined {
  const header = snapshot.headers['content-language'];
  if (snapshot.kind !== 'html') return languageTag(header);
  const root = documentOf(snapshot).children.find(isElement);
  const head = root?.children.find(isElement);
  const meta = (): string | undefined =>
    head && first(head, 'meta[http-equiv="content-language" i], meta[property="og:locale"]')?.attribs.content;
  return languageTag(root?.attribs.lang) ?? languageTag(header) ?? languageTag(meta());
}

function languageTag(text: string | undefined): string | undefined {
  const tag = text?.trim().replaceAll('_', '-');
  return tag && /^[a-z]{2,3}(-[a-z\d]{2,8})*$/i.test(tag) ? tag : undefined;
}

import type { ValueContext } from '../../contracts/field.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { documentOf, first, isElement, memoize } from './dom.js';

const ownContext = memoize(
  (snapshot: Snapshot): ValueContext => ({
    baseUrl: baseOf(snapshot),
    locale: localeOf(snapshot),
    now: snapshot.fetchedAt,
  }),
);

/** What settles this page's values: `settings` (a source's locale, timezone and currency), then the page's own say. */
export function contextOf(snapshot: Snapshot, settings: ValueContext = {}): ValueContext {
  const own = ownContext(snapshot);
  return { ...settings, ...own, locale: settings.locale ?? own.locale };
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

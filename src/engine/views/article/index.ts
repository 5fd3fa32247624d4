import { isObject, type JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Article } from '../../../contracts/structured.js';
import { contextOf } from '../../page/context.js';
import { memoize } from '../../page/dom.js';
import { headlineOf, isSiteName, likeness, titlesOf, withoutSiteName } from '../../page/metadata/headline.js';
import { hasType, textsOf, valuesOf } from '../../page/metadata/items.js';
import { metaContents } from '../../page/metadata/meta-tags.js';
import { sceneOf } from '../../page/metadata/scene.js';
import { subjectsOf } from '../../page/metadata/subjects.js';
import { elementsOf, textOf } from '../../page/text.js';
import { absoluteUrl } from '../../page/values/address.js';
import { shownAuthors, statedAuthors } from './authors.js';
import { datesOf } from './dates.js';

const ARTICLE = /(?:Article|(?<!Job)Posting|^Report|^BlogPost|^Recipe|^Review)$/i;

/** The article that a page holds, or null if nothing marks it as one: no type, no author and no date. */
export const articleOf = memoize((snapshot: Snapshot): Article | null => {
  if (snapshot.kind !== 'html') return null;
  const { baseUrl, locale } = contextOf(snapshot);
  const meta = (...names: string[]): string | undefined => metaContents(snapshot, ...names)[0];
  const items = ownItems(snapshot);
  const stated = (name: string, label?: string): string | undefined =>
    items.flatMap((item) => textsOf(item, name, label))[0];
  const scene = sceneOf(snapshot);
  const publisher = items.flatMap((item) => valuesOf(item, 'publisher')).filter(isObject)[0];
  const siteName = meta('og:site_name') ?? (publisher && textsOf(publisher, 'name')[0]) ?? null;
  const byline = shownAuthors(scene);
  const named = statedAuthors(items, snapshot);
  const isOnlySite = named.every((name) => name === siteName || isSiteName(name, snapshot));
  const authors = isOnlySite && byline.length ? byline : named;
  const dates = datesOf(items, snapshot, scene);
  const isDeclared = items.some((item) => hasType(item, ARTICLE)) || /article/i.test(meta('og:type') ?? '');
  const hasBody = (): boolean => elementsOf(snapshot).some(({ name }) => name === 'article');
  if (!isDeclared && !dates.publishedAt && !byline.length && !(authors.length && hasBody())) return null;
  const image = stated('image', 'url') ?? meta('og:image', 'twitter:image');
  return {
    title: titleOf(snapshot, stated('headline')),
    description: meta('og:description', 'description') ?? stated('description') ?? null,
    authors,
    ...dates,
    language: locale ?? stated('inLanguage', 'alternateName') ?? null,
    siteName,
    image: (image && absoluteUrl(image, baseUrl)) ?? null,
  };
});

/** Teasers are marked up as articles too, so among several the page's own is told by its headline. */
function ownItems(snapshot: Snapshot): JsonObject[] {
  const subjects = subjectsOf(snapshot);
  const articles = subjects.filter((item) => hasType(item, ARTICLE));
  const headline = headlineOf(snapshot);
  const titles = [...titlesOf(snapshot), headline ? textOf(headline) : ''];
  const fits = (item: JsonObject): boolean =>
    [...textsOf(item, 'headline'), ...textsOf(item, 'name')].some((name) =>
      titles.some((title) => likeness(name, title) > 0.5),
    );
  const own = articles.length === 1 ? articles : articles.filter(fits);
  return [...own, ...(own.length ? subjects.filter((item) => hasType(item, /^WebPage$/)) : [])];
}

/** The headline on show, unless the head of the page suggests that the `h1` is something else. */
function titleOf(snapshot: Snapshot, stated: string | undefined): string | null {
  const headline = headlineOf(snapshot);
  const shown = headline && textOf(headline).replace(/\s+/g, ' ');
  const titles = [...(stated ? [stated] : []), ...titlesOf(snapshot)].map((title) => withoutSiteName(title, snapshot));
  if (shown && titles.includes(shown)) return shown;
  // A heading may hold a kicker or a badge beside the title.
  const within = titles.find((title) => shown?.includes(title) && title.length > shown.length / 2);
  const isOwn = shown && (shown.length > 24 || titles.some((title) => likeness(title, shown) > 0.3));
  return within ?? (isOwn ? shown : (titles[0] ?? shown ?? null));
}

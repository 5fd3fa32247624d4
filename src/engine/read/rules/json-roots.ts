import { isObject, type Json, type JsonObject, parsedJson } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { memoize } from '../../page/dom.js';
import { embeddedJson } from '../../page/embedded/index.js';
import { jsonLdOf, microdataOf } from '../../page/metadata/index.js';
import { isJson, isRow, type Scope } from './scope.js';

/** The syntaxes whose items speak schema.org. */
const SYNTAXES = { 'json-ld': jsonLdOf, microdata: microdataOf } as const;
type Syntax = keyof typeof SYNTAXES;

/** A type and its subtypes are read alike, since a redesign often swaps one for another. */
const FAMILIES: [RegExp, string][] = [
  [/Article$|^(?:\w*Blog|SocialMedia|DiscussionForum)Posting$|^Report$/, 'Article'],
  [/Page$/, 'WebPage'],
  [/^(?:Individual)?Product(?:Group|Model)?$/, 'Product'],
  [/Event$/, 'Event'],
  [/Organization$|^Corporation$/, 'Organization'],
];
/** What a site says on every page, whatever the page is about. */
const ON_EVERY_PAGE =
  /^(?:WebSite|WebPage|Organization|BreadcrumbList|ListItem|ImageObject|SiteNavigationElement|WP\w+|SearchAction|Thing)$/;
/** These often come with the thing that the page is really about. */
const ACCOMPANYING = ['Article', 'VideoObject', 'Review', 'ItemList', 'Comment', 'Person'];

export function isVocabulary(from: string | undefined): boolean {
  return from !== undefined && /^(?:json-ld|microdata):/.test(from);
}

function familiesOf(item: JsonObject): string[] {
  const names = [item['@type'] || 'Thing'].flat().map((type) => String(type).replace(/^.*[/:#]/, ''));
  return names
    .map((name) => name.charAt(0).toUpperCase() + name.slice(1))
    .map((name) => FAMILIES.find(([pattern]) => pattern.test(name))?.[1] ?? name);
}

function itemsOf(snapshot: Snapshot, syntax: Syntax): JsonObject[] {
  return SYNTAXES[syntax](snapshot).flatMap((item) => [item, ...[item.mainEntity].flat().filter(isObject)]);
}

function rankOf(family: string): number {
  return ON_EVERY_PAGE.test(family) ? ACCOMPANYING.length : ACCOMPANYING.indexOf(family);
}

/** The families that the page's structured data is about, the likeliest subject first. */
export function subjectsOf(snapshot: Snapshot, syntaxes: Syntax[] = ['json-ld', 'microdata']): string[] {
  const items = syntaxes.flatMap((syntax) => itemsOf(snapshot, syntax));
  const fullestFirst = items.toSorted((a, b) => Object.keys(b).length - Object.keys(a).length);
  const families = [...new Set(fullestFirst.flatMap(familiesOf))];
  return families.filter((family) => !ON_EVERY_PAGE.test(family)).sort((a, b) => rankOf(a) - rankOf(b));
}

const replyOf = memoize(({ body }: Snapshot): Json[] => {
  const json = parsedJson(body);
  return json === undefined ? [] : [json];
});

/** The JSON that a locator's `from` names. The type `*` is the page's subject, whatever that is. */
export function jsonRoots(scope: Scope, from: string | undefined): Json[] {
  const { snapshot, item } = scope;
  if (from === undefined) return item !== undefined ? [item] : isJson(scope) ? replyOf(snapshot) : [];
  if (isRow(scope) || isJson(scope)) return [];
  if (!isVocabulary(from)) return embeddedJson(snapshot).flatMap(({ name, value }) => (name === from ? [value] : []));
  const [syntax, type] = from.split(':') as [Syntax, string];
  const family = type === '*' ? subjectsOf(snapshot, [syntax])[0] : type;
  return itemsOf(snapshot, syntax).filter((each) => familiesOf(each).includes(family as string));
}

/** Every `from` that has JSON in this scope. */
export function jsonSources(scope: Scope): (string | undefined)[] {
  if (isJson(scope)) return [undefined];
  if (isRow(scope)) return [];
  const typed = (Object.keys(SYNTAXES) as Syntax[]).flatMap((syntax) =>
    itemsOf(scope.snapshot, syntax).map(
      (item) => `${syntax}:${familiesOf(item).sort((a, b) => rankOf(a) - rankOf(b))[0]}`,
    ),
  );
  return [...new Set([...typed, ...embeddedJson(scope.snapshot).map(({ name }) => name)])];
}

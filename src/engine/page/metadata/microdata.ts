import type { Json, JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { contextOf } from '../context.js';
import { type Element, isElement, memoize } from '../dom.js';
import { elementsOf, textOf } from '../text.js';
import { absoluteUrl } from '../values/address.js';
import { addProperty, DEEPEST, isBuried, localName, MOST_COPIES, tokensOf } from './items.js';

const ADDRESS_ATTRIBUTE = new Map([
  ...['a', 'area', 'link'].map((name) => [name, 'href'] as const),
  ...['audio', 'embed', 'iframe', 'img', 'source', 'track', 'video'].map((name) => [name, 'src'] as const),
  ['object', 'data'],
]);
const VALUE_ATTRIBUTE = new Map([
  ['data', 'value'],
  ['meter', 'value'],
  ['input', 'value'],
  ['time', 'datetime'],
]);

/** The page's top-level microdata items, in the shape of JSON-LD. */
export const microdataOf = memoize((snapshot: Snapshot): JsonObject[] => {
  if (!/itemscope/i.test(snapshot.body)) return [];
  const elements = elementsOf(snapshot);
  const byId = new Map(
    elements
      .filter(({ attribs }) => attribs.id)
      .reverse()
      .map((each) => [each.attribs.id, each]),
  );
  const { baseUrl } = contextOf(snapshot);
  const read = new Set<Element>();
  let left = elements.length + MOST_COPIES;

  const itemOf = (scope: Element, path: Element[]): JsonObject => {
    const item: JsonObject = {};
    read.add(scope);

    for (const type of tokensOf(scope.attribs.itemtype)) addProperty(item, '@type', shortName(type));
    if (scope.attribs.itemid) item['@id'] = scope.attribs.itemid.trim();
    const referred = tokensOf(scope.attribs.itemref).flatMap((id) => byId.get(id) ?? []);
    for (const element of new Set([...scope.children.filter(isElement), ...referred].flatMap(propertiesFrom))) {
      if (
        element === scope ||
        path.includes(element) ||
        path.length > DEEPEST ||
        isBuried(element, 'itemprop') ||
        left-- < 0
      )
        continue;
      const value =
        'itemscope' in element.attribs ? itemOf(element, [...path, scope]) : propertyValue(element, baseUrl);
      for (const name of tokensOf(element.attribs.itemprop)) addProperty(item, shortName(name), value);
    }
    return item;
  };

  const all = elements.filter(({ attribs }) => 'itemscope' in attribs);
  const items = all.filter(({ attribs }) => !attribs.itemprop).map((scope) => itemOf(scope, []));
  // Sites also mark an item as the property of nothing.
  for (const scope of all) if (!read.has(scope)) items.push(itemOf(scope, []));
  return items;
});

/** schema.org's names lose their address, as they do in JSON-LD. */
export function shortName(name: string): string {
  return /^(?:https?:\/\/(?:www\.)?schema\.org\/|schema:)/i.test(name) ? localName(name) : name;
}

function propertiesFrom(element: Element): Element[] {
  const own = element.attribs.itemprop ? [element] : [];
  return 'itemscope' in element.attribs ? own : [...own, ...element.children.filter(isElement).flatMap(propertiesFrom)];
}

function propertyValue(element: Element, baseUrl: string | undefined): Json {
  const { name, attribs } = element;
  // schema.org's search box: the control describes the value that an action takes.
  if (name === 'input' && attribs.name && attribs.itemprop?.endsWith('-input')) {
    return { '@type': 'PropertyValueSpecification', valueName: attribs.name, valueRequired: 'required' in attribs };
  }
  const address = attribs[ADDRESS_ATTRIBUTE.get(name) ?? '']?.trim();
  // The standard allows `content` on meta alone, but search engines read it anywhere, and so sites write it anywhere.
  if (attribs.content !== undefined && (attribs.content || !address)) return attribs.content.trim() || textOf(element);
  if (address !== undefined) return absoluteUrl(address, baseUrl) ?? address;
  return attribs[VALUE_ATTRIBUTE.get(name) ?? '']?.trim() ?? textOf(element);
}

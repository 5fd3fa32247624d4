import { isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import { type Element, isElement } from '../dom.js';
import { setKey } from '../script-literal.js';

/** References may repeat a part many times over, so what they add to one page's items is bounded. */
export const MOST_COPIES = 20_000;
export const DEEPEST = 32;

/** Each level of properties within properties repeats the text of all below it, so the outermost few alone are read. */
export function isBuried(element: Element, attribute: 'itemprop' | 'property'): boolean {
  let levels = 0;
  for (let up = element.parent; up && levels <= DEEPEST; up = up.parent) {
    if (isElement(up) && attribute in up.attribs) levels++;
  }
  return levels > DEEPEST;
}

/** A property holds its value, or an array once it has several. */
export function addProperty(item: JsonObject, name: string, value: Json): void {
  const earlier = Object.hasOwn(item, name) ? item[name] : undefined;
  if (Array.isArray(earlier)) earlier.push(value);
  else setKey(item, name, earlier === undefined ? value : [earlier, value]);
}

export function listed(value: Json | undefined): Json[] {
  return value === undefined || value === null ? [] : Array.isArray(value) ? value : [value];
}

/** `Product` for `https://schema.org/Product` and `schema:Product`. */
export function localName(name: string): string {
  return name.slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('#'), name.lastIndexOf(':')) + 1);
}

export function tokensOf(text: string | undefined): string[] {
  return text?.match(/\S+/g) ?? [];
}

export function typesOf(item: JsonObject): string[] {
  return listed(item['@type']).flatMap((type) => (typeof type === 'string' ? [localName(type)] : []));
}

export function hasType(item: JsonObject, type: RegExp): boolean {
  return typesOf(item).some((name) => type.test(name));
}

/** A property's values, however the site capitalises or prefixes its name. */
export function valuesOf(item: JsonObject, name: string): Json[] {
  const key = Object.hasOwn(item, name)
    ? name
    : Object.keys(item).find((each) => localName(each).toLowerCase() === name.toLowerCase());
  return key ? listed(item[key]).flat() : [];
}

/** A property's texts. A value that is an item stands for its `label`: a brand for its name, an image for its url. */
export function textsOf(item: JsonObject, name: string, label = 'name'): string[] {
  return valuesOf(item, name)
    .map((value) => (isObject(value) ? (value['@value'] ?? valuesOf(value, label)[0]) : value))
    .flatMap((value) => (typeof value === 'string' || typeof value === 'number' ? [String(value).trim()] : []))
    .filter(Boolean);
}

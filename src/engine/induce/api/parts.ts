import type { RequestTemplate } from '../../../contracts/api-recipe.js';
import { isObject, type Json, mapValues, parsedStructure } from '../../../contracts/json.js';
import type { Exchange } from '../../../contracts/snapshot.js';

export type Parts = Pick<RequestTemplate, 'query' | 'json' | 'form'>;

/** A request's parameters, wherever it has them. */
export function partsOf({
  url,
  requestBody,
  requestHeaders,
}: Pick<Exchange, 'url' | 'requestBody' | 'requestHeaders'>): Parts {
  const query = pairsOf(new URL(url).searchParams);
  if (!requestBody) return { query };
  const json = structured(requestBody);
  if (typeof json !== 'string') return { query, json };
  return requestHeaders['content-type']?.includes('urlencoded')
    ? { query, form: pairsOf(new URLSearchParams(requestBody)) }
    : { query };
}

function pairsOf(parameters: URLSearchParams): [string, Json][] {
  return [...parameters].map(([name, value]) => [name, structured(value)]);
}

/** GraphQL over GET has its variables as JSON inside a parameter. */
function structured(text: string): Json {
  return parsedStructure(text) ?? text;
}

/** Each plain value by its dotted name: `page`, `variables.after`, or in the body `json.page` and `form.page`. */
export function leavesOf({ query, json, form }: Parts): Map<string, Json> {
  const leaves = new Map<string, Json>();
  const visit = (name: string, value: Json): void => {
    if (isObject(value)) for (const [key, inner] of Object.entries(value)) visit(`${name}.${key}`, inner);
    else leaves.set(name, value);
  };
  for (const [name, value] of query) visit(name, value);
  if (json !== undefined) visit('json', json);
  if (form) visit('form', Object.fromEntries(form));
  return leaves;
}

/** The same parts, with one leaf set. */
export function withLeaf<Some extends Parts>(parts: Some, name: string, value: Json): Some {
  const [head = '', ...path] = name.split('.');
  if (head === 'json' && parts.json !== undefined) return { ...parts, json: set(parts.json, path, value) };
  if (head === 'form' && parts.form) return { ...parts, form: withPair(parts.form, path.join('.'), [], value) };
  const isNested = parts.query.some(([key, inner]) => key === head && isObject(inner));
  return { ...parts, query: withPair(parts.query, isNested ? head : name, isNested ? path : [], value) };
}

function withPair(pairs: [string, Json][], name: string, path: string[], value: Json): [string, Json][] {
  if (!pairs.some(([key]) => key === name)) return [...pairs, [name, value]];
  return pairs.map(([key, old]) => [key, key === name ? set(old, path, value) : old]);
}

function set(holder: Json, [key, ...rest]: string[], value: Json): Json {
  const object = isObject(holder) ? holder : {};
  return key === undefined ? value : { ...object, [key]: set(object[key] ?? null, rest, value) };
}

/** The same parts, with each plain value changed. `name` is the key that it stands under. */
export function mapLeaves({ query, json, form }: Parts, change: (value: Json, name: string) => Json): Parts {
  const visit = (value: Json, name: string): Json => {
    if (Array.isArray(value)) return value.map((item) => visit(item, name));
    return isObject(value) ? mapValues(value, (inner, key) => visit(inner, key)) : change(value, name);
  };
  const inPairs = (pairs: [string, Json][]): [string, Json][] =>
    pairs.map(([name, value]) => [name, visit(value, name)]);
  return {
    query: inPairs(query),
    ...(json !== undefined && { json: visit(json, '') }),
    ...(form && { form: inPairs(form) }),
  };
}

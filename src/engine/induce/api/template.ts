import type { RequestTemplate } from '../../../contracts/api-recipe.js';
import { isObject, type Json, stableJson } from '../../../contracts/json.js';
import type { Exchange } from '../../../contracts/snapshot.js';
import { escapeRegExp, percentDecoded } from '../../../contracts/url-template.js';
import { isTokenHeader, tokenParameters } from './credentials.js';
import type { Inputs } from './fill.js';
import { leavesOf, mapLeaves, type Parts, partsOf } from './parts.js';

/** Headers that belong to the request. The others are the browser's own, or tokens. */
const OWN_HEADER = /^(accept|content-type|x-.*|apollo.*|.*-version)$/;
const PER_REQUEST = /request-?id|trace|correlation|timestamp|newrelic|datadog|forwarded/;
/** A time or a random number, sent only to get past caches. */
const CACHE_BUSTER = {
  name: /^(_+|t|ts|time(stamp)?|cb|r|rand(om)?|nocache|cachebust\w*)$/i,
  value: /^(1\d{9}(\d{3})?|0\.\d{8,})$/,
};
const ASKS = /(^|[^a-z])(search|query|queries|list|find|filter|lookup|browse|get|fetch|load|read)([^a-z]|$)/;
const CHANGES = /(^|[^a-z])(add|create|update|delete|remove|save|set|send|track|log|mark|claim|order|and)([^a-z]|$)/;

/** What a template may be made with. */
export interface Setting {
  origin: string;
  /** Inputs whose slashes stay slashes in the page's own address. */
  slashed: string[];
  /** Knows a profile's secrets. */
  redact(text: string): string;
}

/** Whether a request can be sent again with no effect: a GET, a GraphQL query, or a POST to what is named as a search. */
export function onlyReads(exchange: Exchange): boolean {
  const parts = partsOf(exchange);
  const bodies = [parts.json ?? Object.fromEntries(parts.form ?? parts.query)].flat();
  const documents = bodies.flatMap((body) => (isObject(body) && typeof body.query === 'string' ? body.query : []));
  if (documents.some((document) => /\b(mutation|subscription)\b[^}]*\{/.test(document))) return false;
  if (exchange.method === 'GET') return true;
  if (exchange.method !== 'POST' || (exchange.requestBody && parts.json === undefined && !parts.form)) return false;
  if (
    documents.length === bodies.length &&
    documents.every((document) => /^\s*(query\b[^{]*|fragment\b[^{]*)?\{/.test(document))
  )
    return true;
  const name = (new URL(exchange.url).pathname.split('/').findLast(Boolean) ?? '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase();
  return ASKS.test(name) && !CHANGES.test(name);
}

/** A request as a template with no inputs: its tokens are placeholders, and what changes each time is left out. */
export function plainTemplate(exchange: Exchange, { origin, redact }: Setting): RequestTemplate {
  const url = new URL(exchange.url);
  const tokens = tokenParameters(exchange, redact);
  const parts = partsOf(exchange);
  const query = parts.query.filter(
    ([name, value]) => !(CACHE_BUSTER.name.test(name) && CACHE_BUSTER.value.test(String(value))),
  );
  const headers = Object.entries(exchange.requestHeaders).filter(
    ([name, value]) =>
      OWN_HEADER.test(name) && !PER_REQUEST.test(name) && !isTokenHeader(name, value) && redact(value) === value,
  );
  return {
    method: exchange.method === 'POST' ? 'POST' : 'GET',
    path: (url.origin === new URL(origin).origin ? '' : url.origin) + url.pathname,
    headers: Object.fromEntries(headers.sort()),
    ...mapLeaves({ ...parts, query }, (value, name) => (tokens[name] === value ? `{{token:${name}}}` : value)),
  };
}

/** The templates that could have made a request, given its page's inputs: with a slot wherever one shows, or in one place. */
export function templatesOf(plain: RequestTemplate, inputs: Inputs, { slashed }: Setting): RequestTemplate[] {
  const named = Object.entries(inputs)
    .filter(([, value]) => value !== '')
    .sort(([, a], [, b]) => b.length - a.length);
  const [, host = '', path = ''] = /^((?:https?:\/\/[^/]*)?)(.*)$/s.exec(plain.path) ?? [];
  let places = 0;
  const make = (isChosen: (place: number) => boolean): RequestTemplate => {
    places = 0;
    const slot = (text: string, name: string, mode = ''): string => (isChosen(places++) ? `{{${mode}${name}}}` : text);
    const inPath = named.reduce((rest, [name, value]) => {
      const [escaped, bare] = [encodeURIComponent(value), encodeURIComponent(value).replaceAll('%2F', '/')];
      const spellings = [escaped, bare].flatMap((text) => [text, text.replaceAll('%40', '@')]);
      return replaced(rest, spellings, (text) =>
        slot(text, name, (value.includes('/') ? text.includes('/') : slashed.includes(name)) ? '+' : ''),
      );
    }, path);
    const parts = mapLeaves(plain, (leaf): Json => {
      const [name] = named.find(([, value]) => value === String(leaf) && typeof leaf !== 'boolean') ?? [];
      if (name) return isChosen(places++) ? `{{${typeof leaf === 'number' ? '#' : ''}${name}}}` : leaf;
      return typeof leaf === 'string'
        ? named.reduce((rest, [each, value]) => replaced(rest, [value], (text) => slot(text, each)), leaf)
        : leaf;
    });
    return { ...plain, ...parts, path: host + inPath };
  };
  const everywhere = make(() => true);
  // The id 1 is also the 1 of `page=1`.
  const once =
    places > 1 ? Array.from({ length: Math.min(places, 6) }, (_, only) => make((place) => place === only)) : [];
  return [everywhere, ...once, ...(places ? [plain] : [])];
}

/** Replaces whole words only, and nothing within a slot that is there already. */
function replaced(text: string, spellings: string[], replace: (found: string) => string): string {
  const either = spellings.map(escapeRegExp).join('|');
  const pattern = new RegExp(`\\{\\{[^{}]+\\}\\}|(?<![\\p{L}\\p{N}%])(?:${either})(?![\\p{L}\\p{N}])`, 'gu');
  return text.replace(pattern, (found) => (found.startsWith('{{') ? found : replace(found)));
}

export function isSameEndpoint(a: RequestTemplate, b: RequestTemplate): boolean {
  return a.method === b.method && percentDecoded(a.path) === percentDecoded(b.path);
}

/** The names of the leaves on which two requests differ. */
export function differences(a: Parts, b: Parts): string[] {
  const [ours, theirs] = [leavesOf(a), leavesOf(b)];
  return [...new Set([...ours.keys(), ...theirs.keys()])].filter(
    (name) => stableJson(ours.get(name) ?? null) !== stableJson(theirs.get(name) ?? null),
  );
}

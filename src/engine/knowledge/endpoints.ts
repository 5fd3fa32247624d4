import { z } from 'zod';
import { entryOf } from '../../contracts/entry-of.js';
import { isObject, type Json, parsedJson } from '../../contracts/json.js';
import { Endpoint, type Site } from '../../contracts/knowledge.js';
import type { Exchange } from '../../contracts/snapshot.js';
import { type Collection, collection } from '../../store/collection.js';
import { type Shelf, siteKey } from './shelf.js';

const MOST = { endpoints: 200, keys: 40, depth: 5, items: 5 } as const;
/** A number, a hash, or a name with a number in it. `v2` is none. */
const PARTICULAR = /^(?!v\d+$).*\d|^[\w-]{24,}$/i;

/** The JSON requests that a site's pages were seen to make. */
export class Endpoints {
  readonly #stored: Collection<Endpoint[]>;
  readonly #unsaved = new Map<string, Map<string, { exchange: Exchange; seen: number }>>();

  constructor(private readonly shelf: Shelf) {
    this.#stored = collection(shelf.records, { name: 'endpoints', schema: z.array(Endpoint) });
  }

  /** Notes the JSON requests that a page made. `inputs` are values that name the page's record in an address. */
  note(site: Site, traffic: readonly Exchange[], inputs: string[] = []): void {
    const key = siteKey(site);
    const calls = traffic.filter(({ responseBody }) => /^\s*[[{]/.test(responseBody ?? ''));
    if (!calls.length) return;
    const unsaved = entryOf(this.#unsaved, key, () => new Map());
    for (const exchange of calls) {
      const url = patternOf(exchange.url, inputs);
      const name = `${exchange.method} ${url}`;
      unsaved.set(name, { exchange: { ...exchange, url }, seen: (unsaved.get(name)?.seen ?? 0) + 1 });
    }
    this.shelf.background.save(`endpoints ${key}`, () => this.#save(key));
  }

  async list(site: Site): Promise<Endpoint[]> {
    await this.shelf.background.flush();
    return (await this.#stored.get(siteKey(site))) ?? [];
  }

  async #save(key: string): Promise<void> {
    const shapeOfReply = (json?: Json): Json => (json === undefined ? 'text' : shapeOf([json], 0));
    const news = [...(this.#unsaved.get(key)?.values() ?? [])].map(
      ({ exchange: { method, url, status, responseBody }, seen }) =>
        this.shelf.credentials.redact({
          method,
          url,
          httpStatus: status,
          shape: shapeOfReply(parsedJson(responseBody)),
          seen,
          lastSeenAt: this.shelf.clock(),
        }),
    );
    this.#unsaved.delete(key);
    const isSame = (a: Endpoint, b: Endpoint): boolean => a.method === b.method && a.url === b.url;
    await this.#stored.update(key, (old = []) => {
      const counted = news.map((each) => ({
        ...each,
        seen: each.seen + (old.find((other) => isSame(each, other))?.seen ?? 0),
      }));
      return [...counted, ...old.filter((other) => !news.some((each) => isSame(each, other)))].slice(0, MOST.endpoints);
    });
  }
}

/** No value of a parameter is kept, since any could be a token. */
function patternOf(address: string, inputs: string[]): string {
  const { origin, pathname, searchParams } = new URL(address);
  const named = inputs
    .filter((input) => input.includes('/'))
    .reduce((path, input) => path.replace(input, '{id}'), pathname);
  const isParticular = (segment: string): boolean =>
    PARTICULAR.test(segment) || inputs.some((input) => encodeURIComponent(input) === segment);
  const path = named.replace(/[^/]+/g, (segment) => (isParticular(segment) ? '{id}' : segment));
  const names = [...new Set(searchParams.keys())].filter((name) => name.length <= 40).sort();
  return `${origin}${path}${names.length ? '?' : ''}${names.join('&')}`;
}

/** What several values of one place have: types for values, and `*` for keys that are data themselves. */
function shapeOf(values: Json[], depth: number): Json {
  const [objects, arrays] = [values.filter(isObject), values.filter(Array.isArray)];
  if (arrays.length) {
    const items = arrays.flatMap((array) => array.slice(0, MOST.items));
    return items.length && depth < MOST.depth ? [shapeOf(items, depth + 1)] : [];
  }
  if (!objects.length)
    return [...new Set(values.map((value) => (value === null ? 'null' : typeof value)))].sort().join(' | ');
  if (depth >= MOST.depth) return 'object';
  const members = new Map<string, Json[]>();
  for (const [key, value] of objects.flatMap(Object.entries)) {
    entryOf(members, /^[a-z_$@][\w$-]{0,23}$/i.test(key) && !/\d{3}/.test(key) ? key : '*', () => []).push(value);
  }
  return Object.fromEntries([...members].slice(0, MOST.keys).map(([key, inner]) => [key, shapeOf(inner, depth + 1)]));
}

import type { Contender } from './race.js';
import { type Endpoint, inLanes, type Peer, type Reply } from './stage.js';

/** What every contender reads: the first match, or `all`; its text, or an attribute. */
export type Fields = Record<string, { css: string; attr?: string; all?: boolean; required?: boolean }>;

export interface Pages {
  origin: string;
  /** A page's path, with `{key}` in it. */
  path: string;
  keys: string[];
  fields: Fields;
}

/** A `source.ts` that reads the fields by their selectors, or learns them from `examples`. */
export function sourceOf({ origin, path, fields }: Pages, examples?: object[]): string {
  const types = Object.entries(fields).map(
    ([name, { all, required }]) =>
      `${name}: ${all ? 'z.array(z.string())' : `z.string()${required ? '' : '.optional()'}`}`,
  );
  const selectors = Object.entries(fields).map(([name, { css, attr, all }]) => [name, { css, attr, first: !all }]);
  const way = examples ? { examples } : { read: Object.fromEntries(selectors) };
  return `import { defineSource, entity, one, z } from 'sitegraph';
const Item = entity('Item', { key: 'key', url: '${path}', fields: { key: z.string(), ${types} }, ...${JSON.stringify(way)} });
export default defineSource({ name: 'site', origin: '${origin}', queries: { item: one(Item) } });`;
}

export interface Reader extends Contender {
  /** Of the latest round. */
  browserPages: number;
}

/** Sends one query for each page, and lets no cache answer it. */
export function gatewayReading(gateway: Endpoint, { keys, fields }: Pages, name = 'Sitegraph'): Reader {
  const selection = Object.keys(fields).join(' ');
  const document = `query ($key: ID!) { site(policy: { maxAgeSeconds: 0 }) { item(key: $key) { ${selection} } } }`;
  const reader: Reader = {
    name,
    pid: gateway.pid,
    browserPages: 0,
    async round() {
      const replies = await inLanes(
        keys,
        (key) => gateway.query<{ site: { item: object } }>(document, { key }),
        gateway.lanes,
      );
      reader.browserPages = replies.reduce((sum, { extensions }) => sum + extensions.cost.browserPages, 0);
      return replies.map((reply) => fetched(reply).site.item);
    },
  };
  return reader;
}

/** Asks for `size` pages in each query, as a list with details does. */
export function gatewayBatching(gateway: Endpoint, { keys, fields }: Pages, size: number): Contender {
  const batches = keys.flatMap((_, at) => (at % size ? [] : [keys.slice(at, at + size)]));
  async function read(batch: string[]): Promise<object[]> {
    const items = batch.map((key, at) => `item${at}: item(key: "${key}") { ${Object.keys(fields).join(' ')} }`);
    const reply = await gateway.query<{ site: object }>(
      `{ site(policy: { maxAgeSeconds: 0 }) { ${items.join(' ')} } }`,
    );
    return Object.values(fetched(reply).site);
  }
  return {
    name: `Sitegraph, ${size} a query`,
    pid: gateway.pid,
    round: async () => (await inLanes(batches, read, gateway.lanes)).flat(),
  };
}

/** The data of a reply that really went to the site. */
export function fetched<Data>({ data, errors, extensions: { cost } }: Reply<Data>): Data {
  if (!cost.fetches && !cost.browserPages) throw new Error(`Nothing was fetched. ${errors?.[0]?.message ?? ''}`);
  return data;
}

export function peerReading(name: string, peer: Peer, { origin, path, keys }: Pages): Contender {
  return { name, pid: peer.pid, round: () => peer.ask(keys.map((key) => origin + path.replace('{key}', key))) };
}

import { hash } from 'node:crypto';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, expect } from 'vitest';
import { startGateway, tempFolder } from '../support/gateway.js';
import { lacksServers, startPostgres } from '../support/servers.js';
import { type Reply, startSite } from '../support/site.js';

export const SECRET = `whsec_${Buffer.from('a key for the tests of webhooks.').toString('base64')}`;
export const FIELDS = 'slug name price { amount } stock';
export const DOCUMENT = `{ shop { toys { nodes { ${FIELDS} } } } }`;
export const PAGE_ROWS = 5;

export const toy = (n) => ({
  slug: `toy-${n}`,
  name: `Toy ${n}`,
  price: `${n}.50`,
  stock: n as number | string,
  tags: [],
});
export const rowOf = ({ slug, name, price, stock }) => ({ slug, name, price: price && { amount: price }, stock });

export const sourceOf = (origin, { name = 'shop', more = '' } = {}) => `
  import { defineSource, entity, list, money, one, z } from 'sitegraph';
  const Toy = entity('Toy', {
    key: 'slug',
    url: '/toys/{slug}',
    fields: { slug: z.string(), name: z.string(), price: money().optional(), stock: z.int(), tags: z.array(z.string()), ${more} },
    read: { name: 'h1', stock: '.stock', tags: '.tag' },
  });
  const rows = { url: '/toys', rows: 'li', next: 'a[rel=next]' };
  export default defineSource({
    name: '${name}',
    origin: '${origin}',
    robots: false,
    queries: {
      toy: one(Toy),
      toys: list(Toy, { ...rows, read: { slug: 'a@href', name: 'a', price: '.price' } }),
      cards: list(z.object({ name: z.string(), price: money().optional() }), { ...rows, read: { name: 'a', price: '.price' } }),
    },
  });`;

/** A shop whose `toys` the test may change. Its list shows names and prices, and a toy's own page its stock. */
export async function startShop(count = 12, name = 'shop') {
  const shop = {
    toys: Array.from({ length: count }, (_, n) => toy(n + 1)),
    /** Sees each request first, and may answer it. */
    intercept: (_path: string): Reply | undefined | Promise<Reply | undefined> => undefined,
  };
  function pageAt({ pathname, searchParams }) {
    if (pathname !== '/toys') {
      const found = shop.toys.find(({ slug }) => pathname === `/toys/${slug}`);
      const tags = found?.tags.map((tag) => `<i class="tag">${tag}</i>`).join('');
      return found && `<h1>${found.name}</h1><p class="stock">${found.stock}</p>${tags}`;
    }
    const page = Number(searchParams.get('page') ?? 1);
    const rows = shop.toys
      .slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS)
      .map(
        (each) =>
          `<li><a href="/toys/${each.slug}">${each.name}</a> <b class="price">${each.price ? `€${each.price}` : ''}</b></li>`,
      );
    const next = page * PAGE_ROWS < shop.toys.length ? `<a rel="next" href="/toys?page=${page + 1}">Next</a>` : '';
    return `<h1>Toys</h1><ul>${rows.join('')}</ul>${rows.length ? next : '<p>No results found.</p>'}`;
  }
  const site = await startSite({
    async '*'({ url, headers }) {
      const reply = await shop.intercept(url.pathname + url.search);
      if (reply) return reply;
      const body = pageAt(url);
      if (!body) return { status: 404 };
      const etag = `"${hash('sha1', body)}"`;
      return headers['if-none-match'] === etag
        ? { status: 304 }
        : { body: `<html lang="en">${body}`, headers: { etag } };
    },
  });
  const source = sourceOf(site.origin, { name });
  const folder = tempFolder({ [`sites/${name}/source.ts`]: source });
  const options = { sites: join(folder, 'sites'), data: join(folder, '.sitegraph') };
  return Object.assign(shop, { site, source, folder, options, truth: () => bySlug(shop.toys.map(rowOf)) });
}

export const bySlug = (rows) => rows.toSorted((a, b) => (a.slug < b.slug ? -1 : 1));

const SAVE = `mutation ($name: ID!, $document: String!, $variables: JSON, $key: [String!], $schedule: String, $webhook: URL, $webhookSecret: String, $skipUnchanged: Boolean) {
  saveDataset(name: $name, document: $document, variables: $variables, key: $key, schedule: $schedule, webhook: $webhook, webhookSecret: $webhookSecret, skipUnchanged: $skipUnchanged) { name }
}`;

/** What a client does with the dataset `name`, all through `query`. */
export function clientOf({ query }, name = 'toys') {
  async function ask(document, variables?) {
    const { data, errors } = await query(document, variables);
    expect(errors).toBeUndefined();
    return data;
  }
  const trySave = (input = {}) => query(SAVE, { name, document: DOCUMENT, ...input });
  const start = async (args = '') =>
    (await ask(`mutation { syncDataset(name: "${name}" ${args}) { id } }`)).syncDataset.id;
  async function ended(id) {
    const fields = 'id status output finishedAt failure { code message hint } warnings { code } cost { fetches }';
    for (; ; await new Promise((resolve) => setTimeout(resolve, 10))) {
      const { run } = await ask(`{ run(id: "${id}") { ${fields} } }`);
      if (run.finishedAt) return run;
    }
  }
  async function changes(after = 0) {
    const page = (
      await ask(
        `{ dataset(name: "${name}") { changes(after: ${after}, first: 1000) { seq kind key before after at } } }`,
      )
    ).dataset.changes;
    return page.length ? [...page, ...(await changes(page.at(-1).seq))] : [];
  }
  let seen = 0;
  return {
    ask,
    trySave,
    start,
    ended,
    changes,
    save: async (input = {}) => expect((await trySave(input)).errors).toBeUndefined(),
    sync: async (args = '') => ended(await start(args)),
    rows: async (args = '', fields = FIELDS) =>
      (await ask(`{ stored { ${name}(first: 1000 ${args}) { nodes { ${fields} } } } }`)).stored[name].nodes,
    /** The changes since the last call, each as `KIND key`. */
    async news() {
      const fresh = await changes(seen);
      seen = fresh.at(-1)?.seq ?? seen;
      return fresh.map(({ kind, key }) => `${kind} ${key}`);
    },
  };
}

/** A shop, a gateway, and the dataset `toys` after its first sync. */
export async function startSynced({ count = 12, input = {}, options = {} } = {}) {
  const shop = await startShop(count);
  const gateway = await startGateway({ ...shop.options, ...options });
  const toys = clientOf(gateway);
  await toys.save(input);
  expect(await toys.sync()).toMatchObject({ status: 'SUCCEEDED', output: { added: count } });
  await toys.news();
  shop.site.visits.length = 0;
  return { shop, gateway, toys };
}

/** Accepts the messages that the Standard Webhooks library verifies, unless `status` says otherwise. */
export async function startReceiver() {
  const receiver = { status: 204, ids: [], accepted: [] };
  const site = await startSite({
    '/hook': ({ body, headers }) => {
      const message = new Webhook(SECRET).verify(body, headers as never);
      const isNew = !receiver.accepted.some(({ id }) => id === headers['webhook-id']);
      receiver.ids.push(headers['webhook-id']);
      if (receiver.status < 300 && isNew) receiver.accepted.push({ id: headers['webhook-id'], message });
      return { status: receiver.status };
    },
  });
  const changes = () => receiver.accepted.flatMap(({ message }) => message.data.changes);
  return Object.assign(receiver, { site, changes, input: { webhook: `${site.origin}/hook`, webhookSecret: SECRET } });
}

/** Spares a test the seconds that pass before a dead process's runs and locks are given up. */
export function expireLeases(data) {
  const store = new DatabaseSync(join(data, 'store.sqlite'), { timeout: 10_000 });
  store.exec(`DELETE FROM records WHERE collection IN ('leases', 'locks', 'recovery');
    UPDATE runs SET created_at = created_at - 60000 WHERE status IN ('QUEUED', 'RUNNING')`);
  store.close();
}

export const STORES = lacksServers ? ['SQLite'] : ['SQLite', 'PostgreSQL'];

/** Starts PostgreSQL for a file's tests. The result gives the settings of a new, empty store of either kind. */
export function useStores() {
  let postgres;
  beforeAll(async () => {
    if (!lacksServers) postgres = await startPostgres();
  });
  afterAll(() => postgres?.stop());
  return async (kind): Promise<{ database?: string }> =>
    kind === 'SQLite' ? {} : { database: await postgres.database() };
}

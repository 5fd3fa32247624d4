import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, it, onTestFinished, vi } from 'vitest';
import { clientOf, STORES, startReceiver, useStores } from '../datasets/shop.js';
import { CLI, tempFolder } from '../support/gateway.js';
import { freePort, startProgram, startRedis } from '../support/servers.js';
import { startSite } from '../support/site.js';
import { startCopy } from './support/lab.js';

const storeOf = useStores();
const FIELDS = 'id sku title summary maker category price stock active added variants { size grams }';
const DOCUMENT = `{ admin(profile: "me") { products { nodes { ${FIELDS} } } } }`;
const PATIENCE = { timeout: 120_000, interval: 50 };
const EDITS = `
  INSERT INTO shop_product (id, sku, title, summary, maker_id, category, price, stock, active, added, photo)
    VALUES (2000, 'kite-new', 'Kite & <string>', 'It has just come in.', 1, 'Garden', 12.5, 3, 1, '2026-02-03 09:15:00', '');
  INSERT INTO shop_variant (product_id, size, grams) VALUES (2000, 'Small', 80), (400, 'Large', 9000);
  UPDATE shop_product SET stock = 0, price = NULL WHERE id = 1210;
  UPDATE shop_product SET summary = 'Only its own page says so.' WHERE id = 950;
  UPDATE shop_product SET active = 0, title = 'Renamed' WHERE id = 2;
  UPDATE shop_variant SET grams = grams + 1 WHERE product_id = 611;
  DELETE FROM shop_variant WHERE product_id IN (1215, 700, 1, 207);
  DELETE FROM shop_product WHERE id IN (1215, 700, 1);`;

/** The list's values and the summary are selected, and the variants are learned. */
const sourceOf = (origin, records) => `
  import { defineSource, entity, list, z } from 'sitegraph';
  const Product = entity('Product', {
    key: 'id',
    url: '/admin/shop/product/{id}/change/',
    auth: true,
    fields: {
      id: z.int(), sku: z.string(), title: z.string(), summary: z.string(), maker: z.string(), category: z.string(),
      price: z.number().optional(), stock: z.int(), active: z.boolean(), added: z.iso.datetime(),
      variants: z.array(z.object({ size: z.string(), grams: z.int() })),
    },
    read: { summary: '.field-summary .readonly' },
    examples: ${JSON.stringify(records.filter(({ id }) => [102, 103].includes(id)).map(({ id, variants }) => ({ id, variants })))},
  });
  const cells = ['sku', 'title', 'maker', 'category', 'price', 'stock', 'added'].map((name) => [name, '.field-' + name]);
  const products = list(Product, {
    url: '/admin/shop/product/',
    auth: true,
    rows: '#result_list tbody tr',
    read: { id: 'a@href', active: '.field-active img@alt', ...Object.fromEntries(cells) },
    next: '.paginator .this-page + a',
  });
  export default defineSource({
    name: 'admin', origin: '${origin}', timezone: 'UTC', robots: false, queries: { products },
    login: { url: '/admin/login/', signedIn: 'a[href="/admin/logout/"]' },
  });`;

async function startDjango() {
  const { base, data, truth } = await startCopy('djangoadmin');
  return {
    base,
    password: (await truth()).login.password,
    rows: async () => (await truth()).private.records.map(({ path, makerId, photo, ...row }) => row),
    edit(statements) {
      const database = new DatabaseSync(join(data, 'site.db'), { timeout: 10_000 });
      database.exec(statements);
      database.close();
    },
  };
}

/** Django under another address, where `intercept` sees each request first. */
async function startProxy(base) {
  const proxy = { intercept: (_path) => undefined };
  const site = await startSite({
    async '*'({ method, url, headers: { cookie = '', 'content-type': type = '' }, body }) {
      const path = url.pathname + url.search;
      const own = await proxy.intercept(path);
      if (own) return own;
      const headers = { cookie, 'content-type': type };
      const reply = await fetch(base + path, { method, headers, body: body || undefined, redirect: 'manual' });
      const kept = { ...Object.fromEntries(reply.headers), 'set-cookie': reply.headers.getSetCookie() };
      return { status: reply.status, headers: kept, body: Buffer.from(await reply.arrayBuffer()) };
    },
  });
  return Object.assign(proxy, { site });
}

/** `sitegraph serve` on one kind of store, with a proxy and a receiver of its own. */
async function deploy(kind, django, records) {
  const [proxy, receiver, port] = [await startProxy(django.base), await startReceiver(), await freePort()];
  const cwd = tempFolder({ 'sites/admin/source.ts': sourceOf(proxy.site.origin, records) });
  const args = [CLI, 'serve', '--port', String(port), '--only-hosts', '127.0.0.1'];
  const { database } = await storeOf(kind);
  if (database) {
    const redis = await startRedis();
    onTestFinished(async () => void (await redis.stop()));
    args.push('--database', database, '--redis', redis.url);
  }
  const env = { ...process.env, SITEGRAPH_VAULT_KEY: 'ab'.repeat(32) };
  const serve = () => startProgram(process.execPath, args, /serving/, { cwd, env });
  let server = await serve();
  onTestFinished(async () => void (await server.stop()));
  async function query(query, variables) {
    const request = { method: 'POST', headers: { 'content-type': 'application/json' } };
    const body = JSON.stringify({ query, variables });
    return (await fetch(`http://127.0.0.1:${port}/graphql`, { ...request, body })).json();
  }
  const client = clientOf({ query }, 'products');
  await client.ask(
    'mutation ($origin: URL!, $secrets: JSON) { saveProfile(id: "me", origin: $origin, secrets: $secrets) { id } }',
    { origin: proxy.site.origin, secrets: { username: 'viewer', password: django.password } },
  );
  await client.save({ document: DOCUMENT, ...receiver.input });
  return {
    ...client,
    proxy,
    receiver,
    async killAndRestart() {
      await server.stop('SIGKILL');
      server = await serve();
    },
    async ended(id) {
      const hasEnded = async () => (await client.ask(`{ run(id: "${id}") { finishedAt } }`)).run.finishedAt;
      await vi.waitUntil(hasEnded, { timeout: 600_000, interval: 500 });
      return client.ended(id);
    },
    async rows(args = '') {
      const page = (where) => client.rows(`where: { id: ${where} } orderBy: [{ id: DESC }] ${args}`, FIELDS);
      return [...(await page('{ gt: 600 }')), ...(await page('{ lte: 600 }'))];
    },
  };
}

it("keeps Django's admin, and tells a webhook exactly what changed, through a kill and an outage", {
  timeout: 900_000,
}, async () => {
  const django = await startDjango();
  const before = await django.rows();
  expect(before).toHaveLength(1218);
  const deployments = await Promise.all(STORES.map((kind) => deploy(kind, django, before)));
  const each = (work) => Promise.all(deployments.map(work));

  await each(async ({ start, ended, rows, receiver }) => {
    expect(await ended(await start())).toMatchObject({ status: 'SUCCEEDED', failure: null, output: { added: 1218 } });
    expect(await rows()).toEqual(before);
    await vi.waitUntil(() => receiver.changes().length === 1218, PATIENCE);
    expect(receiver.changes().map(({ after }) => after)).toEqual(before);
  });

  const then = new Date().toISOString();
  django.edit(EDITS);
  const after = await django.rows();
  const change = (kind, key) => {
    const [was, is] = [before, after].map((rows) => rows.find(({ id }) => id === key) ?? null);
    return { kind, key, before: was, after: is };
  };
  const expected = [
    change('ADDED', 2000),
    ...[1210, 950, 611, 400, 207, 2].map((id) => change('CHANGED', id)),
    ...[1215, 700, 1].map((id) => change('REMOVED', id)),
  ];

  await each(async ({ start, ended, rows, receiver, proxy, killAndRestart }) => {
    const reached = new Promise((resolve) => {
      proxy.intercept = (path) => void (path.includes('/870/') && resolve(undefined));
    });
    const id = await start();
    await reached;
    // One edited row's own page is down, and so is the list's last page, which hides a change and a removal.
    proxy.intercept = (path) => (/\/611\/|p=13/.test(path) ? { status: 503 } : undefined);
    const visited = proxy.site.visits.length;
    await killAndRestart();
    expect(await ended(id)).toMatchObject({
      status: 'PARTIAL',
      failure: { code: 'UPSTREAM' },
      output: { added: 1, changed: 4, removed: 0, failed: 1 },
    });
    const lists = proxy.site.requestedPaths().filter((path, at) => at >= visited && !path.includes('/change/'));
    expect(lists[0]).toBe('/admin/shop/product/?p=3');

    proxy.intercept = () => undefined;
    expect(await ended(await start('skipUnchanged: true'))).toMatchObject({ status: 'SUCCEEDED', failure: null });
    expect(await rows()).toEqual(after);
    expect(await rows(`asOf: "${then}"`)).toEqual(before);
    await vi.waitUntil(() => receiver.changes().length >= 1218 + expected.length, PATIENCE);
    const told = receiver.changes().slice(1218);
    expect(told.map(({ seq }) => seq)).toEqual(expected.map((_, at) => 1219 + at));
    const order = (a, b) => a.kind.localeCompare(b.kind) || b.key - a.key;
    expect(told.map(({ seq, at, ...rest }) => rest).sort(order)).toEqual(expected);
  });
});

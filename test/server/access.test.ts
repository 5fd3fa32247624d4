import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { createClient } from 'graphql-ws';
import { action, defineSource, entity, link, one, z } from 'sitegraph';
import { describe, expect, it, onTestFinished } from 'vitest';
import WebSocket from 'ws';
import { startShop } from '../gateway/shop.js';
import { errorsOf, serveGateway, tempFolder } from '../support/gateway.js';

const SOURCES = `/graphql?query=${encodeURIComponent('{ sources { name } }')}`;

/** `fetch` would not send a Host or a Sec- header of our choosing. */
async function call(url, path, headers = {}, method = 'GET') {
  const [response] = await once(request(url + path, { headers, method }).end(), 'response');
  response.resume();
  return response;
}

function socketTo(url, authorization?) {
  const client = createClient({
    url: `${url.replace('http', 'ws')}/graphql`,
    webSocketImpl: WebSocket,
    connectionParams: { authorization },
    retryAttempts: 0,
  });
  onTestFinished(() => Promise.resolve(client.dispose()).catch(() => {}));
  return client;
}

describe('an API key', () => {
  it('guards every route but /health', async () => {
    const { url } = await serveGateway({ apiKey: 'secret' });
    for (const path of [SOURCES, '/', '/metrics', '/api/runs', '/api/queries/a']) {
      expect((await call(url, path)).statusCode).toBe(401);
      expect((await call(url, path, { authorization: 'Bearer wrong', accept: 'text/event-stream' })).statusCode).toBe(
        401,
      );
    }
    expect((await call(url, '/health')).statusCode).toBe(200);
    expect((await call(url, SOURCES, { authorization: 'Bearer secret' })).statusCode).toBe(200);
  });

  it("is asked of a browser's user, and taken as a password", async () => {
    const { url } = await serveGateway({ apiKey: 'secret' });
    expect((await call(url, '/graphql', { accept: 'text/html' })).headers['www-authenticate']).toMatch(/^Basic/);
    expect((await call(url, SOURCES, { authorization: `Basic ${btoa('me:secret')}` })).statusCode).toBe(200);
  });

  it('guards sockets', async () => {
    const { url } = await serveGateway({ apiKey: 'secret' });
    const ask = (key) => socketTo(url, key).iterate({ query: '{ sources { name } }' }).next();
    await expect(ask('Bearer wrong')).rejects.toMatchObject({ code: 4403 });
    expect((await ask('Bearer secret')).value.data).toEqual({ sources: [] });
  });
});

describe("another site's page", () => {
  it.each([
    ['names its origin', { origin: 'https://evil.example' }],
    ['hides its origin', { origin: 'null' }],
    ['runs on another local port', { origin: 'http://127.0.0.1:1' }],
    ['has pointed its own name at the gateway', { host: 'evil.example' }],
    ['loads a query as an image', { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'image' }],
  ])('is refused when it %s', async (_, headers) => {
    const { url } = await serveGateway();
    for (const path of [SOURCES, '/api/runs']) expect((await call(url, path, headers)).statusCode).toBe(403);
    const [error] = await once(
      new WebSocket(`${url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws', { headers }),
      'error',
    );
    expect(error.message).toContain('403');
  });

  it('may link to GraphiQL, and may call only when --cors names it', async () => {
    const { url } = await serveGateway({ cors: ['https://app.example'] });
    expect(
      (
        await call(url, '/graphql', {
          accept: 'text/html',
          'sec-fetch-site': 'cross-site',
          'sec-fetch-dest': 'document',
        })
      ).statusCode,
    ).toBe(200);
    expect((await call(url, SOURCES, { origin: url })).headers['access-control-allow-origin']).toBeUndefined();
    expect(await call(url, '/graphql', { origin: 'https://app.example' }, 'OPTIONS')).toMatchObject({
      statusCode: 204,
      headers: { 'access-control-allow-origin': 'https://app.example' },
    });
  });
});

describe('a limited key', () => {
  const KEYS = `keys:
  - { name: narrow, key: narrow-key-0123456789, sources: [notes], profiles: [mine] }
  - { name: reader, key: reader-key-0123456789, readOnly: true }`;

  async function start() {
    const shop = await startShop();
    const Note = entity('Note', {
      key: 'id',
      fields: { id: z.string(), about: link('shop.Product') },
      api: () => ({ about: 'kite' }),
    });
    const notes = defineSource({
      name: 'notes',
      origin: shop.origin,
      queries: { note: one(Note) },
      mutations: { add: action({ api: () => ({}) }) },
    });
    const apiKeys = join(tempFolder({ 'keys.yaml': KEYS }), 'keys.yaml');
    const { query, url, gateway } = await serveGateway({
      sources: [...shop.options.sources, notes],
      apiKey: 'admin-key-0123456789',
      apiKeys,
    });
    for (const id of ['mine', 'theirs'])
      await gateway.services.profiles.save({ id, origin: shop.origin, secrets: { token: `token-${id}` } });
    const headersOf = (name) => ({ authorization: `Bearer ${name}-key-0123456789` });
    return { url, shop, headersOf, as: (name, document) => query(document, {}, headersOf(name)) };
  }

  it('reads its own sources and profiles alone, though the cache holds the others', async () => {
    const { as, shop } = await start();
    const others = [
      '{ shop { product(slug: "kite") { name } } }',
      '{ notes(profile: "theirs") { note(id: 1) { id } } }',
      `{ page(url: "${shop.origin}/products") { title } }`,
    ];
    for (const document of others) {
      for (const _ of [1, 2, 3]) expect(errorsOf(await as('admin', document))).toEqual([]);
      expect(errorsOf(await as('narrow', document))).toEqual(['FORBIDDEN']);
    }
    expect(errorsOf(await as('narrow', '{ notes(profile: "mine") { note(id: 1) { about { name } } } }'))).toEqual([
      'FORBIDDEN notes.note.about',
    ]);
    expect(
      errorsOf(await as('narrow', 'mutation { startRun(request: { source: "shop", operation: "products" }) { id } }')),
    ).toEqual(['FORBIDDEN startRun']);
    expect(errorsOf(await as('narrow', 'mutation { removeProfile(id: "theirs") }'))).toEqual(['FORBIDDEN']);
    expect((await as('narrow', '{ sources { name } profiles { id } }')).data).toEqual({
      sources: [{ name: 'notes' }],
      profiles: [{ id: 'mine' }],
    });
    expect((await as('narrow', 'mutation { notesAdd { done } }')).data).toEqual({ notesAdd: { done: true } });
  });

  it("sees no run or event of another's", async () => {
    const { as, url, headersOf } = await start();
    const runOf = async (source, field) => (await as('admin', `{ ${source} { ${field} } }`)).extensions.cost.runs[0];
    const hidden = [
      await runOf('shop(policy: { tag: "t" })', 'product(slug: "kite") { name }'),
      await runOf('notes(profile: "theirs", policy: { tag: "t" })', 'note(id: 1) { id }'),
    ];
    const own = await runOf('notes(policy: { tag: "t" })', 'note(id: 1) { id }');

    expect((await as('narrow', '{ runs { nodes { id } } }')).data.runs.nodes).toEqual([{ id: own }]);
    expect(
      (await (await fetch(`${url}/api/runs`, { headers: headersOf('narrow') })).json()).map(({ id }) => id),
    ).toEqual([own]);
    const socket = socketTo(url, headersOf('narrow').authorization);
    expect(
      (await socket.iterate({ query: 'subscription { activity(tag: "t") { runId } }' }).next()).value.data.activity
        .runId,
    ).toBe(own);
    for (const id of hidden) {
      expect((await as('narrow', `{ run(id: "${id}") { id } }`)).data.run).toBeNull();
      expect((await call(url, `/api/runs/${id}`, headersOf('narrow'))).statusCode).toBe(404);
      expect(
        errorsOf((await socket.iterate({ query: `subscription { runEvents(runId: "${id}") { seq } }` }).next()).value),
      ).toEqual(['NOT_FOUND runEvents']);
    }
  });

  it('that may only read can send no mutation', async () => {
    const { as, url, headersOf } = await start();
    expect(errorsOf(await as('reader', '{ shop { product(slug: "kite") { name } } }'))).toEqual([]);
    expect(errorsOf(await as('reader', 'mutation { notesAdd { done } }'))).toEqual(['FORBIDDEN']);
    expect((await call(url, '/api/runs', headersOf('reader'), 'POST')).statusCode).toBe(403);
  });
});

describe('a request past a limit', () => {
  const fragments = Array.from({ length: 30 }, (_, n) => `fragment F${n} on Query { ...F${n + 1} ...F${n + 1} }`).join(
    ' ',
  );
  it.each([
    ['1,000 deep', `${'{ a '.repeat(1000)}${'}'.repeat(1000)}`],
    ['40 deep', `{ page(url: "http://127.0.0.1/") { ${'links { page { '.repeat(20)} title ${'} }'.repeat(20)} } }`],
    ['20,000 fields wide', `{ ${'__typename '.repeat(20_000)} }`],
    ['doubled by each of 30 fragments', `{ ...F0 } ${fragments} fragment F30 on Query { __typename }`],
    ['too costly', `{ page(url: "http://127.0.0.1/") { ${'links { page { '.repeat(6)} title ${'} }'.repeat(6)} } }`],
  ])('is refused as TOO_LARGE when it is %s, on every way in', async (_, document) => {
    const { query, gateway, url } = await serveGateway();
    expect(errorsOf(await query(document))).toEqual(['TOO_LARGE']);
    expect(errorsOf(await gateway.query(document))).toEqual(['TOO_LARGE']);
    const overSocket = await socketTo(url)
      .iterate({ query: document })
      .next()
      .then(
        ({ value }) => value,
        (errors) => ({ errors }),
      );
    expect(errorsOf(overSocket)).toEqual(['TOO_LARGE']);
  });

  it('is refused with 413 when its body is too large', async () => {
    const { url } = await serveGateway();
    const reply = await fetch(`${url}/graphql`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: ' '.repeat(33 * 2 ** 20),
    });
    expect([reply.status, errorsOf(await reply.json())]).toEqual([413, ['TOO_LARGE']]);
  });
});

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineSource, entity, one, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { startGateway } from '../support/gateway.js';
import { askerOf, byApi, handWritten, shell, startApp } from './app.js';

async function open(prepare = (_app: Awaited<ReturnType<typeof startApp>>) => {}, options = {}) {
  const app = await startApp();
  prepare(app);
  const gateway = await startGateway({ sources: [handWritten(app.site.origin)], ...options });
  const asker = askerOf(gateway);
  for (const slug of ['kite', 'loom']) expect(await asker.toy(slug)).toMatchObject({ tier: 'BROWSER' });
  return { app, gateway, ...asker };
}

describe('an API that a page calls', () => {
  it('serves every later record with no browser, and is learned anew when it changes', async () => {
    const { app, gateway, toy } = await open();
    for (const each of app.toys) expect(await toy(each.slug)).toEqual(byApi(each));
    expect(await toy('nothing')).toEqual({ pages: 0 });
    const { data } = await gateway.query(
      `{ knowledge(origin: "${app.site.origin}") { endpoints { method url shape } revisions { cause } } }`,
    );
    expect(data.knowledge.revisions).toEqual([{ cause: 'DISCOVERY' }]);
    expect(data.knowledge.endpoints).toMatchObject([
      {
        method: 'GET',
        url: `${app.site.origin}/api/toys/{id}?_`,
        shape: { data: { title: 'string', pieces: 'number' } },
      },
    ]);

    const { api } = app;
    app.api = (visit) => (visit.url.pathname.startsWith('/api/v2/') ? api(visit) : { status: 404, json: {} });
    app.page = app.page.replace('/api/toys/', '/api/v2/toys/');
    for (const each of app.toys.slice(3, 5))
      expect(await toy(each.slug)).toMatchObject({ title: each.title, tier: 'BROWSER' });
    expect(await toy('kite')).toEqual(byApi(app.toys[0]));
  });

  it('does not take an optional member that was renamed for absent', async () => {
    const { app, toy } = await open();
    for (const each of app.toys) Object.assign(each, { aside: each.remark, remark: undefined });
    expect(await toy('drum')).toMatchObject({ remark: 'Carved in workshop D' });
  });

  it('is called with its token, which stays in the vault and is renewed by one visit', async () => {
    let token = 'first-a81f3c09d2b7e645';
    const { app, gateway, toy } = await open((each) => {
      const { api } = each;
      each.api = (visit) =>
        visit.headers['x-csrf-token'] === token && visit.url.searchParams.get('api_key') === 'key-5d0c77e1b2'
          ? api(visit)
          : { status: 403, json: {} };
      const script = () =>
        `detail((await (await fetch('/api/toys/' + slug + '?api_key=key-5d0c77e1b2', { headers: { 'X-CSRF-Token': '${token}' } })).json()).data)`;
      Object.defineProperty(each, 'page', { get: () => shell(script()) });
    });
    expect(await toy('drum')).toEqual(byApi(app.toys[3]));
    token = 'second-77b0e4d19c3a5f28';
    const answers = await Promise.all(app.toys.map(({ slug }) => toy(slug)));
    expect(answers.map((answer) => ({ ...answer, pages: 0 }))).toEqual(app.toys.map((each) => byApi(each)));
    expect(answers.reduce((sum, { pages }) => sum + pages, 0)).toBe(1);

    const { data } = await gateway.query(`{ knowledge(origin: "${app.site.origin}") { tokenNames } }`);
    expect(data.knowledge.tokenNames).toEqual(['api_key', 'x-csrf-token']);
    await gateway.shutdown();
    const stored = readdirSync(gateway.settings.data).map((file) =>
      readFileSync(join(gateway.settings.data, file), 'latin1'),
    );
    expect(stored.join()).not.toMatch(/a81f3c09d2b7e645|77b0e4d19c3a5f28|5d0c77e1b2/);
  });

  it('is replayed when it is a GraphQL query, and never when it is some other POST', async () => {
    const post = (path: string, body: string) =>
      `(await fetch('${path}', { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(${body}) })).json()`;
    const answer = (app) => (visit) => ({
      json: { data: { toy: app.toys.find(({ slug }) => visit.body.includes(`"${slug}"`)) } },
    });
    const graph = await open((app) => {
      app.api = answer(app);
      app.page = shell(
        `detail((await ${post('/api/graphql', `{ query: 'query($id: ID!) { toy(id: $id) { title } }', variables: { id: slug } }`)}).data.toy)`,
      );
    });
    expect(await graph.toy('drum')).toEqual(byApi(graph.app.toys[3]));

    const other = await open((app) => {
      app.api = answer(app);
      app.page = shell(`detail((await ${post('/api/reserve', '{ slug }')}).data.toy)`);
    });
    expect(await other.toy('drum')).toMatchObject({ title: 'Frame drum', tier: 'BROWSER' });
    expect(other.app.site.hits('/api/reserve')).toBe(3);
  });

  it('is found while examples are learned, for records that are known by their address', async () => {
    const app = await startApp();
    app.page = app.page.replace(
      '</article>',
      '</article><a href="/toys/loom">Next</a> <a href="/toys/drum">Popular</a>',
    );
    const examples = [{ url: '/toys/kite', title: 'Box kite', pieces: 12 }];
    const Toy = entity('Toy', { fields: { title: z.string(), pieces: z.int() }, examples });
    const source = defineSource({ name: 'app', origin: app.site.origin, entities: [Toy], queries: { toy: one(Toy) } });
    const { ask } = askerOf(await startGateway({ sources: [source] }));
    await ask('toy(url: "/toys/easel") { title }');
    const { data, extensions } = await ask('toy(url: "/toys/sled") { title pieces }');
    expect(data.app.toy).toEqual({ title: 'Bentwood sled', pieces: 40 });
    expect(extensions.cost).toMatchObject({ fetches: 1, browserPages: 0 });
  });

  it('loses a field on which an audit finds that the page shows something else', async () => {
    const { app, gateway, toy } = await open(() => {}, { auditEvery: 2 });
    app.page = app.page.replace("+ toy.pieces + '</p>'", "+ (toy.pieces + 100) + '</p>'");
    for (const each of app.toys.slice(0, 2)) expect(await toy(each.slug)).toEqual(byApi(each));
    await gateway.drain();
    const { data } = await gateway.query(`{ knowledge(origin: "${app.site.origin}") { audits { differing } } }`);
    expect(data.knowledge.audits).toEqual([{ differing: ['pieces'] }]);
    expect(await toy('drum')).toMatchObject({ pieces: 133 });
  });
});

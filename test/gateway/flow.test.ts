// One load goes one way, whoever asks, and nothing is learned from a value until it has been accepted.
import { defineSource, entity, one, z } from 'sitegraph';
import { scriptedModel } from 'sitegraph/testing';
import { describe, expect, it } from 'vitest';
import { STOCK, shopSource, startShop } from '../lists/shop.js';
import { filesIn } from '../login/club.js';
import { errorsOf, runCli, startGateway, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';

const page = (body: string) => `<!doctype html><html lang="en"><title>Kites</title><main>${body}</main>`;
const rows = (...names: string[]) => `<ul>${names.map((name) => `<li class="kite"><b>${name}</b></li>`).join('')}</ul>`;
const next = (number: number) => `<a class="next" href="/kites?page=${number}">Next</a>`;

/** The values and pages that are kept to learn from, decrypted. */
async function examplesOf(gateway, operation: string, profile?: string) {
  const source = gateway.services.catalog.sources.get('shop');
  const owner = { source, operation: source.operations[operation], profile };
  const { examples } = gateway.deps.knowledge;
  const whole = [...(await examples.pages(owner, 'selectors')), ...(await examples.pages(owner, 'static'))];
  return { records: (await examples.memoryOf(owner)).pages.flatMap(({ records }) => records), whole };
}

describe('a list as a query, a run and a row of a batch', () => {
  const sourceText = (origin: string) => `import { defineSource, list, z } from 'sitegraph';
    const kites = list(z.object({ name: z.string() }), { url: '/kites', rows: 'li.kite', read: { name: 'b' }, next: 'a.next' });
    export default defineSource({ name: 'shop', origin: '${origin}', robots: false, queries: { kites } });`;

  async function askThreeWays(routes) {
    const site = await startSite(routes);
    const cwd = tempFolder({ 'sites/shop/source.ts': sourceText(site.origin), file: 'source,operation\nshop,kites\n' });
    const gateway = await startGateway({ sites: `${cwd}/sites` });
    const query = await gateway.query('{ shop { kites(first: 100) { nodes { name } end } } }');
    const before = site.visits.length;
    const run = await gateway.services.runs.submit({ source: 'shop', operation: 'kites' });
    const runPaths = site.requestedPaths().slice(before);
    return { query, run, runPaths, batch: JSON.parse((await runCli(['batch', 'file'], { cwd })).stdout) };
  }

  it('reports the gap on a page that says "1-3 of 40"', async () => {
    const { query, run, batch } = await askThreeWays({
      '/kites': page(`<p>Showing 1-3 of 40</p>${rows('Delta', 'Box', 'Sled')}`),
    });
    expect([query.data.shop.kites.end, errorsOf(query)]).toEqual(['FAILED', ['NOT_LEARNED shop.kites']]);
    for (const { status, output, failure } of [run, batch]) {
      expect([status, output.items.length]).toEqual(['PARTIAL', 3]);
      expect(failure.message).toBe(query.errors[0].message.slice(0, failure.message.length));
      expect(failure.message).toContain('of 40');
    }
  });

  it("is asked for by its source's name, and not by a path that ends in its folder's", async () => {
    const cwd = tempFolder({ 'sites/shop/source.ts': sourceText((await startSite()).origin) });
    const gateway = await startGateway({ sites: `${cwd}/sites` });
    const { failure } = await gateway.services.runs.submit({ source: 'sites/shop', operation: 'kites' });
    expect(failure).toMatchObject({ code: 'BAD_INPUT', message: 'There is no source "sites/shop".' });
  });

  it('says so when it stops at a page that repeats', async () => {
    const { query, run } = await askThreeWays({ '/kites': page(rows('Delta', 'Box') + next(2)) });
    expect(query.data.shop.kites.end).toBe('REPEATED_PAGE');
    expect([run.output.items.length, run.warnings.map(({ code }) => code)]).toEqual([2, ['REPEATED_PAGE']]);
  });

  it('ends cleanly, with each page read once, when its last page links to a 404', async () => {
    const { query, run, runPaths, batch } = await askThreeWays({
      '/kites': page(rows('Delta', 'Box', 'Sled') + next(2)),
      '/kites?page=2': page(rows('Rokkaku') + next(3)),
      '/kites?page=3': { status: 404 },
    });
    expect([query.data.shop.kites.end, errorsOf(query)]).toEqual(['EXHAUSTED', []]);
    for (const { status, output } of [run, batch])
      expect([status, output.items]).toEqual(['SUCCEEDED', query.data.shop.kites.nodes]);
    expect(runPaths).toEqual(['/kites', '/kites?page=2', '/kites?page=3']);
  });
});

describe('what is remembered', () => {
  const kitesAt = (origin: string, more = {}, source = {}) => {
    const fields = { slug: z.string(), name: z.string(), stars: z.int().max(5) };
    const Kite = entity('Kite', {
      key: 'slug',
      url: '/{slug}',
      fields,
      read: { name: 'h1', stars: '.stars' },
      ...more,
    });
    return defineSource({ name: 'shop', origin, robots: false, queries: { kite: one(Kite) }, ...source });
  };
  const ask = (gateway, slug: string, args = 'policy: { maxAgeSeconds: 0 }') =>
    gateway.query(`{ shop(${args}) { kite(slug: "${slug}") { name stars } } }`);
  const saveProfile = (gateway, origin: string) =>
    gateway.query(`mutation { saveProfile(id: "me", origin: "${origin}", secrets: { token: "ann-token-1" }) { id } }`);
  const kite = (name: string, stars: number, more = '') =>
    page(`<h1>${name}</h1><dl><dt>Stars</dt><dd class="stars">${stars}</dd></dl>${more}`);

  it('holds no value that the schema rejects', async () => {
    const site = await startSite({ '/delta': kite('Delta', 4711), '/box': kite('Box', 4) });
    const gateway = await startGateway({ sources: [kitesAt(site.origin)] });
    expect(errorsOf(await ask(gateway, 'delta'))).toEqual(['DRIFT shop.kite.stars']);
    await ask(gateway, 'box');
    const { records, whole } = await examplesOf(gateway, 'Kite');
    expect(records).toEqual([{ name: 'Box', stars: 4 }, { name: 'Delta' }]);
    expect(whole.flatMap((example) => example.records)).toEqual([{ name: 'Delta' }]);
  });

  it("holds nothing of a page that turns out to be a stranger's", async () => {
    const site = await startSite({
      '/delta': kite('Delta, as the public sees it', 1),
      '/me': page('<p>Who are you?</p>'),
    });
    const login = { url: '/login', signedIn: 'a[href="/logout"]', check: '/me' };
    const gateway = await startGateway({ sources: [kitesAt(site.origin, { auth: true }, { login })] });
    await saveProfile(gateway, site.origin);
    expect(errorsOf(await ask(gateway, 'delta', 'profile: "me"'))).toEqual(['LOGIN_REQUIRED shop.kite']);
    expect(site.hits('/delta')).toBeGreaterThan(0);
    expect(await examplesOf(gateway, 'Kite', 'me')).toEqual({ records: [], whole: [] });
  });

  it('holds a signed-in page that a model read encrypted, for its profile alone, and without its CSRF token', async () => {
    const form =
      '<p>Delivered to Larkspur Lane</p><form><input type="hidden" name="csrf_token" value="f00dfeed7713beef"></form>';
    const site = await startSite({ '/delta': kite('Delta', 4, form) });
    const data = tempFolder();
    const model = scriptedModel(() => ({ json: { stars: 4 } }));
    const gateway = await startGateway({
      data,
      model,
      sources: [kitesAt(site.origin, { auth: true, read: { name: 'h1' } })],
    });
    await saveProfile(gateway, site.origin);
    expect((await ask(gateway, 'delta', 'profile: "me"')).data.shop.kite).toEqual({ name: 'Delta', stars: 4 });

    const { whole } = await examplesOf(gateway, 'Kite', 'me');
    expect(whole.map(({ records }) => records[0].stars)).toContain(4);
    for (const { page } of whole) {
      expect(page.body).toContain('Larkspur Lane');
      expect(page.body).not.toContain('f00dfeed7713beef');
    }
    expect((await examplesOf(gateway, 'Kite')).whole).toEqual([]);
    await gateway.shutdown();
    expect(Object.values(filesIn(data)).join()).not.toMatch(/Larkspur|f00dfeed/);
  });
});

describe('first use', () => {
  const progressOf = async (gateway) => {
    const runs = await gateway.services.runs.list({ limit: 100 });
    const events = await Promise.all(runs.map(({ id }) => gateway.services.runs.events(id, 0)));
    return events.flat().flatMap(({ message }) => (message?.startsWith('Learning') ? message : []));
  };

  it('fetches each page once, and learns the list and its entity once each', async () => {
    const shop = await startShop();
    const gateway = await startGateway({ sources: [shopSource(shop.origin)] });
    const { data } = await gateway.query('{ shop { things(first: 50) { nodes { name maker } } } }');
    expect(data.shop.things.nodes).toHaveLength(STOCK.length);
    const paths = shop.requestedPaths();
    expect(paths).toEqual([...new Set(paths)]);
    expect((await progressOf(gateway)).sort()).toEqual(['Learning shop.Thing.', 'Learning shop.things.']);
  });

  it('does not learn a list again when its entity is first asked for later', async () => {
    const shop = await startShop();
    const gateway = await startGateway({ sources: [shopSource(shop.origin)] });
    await gateway.query('{ shop { things { nodes { name } } } }');
    const { data } = await gateway.query('{ shop { thing(url: "/p/flute") { maker } } }');
    expect(data.shop.thing.maker).toBe('Maker of Flutes');
    expect((await progressOf(gateway)).sort()).toEqual(['Learning shop.Thing.', 'Learning shop.things.']);
  });
});

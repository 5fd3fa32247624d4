import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { action, defineAgent, defineSource, defineTool, entity, list, money, one, z } from 'sitegraph';
import { scriptedModel } from 'sitegraph/testing';
import { describe, expect, it } from 'vitest';
import { promote } from '../../src/engine/learn/promote.js';
import { done, turn } from '../support/agent-host.js';
import { errorsOf, startGateway, tempFolder } from '../support/gateway.js';
import { MODEL_KEY, startModelServer } from '../support/model-server.js';
import { startSite } from '../support/site.js';

const layout = (main) =>
  `<html lang=en><title>Kite shop</title><nav><a href="/">Home</a></nav><main>${main}</main><footer>Open daily</footer>`;
const KITES = { delta: ['Delta', 310], box: ['Box kite', 540], sled: ['Sled', 125], rokkaku: ['Rokkaku', 870] };
const kiteRoutes = (render) =>
  Object.fromEntries(
    Object.entries(KITES).map(([slug, [name, grams]]) => [`/kites/${slug}`, layout(render(name, grams, slug))]),
  );
const specs = (grams) => `<dl><dt>Colour</dt><dd>Red</dd><dt>Weight</dt><dd class=weight>${grams} g</dd></dl>`;

/** Reads a weight off whatever page it is shown. */
const readsWeight = ({ prompt }) => ({ json: { grams: Number(/(\d+) g\b/.exec(prompt)?.[1]) || null } });
const acting =
  (...turns) =>
  (request) =>
    request.tools ? (typeof turns[0] === 'function' ? turns.shift()(request) : turns.shift()) : readsWeight(request);

function kites(origin, more = {}) {
  const Kite = entity('Kite', {
    key: 'slug',
    url: '/kites/{slug}',
    fields: { slug: z.string(), name: z.string(), grams: z.int() },
    read: { name: 'h1' },
    ...more,
  });
  return defineSource({ name: 'shop', origin, queries: { kite: one(Kite) } });
}

async function askKite(gateway, slug, policy = '{}') {
  const result = await gateway.query(
    `{ shop(policy: ${policy}) { kite(slug: "${slug}") { name grams _provenance(fields: ["grams"]) { tier } } } }`,
  );
  const { name, grams, _provenance } = result.data.shop.kite ?? {};
  return {
    name,
    grams,
    tier: _provenance?.[0]?.tier,
    calls: result.extensions.cost.modelCalls,
    error: result.errors?.[0],
  };
}

describe('the MODEL tier', () => {
  it('is asked only for the unknown fields, and after two pages no more', async () => {
    const site = await startSite(kiteRoutes((name, grams) => `<h1>${name}</h1>${specs(grams)}`));
    const model = scriptedModel(readsWeight);
    const gateway = await startGateway({ model, sources: [kites(site.origin)] });
    expect(await askKite(gateway, 'delta')).toEqual({ name: 'Delta', grams: 310, tier: 'MODEL', calls: 1 });
    expect(Object.keys(model.requests[0].schema.properties)).toEqual(['grams']);
    expect(await askKite(gateway, 'box')).toMatchObject({ grams: 540, tier: 'MODEL' });
    expect(await askKite(gateway, 'sled', '{ maxTier: HTML }')).toEqual({
      name: 'Sled',
      grams: 125,
      tier: 'HTML',
      calls: 0,
    });
  });

  it('is needed again once what it taught has been rolled back', async () => {
    const site = await startSite(kiteRoutes((name, grams) => `<h1>${name}</h1>${specs(grams)}`));
    const gateway = await startGateway({ model: scriptedModel(readsWeight), sources: [kites(site.origin)] });
    for (const slug of ['delta', 'box']) await askKite(gateway, slug);
    const [{ id }] = (await gateway.query('{ revisions(status: ACTIVE) { id } }')).data.revisions;
    await gateway.query(`mutation { rollBackRevision(id: "${id}") { status } }`);
    expect(await askKite(gateway, 'sled', '{ maxTier: HTML }')).toMatchObject({ grams: null, calls: 0 });
    for (const [slug, [, grams]] of Object.entries(KITES))
      expect(await askKite(gateway, slug)).toMatchObject({ grams, tier: 'MODEL', calls: 1 });
    expect((await gateway.query('{ revisions(status: ACTIVE) { id } }')).data.revisions).toEqual([]);
  });

  it('is not asked for an optional field that an API leaves out', async () => {
    const fields = { slug: z.string(), name: z.string(), grams: z.int().optional() };
    const site = await startSite({});
    const gateway = await startGateway({
      model: scriptedModel([]),
      sources: [kites(site.origin, { fields, api: () => ({ name: 'Delta' }) })],
    });
    expect(await askKite(gateway, 'delta')).toEqual({ name: 'Delta', grams: null, tier: 'API', calls: 0 });
  });

  it('returns, caches and learns nothing of a value that is not on the page', async () => {
    const site = await startSite(kiteRoutes((name) => `<h1>${name}</h1><p>Since 2015</p>`));
    const model = scriptedModel(({ tools }) =>
      tools ? { tool: 'fail', input: { reason: 'No weight.' } } : { json: { grams: 15 } },
    );
    const gateway = await startGateway({ model, sources: [kites(site.origin)] });
    for (const policy of ['{}', '{ maxTier: MODEL }']) {
      const { grams, error, calls } = await askKite(gateway, 'delta', policy);
      expect([grams, error.message]).toEqual([null, expect.stringContaining('15 is not on the page')]);
      expect(calls).toBeGreaterThan(2);
    }
    expect((await gateway.query('{ revisions { id } }')).data.revisions).toEqual([]);
  });

  it("reads a list's first page, and the later ones by the rule that it taught", async () => {
    const rows = (page) =>
      [1, 2, 3, 4, 5]
        .map((n) => `<li class=kite><b>Kite K${page}${n}</b> <span class=price>€${page}${n}.50</span></li>`)
        .join('');
    const site = await startSite({
      '/kites': layout(`<ul>${rows(1)}</ul><a rel=next href="/kites?page=2">Next</a>`),
      '/kites?page=2': layout(`<ul>${rows(2)}</ul>`),
    });
    const model = scriptedModel(({ prompt }) => ({
      json: { items: [...prompt.matchAll(/(Kite K\d+)\W+(€[\d.]+)/g)].map(([, name, price]) => ({ name, price })) },
    }));
    const all = list(z.object({ name: z.string(), price: money() }), { url: '/kites', objective: 'List the kites' });
    const gateway = await startGateway({
      model,
      sources: [defineSource({ name: 'shop', origin: site.origin, queries: { all } })],
    });
    const { data, errors } = await gateway.query('{ shop { all { nodes { price { amount } } end } } }');
    expect(errors).toBeUndefined();
    expect(data.shop.all.nodes.map(({ price }) => Number(price.amount))).toEqual([
      11.5, 12.5, 13.5, 14.5, 15.5, 21.5, 22.5, 23.5, 24.5, 25.5,
    ]);
    expect([data.shop.all.end, model.requests.length]).toEqual(['EXHAUSTED', 1]);
  });

  it('goes on down a list that loads as it is scrolled', async () => {
    const script = `let n = 0; const more = () => { for (let i = 0; i < 10 && n < 30; i++) rows.insertAdjacentHTML('beforeend', '<li class=kite style="height:200px"><b>Kite K' + ++n + '</b></li>') };
      more(); onscroll = () => innerHeight + scrollY > document.body.offsetHeight - 300 && more()`;
    const site = await startSite({ '/kites': `<ul id=rows></ul><script>${script}</script>` });
    const model = scriptedModel(({ prompt }) => ({
      json: { items: prompt.match(/Kite K\d+/g).map((name) => ({ name })) },
    }));
    const all = list(z.object({ name: z.string() }), { url: '/kites', objective: 'List the kites' });
    const gateway = await startGateway({
      model,
      sources: [defineSource({ name: 'shop', origin: site.origin, queries: { all } })],
    });
    const { data } = await gateway.query('{ shop { all(first: 50) { nodes { name } end } } }');
    expect(data.shop.all).toEqual({
      nodes: Array.from({ length: 30 }, (_, n) => ({ name: `Kite K${n + 1}` })),
      end: 'EXHAUSTED',
    });
    expect(model.requests).toHaveLength(1);
  });

  it('marks a list as cut short when the tokens run out', async () => {
    const site = await startSite({
      '/rows': layout(`<ol>${Array.from({ length: 300 }, (_, n) => `<li>Row number ${n + 1}`).join('')}</ol>`),
    });
    const model = scriptedModel(
      ({ prompt }) => ({ json: { items: prompt.match(/Row number \d+/g).map((name) => ({ name })) } }),
      { inputTokens: 1000 },
    );
    const rows = list(z.object({ name: z.string() }), { url: '/rows', objective: 'List the rows' });
    const gateway = await startGateway({
      model,
      sources: [defineSource({ name: 'shop', origin: site.origin, queries: { rows } })],
    });
    const { data } = await gateway.query(
      '{ shop(policy: { maxTokens: 2500 }) { rows(first: 300) { nodes { name } end } } }',
    );
    const { nodes, end } = data.shop.rows;
    expect(end).toBe('BUDGET');
    expect(nodes.length).toBeGreaterThan(0);
    expect(nodes.map(({ name }) => name)).toEqual(nodes.map((_, n) => `Row number ${n + 1}`));
  });
});

describe.each(['anthropic', 'openai', 'compatible'])('through the %s SDK', (provider) => {
  it('every request of a model and an agent is one that the API takes', async () => {
    const site = await startSite(kiteRoutes((name) => `<h1>${name}</h1>`));
    const server = await startModelServer((body) =>
      body.tools ? { calls: [{ name: 'fail', input: { reason: 'No weight.' } }] } : { text: '{"grams":null}' },
    );
    const gateway = await startGateway({
      model: `${provider}:some-model`,
      modelUrl: server.url,
      modelKey: MODEL_KEY,
      sources: [kites(site.origin)],
    });
    const { error, calls } = await askKite(gateway, 'delta');
    expect([error.extensions.code, calls, server.refusals]).toEqual(['AGENT_FAILED', 2, []]);
  });
});

describe('the AGENT tier', () => {
  const behindAButton = (name, grams) =>
    `<h1>${name}</h1><button onclick="more.innerHTML = atob('${btoa(specs(grams))}')">Specifications</button><div id=more></div>`;
  const failing = { api: (_, ctx) => ctx.json('/api/kite'), read: { name: 'h1', grams: '.gone' } };

  it('answers when the API and the selectors fail, and the next key calls no model', async () => {
    const site = await startSite({ ...kiteRoutes(behindAButton), '/api/kite': { status: 500 } });
    const model = scriptedModel(acting(turn(['click', 'Specifications']), done('Weight')));
    const options = { sources: [kites(site.origin, failing)], data: tempFolder() };
    const gateway = await startGateway({ ...options, model });
    expect(await askKite(gateway, 'delta')).toMatchObject({
      name: 'Delta',
      grams: 310,
      tier: 'AGENT',
      error: undefined,
    });
    expect(await askKite(gateway, 'box')).toEqual({ name: 'Box kite', grams: 540, tier: 'BROWSER', calls: 0 });
    await gateway.shutdown();
    expect(await askKite(await startGateway(options), 'sled')).toEqual({
      name: 'Sled',
      grams: 125,
      tier: 'BROWSER',
      calls: 0,
    });
  });

  it('follows a link to another page, and relearns when the link is renamed', async () => {
    const routes = (label) =>
      kiteRoutes((name, _, slug) => `<h1>${name}</h1><a href="/sheets/${slug.length * 7}">${label}</a>`);
    const sheets = Object.entries(KITES).map(([slug, [, grams]]) => [
      `/sheets/${slug.length * 7}`,
      layout(`<h1>Data sheet</h1>${specs(grams)}`),
    ]);
    const site = await startSite({ ...routes('Sheet'), ...Object.fromEntries(sheets) });
    const model = scriptedModel(
      acting(turn(['click', 'Sheet']), done('Weight'), turn(['click', 'Details']), done('Weight')),
    );
    const gateway = await startGateway({ model, sources: [kites(site.origin)] });
    expect(await askKite(gateway, 'delta')).toMatchObject({ grams: 310, tier: 'AGENT' });
    expect(await askKite(gateway, 'box')).toEqual({ name: 'Box kite', grams: 540, tier: 'BROWSER', calls: 0 });
    Object.assign(site.routes, routes('Details'));
    expect(await askKite(gateway, 'sled')).toMatchObject({ grams: 125, tier: 'AGENT' });
    expect(model.requests.findLast(({ tools }) => tools).prompt).toContain('click link "Sheet"');
    expect(await askKite(gateway, 'rokkaku')).toMatchObject({ grams: 870, calls: 0 });
  });

  it("learns nothing from an address that is one record's alone", async () => {
    const site = await startSite({ ...kiteRoutes((name) => `<h1>${name}</h1>`), '/sheets/35': layout(specs(310)) });
    const giveUp = { tool: 'fail', input: { reason: 'No sheet.' } };
    const model = scriptedModel(acting(turn(['navigate', '', { url: '/sheets/35' }]), done('Weight'), giveUp));
    const gateway = await startGateway({ model, sources: [kites(site.origin)] });
    expect(await askKite(gateway, 'delta')).toMatchObject({ grams: 310 });
    expect(await askKite(gateway, 'box')).toMatchObject({
      grams: null,
      error: { extensions: { code: 'AGENT_FAILED' } },
    });
  });

  it('goes another way for a field that the learned stages do not lead to, and keeps those', async () => {
    const site = await startSite({
      ...kiteRoutes(
        (name, grams) => `<h1>${name}</h1><a href="/sheet?of=${grams}">Sheet</a><a href="/maker">Maker</a>`,
      ),
      '/sheet': ({ url }) => layout(specs(url.searchParams.get('of'))),
      '/maker': layout('<h2>Made by Ada</h2>'),
    });
    const walk = acting(turn(['click', 'Sheet']), done('Weight'), turn(['click', 'Maker']), done('Made by'));
    const model = scriptedModel((request) =>
      request.schema?.properties.maker ? { json: { maker: /Ada/.exec(request.prompt)?.[0] ?? null } } : walk(request),
    );
    const fields = { slug: z.string(), name: z.string(), grams: z.int(), maker: z.string() };
    const gateway = await startGateway({ model, sources: [kites(site.origin, { fields })] });
    await askKite(gateway, 'delta');
    expect((await gateway.query('{ shop { kite(slug: "box") { maker } } }')).data.shop.kite).toEqual({ maker: 'Ada' });
    expect(await askKite(gateway, 'sled')).toMatchObject({ grams: 125, calls: 0 });
  });

  it('pays one agent for a batch of keys', async () => {
    const site = await startSite(kiteRoutes(behindAButton));
    const model = scriptedModel(acting(turn(['click', 'Specifications']), done('Weight')));
    const gateway = await startGateway({ model, sources: [kites(site.origin)] });
    const { data } = await gateway.query(
      '{ shop { a: kite(slug: "delta") { grams } b: kite(slug: "box") { grams } } }',
    );
    expect(data.shop).toEqual({ a: { grams: 310 }, b: { grams: 540 } });
  });

  it('learns a search that is typed, and its rows', async () => {
    const form = '<form><input name=q aria-label=Search></form>';
    const site = await startSite({
      '/': ({ url }) => {
        const q = url.searchParams.get('q');
        return layout(
          form +
            (q
              ? `<ul>${['small', 'large', 'huge'].map((size) => `<li class=hit><b>A ${size} ${q}</b></li>`).join('')}</ul>`
              : ''),
        );
      },
    });
    const model = scriptedModel([
      turn(['fill', 'Search', { value: 'delta' }], ['press', 'Search', { key: 'Enter' }]),
      done('delta'),
      { json: { items: ['small', 'large', 'huge'].map((size) => ({ name: `A ${size} delta` })) } },
    ]);
    const search = list(z.object({ name: z.string() }), {
      url: '/',
      input: { text: z.string() },
      objective: 'Search for kites',
    });
    const gateway = await startGateway({
      model,
      sources: [defineSource({ name: 'shop', origin: site.origin, queries: { search } })],
    });
    for (const text of ['delta', 'sled']) {
      const { data, errors } = await gateway.query(`{ shop { search(text: "${text}") { nodes { name } } } }`);
      expect(errors).toBeUndefined();
      expect(data.shop.search.nodes.map(({ name }) => name)).toEqual([
        `A small ${text}`,
        `A large ${text}`,
        `A huge ${text}`,
      ]);
    }
  });

  it('keeps to the policy, and stops at a wall', async () => {
    const site = await startSite({
      ...kiteRoutes((name) => `<h1>${name}</h1><a href=/wall>More</a>`),
      '/wall': { status: 403, headers: { 'cf-mitigated': 'challenge' }, body: 'Just a moment' },
    });
    const model = scriptedModel(acting(turn(['wait']), turn(['wait']), turn(['click', 'More'])));
    const gateway = await startGateway({ model, sources: [kites(site.origin)] });
    expect(await askKite(gateway, 'delta', '{ maxSteps: 2 }')).toMatchObject({
      calls: 3,
      error: { extensions: { code: 'BUDGET' } },
    });
    expect((await askKite(gateway, 'box')).error.extensions.code).toBe('BLOCKED');
  });

  describe('with a site folder', () => {
    const source = (origin) => `import { defineSource, entity, one, z } from 'sitegraph';
      const Kite = entity('Kite', { key: 'slug', url: '/kites/{slug}', fields: { slug: z.string(), name: z.string(), grams: z.int() }, read: READ });
      export default defineSource({ name: 'shop', origin: '${origin}', queries: { kite: one(Kite) } });`;

    it("lets a stage call an agent on the stage's page", async () => {
      const site = await startSite(
        kiteRoutes((name, grams) => `<h1>${name}</h1><script>var kite = { grams: ${grams} }</script>`),
      );
      const sites = tempFolder({
        'shop/source.ts': source(site.origin).replace('READ', "{ name: 'h1' }"),
        'shop/weigh.stage.ts': `import { defineAgent, defineStage, z } from 'sitegraph';
          const weigher = defineAgent({ system: 'Weigh it.', output: { grams: z.int() }, tools: ['evaluate'] });
          export default defineStage({ title: 'Weigh', for: 'kite', match: () => true, success: true,
            run: async (ctx) => Object.assign(ctx.outputs, await ctx.agent(weigher, {})) });`,
      });
      const model = scriptedModel([
        { tool: 'evaluate', input: { expression: 'kite.grams' } },
        ({ prompt }) => ({ json: { grams: Number(/→ (\d+)/.exec(prompt)[1]) } }),
      ]);
      expect(await askKite(await startGateway({ model, sites }), 'delta')).toMatchObject({ grams: 310, calls: 2 });
    });

    it('promotes its stages to files, which serve a gateway that has no model and no store', async () => {
      const site = await startSite({
        ...kiteRoutes((name, grams) => `<h1>${name}</h1><a href="/sheet?of=${grams}">Specifications</a>`),
        '/sheet': ({ url }) => layout(`<h1>Data sheet</h1>${specs(url.searchParams.get('of'))}`),
      });
      const sites = tempFolder({
        'shop/source.ts': source(site.origin).replace('READ', "{ name: 'h1' }"),
        'shop/playbook.md': '# Shop\n\n## Known risks\n\nWeights hide under a button.\n',
      });
      const model = scriptedModel(acting(turn(['click', 'Specifications']), done('Weight')));
      const gateway = await startGateway({ model, sites });
      await askKite(gateway, 'delta');
      expect(model.requests.find(({ tools }) => tools).prompt).toContain('Weights hide under a button.');
      await promote(gateway.deps, gateway.services.catalog.sources.get('shop'));
      expect(readdirSync(join(sites, 'shop')).filter((file) => file.endsWith('.stage.ts'))).toHaveLength(1);
      expect(await askKite(await startGateway({ sites }), 'box')).toEqual({
        name: 'Box kite',
        grams: 540,
        tier: 'BROWSER',
        calls: 0,
      });
    });

    it('has an agent narrow two stages that both match, once', async () => {
      const site = await startSite(kiteRoutes(behindAButton));
      const stage = (title, name) => `import { defineStage } from 'sitegraph';
        export default defineStage({ title: '${title}', for: ['kite'], match: { absent: [{ css: '.weight' }] }, steps: [{ do: 'click', target: { role: 'button', name: '${name}' } }] });`;
      const sites = tempFolder({
        'shop/source.ts': source(site.origin).replace('READ', "{ name: 'h1', grams: '.weight' }"),
        'shop/a.stage.ts': stage('Old layout', 'Show all'),
        'shop/b.stage.ts': stage('New layout', 'Specifications'),
      });
      const model = scriptedModel([{ tool: 'done', input: { stage: 2, sign: 'Specifications' } }]);
      const gateway = await startGateway({ model, sites });
      expect(await askKite(gateway, 'delta')).toMatchObject({ grams: 310, tier: 'AGENT', calls: 1 });
      expect(await askKite(gateway, 'box')).toEqual({ name: 'Box kite', grams: 540, tier: 'BROWSER', calls: 0 });
    });
  });
});

describe('an action with an objective', () => {
  async function wishlist(script) {
    const wished = [];
    const page = ({ method, url }) => {
      const slug = url.pathname.split('/').at(-1);
      if (method === 'POST') wished.push(slug);
      const control = wished.includes(slug)
        ? `<p class=notice>Saved. You have <b class=count>${wished.length + 6}</b> wishes.</p>`
        : '<form method=post><button>Wish</button></form>';
      return layout(`<h1>${KITES[slug]?.[0]}</h1>${control}`);
    };
    const site = await startSite({ '*': page });
    const wish = action({
      url: '/kites/{slug}',
      objective: 'Add this kite to the wishlist',
      input: { slug: z.string() },
      output: { count: z.int() },
    });
    const gateway = await startGateway({
      model: script && scriptedModel(script),
      sources: [defineSource({ name: 'shop', origin: site.origin, mutations: { wish } })],
    });
    return { wished, send: (slug) => gateway.query(`mutation { shopWish(slug: "${slug}") { count } }`) };
  }

  it('is done by the agent once, and then by its stages', async () => {
    const { wished, send } = await wishlist([turn(['click', 'Wish']), done('Saved.'), { json: { count: 7 } }]);
    expect(await send('delta')).toMatchObject({ data: { shopWish: { count: 7 } } });
    expect(await send('box')).toMatchObject({
      data: { shopWish: { count: 8 } },
      extensions: { cost: { modelCalls: 0 } },
    });
    expect(wished).toEqual(['delta', 'box']);
  });

  it('is EFFECT_UNKNOWN when the agent fails after the click, and NO_MODEL with no model', async () => {
    const { wished, send } = await wishlist([turn(['click', 'Wish']), { stop: 'refused' }]);
    expect(errorsOf(await send('delta'))).toEqual(['EFFECT_UNKNOWN shopWish']);
    expect(wished).toEqual(['delta']);
    expect(errorsOf(await (await wishlist(undefined)).send('delta'))).toEqual(['NO_MODEL shopWish']);
  });
});

describe('an agent that an adapter calls', () => {
  const call = defineTool({
    name: 'call',
    description: 'Calls the API.',
    input: { method: z.string() },
    execute: ({ method }, { json }) => json('/api', { method }),
  });
  const weigher = defineAgent({
    name: 'weigher',
    system: 'Weigh kites.',
    input: { slug: z.string() },
    output: { name: z.string(), grams: z.int() },
    tools: [call],
  });

  it("reaches the site, may not write under a query, and is on the run's bill", async () => {
    const site = await startSite({ '/api': { json: { grams: 310 } } });
    const model = scriptedModel([
      { tool: 'call', input: { method: 'DELETE' } },
      { tool: 'call', input: { method: 'GET' } },
      { tool: 'done', input: { name: 'Delta', grams: 310 } },
    ]);
    const gateway = await startGateway({
      model,
      sources: [kites(site.origin, { api: (key, ctx) => ctx.agent(weigher, key) })],
    });
    expect(await askKite(gateway, 'delta')).toMatchObject({ grams: 310, calls: 3 });
    expect(model.requests[2].prompt).toMatch(/may only read.*"grams":310/s);
    expect(site.visits.map(({ method }) => method)).not.toContain('DELETE');
  });
});

import { defineSource, entity, one, z } from 'sitegraph';
import { runScrape } from 'sitegraph/engine';
import { scriptedModel, testDeps } from 'sitegraph/testing';
import { describe, expect, it } from 'vitest';
import { done, turn } from '../support/agent-host.js';
import { runCli, startGateway } from '../support/gateway.js';
import { MODEL_KEY, startModelServer } from '../support/model-server.js';
import { startSite } from '../support/site.js';

const SHOP = 'https://shop.example';
const PRICE = { type: 'object', properties: { price: { type: 'number', minimum: 1 } }, required: ['price'] };
const product = (n, more = '') =>
  `<html lang=en><title>Shop</title><h1>Kite K${n}</h1><p class=price>Price: ${n}.25</p>${more}<footer>Open daily</footer>`;
const readsPrice = ({ prompt }) => ({ json: { price: Number(/Price: ([\d.]+)/.exec(prompt)?.[1]) || null } });

describe('with the testing helpers', () => {
  it('a run has a fixed clock and id, and touches no network', async () => {
    const Kite = entity('Kite', {
      key: 'id',
      url: '/kites/{id}',
      fields: { id: z.string(), name: z.string() },
      read: { name: 'h1' },
    });
    const sources = [defineSource({ name: 'shop', origin: SHOP, queries: { kite: one(Kite) } })];
    const deps = await testDeps({
      sources,
      now: 1000,
      pages: { '/kites/7': { html: '<div id=app></div><script src=a.js></script>', rendered: product(7) } },
    });
    const outcome = await runScrape({ source: 'shop', operation: 'kite', input: { id: '7' } }, deps);
    expect(outcome).toMatchObject({ id: 'run_1', status: 'SUCCEEDED', tier: 'BROWSER', output: { name: 'Kite K7' } });
    expect(new Set(deps.events.map(({ at }) => at))).toEqual(new Set([1000]));
  });

  it('an agent signs in and writes, and the same objective then needs no model', async () => {
    const form = (fields) => `<form method=post>${fields}<button>Send</button></form>`;
    const pages = {
      '/login': ({ method }) =>
        method === 'POST'
          ? { status: 303, headers: { location: '/wall' } }
          : form('<input type=password name=p aria-label=Password>'),
      '/wall': ({ method }) =>
        method === 'POST' ? '<p>Your note is up</p>' : form('<textarea name=note aria-label=Note></textarea>'),
    };
    const model = scriptedModel([
      turn(['fill', 'Password', { value: '{{secret.password}}' }], ['click', 'Send']),
      turn(['fill', 'Note', { value: '{{input.note}}' }], ['click', 'Send']),
      done('Your note is up'),
    ]);
    const deps = await testDeps({
      pages,
      model,
      profiles: { ada: { origin: SHOP, secrets: { password: 'sesame-42' } } },
    });
    const post = (note) =>
      runScrape(
        { url: `${SHOP}/login`, objective: 'Post the note', input: { note }, profile: 'ada', allowWrites: true },
        deps,
      );
    const first = await post('Hello');
    expect(first).toMatchObject({ failure: undefined, tier: 'AGENT', output: { evidence: 'Your note is up' } });
    expect(first.recipe.stages.map(({ steps }) => steps.at(-1).effect)).toEqual([undefined, true]);
    expect(await post('Again')).toMatchObject({ status: 'SUCCEEDED', tier: 'BROWSER', cost: { modelCalls: 0 } });
    expect(deps.web.requests.map(({ body }) => body).filter(Boolean)).toEqual([
      'p=sesame-42',
      'note=Hello',
      'p=sesame-42',
      'note=Again',
    ]);
    expect(JSON.stringify([deps.events, first, model.requests])).not.toContain('sesame-42');
  });
});

describe('an objective', () => {
  const pages = Object.fromEntries([1, 2, 3].map((n) => [`/kites/${n}`, product(n)]));
  const ask = (deps, n, more = {}) =>
    runScrape({ url: `${SHOP}/kites/${n}`, objective: 'Get the price', schema: PRICE, ...more }, deps);

  it('is read off the page when it can be, and leaves a recipe', async () => {
    const deps = await testDeps({ pages, model: scriptedModel(readsPrice) });
    expect(await ask(deps, 1)).toMatchObject({ output: { price: 1.25 }, tier: 'MODEL', cost: { browserPages: 0 } });
    expect(Object.keys((await ask(deps, 2)).recipe.rules.fields)).toEqual(['price']);
    expect(await ask(deps, 3)).toMatchObject({ output: { price: 3.25 }, tier: 'HTML', cost: { modelCalls: 0 } });
  });

  it('learns nothing when told not to', async () => {
    const deps = await testDeps({ pages, model: scriptedModel(readsPrice) });
    for (const n of [1, 2, 3])
      expect(await ask(deps, n, { learn: false })).toMatchObject({ tier: 'MODEL', recipe: undefined });
  });

  it('acts and then reads in HYBRID, and never acts in CONTENT', async () => {
    const hidden = { '/kites/1': { html: '<h1>Kite</h1><button>Show</button>', clicks: { Show: product(1) } } };
    const model = scriptedModel([{ json: { price: null } }, turn(['click', 'Show']), done('Price'), readsPrice]);
    const deps = await testDeps({ pages: hidden, model });
    expect(await ask(deps, 1, { mode: 'CONTENT' })).toMatchObject({ status: 'FAILED', cost: { browserPages: 0 } });
    expect(await ask(deps, 1, { mode: 'HYBRID' })).toMatchObject({ output: { price: 1.25 }, tier: 'AGENT' });
  });

  it('gathers an array from several pages, by a link and without the browser', async () => {
    const listing = (...names) => `<ul>${names.map((name) => `<li>Kite ${name}`).join('')}</ul><a href=/2>Next</a>`;
    const readsNames = ({ prompt }) => ({ json: { items: prompt.match(/Kite [A-Z]\b/g) } });
    const script = [
      turn(['extract'], ['extract', '', { url: '/3' }], ['click', 'Next']),
      readsNames,
      readsNames,
      done('Kite'),
      readsNames,
    ];
    const deps = await testDeps({
      pages: { '/': listing('A', 'B'), '/3': listing('C'), '/2': listing('C', 'D') },
      model: scriptedModel(script),
    });
    const { output, recipe } = await ask(deps, 1, {
      url: SHOP,
      mode: 'HYBRID',
      schema: { type: 'array', items: { type: 'string' } },
    });
    expect(output).toEqual(['Kite A', 'Kite B', 'Kite C', 'Kite D']);
    expect(recipe.stages).toEqual([]);
  });

  it('has its schema planned once, when CONTENT comes with none', async () => {
    const model = scriptedModel([
      { json: { name: 'Kite', isList: false, fields: [{ name: 'price', type: 'number' }] } },
      readsPrice,
      readsPrice,
    ]);
    const deps = await testDeps({ pages, model });
    for (const n of [1, 2])
      expect((await ask(deps, n, { mode: 'CONTENT', schema: undefined })).output).toEqual({ price: n + 0.25 });
  });

  it('has its schema planned where the agent finds the values, and then needs no model', async () => {
    const hidden = (n) => ({ html: '<h1>Kite</h1><button>Show</button>', clicks: { Show: product(n) } });
    const model = scriptedModel([
      turn(['click', 'Show']),
      { tool: 'done', input: { evidence: 'Price', hasValues: true } },
      { json: { name: 'Kite', isList: false, fields: [{ name: 'price', type: 'number' }] } },
      readsPrice,
    ]);
    const deps = await testDeps({ pages: { '/kites/1': hidden(1), '/kites/2': hidden(2) }, model });
    for (const n of [1, 2]) {
      const { output } = await ask(deps, n, { mode: 'INTERACTIVE', schema: undefined });
      expect(output).toMatchObject({ url: `${SHOP}/kites/${n}`, data: { price: n + 0.25 } });
    }
  });

  it('is null when the agent finds that there is none', async () => {
    const model = scriptedModel([
      { json: { price: null } },
      { tool: 'done', input: { none: true, evidence: 'No companies found' } },
    ]);
    const deps = await testDeps({ pages: { '/kites/1': '<h1>Register</h1><p>No companies found</p>' }, model });
    expect(await ask(deps, 1)).toMatchObject({ status: 'SUCCEEDED', output: null });
  });

  it('may be given as an intent, with its mode in lower case', async () => {
    const deps = await testDeps({ pages, model: scriptedModel(readsPrice) });
    const written = { objective: undefined, intent: 'Get the price', mode: 'content' };
    expect((await ask(deps, 1, written)).output).toEqual({ price: 1.25 });
    expect(deps.model.requests[0].prompt).toContain('Get the price');
    await expect(ask(deps, 1, { intent: 'Get the name' })).rejects.toThrow(/different objective/);
  });

  it.each([
    [{}, undefined, 'NO_MODEL', /--model/],
    [{ schema: { type: 'object' } }, [], 'BAD_INPUT', /properties/],
    [{ objective: ' ', schema: undefined }, [], 'BAD_INPUT', /empty/],
    [{ url: `${SHOP}/gone` }, [], 'NOT_FOUND', /gone/],
    [{ policy: { maxTokens: 50 } }, [], 'BUDGET', /maxTokens/],
    [{}, [{ stop: 'refused' }], 'AGENT_FAILED', /refused/],
    [
      { schema: undefined, policy: { maxMs: 1500 } },
      ({ signal }) => new Promise((_, fail) => signal.addEventListener('abort', () => fail(signal.reason))),
      'BUDGET',
      /maxMs/,
    ],
  ])('given %j fails with its reason', async (more, script, code, said) => {
    const { status, failure, attempts } = await ask(
      await testDeps({ pages, model: script && scriptedModel(script) }),
      1,
      more,
    );
    expect([status, failure.code, attempts]).toEqual(['FAILED', code, 1]);
    expect(`${failure.message} ${failure.hint}`).toMatch(said);
  });
});

it('streams each step with its observation cut, and stores it whole', async () => {
  const site = await startSite({
    '/': '<a href=/long>Read</a>',
    '/long': `<h1>Essay</h1>${'<p>Kites are flown on windy days.</p>'.repeat(200)}`,
  });
  const gateway = await startGateway({ model: scriptedModel([turn(['click', 'Read']), done('Essay')]) });
  const started = await gateway.query(
    'mutation ($url: URL) { startRun(request: { url: $url, objective: "Open the essay" }) { id } }',
    { url: site.origin },
  );
  const { id } = started.data.startRun;
  const live = [];
  for await (const { data } of await gateway.subscribe(
    `subscription { runEvents(runId: "${id}") { ... on AgentStepped { observation } } }`,
  )) {
    if (data.runEvents.observation) live.push(data.runEvents.observation);
  }
  const { run } = (
    await gateway.query(`{ run(id: "${id}") { status output events { ... on AgentStepped { observation } } } }`)
  ).data;
  expect(run).toMatchObject({ status: 'SUCCEEDED', output: { url: `${site.origin}/long` } });
  expect(live[0].length).toBeLessThanOrEqual(2000);
  expect(run.events.find(({ observation }) => observation).observation.length).toBeGreaterThan(6000);
});

it('lets the agent search, fetch, ask a person and read a download', async () => {
  const site = await startSite({
    '/': '<a href=/stock.csv download>Export</a>',
    '/stock.csv': { headers: { 'content-type': 'text/csv' }, body: 'name,price\nDelta,Price: 9.75' },
    '/guide': '<h1>Guide</h1><p>Prices are in the export.</p>',
    '/search': ({ url }) => ({
      json: { results: [{ url: `${url.origin}/guide`, title: 'Kite guide', content: 'How to' }] },
    }),
  });
  const looking = turn(
    ['search', '', { text: 'kites' }],
    ['fetch', '', { url: '/guide' }],
    ['ask', '', { question: 'Which kite?' }],
    ['download', 'Export'],
  );
  const model = scriptedModel([looking, done('Delta'), readsPrice]);
  const gateway = await startGateway({ model, searxng: site.origin, searchEngines: ['none'] });
  const { runs } = gateway.services;
  const { id } = await runs.start({ url: site.origin, objective: 'Get the price', schema: PRICE, mode: 'HYBRID' });
  for await (const { type, interactionId } of await runs.follow(id, 0)) {
    if (type === 'InteractionRequired') await runs.answer(id, interactionId, 'The delta');
  }
  expect(await runs.get(id)).toMatchObject({ status: 'SUCCEEDED', output: { price: 9.75 } });
  expect(model.requests[1].prompt).toMatch(/Kite guide.*Prices are in the export.*→ The delta.*stock.csv/s);
});

describe('the command line', () => {
  const flags = ({ url }) => ['--model', 'openai:some-model', '--model-url', url, '--model-key', MODEL_KEY];

  it('runs an objective, and says what to set when no model is named', async () => {
    const site = await startSite({ '/': product(4) });
    const server = await startModelServer([{ text: '{"price": 4.25}' }]);
    const args = ['run', site.origin, 'Get the price', '--schema', JSON.stringify(PRICE)];
    const { code, stdout } = await runCli([...args, ...flags(server)]);
    expect([code, JSON.parse(stdout)]).toEqual([0, { price: 4.25 }]);
    expect(await runCli(args, { env: { SITEGRAPH_MODEL: undefined } })).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/NO_MODEL.*--model/),
    });
  });

  it.each(['anthropic', 'openai', 'compatible'])('has doctor make one call of each kind to %s', async (provider) => {
    const server = await startModelServer([
      { text: 'Ready.' },
      { text: '{"sum": 5}' },
      { text: 'I cannot call tools.' },
    ]);
    const { code, stdout } = await runCli([
      'doctor',
      ...flags(server),
      '--model',
      `${provider}:some-model`,
      '--model-key',
      MODEL_KEY,
    ]);
    expect(stdout).toMatch(/ok +Model .*text.*\nok +Model .*structured output.*\nFAULT +Model .*tools/);
    expect([code, server.bodies.length]).toEqual([1, 3]);
  });
});

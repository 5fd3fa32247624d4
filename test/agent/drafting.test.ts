import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scriptedModel } from 'sitegraph/testing';
import { describe, expect, it } from 'vitest';
import { refOf } from '../support/agent-host.js';
import { errorsOf, runCli, startGateway, tempFolder } from '../support/gateway.js';
import { startModelServer } from '../support/model-server.js';
import { startSite } from '../support/site.js';

const flags = ({ url }) => ['--model', 'compatible:some-model', '--model-url', url];

describe('page.extract with no examples', () => {
  const ADJECTIVES = ['Swift', 'Quiet', 'Bold', 'Old', 'Grand', 'Tiny', 'Wild'];
  const kite = (n) => ({
    alias: `${ADJECTIVES[n % 7]} flyer K${n}`,
    span: 100 + n * 3,
    remark: n % 5 === 4 ? `Mended in year ${n}` : null,
    recall: null,
  });
  const page = ({ url }) => {
    const { alias, span, remark } = kite(Number(url.pathname.slice(1)));
    return `<html lang=en><title>Kites</title><nav><a href="/">Home</a></nav><main><div class=hero><h2>${alias}</h2></div>
      <p>Across, it measures <b class=w>${span}</b> cm.</p>${remark ? `<p class=aside>${remark}</p>` : ''}</main><footer>Open 9 to 5</footer>`;
  };
  const text = { type: 'string' };
  const schema = {
    type: 'object',
    properties: { alias: text, span: { type: 'integer' }, remark: text, recall: text },
    required: ['alias', 'span'],
  };
  const numbers = Array.from({ length: 50 }, (_, n) => n + 1);

  it.each(['in turn', 'at once'])('asks the model about at most 3 of 50 siblings that come %s', async (how) => {
    const site = await startSite({ '*': page });
    const model = scriptedModel(({ prompt }) => ({ json: kite(Number(/K(\d+)/.exec(prompt)[1])) }));
    const gateway = await startGateway({ model });
    const extract = async (n) => {
      const query = 'query ($url: URL!, $schema: JSON!) { page(url: $url) { extract(schema: $schema) { data } } }';
      return (await gateway.query(query, { url: `${site.origin}/${n}`, schema })).data.page.extract.data;
    };
    const results = how === 'at once' ? await Promise.all(numbers.map(extract)) : [];
    if (how === 'in turn') for (const n of numbers) results.push(await extract(n));
    expect(results).toEqual(numbers.map(kite));
    expect(model.requests.length).toBeLessThanOrEqual(3);
  });
});

it('drafts a source from a sentence, which then needs no model', async () => {
  const product = (name, price) =>
    `<html lang=en><title>Shop</title><main><h1>${name}</h1><p class=price>${price}</p></main>`;
  const site = await startSite({ '/delta': product('Delta', '€9.50'), '/box': product('Box kite', '€21.00') });
  const plan = {
    name: 'Kite',
    isList: false,
    fields: [
      { name: 'name', type: 'string' },
      { name: 'price', type: 'money' },
      { name: 'sku', type: 'string' },
    ],
  };
  const server = await startModelServer([
    { text: JSON.stringify(plan) },
    { text: '{"name":"Delta","price":"€9.50","sku":null}' },
  ]);
  const cwd = tempFolder();
  const added = await runCli(
    ['add', `${site.origin}/delta`, '--name', 'shop', '--describe', 'The name and price', ...flags(server)],
    { cwd },
  );
  expect(added).toMatchObject({ code: 0, stderr: expect.stringContaining('sku is left out') });
  const { stdout } = await runCli(['query', '{ shop { kite(url: "/box") { name price { amount } } } }'], { cwd });
  expect(JSON.parse(stdout).data.shop.kite).toEqual({ name: 'Box kite', price: { amount: '21.00' } });
});

it("learns a workflow from its samples, and prints the agent's steps as stages", async () => {
  const site = await startSite({
    '/': '<form action=/track><input name=code aria-label=Code><button>Track</button></form>',
    '/track': ({ url }) =>
      `<h1>Parcel</h1><dl><dt>Status</dt><dd>${url.searchParams.get('code') === 'AB12' ? 'Delivered' : 'On its way'}</dd></dl>`,
  });
  const cwd = tempFolder({
    'workflows/track.ts': `import { defineWorkflow, z } from 'sitegraph';
      export default defineWorkflow({ objective: 'Track the parcel', input: { code: z.string() }, output: { status: z.string() } });`,
    'workflows/track/inputs.yaml': `- { url: "${site.origin}/", code: AB12 }\n- { url: "${site.origin}/", code: CD34 }`,
  });
  const server = await startModelServer(({ tools, messages: [, { content: prompt }] }) => {
    if (!tools) return { text: '{"status":"Delivered"}' };
    if (prompt.includes('Parcel')) return { calls: [{ name: 'done', input: { evidence: 'Parcel' } }] };
    const fill = { name: 'fill', input: { ref: refOf({ prompt }, 'Code'), value: 'AB12' } };
    return { calls: [fill, { name: 'click', input: { ref: refOf({ prompt }, 'Track') } }] };
  });
  const learned = await runCli(['learn', 'track', ...flags(server)], { cwd });
  expect(learned).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/AB12.*by AGENT.*CD34.*by BROWSER, 0 model calls/s),
  });
  const folder = join(cwd, 'sites', readdirSync(join(cwd, 'sites'))[0]);
  expect(readFileSync(join(folder, 'track-1.stage.ts'), 'utf8')).toContain('{{input.code}}');
  const { stdout } = await runCli(
    ['query', `{ track(url: "${site.origin}/", code: "EF56") { status } }`, '--data', 'fresh'],
    { cwd },
  );
  expect(JSON.parse(stdout).data).toEqual({ track: { status: 'On its way' } });
});

it("takes samples from a site folder's own inputs.yaml, and names a fault in it", async () => {
  const { origin, requestedPaths } = await startSite({ '*': '<h1>Delivered</h1>' });
  const files = (samples) => ({
    'workflows/track.ts': `import { defineWorkflow, z } from 'sitegraph';
      export default defineWorkflow({ objective: 'Track it', input: { code: z.string() }, output: { status: z.string() } });`,
    'sites/post/source.ts': `import { defineSource, one, z } from 'sitegraph';
      export default defineSource({ name: 'post', origin: '${origin}', queries: {
        parcel: one(z.object({ status: z.string() }), { url: '/parcels/{code}', input: { code: z.string() }, read: { status: 'h1' } }) } });`,
    'sites/post/inputs.yaml': samples,
  });
  const cwd = tempFolder(files(`track:\n  - { url: "${origin}/", code: AB12 }\nparcel:\n  - code: CD34`));
  expect((await runCli(['workflow'], { cwd })).stdout).toMatch(/track +query +1 /);
  expect((await runCli(['learn', 'post'], { cwd })).stderr).toContain('parcel {"code":"CD34"}: SUCCEEDED');
  expect(requestedPaths()).toContain('/parcels/CD34');
  const mistyped = await runCli(['learn', 'post'], { cwd: tempFolder(files('parcle: []')) });
  expect(mistyped.stderr).toMatch(/inputs.yaml.*"parcle" is no operation/);
});

it('generates an adapter from traffic without its secrets, which is inert until approved', async () => {
  const site = await startSite({
    '/': {
      headers: { 'set-cookie': 'sid=cookie-7788990011' },
      body: `<h1>Kites</h1><script>fetch('/api/kites?size=2&api_key=key-1122', { headers: { 'x-token': 'header-3344' } })</script>`,
    },
    '/api/kites': ({ url }) => ({
      json: { items: [{ name: 'Delta', size: url.searchParams.get('size') }], refreshToken: 'reply-5566' },
    }),
  });
  const code = "async ({ size }) => (await (await fetch('/api/kites?size=' + encodeURIComponent(size))).json()).items";
  const model = scriptedModel([
    { json: { description: 'Kites', code: 'async () => {]' } },
    { json: { description: 'Kites by size', code } },
  ]);
  const gateway = await startGateway({ model });
  const generated = await gateway.query(
    `mutation { generateAdapter(url: "${site.origin}/", name: "kites", description: "List kites") { hash approved } }`,
  );
  const { hash, approved } = generated.data.generateAdapter;
  expect(model.requests[0].prompt).toContain('/api/kites?size=2');
  expect(model.requests[1].prompt).toContain('does not parse');
  expect(JSON.stringify(model.requests)).not.toMatch(/cookie-7788|key-1122|header-3344|reply-5566/);

  const named = `origin: "${site.origin}", name: "kites"`;
  const call = () => gateway.query(`mutation { callAdapter(${named}, args: { size: 9 }) }`);
  expect([approved, errorsOf(await call())]).toEqual([false, ['FORBIDDEN callAdapter']]);
  await gateway.query(`mutation { approveAdapter(${named}, hash: "${hash}") { approved } }`);
  expect((await call()).data.callAdapter).toEqual([{ name: 'Delta', size: '9' }]);
});

describe('a token that the site echoes', () => {
  const TOKEN = 'blue-heron-at-dawn';
  const routes = {
    '/': `<h1>Kites</h1><p id=who></p><script>fetch('/api/me', { headers: { authorization: 'Bearer ' + atob('${btoa(TOKEN)}') } })
      .then((reply) => reply.json()).then(({ note }) => { who.textContent = note })</script>`,
    '/api/me': ({ headers }) =>
      headers.authorization === `Bearer ${TOKEN}`
        ? { json: { name: 'Ada', note: `You sent ${TOKEN}` } }
        : { status: 401 },
  };

  it('is kept from the model that writes an adapter, and given to the adapter', async () => {
    const { origin } = await startSite(routes);
    const code = "async (_, { headers }) => (await (await fetch('/api/me', { headers })).json()).name";
    const model = scriptedModel([{ json: { description: 'Who I am', code } }]);
    const gateway = await startGateway({ model });
    const { data } = await gateway.query(
      `mutation { generateAdapter(url: "${origin}/", name: "me", description: "Who am I") { hash } }`,
    );
    expect(model.requests[0].prompt).toContain('You sent');
    expect(JSON.stringify(model.requests)).not.toContain(TOKEN);
    const named = `origin: "${origin}", name: "me"`;
    await gateway.query(`mutation { approveAdapter(${named}, hash: "${data.generateAdapter.hash}") { approved } }`);
    expect((await gateway.query(`mutation { callAdapter(${named}) }`)).data.callAdapter).toBe('Ada');
  });

  it('is kept from an agent, whose visit teaches the token and the endpoint', async () => {
    const { origin } = await startSite(routes);
    const model = scriptedModel([{ tool: 'done', input: { evidence: 'Kites' } }]);
    const gateway = await startGateway({ model });
    await gateway.services.runs.submit({ url: origin, objective: 'Look at the kites' });
    expect(model.requests[0].prompt).toContain('You sent {{token:authorization}}');
    const { data } = await gateway.query(`{ knowledge(origin: "${origin}") { tokenNames endpoints { url seen } } }`);
    expect(data.knowledge).toEqual({
      tokenNames: ['authorization'],
      endpoints: [{ url: `${origin}/api/me`, seen: 1 }],
    });
  });
});

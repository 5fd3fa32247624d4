import { describe, expect, it } from 'vitest';
import { errorsOf } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { project, sees, source, stage } from './support.js';

const FORM = '<form method="post" action="/quote"><label>City <input name="city"></label><button>Quote</button></form>';
const QUOTE = `queries: { quote: one(z.object({ price: money(), note: z.string().optional() }), {
  url: '/', input: { city: z.string() }, read: { price: '.price' } }) }`;
const ASK = stage(`title: 'Ask', for: 'quote', ${sees('form')},
  async run({ page, inputs }) { await page.getByLabel('City').fill(inputs.city); await page.click('button'); }`);
const QUERY = '{ shop { quote(city: "Oslo") { price { amount } note } } }';

const quoteSite = (home = `${FORM}<p class="price">€1.00</p>`) =>
  startSite({
    '/': home,
    '/quote': ({ body }) => `${FORM}<p class="price">€${body === 'city=Oslo' ? '42.50' : '0.00'}</p>`,
  });

describe('a read by stages', () => {
  it('gives the value of the page that they lead to, and not that of the first', async () => {
    const site = await quoteSite();
    const { query } = await project({
      'sites/shop/source.ts': source(site.origin, QUOTE),
      'sites/shop/ask.stage.ts': ASK,
    });
    const { data, errors } = await query(QUERY);
    expect(errors).toBeUndefined();
    expect(data.shop.quote).toEqual({ price: { amount: '42.50' }, note: null });
    expect(site.hits('/quote')).toBe(1);
  });

  it('declines the cookie banner first, and leaves another "Decline" alone', async () => {
    const site =
      await quoteSite(`${FORM}<main><p>An invitation</p><button type="button" onclick="fetch('/wrong')">Decline</button></main>
      <div style="position: fixed; inset: 0; background: white">We use cookies.
        <a href="/accept">Accept all</a> <a href="#" onclick="this.parentNode.remove()">Reject all</a></div>`);
    const { query } = await project({
      'sites/shop/source.ts': source(site.origin, QUOTE),
      'sites/shop/ask.stage.ts': ASK.replace("'button'", "'form button'"),
    });
    expect((await query(QUERY)).data.shop.quote.price.amount).toBe('42.50');
    expect([site.hits('/accept'), site.hits('/wrong')]).toEqual([0, 0]);
  });

  it("gathers a list over several pages from the page's own replies", async () => {
    const site = await startSite({
      '/': `<button onclick="load()">Next</button><p></p><script>let n = 0;
        const load = () => fetch('/api?page=' + ++n).then(() => { document.querySelector('p').textContent = 'Page ' + n }); load()</script>`,
      '/api': ({ url }) => ({ json: [{ name: `Item ${url.searchParams.get('page')}` }] }),
    });
    const { query } = await project({
      'sites/shop/source.ts': source(
        site.origin,
        "queries: { items: list(z.object({ name: z.string() }), { url: '/', objective: 'All items' }) }",
      ),
      'sites/shop/page.stage.ts':
        stage(`title: 'Page', ${sees('button')}, async run({ page, outputs, networkResources }) {
        (outputs.items ??= []).push(...JSON.parse(networkResources.at(-1).responseBody));
        if (networkResources.length < 3) await page.click('button'); }`),
    });
    const { data } = await query('{ shop { items { nodes { name } end } } }');
    expect(data.shop.items).toEqual({ nodes: [1, 2, 3].map((n) => ({ name: `Item ${n}` })), end: 'EXHAUSTED' });
  });

  it("follows a list's links within the session that the stages made", async () => {
    const site = await startSite({
      '/': '<a href="/open">Open</a>',
      '/open': { status: 302, headers: { location: '/rows?n=1', 'set-cookie': 'open=1' } },
      '/rows': ({ url, headers }) =>
        headers.cookie
          ? `<li>Row ${url.search.at(-1)}</li>${url.search === '?n=1' ? '<a rel="next" href="?n=2">Next</a>' : ''}`
          : { status: 500 },
    });
    const { query } = await project({
      'sites/shop/source.ts': source(
        site.origin,
        `queries: { rows: list(z.object({ name: z.string() }), { url: '/', rows: 'li', read: { name: {} }, next: 'a[rel=next]' }) }`,
      ),
      'sites/shop/open.stage.ts': stage(
        "title: 'Open', for: ['rows'], match: { url: '/' }, steps: [{ do: 'click', target: { text: 'Open' } }]",
      ),
    });
    expect((await query('{ shop { rows { nodes { name } } } }')).data.shop.rows.nodes).toEqual([
      { name: 'Row 1' },
      { name: 'Row 2' },
    ]);
  });
});

describe('a plain read', () => {
  const TITLE = "queries: { home: one(z.object({ title: z.string() }), { url: '/', read: { title: 'h1' } }) }";
  const GATE = '<form method="post" action="/in"><button>I am of age</button></form>';
  const PASS = stage(`title: 'Pass', ${sees('form')}, run: ({ page }) => page.click('button')`);

  it('gets past a gate by a stage that serves every operation', async () => {
    const site = await startSite({ '/': GATE, '/in': '<h1>Wines</h1>' });
    const { query } = await project({
      'sites/shop/source.ts': source(site.origin, TITLE),
      'sites/shop/pass.stage.ts': PASS,
    });
    expect((await query('{ shop { home { title } } }')).data.shop.home.title).toBe('Wines');
  });

  it("never runs a stage that could be one of the source's actions", async () => {
    const site = await startSite({ '/': GATE, '/in': '<h1>Ordered</h1>' });
    const withAction = `${TITLE}, mutations: { order: action({ url: '/' }) }`;
    const { query } = await project({
      'sites/shop/source.ts': source(site.origin, withAction),
      'sites/shop/pass.stage.ts': PASS,
    });
    expect(errorsOf(await query('{ shop { home { title } } }'))).toEqual(['DRIFT shop.home.title']);
    expect(site.hits('/in')).toBe(0);
  });
});

describe('stages that cannot finish', () => {
  const idle = (title: string) => stage(`title: '${title}', for: 'quote', ${sees('form')}, run() {}`);

  it.each([
    [
      'none matches',
      { a: stage(`title: 'A', for: 'quote', ${sees('table')}, run() {}`) },
      'NO_STAGE',
      /No stage matches/,
    ],
    ['two match', { a: idle('A'), b: idle('B') }, 'MANY_STAGES', /"A" \(shop\/a.stage.ts\), "B" \(shop\/b.stage.ts\)/],
    ['one changes nothing', { a: idle('A') }, 'NO_STAGE', /"A" .* makes no progress/],
    [
      'one throws',
      { a: idle('A').replace('run() {}', "run() { throw new Error('No such city') }") },
      'DRIFT',
      /shop\/a.stage.ts failed: No such city/,
    ],
  ])('fail when %s, and the run keeps the page', async (_, stages, code, message) => {
    const site = await startSite({ '/': `${FORM}<input type="hidden" name="csrf" value="planted-token">` });
    const files = Object.entries(stages).map(([name, text]) => [`sites/shop/${name}.stage.ts`, text]);
    const { query } = await project({
      'sites/shop/source.ts': source(site.origin, QUOTE),
      ...Object.fromEntries(files),
    });
    const result = await query(QUERY);
    expect(result.errors).toMatchObject([{ message: expect.stringMatching(message), extensions: { code } }]);
    const { snapshot } = (await query('{ runs { nodes { snapshot { html screenshot } } } }')).data.runs.nodes[0];
    expect(snapshot.html).toContain('name="city"');
    expect(snapshot.html).not.toContain('planted-token');
    expect(snapshot.screenshot).toMatch(/^data:image\/jpeg;base64,\/9j\//);
  });

  it("keep neither the profile's secret nor a cookie that the page was just given", async () => {
    const site = await startSite({
      '/': {
        headers: { 'set-cookie': 'sid=planted-cookie-0123456789' },
        body: `${FORM}<p>planted-pin</p><script>document.write(document.cookie)</script>`,
      },
    });
    const { query, gateway } = await project({
      'sites/shop/source.ts': source(site.origin, QUOTE),
      'sites/shop/a.stage.ts': stage(
        "title: 'A', for: ['quote'], match: {}, steps: [{ do: 'fill', target: { label: 'City' }, value: '{{secret.pin}}' }]",
      ),
    });
    await gateway.services.profiles.save({ id: 'me', origin: site.origin, secrets: { pin: 'planted-pin' } });
    expect(errorsOf(await query(QUERY.replace('shop', 'shop(profile: "me")')))).toEqual(['NO_STAGE shop.quote']);
    const { snapshot } = (await query('{ runs { nodes { snapshot { html screenshot } } } }')).data.runs.nodes[0];
    expect(snapshot.html).toContain('sid=');
    expect(snapshot.html).not.toContain('planted');
  });

  it('are reported at the start when one is broken, or is for an operation that there is not', async () => {
    const { gateway } = await project({
      'sites/shop/source.ts': source('http://127.0.0.1:9', QUOTE),
      'sites/shop/ask.stage.ts': stage("title: 'Ask', for: ['quote', 'qoute'], match: () => true, run() {}"),
      'sites/other-example/bad.stage.ts': stage("title: 'Bad', match: () => true"),
    });
    expect(gateway.services.catalog.problems.map(({ file, message }) => `${file}: ${message}`)).toEqual([
      expect.stringMatching(/other-example\/bad.stage.ts cannot be loaded/),
      expect.stringMatching(/shop\/ask.stage.ts: It is for "qoute".*Choose from quote/),
    ]);
  });

  it("name a file that is broken, and never use another site's", async () => {
    const site = await quoteSite();
    const { query } = await project({
      'sites/shop/source.ts': source(site.origin, QUOTE),
      'sites/shop/bad.stage.ts': stage("title: 'Bad', match: () => true"),
      'sites/other-example/ask.stage.ts': ASK,
    });
    expect((await query(QUERY)).errors?.[0]?.message).toMatch(
      /shop\/bad.stage.ts cannot be loaded.*run: must be a function/,
    );
    expect(site.hits('/quote')).toBe(0);
  });
});

it('a stage can ask a person, and goes on with the answer', async () => {
  const site = await quoteSite();
  const { gateway } = await project({
    'sites/shop/source.ts': source(site.origin, QUOTE),
    'sites/shop/ask.stage.ts': ASK.replace('{ page, inputs }', '{ page, ask }').replace(
      'inputs.city',
      "await ask('Which city?')",
    ),
  });
  const { runs } = gateway.services;
  const { id } = await runs.start({ source: 'shop', operation: 'quote', input: { city: '' } });
  for await (const event of await runs.follow(id, 0)) {
    if (event.type === 'InteractionRequired') await runs.answer(id, event.interactionId, 'Oslo');
  }
  expect((await runs.get(id))?.output).toMatchObject({ price: { amount: '42.50' } });
});

it("every click and fill counts for its selector's health, and one that keeps failing is warned of", async () => {
  const site = await quoteSite();
  const tryClose = "await page.click('.close', { timeout: 1 }).catch(() => {}); await page.getByLabel";
  const { query, gateway } = await project({
    'sites/shop/source.ts': source(site.origin, QUOTE),
    'sites/shop/ask.stage.ts': ASK.replace('await page.getByLabel', `for (let n = 0; n < 5; n++) ${tryClose}`),
  });
  expect((await query(QUERY)).extensions.warnings).toMatchObject([{ code: 'FRAGILE_SELECTOR' }]);
  expect(await gateway.deps.knowledge.health.list({ origin: site.origin })).toEqual(
    expect.arrayContaining([
      { action: 'click', selector: '.close', successes: 0, failures: 5, fragile: true },
      { action: 'click', selector: 'button', successes: 1, failures: 0, fragile: false },
      { action: 'fill', selector: "getByLabel('City')", successes: 1, failures: 0, fragile: false },
    ]),
  );
});

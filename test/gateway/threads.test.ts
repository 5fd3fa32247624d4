import { action, defineSource, entity, list, one, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { htmlSnapshot } from '../../src/contracts/snapshot.js';
import { induceList } from '../../src/engine/induce/list/induce-list.js';
import { sampleOf } from '../../src/engine/induce/list/sample.js';
import { learnedRecord, WORK } from '../../src/engine/induce/threaded.js';
import { all, documentOf } from '../../src/engine/page/dom.js';
import { textOf } from '../../src/engine/page/text.js';
import { findRows } from '../../src/engine/read/list/read-list.js';
import { project, sees, source, stage } from '../stages/support.js';
import { errorsOf, startGateway } from '../support/gateway.js';
import { countParsed, FILLER } from '../support/heavy.js';
import { startSite } from '../support/site.js';

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join('');

async function start(routes, queries) {
  const site = await startSite(routes);
  const gateway = await startGateway({
    sources: [defineSource({ name: 'site', origin: site.origin, robots: false, queries })],
  });
  return {
    site,
    gateway,
    ask: (selection) => gateway.query(`{ site(policy: { maxAgeSeconds: 0, maxTier: HTML }) { ${selection} } }`),
  };
}

describe('a heavy page', () => {
  const PADDING = `<wbr title="${' '.repeat(1_000_000)}">`;
  const table = (...facts) =>
    `<h1>Kite</h1><table>${facts.map(([label, value]) => `<tr><th>${label}<td>${value}`).join('')}</table>`;
  const page = (...facts) => table(...facts) + FILLER;
  /** Heavy to learn, and quicker at it. */
  const long = (...facts) => table(...facts) + PADDING + PADDING;

  it('is read, checked and remembered with no tree in this thread, and a value that has moved is found again', async () => {
    const fields = { id: z.string(), colour: z.string() };
    const Item = entity('Item', { key: 'id', url: '/{id}', fields, read: { colour: 'tr:first-child td' } });
    const { site, ask } = await start({ '*': page(['Colour', 'Red'], ['Wood', 'Oak']) }, { item: one(Item) });
    const parsed = countParsed();
    for (const id of ['a', 'a'])
      expect((await ask(`item(id: "${id}") { colour }`)).data.site.item).toEqual({ colour: 'Red' });
    expect(parsed.count).toBe(0);

    site.routes['*'] = page(['Wood', 'Oak'], ['Colour', 'Red']);
    expect([(await ask('item(id: "a") { colour }')).data.site.item.colour, parsed.count]).toEqual(['Red', 0]);
  });

  it('gives the rows of a list, and says that its selector misses some', async () => {
    const row = (kind, n) =>
      `<li class="item ${kind}"><a href="/toys/${n}">Toy ${n}</a> <span class="price">€${n}</span></li>`;
    const html = `<ul>${times(8, (n) => row('plain', n))}${row('sale', 8)}</ul>`;
    const toys = list(z.object({ name: z.string() }), { url: '/toys', rows: '.plain', read: { name: 'a' } });
    const { site, ask } = await start({ '/toys': html }, { toys });
    const read = async () => {
      const { data, extensions } = await ask('toys { nodes { name } }');
      return [data, extensions.warnings];
    };
    const light = await read();
    site.routes['/toys'] = html + FILLER;
    const parsed = countParsed();
    expect([await read(), parsed.count]).toEqual([light, 0]);
    expect(light[1]).toMatchObject([{ code: 'TRUNCATED' }]);
  });

  it('is learned with its paging, and repaired after a redesign, with no tree in this thread', async () => {
    const pageOf = (from, row, more = '') =>
      `<main>${times(5, (n) => row(`Toy ${from + n}`, `C${(from + n) * 7}`))}</main>${more}${PADDING}${PADDING}`;
    const routesOf = (row) => ({
      '/toys': pageOf(0, row, '<a rel="next" href="?page=2">Next</a>'),
      '/toys?page=2': pageOf(5, row),
    });
    const toys = list(z.object({ name: z.string(), code: z.string() }), {
      url: '/toys',
      examples: [{ items: [1, 3].map((n) => ({ name: `Toy ${n}`, code: `C${n * 7}` })) }],
    });
    const { site, ask } = await start(
      routesOf((name, code) => `<div class="toy"><h2>${name}</h2><b>${code}</b></div>`),
      { toys },
    );
    const read = async () => {
      const { data, errors } = await ask('toys { nodes { name code } }');
      return [errors ?? data.site.toys.nodes, parsed.count];
    };
    const [truth, parsed] = [
      Array.from({ length: 10 }, (_, n) => ({ name: `Toy ${n}`, code: `C${n * 7}` })),
      countParsed(),
    ];
    expect(await read()).toEqual([truth, 0]);
    Object.assign(
      site.routes,
      routesOf((name, code) => `<article><p class="code">${code}</p><p class="name">${name}</p></article>`),
    );
    expect(await read()).toEqual([truth, 0]);
  });

  it('is read in the browser, and by extract, with no tree in this thread', async () => {
    const script = '<script>document.head.prepend(document.createElement("div")); document.title = "Kite"</script>';
    const site = await startSite({ '/a': `<title></title>${page(['Colour', 'Red'])}${script}` });
    const fields = { id: z.string(), title: z.string() };
    const Item = entity('Item', { key: 'id', url: '/{id}', fields, render: true, read: { title: 'head > title' } });
    const gateway = await startGateway({
      sources: [defineSource({ name: 'site', origin: site.origin, queries: { item: one(Item) } })],
    });
    const parsed = countParsed();
    const schema = '{ type: "object", properties: { colour: { type: "string" } } }';
    const { data, errors } = await gateway.query(
      `{ site { item(id: "a") { title } } page(url: "${site.origin}/a") { extract(schema: ${schema}) { data } } }`,
    );
    expect([errors ?? data, parsed.count]).toEqual([
      { site: { item: { title: 'Kite' } }, page: { extract: { data: { colour: 'Red' } } } },
      0,
    ]);
  });

  it('is previewed, drafted from and tried as a draft with no tree in this thread', async () => {
    const { origin } = await startSite({
      '*': `${long(['Colour', 'Red'], ['Wood', 'Oak'])}<form><input name="q"></form>`,
    });
    const [gateway, url] = [await startGateway(), `${origin}/toys/1`];
    const pages = [{ id: url, url, shape: 'RECORD', items: [{ id: 'a', values: { '+a': 'Red' } }] }];
    const parsed = countParsed();
    const { data, errors } = await gateway.query(
      `query ($url: URL!, $draft: JSON!) {
        page(url: $url) { preview { html } }
        draftSource(url: $url, examples: [{ field: "wood", value: "Oak" }]) { source }
        draftPage(draft: $draft, url: $url) { shape forms { controls { control } } }
        draftGuesses(draft: $draft, url: $url, shape: RECORD) { items }
        tryDraft(draft: $draft) { pages { rows { cells { value } } } } }`,
      { url, draft: { origin, fields: [{ id: '+a', name: 'colour' }], pages } },
    );
    expect([errors ?? data, parsed.count]).toMatchObject([
      {
        page: { preview: { html: expect.stringContaining('<td>Red</td>') } },
        draftSource: { source: expect.stringContaining("wood: 'Oak'") },
        draftPage: { shape: 'RECORD', forms: [{ controls: [{ control: 'q' }] }] },
        draftGuesses: { items: [{ colour: 'Red' }] },
        tryDraft: { pages: [{ rows: [{ cells: [{ value: 'Red' }] }] }] },
      },
      0,
    ]);
  });

  it('is corrected, or shows that a correction is not on it, with no tree in this thread', async () => {
    const fields = { id: z.string(), colour: z.string() };
    const Item = entity('Item', {
      key: 'id',
      url: '/{id}',
      fields,
      examples: [{ id: 'a', colour: 'Red' }],
    });
    const routes = { '/a': long(['Paint', 'Red'], ['Wood', 'Red']), '/b': long(['Paint', 'Blue'], ['Wood', 'Oak']) };
    const { site, gateway, ask } = await start(routes, { item: one(Item) });
    const correct = (colour) =>
      gateway.query(
        `mutation { correct(source: "site", operation: "item", url: "${site.origin}/b", data: { colour: "${colour}" }) { id } }`,
      );
    const parsed = countParsed();
    expect((await correct('Mauve')).errors[0].message).toMatch(/Mauve.* is not on /);
    expect(errorsOf(await correct('Oak'))).toEqual([]);
    expect([(await ask('item(id: "b") { colour }')).data.site.item, parsed.count]).toEqual([{ colour: 'Oak' }, 0]);
  });

  it.each([
    ['over HTTP', '<button>Send</button>'],
    ['in the browser', '<button type="button" onclick="form.submit()">Send</button>'],
  ])('has its form sent %s, to search and to write, with no tree in this thread', async (_, button) => {
    const form = `<form method="post" action="/sent"><input name="q">${button}</form>${page()}`;
    const sent = ({ body }) => `<p class="notice">Saved ${new URLSearchParams(body).get('q')}</p>${page()}`;
    const { origin } = await startSite({ '/form': form, '/sent': sent });
    const both = { url: '/form', input: { word: z.string() }, form: { fill: { q: '{word}' }, submit: 'Send' } };
    const queries = {
      search: list(z.object({ note: z.string() }), { ...both, rows: 'body', read: { note: '.notice' } }),
    };
    const mutations = { save: action({ ...both, output: { note: z.string() }, read: { note: '.notice' } }) };
    const gateway = await startGateway({ sources: [defineSource({ name: 'site', origin, queries, mutations })] });
    const parsed = countParsed();
    const found = await gateway.query('{ site { search(word: "oak") { nodes { note } } } }');
    const saved = await gateway.query('mutation { siteSave(word: "elm") { note } }');
    expect([found.errors ?? found.data, saved.errors ?? saved.data, parsed.count]).toEqual([
      { site: { search: { nodes: [{ note: 'Saved oak' }] } } },
      { siteSave: { note: 'Saved elm' } },
      0,
    ]);
  });

  it('is reached and read by a stage with no tree in this thread', async () => {
    const { origin } = await startSite({ '/': `<a href="/kite">Open</a>${page()}`, '/kite': page(['Colour', 'Red']) });
    const { query } = await project({
      'sites/shop/source.ts': source(origin, "queries: { toy: one(z.object({ colour: z.string() }), { url: '/' }) }"),
      'sites/shop/open.stage.ts': stage(`title: 'Open', for: 'toy', ${sees('a')},
        async run(ctx) { await ctx.page.click('a'); await ctx.read({ colour: 'td' }); }`),
    });
    const parsed = countParsed();
    const { data, errors } = await query('{ shop { toy { colour } } }');
    expect([errors ?? data, parsed.count]).toEqual([{ shop: { toy: { colour: 'Red' } } }, 0]);
  });

  it('teaches the same rules in a thread as here', async () => {
    const [one, two] = ['Kite', 'Loom'].map((name) =>
      htmlSnapshot(`http://a.test/${name}`, `<h1>${name}</h1>${FILLER.slice(0, 42_000)}`),
    );
    const induction = {
      fields: [{ name: 'name', type: { kind: 'string' }, optional: false }],
      examples: [{ scope: { snapshot: one }, values: { name: 'Kite' } }],
    };
    const [samples, parsed] = [[{ snapshot: two }], countParsed()];
    const learned = await learnedRecord(induction, samples);
    expect([parsed.count, learned.unseen[0] === samples[0]]).toEqual([0, true]);
    expect(learned.rules).toEqual(WORK.record([], induction, samples).rules);
  });
});

describe('a long list', () => {
  const name = (n) => `${['Oak', 'Elm', 'Ash'][n % 3]} toy ${n}`;
  const fields = ['name', 'code'].map((name) => ({ name, type: { kind: 'string' }, optional: false }));
  const records = [777, 1234].map((n) => ({ name: name(n), code: `C${n * 7}` }));
  const SHAPES = {
    table: `<table><tr><th>Name<th>Code${times(3000, (n) => `<tr${n === 2001 ? ' class=sale' : ''}><td>${name(n)}<td>C${n * 7}`)}</table>`,
    'list of terms': `<dl>${times(3000, (n) => `<dt>${name(n)}<dd>C${n * 7}`)}</dl>`,
  };

  it.each(Object.keys(SHAPES))('is learned from a sample of its rows, as a %s', (shape) => {
    const snapshot = htmlSnapshot('http://a.test/', SHAPES[shape]);
    const text = textOf(documentOf(sampleOf(snapshot, records)));
    const pairs = [...text.matchAll(/toy (\d+)\s+C(\d+)/g)].map(([, n, code]) => [Number(n), code / 7]);
    expect([pairs.length < 500, pairs.filter(([n, other]) => n !== other)]).toEqual([true, []]);
    expect(pairs.map(([n]) => n)).toEqual(expect.arrayContaining([0, 777, 1234, 2999]));

    const { rule, problems } = induceList({ fields, examples: [{ snapshot, records }] });
    expect([problems, findRows(rule.rows, snapshot).count]).toEqual([[], 3000]);
  });

  it('keeps a row of each make in its sample', () => {
    expect(all(documentOf(sampleOf(htmlSnapshot('http://a.test/', SHAPES.table), [])), '.sale')).toHaveLength(1);
  });

  it('gives all of its rows to the query that learns it', async () => {
    const toys = list(z.object({ name: z.string(), code: z.string() }), {
      url: '/toys',
      examples: [{ items: records }],
    });
    const { ask } = await start({ '/toys': SHAPES.table }, { toys });
    const result = await ask('toys(first: 1000) { nodes { name code } }');
    expect(errorsOf(result)).toEqual([]);
    expect(result.data.site.toys.nodes).toEqual(
      Array.from({ length: 1000 }, (_, n) => ({ name: name(n), code: `C${n * 7}` })),
    );
  });
});

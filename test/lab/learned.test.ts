import { defineSource, list, z } from 'sitegraph';
import { expect, it } from 'vitest';
import { startGateway } from '../support/gateway.js';
import { sitelab, truthOf } from './support/lab.js';
import { learnedGitea, learnedWordpress, tally } from './support/learned-sources.js';
import { holdTheme } from './support/theme.js';
import { startWordpressProxy, THEMES } from './support/wordpress-proxy.js';

holdTheme();

async function expectAllRight(learned, field: string) {
  const { source, selection } = learned;
  const gateway = await startGateway({ sources: [source] });
  const provenance = '_provenance(fields: ["title", "author"]) { tier }';
  const { data, errors, extensions } = await gateway.query(
    `{ site: ${source.name} { list: ${field}(first: 200) { end nodes { ${selection} ${provenance} } } } }`,
  );
  const { nodes, end } = data.site.list;
  const { right, refused, wrong, total } = tally(nodes, errors, learned);
  console.info(`${source.name}: ${right} of ${total} right, ${refused.length} refused, ${wrong.length} wrong`);

  expect([nodes.length, end]).toEqual([87, 'EXHAUSTED']);
  expect(wrong.length / total, wrong.join('\n')).toBeLessThanOrEqual(0.005);
  expect(right / total, [...new Set(errors?.map(({ message }) => message))].join('\n')).toBeGreaterThanOrEqual(0.99);
  expect(new Set(nodes.flatMap((node) => node._provenance.map(({ tier }) => tier)))).toEqual(new Set(['HTML']));
  expect(extensions.cost.browserPages).toBe(0);
}

it("learns Gitea's issues from two pages and two rows", async () => {
  await expectAllRight(learnedGitea(await truthOf('gitea')), 'issues');
});

it.each(THEMES)("learns WordPress's posts in the theme %s, with no API or feed", async (theme) => {
  await sitelab('up', 'wordpress');
  await sitelab('theme', 'wordpress', theme);
  const truth = await truthOf('wordpress');
  const proxy = await startWordpressProxy(truth.base);
  await expectAllRight(learnedWordpress(truth, proxy.origin), 'posts');
});

it("learns searx's results, and turns its pages by its form", async () => {
  const { base, records } = await truthOf('searx');
  const Hit = z.object({ title: z.string(), url: z.url() });
  const first = await (await fetch(`${base}/search?q=%25&format=json`)).json();
  const items = first.results.slice(0, 2).map(({ title, url }) => ({ title, url }));
  const search = list(Hit, {
    url: '/search?q={text}',
    input: { text: z.string() },
    examples: [{ input: { text: '%' }, items }],
  });
  const gateway = await startGateway({
    sources: [defineSource({ name: 'searx', origin: base, robots: false, queries: { search } })],
  });
  const { data, errors } = await gateway.query(`{ searx {
    all: search(text: "%", first: 200) { nodes { title url } }
    none: search(text: "zzzqqq") { nodes { title } }
  } }`);

  expect(errors).toBeUndefined();
  expect(data.searx.all.nodes.map(({ url }) => url).sort()).toEqual(records.map(({ url }) => url).sort());
  expect(data.searx.none.nodes).toEqual([]);
});

it("learns the rows of Python's module index, without its headings", async () => {
  const { base, records } = await truthOf('pydocs');
  const modules = list(z.object({ name: z.string() }), {
    url: '/py-modindex.html',
    examples: [{ items: [{ name: 'abc' }, { name: 'aifc' }] }],
  });
  const gateway = await startGateway({ sources: [defineSource({ name: 'docs', origin: base, queries: { modules } })] });
  const { data, errors } = await gateway.query('{ docs { modules(first: 1000) { nodes { name } } } }');
  const names = data.docs.modules.nodes.map(({ name }) => name);

  expect(errors).toBeUndefined();
  expect(names).toEqual(expect.arrayContaining(records.map(({ name }) => name)));
  // The index also has a row for each package that only groups modules.
  expect(names.filter((name) => !records.some((record) => `${record.name}.`.startsWith(`${name}.`)))).toEqual([]);
});

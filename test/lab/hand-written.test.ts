import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { serveGateway } from '../support/gateway.js';
import { sitelab, truthOf } from './support/lab.js';
import { holdTheme } from './support/theme.js';

holdTheme();

const sites = join(import.meta.dirname, 'sites');
const by = (name) => (a, b) => (a[name] < b[name] ? -1 : 1);
const tiersOf = (nodes) => [...new Set(nodes.flatMap((node) => node._provenance.map(({ tier }) => tier)))];

it("reads all of Gitea's issues from its static pages", async () => {
  const { base, records } = await truthOf('gitea');
  const { query } = await serveGateway({ sites, origin: { gitea: base } });
  const fields = 'number title body state author authorName labels assignee milestone created due';
  const { data, errors, extensions } = await query(`{ gitea { issues(first: 200) { end nodes { ${fields} } } } }`);

  expect(errors).toBeUndefined();
  expect(data.gitea.issues.end).toBe('EXHAUSTED');
  expect(records).toHaveLength(87);
  expect(data.gitea.issues.nodes.sort(by('number'))).toEqual(
    records
      .map(({ path: _, due, labels, ...issue }) => ({
        ...issue,
        labels: labels.sort(),
        due: due?.slice(0, 10) ?? null,
      }))
      .sort(by('number')),
  );
  expect(extensions.cost).toMatchObject({ fetches: 5 + 87, browserPages: 0 });
});

it('reads the same WordPress posts from its API and, when that fails, from its pages', async () => {
  await sitelab('up', 'wordpress');
  await sitelab('theme', 'wordpress', 'twentytwentyone');
  const { base, records } = await truthOf('wordpress');
  const expected = records.sort(by('id')).map(({ id, shown, author, category, tags, price, stock, date, note }) => {
    const money = price === null ? null : { amount: price.toFixed(2), currency: 'EUR' };
    return { id, ...shown, author: author.name, category, tags: tags.sort(), price: money, stock, date, note };
  });
  const proxy = await failingProxy(base);
  const { query } = await serveGateway({ sites, origin: { wordpress: proxy.origin } });
  const document = `{ wordpress(policy: { maxAgeSeconds: 0 }) { posts(first: 200) { nodes {
    id title summary author category tags price { amount currency } stock date note _provenance(fields: ["title", "price"]) { tier }
  } } } }`;

  for (const tier of ['API', 'HTML']) {
    proxy.apiIsDown = tier === 'HTML';
    const { data, errors } = await query(document);
    const { nodes } = data.wordpress.posts;
    expect(errors).toBeUndefined();
    expect(tiersOf(nodes)).toEqual([tier]);
    expect(nodes.map(({ _provenance, ...post }) => post).sort(by('id'))).toEqual(expected);
  }
  expect(expected).toHaveLength(87);
});

it("reads all of Verdaccio's packages by scrolling its rendered list", async () => {
  const { base, records } = await truthOf('verdaccio');
  const { query } = await serveGateway({ sites, origin: { verdaccio: base } });
  const fields = 'name version description author keywords license _provenance(fields: ["name"]) { tier }';
  const { data, errors } = await query(`{ verdaccio { packages(first: 200) { end nodes { ${fields} } } } }`);
  const { nodes, end } = data.verdaccio.packages;

  expect(errors).toBeUndefined();
  expect([end, ...tiersOf(nodes)]).toEqual(['EXHAUSTED', 'BROWSER']);
  expect(records).toHaveLength(87);
  expect(nodes.map(({ _provenance, keywords, ...rest }) => ({ ...rest, keywords: keywords.sort() }))).toEqual(
    records
      .map(({ path: _, readme: __, published: ___, keywords, ...rest }) => ({ ...rest, keywords: keywords.sort() }))
      .sort(by('name')),
  );
});

/** The site under another address, with an API that can be made to answer 500. */
async function failingProxy(base) {
  const state = { origin: '', apiIsDown: false };
  const server = createServer((incoming, response) => {
    if (state.apiIsDown && incoming.url?.startsWith('/wp-json')) return void response.writeHead(500).end();
    request(base + incoming.url, async (reply) => {
      const text = Buffer.concat(await reply.toArray()).toString();
      const { 'content-length': _, ...headers } = reply.headers;
      response
        .writeHead(reply.statusCode ?? 502, headers)
        .end(text.replaceAll(new URL(base).host, new URL(state.origin).host));
    }).end();
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  state.origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return state;
}

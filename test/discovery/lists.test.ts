import { defineSource, entity, list, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { startGateway } from '../support/gateway.js';
import { askerOf, handWritten, shell, startApp } from './app.js';

/** `load(at)` gives `{ toys, next }`, and a button loads more for as long as there is a `next`. */
const withButton = (load: string) =>
  shell(`app.innerHTML = '<ul></ul><button>Load more</button>';
    let at;
    const more = async () => {
      const { toys, next } = await (${load})(at);
      app.querySelector('ul').insertAdjacentHTML('beforeend', rows(toys));
      at = next;
      if (!next) app.querySelector('button').remove();
    };
    app.querySelector('button').onclick = more;
    await more();`);

async function open(page: string, api, listed?: object) {
  const app = await startApp();
  Object.assign(app, { page, api: (visit) => ({ json: api(app.toys, visit) }) });
  const gateway = await startGateway({ sources: [handWritten(app.site.origin, listed)] });
  return { app, titles: app.toys.map(({ title }) => title), ...askerOf(gateway) };
}

describe("a list's API", () => {
  it.each([
    [
      'a page number that the first request lacks',
      `async (page = 1) => { const toys = await (await fetch('/api/toys' + (page > 1 ? '?p=' + page : ''))).json(); return { toys, next: toys.length === 3 && page + 1 }; }`,
      (toys, { url }) => toys.slice((Number(url.searchParams.get('p') ?? 1) - 1) * 3).slice(0, 3),
    ],
    [
      'an offset',
      `async (from = 0) => { const { items, total } = await (await fetch('/api/toys?limit=3&offset=' + from)).json(); return { toys: items, next: from + 3 < total && from + 3 }; }`,
      (toys, { url }) => ({
        total: toys.length,
        items: toys.slice(Number(url.searchParams.get('offset'))).slice(0, 3),
      }),
    ],
    [
      'a cursor among GraphQL variables',
      `async (after = null) => { const body = JSON.stringify({ query: 'query($after: String) { toys(after: $after) { nodes { title } } }', variables: { after } });
        const { nodes, pageInfo } = (await (await fetch('/api/graphql', { method: 'POST', body })).json()).data.toys;
        return { toys: nodes, next: pageInfo.hasNextPage && pageInfo.endCursor }; }`,
      (toys, { body }) => {
        const from = toys.findIndex(({ slug }) => btoa(slug) === JSON.parse(body).variables.after) + 1;
        const nodes = toys.slice(from, from + 3);
        return {
          data: {
            toys: { nodes, pageInfo: { hasNextPage: from + 3 < toys.length, endCursor: btoa(nodes.at(-1).slug) } },
          },
        };
      },
    ],
  ])('is paged by %s, though the first visit saw only its first rows', async (_, load, api) => {
    const { titles, toys } = await open(withButton(load), api);
    expect(await toys('first: 2')).toMatchObject({ titles: titles.slice(0, 2) });
    expect(await toys()).toEqual({ titles, pages: 0 });
  });

  it('gives rows their addresses, though it has only a piece of them', async () => {
    const app = await startApp();
    app.api = () => ({ json: app.toys });
    app.page = shell(`app.innerHTML = '<ul>' + rows(await (await fetch('/api/toys')).json()) + '</ul>';`);
    const items = app.toys.map(({ slug, title }) => ({ url: `${app.site.origin}/toys/${slug}`, title }));
    const toys = list(entity('Toy', { fields: { title: z.string() } }), {
      url: '/toys',
      examples: [{ items: items.slice(0, 2) }],
    });
    const { ask } = askerOf(
      await startGateway({ sources: [defineSource({ name: 'app', origin: app.site.origin, queries: { toys } })] }),
    );
    await ask('toys { nodes { title } }');
    const { data, extensions } = await ask('toys { nodes { url title } }');
    expect([data.app.toys.nodes, extensions.cost.browserPages]).toEqual([items, 0]);
  });

  const search = { url: '/toys?q={text}', input: { text: z.string() } };
  const text = `new URLSearchParams(location.search).get('q')`;

  it('takes a search as its input, and keeps it text', async () => {
    const { app, toys } = await open(
      shell(
        `const found = await (await fetch('/api/search?term=' + encodeURIComponent(${text}))).json(); app.innerHTML = '<ul>' + rows(found) + '</ul>';`,
      ),
      (all, { url }) => all.filter(({ title }) => title.includes(url.searchParams.get('term'))),
      search,
    );
    for (const word of ['le', 'in']) await toys(`text: "${word}"`);
    expect(await toys('text: "Frame"')).toEqual({ titles: ['Frame drum'], pages: 0 });
    expect(await toys('text: "a&admin=1"')).toEqual({ titles: [], pages: 0 });
    expect([...app.site.visits.at(-1).url.searchParams]).toEqual([['term', 'a&admin=1']]);
  });

  it('is not used when the page filters what the API gives', async () => {
    const filtered = (test: string) =>
      shell(
        `const all = await (await fetch('/api/toys')).json(); app.innerHTML = '<ul>' + rows(all.filter((toy) => ${test})) + '</ul>';`,
      );
    const searched = await open(filtered(`toy.title.includes(${text})`), (all) => all, search);
    for (const word of ['e', 'o']) await searched.toys(`text: "${word}"`);
    expect(await searched.toys('text: "Frame"')).toEqual({ titles: ['Frame drum'], pages: 1 });

    const cut = await open(filtered('toy.pieces < 30'), (all) => all);
    for (const _ of [1, 2]) expect(await cut.toys()).toMatchObject({ titles: cut.titles.slice(0, 3), pages: 1 });
  });
});

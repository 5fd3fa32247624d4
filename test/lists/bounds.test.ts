import { defineSource, list, money, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { errorsOf, startGateway } from '../support/gateway.js';
import { type Route, startSite } from '../support/site.js';
import { card, html, type Item } from './pages.js';
import { grid, STOCK } from './shop.js';

const Row = z.object({ name: z.string(), price: money() });
const learned = (rows = STOCK) => ({
  examples: [{ items: rows.slice(0, 2).map(({ name, price }) => ({ name, price })) }],
});
const namesOf = (rows: { name: string }[]) => rows.map(({ name }) => name);
const numberIn = (url: URL, absent = 1) => Number(url.searchParams.get('page') ?? absent);
const fiveOn = (page: number) => STOCK.slice(page * 5 - 5, page * 5);

async function open(route: Route, options: object = learned(), args = '') {
  const site = await startSite({ '/things': route });
  const things = list(Row, { url: '/things', ...options });
  const gateway = await startGateway({
    sources: [defineSource({ name: 'shop', origin: site.origin, queries: { things } })],
  });
  return async (paging = 'first: 50') => {
    const result = await gateway.query(
      `{ shop(policy: { maxAgeSeconds: 0 }) { things(${paging} ${args}) { nodes { name } end pageInfo { endCursor } } } }`,
    );
    const { nodes, end, pageInfo } = result.data.shop.things;
    const warnings = (result.extensions.warnings ?? []).filter(({ code }) => code !== 'UNVERIFIED');
    return { names: namesOf(nodes), end, errors: errorsOf(result), warnings, cursor: pageInfo.endCursor };
  };
}

const whole = (rows: Item[]) => ({ names: namesOf(rows), end: 'EXHAUSTED', errors: [], warnings: [] });

describe('rows that a selector misses', () => {
  const written = { rows: '.card', read: { name: 'h3', price: '.price' } };
  const tile = ({ name, path, price }: Item) => `<article><b>€${price}</b><a href="${path}">${name}</a></article>`;
  const listing = (odd: (item: Item) => string) =>
    html(
      `<div class="things">${fiveOn(1)
        .map((item, at) => (at > 2 ? odd(item) : card(item)))
        .join('')}</div>`,
    );

  it('are read or reported by a learned list when some get new markup', async () => {
    let row: (item: Item) => string = (item) => card(item);
    const ask = await open(() => listing(row));
    expect(await ask()).toMatchObject(whole(fiveOn(1)));
    row = tile;
    const { names, errors } = await ask();
    expect(errors.length > 0 || names.length === 5).toBe(true);
  });

  it('are warned of when one is an example that the page still shows', async () => {
    const [first, ...others] = fiveOn(1);
    let page = html(grid(fiveOn(1)));
    const ask = await open(() => page);
    expect(await ask()).toMatchObject(whole(fiveOn(1)));
    page = html(grid(others));
    expect(await ask()).toMatchObject(whole(others));
    page = html(`<p>This week: ${first.name}, at <em>€${first.price}</em></p>${grid(others)}`);
    expect((await ask()).warnings).toMatchObject([{ code: 'TRUNCATED', message: expect.stringContaining(first.name) }]);
  });

  it('are warned of when some get new markup', async () => {
    let row: (item: Item) => string = (item) => card(item);
    const ask = await open(() => listing(row), written);
    expect(await ask()).toMatchObject(whole(fiveOn(1)));
    row = tile;
    expect((await ask()).warnings).toMatchObject([
      { code: 'TRUNCATED', path: ['shop', 'things'], message: expect.stringContaining('does not match 2 more') },
    ]);
  });

  it('are warned of in a table with no links, whose header and total are not', async () => {
    const rows = fiveOn(1).map(
      ({ name, price }, at) => `<tr class="${at < 4 ? 'row' : 'new'}"><td>${name}<td>€${price}`,
    );
    const page = html(`<table><tr><th>Name<th>Price${rows.join('')}<tr><td>Total<td>€99</table>`);
    const ask = await open(page, { rows: '.row', read: { name: 'td:first-child', price: 'td:last-child' } });
    expect((await ask()).warnings[0].message).toContain('does not match 1 more');
  });

  it.each([
    ['.card:not(.gone)', (item: Item) => card(item, 'card gone')],
    ['.card', (item: Item) => card(item, 'sponsored')],
    ['.card', () => '<a href="/p/all">See all</a>'],
  ])('are not those that %s leaves out rightly (%#)', async (rows, odd) => {
    const ask = await open(listing(odd), { ...written, rows });
    expect(await ask()).toMatchObject(whole(STOCK.slice(0, 3)));
  });
});

describe('an index of initials', () => {
  const sorted = STOCK.toSorted((a, b) => a.name.localeCompare(b.name));
  const under = (letter: string) => sorted.filter(({ name }) => name.startsWith(letter));
  const index = [...'BCOT'].map((letter) => `<a href="?letter=${letter}">${letter}</a>`).join(' ');
  const route =
    (absent: string): Route =>
    ({ url }) => {
      const rows = under(url.searchParams.get('letter') ?? absent);
      return html(`<p>${index}</p>${rows.length ? grid(rows) : '<p>No results.</p>'}`);
    };

  it.each(['B', ''])('gives each row once, past an empty letter, from a page that shows "%s"', async (absent) => {
    const ask = await open(route(absent), learned(sorted));
    expect(await ask()).toMatchObject(whole(sorted));
  });

  it('is followed from the letter that it marks, whatever the rows begin with', async () => {
    const ask = await open(({ url }) => {
      const now = url.searchParams.get('letter') ?? 'A';
      const letters = [...'ABC'].map((each) =>
        each === now ? `<b>${each}</b>` : `<a href="?letter=${each}">${each}</a>`,
      );
      return html(`${grid(fiveOn('ABC'.indexOf(now) + 1))}<p>${letters.join(' ')}</p>`);
    });
    expect(await ask()).toMatchObject(whole(STOCK));
  });

  it('is not followed from a letter that was asked for', async () => {
    const examples = [{ ...learned(sorted).examples[0], input: { letter: 'B' } }];
    const ask = await open(
      route('B'),
      { url: '/things?letter={letter}', input: { letter: z.string() }, examples },
      'letter: "O"',
    );
    expect(await ask()).toMatchObject(whole(under('O')));
  });

  it('is warned of when the address fixes one letter', async () => {
    const ask = await open(route('B'), { url: '/things?letter=B', ...learned(sorted) });
    expect(await ask()).toMatchObject({ names: namesOf(under('B')), warnings: [{ code: 'TRUNCATED' }] });
  });
});

const to = (page: number, text: string | number) =>
  page < 1 || page > 3 ? '' : `<a href="?page=${page}">${text}</a> `;

it.each<[string, (page: number) => string]>([
  ['words', (page) => to(page + 1, 'Newer') + to(page - 1, 'Older')],
  ['numbers', (page) => [3, 2, 1].map((each) => (each === page ? `<b>${each}</b> ` : to(each, each))).join('')],
])('follows pages that count down, by %s', async (_, pager) => {
  const ask = await open(({ url }) =>
    html(`${grid(fiveOn(4 - numberIn(url, 3)))}<div class="pager">${pager(numberIn(url, 3))}</div>`),
  );
  expect(await ask()).toMatchObject(whole(STOCK));
});

describe('a pager', () => {
  const paged =
    (pager: (page: number) => string): Route =>
    ({ url }) =>
      html(grid(fiveOn(numberIn(url))) + pager(numberIn(url)));

  it.each(['filter-bar', 'facet-results', 'gallery-footer'])('is followed inside an element named %s', async (name) => {
    const ask = await open(
      paged((page) => `<div class="${name}"><div class="pager">${to(page + 1, 'Next')}</div></div>`),
    );
    expect(await ask()).toMatchObject(whole(STOCK));
  });

  it('is followed by its numbers, past an arrow that skips to the end', async () => {
    const numbers = (now: number) => [1, 2, 3].map((page) => (page === now ? `<b>${page}</b> ` : to(page, page)));
    const ask = await open(paged((page) => `<p>${numbers(page).join('')}${to(3, '»')}</p>`));
    expect(await ask()).toMatchObject(whole(STOCK));
  });

  describe('that the judge is unsure of', () => {
    const first = html(`${grid(fiveOn(1))}<a href="?after=x9">Nesaf</a>`);

    it('is followed once a visit has shown other rows', async () => {
      const ask = await open(({ url }) => (url.search ? html(grid(fiveOn(2))) : first));
      expect(await ask()).toMatchObject(whole(STOCK.slice(0, 10)));
    });

    it('is passed over once a visit has shown the same rows', async () => {
      expect(await (await open(first))()).toMatchObject(whole(fiveOn(1)));
    });

    it('fails the list, which keeps its rows, when it cannot be visited', async () => {
      const ask = await open(({ url }) => (url.search ? { status: 404 } : first));
      expect(await ask()).toMatchObject({
        names: namesOf(fiveOn(1)),
        end: 'FAILED',
        errors: [expect.stringContaining('NOT_LEARNED')],
      });
    });
  });
});

describe('an address in an attribute', () => {
  it.each([
    (page: number) => `<button hx-get="/things?page=${page}">Load more</button>`,
    (page: number) => `<div data-next="?page=${page}"></div>`,
  ])('is followed (%#)', async (control) => {
    const ask = await open(({ url }) =>
      html(grid(fiveOn(numberIn(url))) + (numberIn(url) < 3 ? control(numberIn(url) + 1) : '')),
    );
    expect(await ask()).toMatchObject(whole(STOCK));
  });

  it('fails the list when it leads to no rows that can be read', async () => {
    const ask = await open(({ url }) =>
      numberIn(url) > 1 ? { json: {} } : html(`${grid(fiveOn(1))}<div data-next="?page=2"></div>`),
    );
    expect(await ask()).toMatchObject({ names: namesOf(fiveOn(1)), end: 'FAILED' });
  });
});

describe('pages that overlap, in a list with no key', () => {
  const route =
    (shared: number): Route =>
    ({ url }) =>
      html(numberIn(url) > 1 ? grid(STOCK.slice(7 - shared)) : grid(STOCK.slice(0, 7)) + to(2, 'Next'));

  it('give a run of rows once, across cursors too', async () => {
    const ask = await open(route(2));
    expect(await ask()).toMatchObject(whole(STOCK));
    for (const first of [7, 8]) {
      const { cursor } = await ask(`first: ${first}`);
      expect(await ask(`first: 50, after: "${cursor}"`)).toMatchObject(whole(STOCK.slice(first)));
    }
  });

  it('give one equal row twice, with a warning', async () => {
    const { names, warnings } = await (await open(route(1)))();
    expect(names).toHaveLength(STOCK.length + 1);
    expect(warnings).toMatchObject([{ code: 'AMBIGUOUS' }]);
  });
});

import { defineSource, list, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { startGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { askerOf, FIRST, fromExamples, handWritten, listed, openShop, page, SECOND, stock } from './shop.js';

describe.each([
  ['hand-written selectors', handWritten],
  ['a learned recipe', fromExamples],
])('a list read by %s', (_, source) => {
  async function known(perPage = 10) {
    const opened = await openShop(source as typeof handWritten);
    opened.shop.perPage = perPage;
    expect(await opened.toys()).toEqual(listed(opened.shop.toys));
    opened.site.visits.length = 0;
    return opened;
  }

  it('gives the new prices and no advert when every class and price has changed, and logs the repair', async () => {
    const { shop, site, gateway, toys } = await known();
    shop.design = SECOND;
    for (const toy of shop.toys) toy.price += 3;
    expect(await toys()).toEqual(listed(shop.toys));
    expect(site.requestedPaths()).toEqual(['/toys']);
    const { data } = await gateway.query(
      '{ runs(first: 1) { nodes { events { ... on RecipeRepaired { operation diff } } } } }',
    );
    const repairs = data.runs.nodes[0].events.filter(({ diff }) => diff);
    expect(repairs).toEqual([
      { operation: 'toys', diff: expect.arrayContaining([expect.stringMatching(/^rows: .*card -> /)]) },
    ]);
  });

  it('goes on to its later pages after a redesign', async () => {
    const { shop, toys, revisions } = await known(3);
    shop.design = SECOND;
    expect(await toys()).toEqual(listed(shop.toys));
    expect(await revisions()).toHaveLength(1);
  });

  it('does not end early when the link to the next page becomes a bare icon', async () => {
    const { shop, toys } = await known(3);
    shop.design = { ...FIRST, next: (href) => `<a href="${href}"><svg></svg></a>` };
    expect(await toys()).toEqual(listed(shop.toys));
  });

  it('never gives a price for a maker when their texts change places', async () => {
    const { shop, toys } = await known();
    const swap = (html: string) => html.replace(/"price">(.*?)<(.*?)"maker">(.*?)</g, '"price">$3<$2"maker">$1<');
    shop.design = { ...FIRST, rows: (some) => swap(FIRST.rows(some)) };
    expect(await toys()).toEqual(listed(shop.toys));
  });

  it('does not end early when only the link to the next page has changed', async () => {
    const { shop, toys } = await known(3);
    shop.design = { ...FIRST, next: SECOND.next };
    expect(await toys()).toEqual(listed(shop.toys));
  });

  it('repairs one field within rows that still match', async () => {
    const { shop, site, toys } = await known();
    shop.design = {
      ...FIRST,
      rows: (some) => FIRST.rows(some).replaceAll(/<span class="maker">(.*?)<\/span>/g, '<i class="by">$1</i>'),
    };
    expect(await toys()).toEqual(listed(shop.toys));
    expect(site.requestedPaths()).toEqual(['/toys']);
  });

  it('is empty, with no repair, when the page says that nothing was found', async () => {
    const { site, toys, revisions } = await known();
    site.routes['/toys'] = page('All toys', '<h1>All toys</h1><p>No products found.</p>');
    expect(await toys()).toEqual({ rows: [], errors: [] });
    expect([await revisions(), await revisions('PROPOSED')]).toEqual([[], []]);
  });

  it('does not take a menu of the same names for the list', async () => {
    const { shop, site, toys, revisions } = await known();
    const menu = shop.toys.map(({ slug, name }) => `<li><a href="/toys/${slug}">${name}</a></li>`).slice(0, 3);
    site.routes['/toys'] = page(
      'All toys',
      `<h1>Our catalogue has moved</h1><ol class="popular">${menu.join('')}</ol>`,
    );
    expect((await toys()).errors).toEqual(['DRIFT']);
    expect(await revisions()).toEqual([]);
  });
});

describe.each([
  ['with headers', true],
  ['with no headers', false],
])('a table %s', (_, hasHeaders) => {
  const Row = z.object({ name: z.string(), maker: z.string(), colour: z.string() });
  const rows = stock().map(({ name, maker, colour }) => ({ name, maker, colour }));
  const table = (columns: string[]) => {
    const head = hasHeaders ? `<thead><tr>${columns.map((name) => `<th>${name}</th>`).join('')}</tr></thead>` : '';
    const body = rows.map((row) => `<tr>${columns.map((name) => `<td>${row[name]}</td>`).join('')}</tr>`);
    return page('Stock', `<table>${head}<tbody>${body.join('')}</tbody></table>`);
  };

  it.each([
    [
      'selectors',
      { rows: 'tbody tr', read: { name: 'td:nth-child(1)', maker: 'td:nth-child(2)', colour: 'td:nth-child(3)' } },
    ],
    ['examples', { examples: [{ items: rows.slice(0, 2) }] }],
  ])('read by %s never gives the other column when two change places', async (_, way) => {
    const site = await startSite();
    const source = defineSource({
      name: 'shop',
      origin: site.origin,
      queries: { stock: list(Row, { url: '/stock', ...way }) },
    });
    const { ask } = askerOf(await startGateway({ sources: [source] }));
    for (const columns of [
      ['name', 'maker', 'colour'],
      ['name', 'colour', 'maker'],
      ['name', 'maker', 'colour'],
    ]) {
      site.routes['/stock'] = table(columns);
      expect((await ask('stock { nodes { name maker colour } }')).data.shop.stock.nodes).toEqual(rows);
    }
  });
});

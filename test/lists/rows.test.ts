import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Field } from '../../src/contracts/field.js';
import type { JsonObject } from '../../src/contracts/json.js';
import type { Snapshot } from '../../src/contracts/snapshot.js';
import { induceList } from '../../src/engine/induce/list/induce-list.js';
import { readList } from '../../src/engine/read/list/read-list.js';
import { card, FIELDS, ITEMS, type Item, ORIGIN, page, recordOf, reply, valuesIn } from './pages.js';

const FIRST = ITEMS.slice(0, 7);
const SECOND = ITEMS.slice(7, 12);
const STRANGER = ITEMS[17] as Item;
const each = (items: Item[], row: (item: Item, index: number) => string) => items.map(row).join('\n');
const link = ({ name, path }: Item) => `<a href="${path}">${name}</a>`;
const threes = (items: Item[]) => [0, 3, 6].map((at) => items.slice(at, at + 3)).filter((part) => part.length);
const grid = (items: Item[]) => `<div class="grid">${each(items, (item) => card(item))}</div>`;

function learn(snapshot: Snapshot, records: JsonObject[] = FIRST.slice(0, 2).map(recordOf), fields: Field[] = FIELDS) {
  const { rule, problems } = induceList({ fields, examples: [{ snapshot, records }] });
  if (!rule) throw new Error(problems.map(({ failure }) => failure.message).join('\n') || 'Nothing was learned');
  return (other: Snapshot, hasDetail = false) => valuesIn(readList(rule, fields, other, { hasDetail }));
}

const LAYOUTS: Record<string, (items: Item[]) => string> = {
  cards: grid,
  'a table with a header and a total': (items) =>
    `<table><tr><th>Name</th><th>Price</th></tr>${each(items, (item) => `<tr><td>${link(item)}</td><td>${item.price}</td></tr>`)}<tr><td colspan="2">Total 999.00</td></tr></table>`,
  'a table whose header is made of plain cells': (items) =>
    `<table><tr><td>Name</td><td>Price</td></tr>${each(items, (item) => `<tr><td>${link(item)}</td><td>${item.price}</td></tr>`)}</table>`,
  'striped rows': (items) =>
    `<table>${each(items, (item, index) => `<tr class="${index % 2 ? 'dark' : 'light'}"><td>${link(item)}</td><td>${item.price}</td></tr>`)}</table>`,
  'a bare list': (items) => `<ul>${each(items, (item) => `<li>${link(item)} <i>${item.price}</i></li>`)}</ul>`,
  'a bare list whose items have little in common': (items) =>
    `<ul>${each(items, (item, index) => `<li>${link(item)} <i>${item.price}</i>${index % 3 === 2 ? '<div><p><b><u>New</u></b></p><ol><li>in</li></ol></div>' : '<span><em>old</em></span>'}</li>`)}</ul>`,
  'terms and definitions': (items) =>
    `<dl>${each(items, (item) => `<dt>${link(item)}</dt><dd>${item.price}</dd>`)}</dl>`,
  'two table rows and a spacer for each': (items) =>
    `<table>${each(items, (item) => `<tr class="thing"><td>${link(item)}</td></tr><tr><td><span class="score">${item.price}</span></td></tr><tr class="spacer"></tr>`)}</table>`,
  'headings with a paragraph before each': (items) =>
    `<section>${each(items, (item) => `<p>${item.price}</p><h2>${link(item)}</h2>`)}</section>`,
  'a flat grid of cells': (items) =>
    `<div class="cells">${each(items, (item) => `<div>${link(item)}</div><div>${item.price}</div>`)}</div>`,
  'a grid split over containers': (items) =>
    threes(items)
      .map((part) => `<div class="row">${each(part, (item) => `<div class="col">${card(item)}</div>`)}</div>`)
      .join(''),
  'a grid made of a table': (items) =>
    `<table>${threes(items)
      .map((part) => `<tr>${each(part, (item) => `<td>${card(item, 'c')}</td>`)}</tr>`)
      .join('')}</table>`,
  'groups under headings': (items) =>
    threes(items)
      .map(
        (part, index) =>
          `<h2>Week ${index}</h2><ul>${each(part, (item) => `<li>${link(item)} <b>${item.price}</b></li>`)}</ul>`,
      )
      .join(''),
  'cards that are links': (items) =>
    `<div>${each(items, (item) => `<a class="hit" href="${item.path}"><h3>${item.name}</h3><span>${item.price}</span></a>`)}</div>`,
  'cards beside suggestions of the same make': (items) =>
    `<section>${grid(items)}</section><section><h2>You may also like</h2>${grid(ITEMS.slice(15))}</section>`,
  'cards with an advert between them': (items) =>
    `<div class="grid">${each(items, (item, index) => card(item) + (index === 2 ? '<div class="card wide"><a href="https://ads.example/x"><b>Win a boat</b></a></div>' : ''))}</div>`,
  'cards with a sponsored one': (items) =>
    `<div class="grid">${card(STRANGER, 'card', '<small>Sponsored</small>')}${each(items, (item) => card(item))}</div>`,
  'a table beside an offer that repeats one of its rows': (items) =>
    `<table><tr><td><table><tr><td>${link(FIRST[1] as Item)}<td>${FIRST[1]?.price}</table><td><table>${each(items, (item, index) => `<tr><td>No. ${index}<td>${link(item)}<td>${item.price}<td>Post`)}</table></table>`,
  'small ads': (items) => `<div>${each(items, (item) => card(item, 'ad'))}</div>`,
  'state in a script': (items) =>
    `<div id="app"></div><script>window.STATE = ${JSON.stringify({ menu: [{ name: 'Home' }, { name: 'Sale' }], found: { things: items } })}</script>`,
};

const ODD_LAYOUTS: Record<string, (items: Item[]) => string> = {
  'lines between breaks': (items) => `<p>${each(items, (item) => `${link(item)} - ${item.price}<br>`)}</p>`,
  'lines of preformatted text': (items) =>
    `<pre>Name Price\n${each(items, (item) => `${link(item)}   ${item.price}`)}</pre>`,
  'text between rules': (items) =>
    `<div>${each(items, (item) => `<b>${link(item)}</b><br>Price: ${item.price}<hr>`)}</div>`,
  'rows that a script makes into links': (items) =>
    `<table>${each(items, (item) => `<tr onclick="location='${item.path}'"><td>${item.name}<td>${item.price}`)}</table>`,
  'a table with a column for each': (items) =>
    `<table><tr><th>Name${each(items, (item) => `<td>${link(item)}`)}<tr><th>Price${each(items, (item) => `<td>${item.price}`)}</table>`,
  'two columns': (items) =>
    `<div><div class="left">${grid(items.slice(0, 3))}</div><div class="right">${grid(items.slice(3))}</div></div>`,
  'cards with a badge in some titles': (items) =>
    `<div>${each(items, (item, index) => card(item).replace('</a>', index === 3 ? ' <span class="badge">New</span></a>' : '</a>'))}</div>`,
  'cards of which some on later pages have another class': (items) =>
    `<div>${each(items, (item) => card(item, item === SECOND[1] ? 'gone' : 'card'))}</div>`,
};

const cells = ({ name, price }: Item) => `<tr><td>${name}<td>${price}`;
const WITH_STRANGERS: Record<string, (items: Item[]) => string> = {
  'a header of plain cells, each time it comes': (items) =>
    `<table>${threes(items)
      .map((part) => `<tr><td>Name<td>Cost${each(part, cells)}`)
      .join('')}</table>`,
  'a header in bold': (items) => `<table><tr><td><b>Ware</b><td><b>Preis</b>${each(items, cells)}</table>`,
  'a total': (items) => `<table>${each(items, cells)}<tr><td>Total<td>999.00</table>`,
  'a hidden template': (items) => `<table><tr hidden><td>{{name}}<td>0.00${each(items, cells)}</table>`,
};

describe('rows with no links', () => {
  const plain = ({ name, price }: Item) => ({ name, price: Number(price) });
  const fieldsWith = (name: string, optional = false): Field[] => [
    ...FIELDS.slice(1),
    { name, type: { kind: 'string' }, optional },
  ];

  it.each(Object.entries(WITH_STRANGERS))('leave out %s', (_, layout) => {
    const read = learn(page(layout(FIRST)), FIRST.slice(0, 2).map(plain), FIELDS.slice(1));
    expect(read(page(layout(SECOND)))).toEqual(SECOND.map(plain));
  });

  const shelfOf = (items: Item[], item: Item) =>
    ['Attic', 'Barn', 'Cellar'][Math.floor(items.indexOf(item) / 3)] as string;
  it.each<[string, (items: Item[]) => string]>([
    [
      'a cell that spans them',
      (items) =>
        `<table>${each(items, (item, index) => `<tr>${index % 3 ? '' : `<td rowspan="3">${shelfOf(items, item)}`}<td>${item.name}<td>${item.price}`)}</table>`,
    ],
    [
      'the heading of their group',
      (items) =>
        threes(items)
          .map(
            (part) =>
              `<h2>${shelfOf(items, part[0] as Item)}</h2><ul>${each(part, (item) => `<li><b>${item.name}</b> <i>${item.price}</i>`)}</ul>`,
          )
          .join(''),
    ],
  ])('take a value from %s', (_, layout) => {
    const shelved = (items: Item[]) => items.map((item) => ({ ...plain(item), shelf: shelfOf(items, item) }));
    const examples = shelved(FIRST).filter((_, index) => index === 0 || index === 3);
    expect(learn(page(layout(FIRST)), examples, fieldsWith('shelf'))(page(layout(SECOND)))).toEqual(shelved(SECOND));
  });

  it("never give null for a value whose only mark is one example's own name", () => {
    const noteOf = (item: Item) => (item === FIRST[1] ? null : `Fits ${item.path.slice(3)}s well`);
    const noted = (item: Item) => ({ ...plain(item), note: noteOf(item) });
    const layout = (items: Item[]) =>
      `<ul>${each(items, (item) => `<li><div>${item.name}</div>${noteOf(item) ? `<div>${noteOf(item)}</div>` : ''}<div>$${item.price}</div>`)}</ul>`;
    const rows = learn(
      page(layout(FIRST)),
      FIRST.slice(0, 2).map(noted),
      fieldsWith('note', true),
    )(page(layout(SECOND)));
    expect(rows).toMatchObject(SECOND.map(plain));
    expect(rows).not.toContainEqual(expect.objectContaining({ note: null }));
  });

  it('keep a last row that is called Total and is none, and one that is about advertising', () => {
    const items = SECOND.map((item, index) => ({
      ...item,
      name: ['Advertisement', item.name, item.name, item.name, 'Total'][index] as string,
    }));
    const layout = (some: Item[]) => page(`<table>${each(some, cells)}</table>`);
    expect(learn(layout(FIRST), FIRST.slice(0, 2).map(plain), FIELDS.slice(1))(layout(items))).toEqual(
      items.map(plain),
    );
  });

  it('never give for an optional text the one that has moved into its place', () => {
    const noted = (item: Item) => ({ ...plain(item), note: item === SECOND[1] ? null : `Fits ${item.path.slice(3)}` });
    const layout = (items: Item[]) =>
      page(
        `<ul>${each(items, (item) => `<li>${noted(item).note ? `<span>${noted(item).note}</span>` : ''}<span>${item.name}</span><i>${item.price}</i>`)}</ul>`,
      );
    const rows = learn(layout(FIRST), FIRST.slice(0, 2).map(noted), fieldsWith('note', true))(layout(SECOND));
    expect(rows).toMatchObject(
      SECOND.map((item) => (item === SECOND[1] ? { note: expect.toBeOneOf([null, 'DRIFT']) } : noted(item))),
    );
  });

  it('refuse a number of which a row shows two', () => {
    const layout = (items: Item[]) =>
      `<ul>${each(items, (item) => `<li><b>${item.name}</b>${item === SECOND[1] ? '<span class="price a">99.00</span>' : ''}<span class="price">${item.price}</span>`)}</ul>`;
    const rows = learn(page(layout(FIRST)), FIRST.slice(0, 2).map(plain), FIELDS.slice(1))(page(layout(SECOND)));
    expect(rows).toEqual(SECOND.map((item) => ({ ...plain(item), ...(item === SECOND[1] && { price: 'DRIFT' }) })));
  });
});

describe('from two example rows', () => {
  it.each(Object.entries({ ...LAYOUTS, ...ODD_LAYOUTS }))('reads all the rows of %s, and nothing else', (_, layout) => {
    const sidebar = `<div class="grid">${card(FIRST[0] as Item)}${card(STRANGER)}</div>`;
    const read = learn(page(layout(FIRST), '/things', sidebar));
    expect(read(page(layout(FIRST), '/things', sidebar))).toEqual(FIRST.map(recordOf));
    expect(read(page(layout(SECOND), '/things?page=2', sidebar))).toEqual(SECOND.map(recordOf));
  });

  it('takes a row with two links for one, though the examples give only the text of the first', () => {
    const table = (items: Item[]) =>
      page(
        `<table>${each(items, (item) => `<tr><td>${link(item)}<td>${item.price}<td><a href="/files/${item.name}.pdf">PDF</a>`)}</table>`,
      );
    const names = (items: Item[]) => items.map(({ name }) => ({ name }));
    const read = learn(table(FIRST), names(FIRST.slice(0, 2)), [
      { name: 'name', type: { kind: 'string' }, optional: false },
    ]);
    expect(read(table(SECOND))).toEqual(names(SECOND));
  });

  it('learns the same rows whichever two are shown', () => {
    const pair = fc.uniqueArray(fc.constantFrom(...FIRST), { minLength: 2, maxLength: 2 });
    fc.assert(
      fc.property(fc.constantFrom(...Object.keys(LAYOUTS)), pair, (name, shown) => {
        const layout = LAYOUTS[name] as (items: Item[]) => string;
        expect(learn(page(layout(FIRST)), shown.map(recordOf))(page(layout(SECOND)))).toEqual(SECOND.map(recordOf));
      }),
      { seed: 7, numRuns: 120 },
    );
  });

  it('reads every row once and no advert, whatever the tags, names and wrappers', () => {
    const word = fc.stringMatching(/^[b-df-hj-km-np-tv-z][aeiou][l-n][aeiou]{2}$/);
    const design = fc.record({
      tags: fc.constantFrom(['ul', 'li'], ['div', 'div'], ['section', 'article'], ['ol', 'li']),
      names: fc.uniqueArray(word, { minLength: 4, maxLength: 4 }),
      wrappers: fc.nat(3),
      priceFirst: fc.boolean(),
      advertAt: fc.tuple(fc.nat(7), fc.nat(5)),
    });
    fc.assert(
      fc.property(design, ({ tags: [outer, tag], names, wrappers, priceFirst, advertAt }) => {
        const row = (item: Item, badge = '') => {
          const parts = [`<h3 class="${names[2]}">${link(item)}</h3>`, `<p class="${names[3]}">${item.price}</p>`];
          const inner = (priceFirst ? parts.reverse() : parts).join('');
          return `<${tag} class="${names[1]}">${'<div>'.repeat(wrappers)}${inner}${badge}${'</div>'.repeat(wrappers)}</${tag}>`;
        };
        const listing = (items: Item[], at: number) =>
          page(
            `<${outer} class="${names[0]}">${items
              .map((item) => row(item))
              .toSpliced(at, 0, row(STRANGER, '<i>Promoted</i>'))
              .join('')}</${outer}>`,
          );
        expect(learn(listing(FIRST, advertAt[0]))(listing(SECOND, advertAt[1]))).toEqual(SECOND.map(recordOf));
      }),
      { seed: 11, numRuns: 60 },
    );
  });

  it('learns from one row, and from a list of one', () => {
    const one = FIRST.slice(0, 1);
    expect(learn(page(grid(FIRST)), one.map(recordOf))(page(grid(SECOND)))).toEqual(SECOND.map(recordOf));
    expect(learn(page(grid(one)), one.map(recordOf))(page(grid(SECOND)))).toEqual(SECOND.map(recordOf));
  });

  it('names the value that is not on the page', () => {
    const records = [{ name: 'Oak Kyte' }, { name: 'Tin Looom' }];
    const { rule, problems } = induceList({ fields: FIELDS, examples: [{ snapshot: page(grid(FIRST)), records }] });
    expect(rule).toBeUndefined();
    expect(problems[0]?.failure.message).toMatch(/Oak Kyte.*Oak Kite/s);
  });

  it("finds each row's address when the examples give none", () => {
    const records = FIRST.slice(0, 2).map(({ name }) => ({ name }));
    const { rule } = induceList({
      fields: FIELDS,
      examples: [{ snapshot: page(grid(FIRST)), records }],
      identity: { key: 'url' },
    });
    expect(rule && valuesIn(readList(rule, FIELDS, page(grid(SECOND))))).toEqual(
      SECOND.map(({ name, path }) => ({ name, url: ORIGIN + path })),
    );
  });
});

describe('on a later page', () => {
  const read = (main: string, hasDetail = false) => learn(page(grid(FIRST)))(page(main), hasDetail);

  it.each([
    card(STRANGER, 'card card--sponsored'),
    card(STRANGER, 'card', '<span class="badge">Anzeige</span>'),
    '<div class="card"><p>Free delivery this week</p></div>',
    card({ ...STRANGER, path: '/ads/click?id=7' }),
    card({ ...STRANGER, path: 'https://other.example/offer' }, 'card partner'),
    '<div class="card promo"><h3><a href="/newsletter">Join our newsletter</a></h3></div>',
  ])('leaves out a tile that the examples never showed: %s', (tile) => {
    expect(read(grid(SECOND).replace('\n', tile))).toEqual(SECOND.map(recordOf));
  });

  it('keeps a row that is about adverts', () => {
    const item = { ...STRANGER, name: 'Sponsored' };
    expect(read(`<div class="grid">${card(item, 'card tag-ads')}</div>`)).toEqual([recordOf(item)]);
  });

  it('keeps a row on offer, and one that lacks a value', () => {
    const lacking = card(ITEMS[16] as Item, 'card sold').replace(/<span.*span>/, '');
    expect(read(grid(SECOND).replace('\n', card(STRANGER, 'card promo') + lacking))).toHaveLength(SECOND.length + 2);
  });

  it('keeps rows of a kind that the first page did not have', () => {
    const rows = (items: Item[], state: string) => `<div>${each(items, (item) => card(item, `${state} item`))}</div>`;
    expect(learn(page(rows(FIRST, 'available')))(page(rows(SECOND, 'reserved')))).toEqual(SECOND.map(recordOf));
  });

  it('tells an empty list from one whose rows are gone', () => {
    expect(read('<p>No results.</p>')).toEqual([]);
    expect(read(`<p>No results.</p><h2>Popular</h2><div>${each(SECOND, (item) => card(item))}</div>`)).toEqual([]);
    expect(read('<p>Back soon.</p>')).toBe('DRIFT');
    expect(read(`<ol>${each(SECOND, (item) => `<li>${link(item)}<b>${item.price}</b></li>`)}</ol>`)).toBe('DRIFT');
  });

  it("leaves a value that is cut short to the row's own page", () => {
    const cut = grid([{ ...STRANGER, name: 'Blue Chi…' }]);
    expect(read(cut, true)).toEqual([{ url: ORIGIN + STRANGER.path, price: Number(STRANGER.price) }]);
  });
});

describe('in JSON', () => {
  const SHAPES: Record<string, (items: Item[]) => unknown> = {
    'a bare array': (items) => items,
    'edges and nodes': (items) => ({
      data: { featured: [STRANGER], search: { edges: items.map((node) => ({ node })) } },
    }),
    'a table by id': (items) => ({ things: Object.fromEntries(items.map((item) => [`Thing:${item.path}`, item])) }),
    'groups of rows': (items) => ({ groups: threes(items).map((rows) => ({ title: 'Week', rows })) }),
    'a feed with adverts': (items) => ({
      feed: [
        { type: 'ad', ...STRANGER },
        ...items.map((item) => ({ type: 'thing', ...item })),
        { type: 'thing', sponsored: true, ...STRANGER },
      ],
    }),
  };

  it.each(Object.entries(SHAPES))('reads all the rows of %s', (_, shape) => {
    expect(learn(reply(shape(FIRST)))(reply(shape(SECOND)))).toEqual(SECOND.map(recordOf));
  });

  it('tells an empty reply from one of another shape', () => {
    const read = learn(reply({ items: FIRST }));
    expect(read(reply({ items: [] }))).toEqual([]);
    expect(read(reply({ items: [], error: 'busy' }))).toBe('DRIFT');
    expect(read(reply({ results: SECOND }))).toBe('DRIFT');
  });
});

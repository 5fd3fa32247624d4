import { describe, expect, it } from 'vitest';
import { fieldsOf, jsonLd, learn, page, reply, rowsOf } from './support.js';

/** Learns one field on the first page, and reads it on the second. */
function carried(type, value, first, second, name = 'value') {
  const { read, problems } = learn({ [name]: type }, [[first, { [name]: value }]]);
  expect(problems).toEqual([]);
  return read(second)[name];
}

describe('where a value is found', () => {
  const places = {
    'an element': (value) => page(`<p class="by">${value}</p><p>Other</p>`),
    'a part of a text': (value) => page(`<p class="by">Made in Leeds by ${value}, since 1902</p>`),
    'text that tags cut through': (value) => page(`<p class="by">${value.replace(' ', ' <b>')}</b></p>`),
    'text beside a child element': (value) => page(`<h2 class="by">${value} <small>${value.length} items</small></h2>`),
    'an attribute': (value) => page(`<div class="card" data-maker="${value}">Card</div>`),
    'a meta tag': (value) => page('', { head: `<meta property="product:brand" content="${value}">` }),
    'a table': (value) => page(`<table><tr><th>Colour<td>Red<tr><th>Maker<td>${value}</table>`),
    'JSON-LD, through a reference': (value) =>
      page(
        jsonLd({
          '@graph': [
            { '@type': 'Product', brand: { '@id': '#b' } },
            { '@type': 'Brand', '@id': '#b', name: value },
          ],
        }),
      ),
    "a script's state, under the record's id": (value) =>
      page(`<script>window.__STATE__ = {items: {"Item:${value.length}041": {maker: "${value}"}}};</script>`),
    'a list of pairs in JSON': (value) => {
      const pairs = [
        { name: 'Colour', value: 'Red' },
        { name: 'Maker', value },
      ];
      return reply({ specs: value.length % 2 ? pairs : pairs.reverse() });
    },
    'the address': (value) => page('<p>Item</p>', { path: `/makers/${encodeURIComponent(value)}/about` }),
  };

  it.each(Object.keys(places))('may be %s', (place) => {
    expect(carried('string', 'Acme Works', places[place]('Acme Works'), places[place]('Zenith Tool'))).toBe(
      'Zenith Tool',
    );
  });

  it('is the heading, on a page that repeats the value hundreds of times', () => {
    const manual = (name, times) =>
      page(`<h1><code>${name}</code> — a module</h1>${`<p><span class="sig-name">${name}</span></p>`.repeat(times)}`);
    expect(carried('string', 'tarfile', manual('tarfile', 300), manual('bisect', 0), 'name')).toBe('bisect');
  });

  it('is not a related item that shares its markup', () => {
    const item = (own, other) =>
      page(`<main><h1>Kite</h1>${own}</main><div class="related"><span class="price">${other}</span></div>`);
    const { read } = learn({ 'price?': 'number' }, [[item('<span class="price">$30</span>', '$12'), { price: 30 }]]);
    expect(read(item('<span class="price">$27</span>', '$14'))).toEqual({ price: 27 });
    expect(read(item('', '$14')).price).not.toBe(14);
  });
});

describe('types', () => {
  const shown = (text, lang = 'en') => page(`<div class="facts"><span class="fact">${text}</span></div>`, { lang });

  it.each([
    ['int', 288, '288 pages', '1,024 pages', 1024],
    ['int', '1.2k', '1.2k stars', '87 stars', 87],
    ['int', 14, 'Page 3 of 14', 'Page 7 of 22', 22],
    ['int', 45, '45 mins', '1 hr 10 mins', 70],
    ['number', 4.5, '4.5 out of 5', '3 out of 5', 3],
    ['boolean', true, 'In stock', 'Out of stock', false],
    ['money', '€9.50', '€9.50', '€1,209.00', { amount: '1209.00', currency: 'EUR', symbol: '€' }],
    ['money', 9.5, 'Now €9.50 (save €2)', 'Now €11.00 (save €3)', { amount: '11.00', currency: 'EUR', symbol: '€' }],
    ['date', '2024-05-03', 'Posted on May 3, 2024', 'Posted on June 21, 2023', '2023-06-21'],
    ['date', 'May 3, 2024', 'May 3, 2024', 'June 21, 2023', '2023-06-21'],
    [
      'date',
      '2024-05-03',
      'Added 3 May 2024 | Updated 9 May 2024',
      'Added 1 June 2023 | Updated 2 July 2023',
      '2023-06-01',
    ],
    ['datetime', '2024-05-03T10:30:00Z', '2024-05-03 12:30 +02:00', '2023-01-02 08:00 +01:00', '2023-01-02T07:00:00Z'],
    [{ kind: 'enum', values: ['OPEN', 'CLOSED'] }, 'OPEN', 'Open', 'Closed', 'CLOSED'],
  ])('reads %j given as %j from %j', (type, value, first, second, expected) => {
    expect(carried(type, value, shown(first), shown(second))).toEqual(expected);
  });

  it('lets a parsed example settle the order of day and month', () => {
    expect(carried('date', '2024-05-03', shown('03/05/2024'), shown('07/02/2023'))).toBe('2023-02-07');
    expect(carried('date', '2024-03-05', shown('03/05/2024'), shown('07/02/2023'))).toBe('2023-07-02');
  });

  it('reads a price that JSON gives in cents', () => {
    expect(carried('number', 19.9, reply({ price: 1990 }), reply({ price: 505 }), 'price')).toBe(5.05);
  });

  it("takes a link's key from its address, and not from its text", () => {
    const type = { kind: 'link', entity: 'shop.Author', key: 'slug', template: 'https://shop.example/authors/{slug}' };
    const byline = (slug, name) => page(`<p class="by"><a href="/authors/${slug}">${name}</a></p>`);
    expect(carried(type, 'homer', byline('homer', 'homer'), byline('le-guin', 'Ursula Le Guin'))).toBe('le-guin');
  });

  it('resolves an address against the page', () => {
    const cover = (name) =>
      page(`<img class="cover" src="../img/${name}.png"><img src="/logo.png">`, { path: '/a/b/c' });
    expect(carried('url', '/a/img/kite.png', cover('kite'), cover('loom'))).toBe('https://shop.example/a/img/loom.png');
  });

  it('reads a yes or no from whether a badge is there', () => {
    const repo = (badge) => page(`<h1>Repo</h1>${badge ? '<span class="badge-archived">Read only</span>' : ''}`);
    const { read } = learn({ archived: 'boolean' }, [
      [repo(true), { archived: true }],
      [repo(false), { archived: false }],
    ]);
    expect([read(repo(true)), read(repo(false))]).toEqual([{ archived: true }, { archived: false }]);
  });

  it('reads any JSON whole', () => {
    expect(
      carried('json', { w: 1, h: [2] }, reply({ id: 1, size: { w: 1, h: [2] } }), reply({ id: 2, size: [3] })),
    ).toEqual([3]);
  });

  it('tells a list price from the price by its line', () => {
    const offer = (was, now) => page(`<p class="price">${was ? `<del>$${was}</del> ` : ''}<ins>$${now}</ins></p>`);
    const { read } = learn({ price: 'number', 'listPrice?': 'number' }, [
      [offer(80, 64), { price: 64, listPrice: 80 }],
    ]);
    expect(read(offer(50, 35))).toEqual({ price: 35, listPrice: 50 });
    expect(read(offer(0, 20))).toEqual({ price: 20, listPrice: null });
  });
});

describe('arrays', () => {
  const lists = {
    links: (tags) =>
      page(
        `<p class="meta"><a href="/by/ann">Ann</a> ${tags.map((tag) => `<a href="/tag/${tag}">${tag}</a>`).join(' ')}</p>`,
      ),
    'one text': (tags) => page(`<p class="meta">Filed under: ${tags.join(', ')}</p>`),
    'numbered lines': (tags) =>
      page(`<p class="meta">${tags.map((tag, index) => `${index + 1}. ${tag}`).join('<br>')}</p>`),
    'a list with a control': (tags) =>
      page(`<ul class="meta">${tags.map((tag) => `<li>${tag}`).join('')}<li class="more">Show all</ul>`),
  };

  it.each(Object.keys(lists))('takes every item, and no more, from %s', (list) => {
    const next = ['wool', 'dye', 'loom'];
    expect(carried('string[]', ['kite', 'silk'], lists[list](['kite', 'silk']), lists[list](next))).toEqual(next);
  });

  it.each(['links', 'one text'])('is not cut short by an example with one item in %s', (list) => {
    expect(carried('string[]', ['kite'], lists[list](['kite']), lists[list](['wool', 'dye']))).toEqual(['wool', 'dye']);
  });

  it('joins items that stand in different places', () => {
    const car = (city, highway) =>
      page(`<table><tr><td>City<td>${city}<tr><td>Seats<td>5<tr><td>Highway<td>${highway}</table>`);
    expect(carried('int[]', [18, 26], car(18, 26), car(31, 40))).toEqual([31, 40]);
  });

  const variants = {
    kind: 'array',
    of: { kind: 'object', fields: fieldsOf({ size: 'string', stock: 'int', 'note?': 'string' }) },
  };
  const first = [
    { size: 'Small', stock: 14, note: 'Last few' },
    { size: 'Large', stock: 230, note: null },
  ];
  const next = [
    { size: 'Tiny', stock: 3, note: null },
    { size: 'Medium', stock: 0, note: 'Soon' },
    { size: 'Huge', stock: 9, note: null },
  ];
  const holders = {
    'a table': (items) =>
      page(
        `<table><tr><th>Size<th>Stock<th>Note${items.map(({ size, stock, note }) => `<tr><td>${size}<td>${stock}<td>${note ?? '–'}`).join('')}</table>`,
      ),
    cards: (items) =>
      page(
        items
          .map(
            ({ size, stock, note }) =>
              `<div class="variant"><h3>${size}</h3><span class="left">${stock} left</span>${note ? `<em>${note}</em>` : ''}</div>`,
          )
          .join(''),
      ),
    JSON: (items) => reply({ data: { options: items.map(({ size, ...rest }) => ({ label: size, about: rest })) } }),
  };

  it.each(Object.keys(holders))('reads objects from %s', (holder) => {
    expect(carried(variants, first, holders[holder](first), holders[holder](next))).toEqual(next);
  });
});

describe('optional values', () => {
  const specs = (rows) =>
    page(
      `<h1>Lamp</h1><table class="specs">${rows.map(([label, value]) => `<tr><th>${label}</th><td>${value}</td></tr>`).join('')}</table>`,
    );

  it('are found by their label when rows move, and are null, never a neighbour, when the label is gone', () => {
    const { read } = learn({ 'maker?': 'string' }, [
      [
        specs([
          ['Colour', 'Red'],
          ['Weight', '2 kg'],
          ['Maker', 'Acme'],
        ]),
        { maker: 'Acme' },
      ],
    ]);
    expect(
      read(
        specs([
          ['Voltage', '230 V'],
          ['Colour', 'Blue'],
          ['Weight', '3 kg'],
          ['Maker', 'Zenith'],
        ]),
      ),
    ).toEqual({ maker: 'Zenith' });
    expect(
      read(
        specs([
          ['Colour', 'Green'],
          ['Weight', '1 kg'],
        ]),
      ),
    ).toEqual({ maker: null });
    expect(
      read(
        specs([
          ['Voltage', '110 V'],
          ['Colour', 'Green'],
          ['Weight', '1 kg'],
        ]),
      ),
    ).toEqual({ maker: null });
    expect(
      read(
        specs([
          ['Colour', 'Green'],
          ['Weight', '1 kg'],
          ['Voltage', '110 V'],
        ]),
      ),
    ).toEqual({ maker: null });
    expect(
      read(
        specs([
          ['Colour', 'Green'],
          ['Weight', '1 kg'],
          ['Material', 'Steel'],
        ]),
      ),
    ).toEqual({ maker: null });
    expect(
      read(
        specs([
          ['Colour', 'Green'],
          ['Maker', '—'],
        ]),
      ),
    ).toEqual({ maker: null });
  });

  it('are not the unlabelled value that moves into their place', () => {
    const slots = (...texts) =>
      page(`<div class="foot">${texts.map((text) => `<span class="slot">${text}</span>`).join('')}</div>`);
    const { read } = learn({ 'license?': 'string' }, [
      [slots('Ann', 'v1.2', 'Published 3 years ago', 'MIT'), { license: 'MIT' }],
      [slots('v0.4', 'Published 5 days ago', 'ISC'), { license: 'ISC' }],
    ]);
    expect(read(slots('Bo', 'v2.0', 'Published 2 years ago', 'Apache-2.0'))).toEqual({ license: 'Apache-2.0' });
    expect(read(slots('Bo', 'v2.0', 'Published 2 years ago'))).toEqual({ license: null });
  });

  it('are told from an equal value by a null example', () => {
    const issue = (opener, holder) =>
      page(`<p class="a">${opener}</p><div class="side">${holder ? `<p class="b">${holder}</p>` : ''}</div>`);
    const { read } = learn({ 'assignee?': 'string' }, [
      [issue('maeve', 'maeve'), { assignee: 'maeve' }],
      [issue('bjorn'), { assignee: null }],
    ]);
    expect([read(issue('ann', 'lin')), read(issue('ann'))]).toEqual([{ assignee: 'lin' }, { assignee: null }]);
  });

  it('fail, and are not null, when their text cannot be read', () => {
    const { read } = learn({ 'pages?': 'int' }, [[specs([['Pages', '288']]), { pages: 288 }]]);
    expect(read(specs([['Pages', 'see volumes']]))).toEqual({ pages: 'DRIFT' });
  });
});

describe('rows', () => {
  it("reach the row's own attribute and a cell by its column, wherever the column moves", () => {
    const before = rowsOf(
      page('<table><tr><th>Name<th>Stock<th>Sold<tr data-id="k17"><td>Kite<td>14<td>30</table>'),
      'tr[data-id]',
    );
    const after = rowsOf(
      page('<table><tr><th>Name<th>Sold<th>Stock<tr data-id="l22"><td>Loom<td>51<td>7</table>'),
      'tr[data-id]',
    );
    const { read } = learn({ id: 'string', name: 'string', left: 'int' }, [
      [before[0], { id: 'k17', name: 'Kite', left: 14 }],
    ]);
    expect(read(after[0])).toEqual({ id: 'l22', name: 'Loom', left: 7 });
  });

  it('give the element that holds a value, and not a cut of the text around it', () => {
    const tile = (name, was, now) =>
      `<a class="t"><div>${name}</div><div>${was ? `<s>€${was}</s>` : ''}<span>€${now}</span></div></a>`;
    const [kite, loom, kettle] = rowsOf(
      page(tile('Box kite', 0, 30) + tile('Table loom', 0, 145) + tile('Copper kettle', 77, 63)),
      'a.t',
    );
    const { read } = learn({ name: 'string' }, [
      [kite, { name: 'Box kite' }],
      [loom, { name: 'Table loom' }],
    ]);
    expect(read(kettle)).toEqual({ name: 'Copper kettle' });
  });

  it('may be runs of siblings', () => {
    const { snapshot } = page('<dl><dt>Kite<dd>Flies well<dt>Loom<dd>Weaves cloth</dl>');
    const nodes = rowsOf({ snapshot }, 'dt, dd').flatMap((row) => row.nodes);
    const { read } = learn({ term: 'string', gloss: 'string' }, [
      [
        { snapshot, nodes: nodes.slice(0, 2) },
        { term: 'Kite', gloss: 'Flies well' },
      ],
    ]);
    expect(read({ snapshot, nodes: nodes.slice(2) })).toEqual({ term: 'Loom', gloss: 'Weaves cloth' });
  });
});

describe('bad examples', () => {
  const book = (title, price, path = '/books/lavinia') =>
    page(`<h1>${title}</h1><span class="now">${price}</span>`, { path });

  it('fail the one field whose value is not on the page, and name the closest text', () => {
    const { problems, read } = learn({ title: 'string', price: 'money' }, [
      [book('Lavinia', '€9.90'), { title: 'Lavinia', price: '€9.50' }],
    ]);
    expect(problems.map(({ failure }) => failure.message)).toEqual([
      'price: "€9.50" is not on https://shop.example/books/lavinia. The closest text is "€9.90" in span.now.',
    ]);
    expect(read(book('Tehanu', '€7.00'))).toEqual({ title: 'Tehanu' });
  });

  it('fail an array for an item that is not on the page', () => {
    const { problems } = learn({ tags: 'string[]' }, [
      [page('<ul><li>novel<li>myth</ul>'), { tags: ['novel', 'poetry'] }],
    ]);
    expect(problems).toMatchObject([{ kind: 'missing', failure: { message: expect.stringContaining('"poetry"') } }]);
  });

  it('are refused when they do not fit the type', () => {
    const { problems } = learn({ pages: 'int' }, [[book('Lavinia', 'many'), { pages: 'many' }]]);
    expect(problems).toMatchObject([{ kind: 'invalid', failure: { code: 'BAD_INPUT' } }]);
  });

  it('are reported when they contradict each other', () => {
    const pair = (a, b, path) => page(`<p class="first">${a}</p><p class="second">${b}</p>`, { path });
    const { problems, rules } = learn({ name: 'string' }, [
      [pair('Kite', 'Silk', '/1'), { name: 'Kite' }],
      [pair('Loom', 'Wool', '/2'), { name: 'Wool' }],
    ]);
    expect(problems).toMatchObject([{ kind: 'contradiction', url: expect.stringMatching(/\/[12]$/) }]);
    expect(rules.fields).toEqual({});
  });

  it('name the page that would settle a value found in two places', () => {
    const pair = (a, b, path) => page(`<p class="sender">${a}</p><p class="receiver">${b}</p>`, { path });
    const { problems, read } = learn(
      { who: 'string' },
      [[pair('Ann Lee', 'Ann Lee', '/1'), { who: 'Ann Lee' }]],
      [pair('Bo Chen', 'Bo Chen', '/2'), pair('Cy Ito', 'Di Ray', '/3')],
    );
    expect(problems).toMatchObject([{ kind: 'ambiguous', url: 'https://shop.example/3' }]);
    expect(read(pair('Ed Fox', 'Flo Ash', '/4'))).toEqual({ who: 'DRIFT' });
  });

  it('do not include a mirror whose canonical link names another host', () => {
    const mirrored = (title) =>
      page(`<h1>${title}</h1>`, { head: '<link rel="canonical" href="https://elsewhere.example/x">' });
    expect(carried('string', 'Lavinia', mirrored('Lavinia'), mirrored('Tehanu'))).toBe('Tehanu');
  });
});

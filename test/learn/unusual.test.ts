import { describe, expect, it } from 'vitest';
import { learn, page, reply, rowsOf } from './support.js';

const NAMES = ['Oak Kite', 'Linen Teapot', 'Brass Compass', 'Walnut Easel', 'Tin Drum', 'Cedar Loom', 'Glass Lantern'];
const PEOPLE = ['Ann Lee', 'Bo Vik', 'Cyd Roe', 'Di Marr', 'Ed Nash', 'Flo Orr', 'Gus Pym'];
const TOWNS = ['Leeds', 'York', 'Bath', 'Hull', 'Derby', 'Truro', 'Ely'];
const SITE = 'https://shop.example';
const span = (text) => `<span class="fact">${text}</span>`;
const count = (n) => [span(30 + n), 30 + n];
const town = (n) => [span(TOWNS[n]), TOWNS[n]];
const score = (n) => [span(`4.${n + 1}/5`), Number(`4.${n + 1}`)];
const money = (n) => [span(`$${20 + n}.50`), `$${20 + n}.50`];
const items = (...texts) => `<ul class="towns">${texts.map((text) => `<li>${text}</li>`).join('')}</ul>`;
const towns = (n) => [items(TOWNS[n], PEOPLE[n]), [TOWNS[n], PEOPLE[n]]];
const price = (n) => [span(`$${20 + n}.50`), 20.5 + n];

/** A field, how the usual records show it, and an unusual one with what it may give. */
const CASES = {
  'a weight in another unit': [
    { weight: 'number' },
    (n) => [span(`${120 + n * 13} g`), 120 + n * 13],
    span('1.2 kg'),
    'DRIFT',
  ],
  'a temperature on another scale': [{ heat: 'int' }, (n) => [span(`${11 + n}°C`), 11 + n], span('70°F'), 'DRIFT'],
  'a wage for another time': [
    { pay: 'int' },
    (n) => [span(`£${31 + n},000 per year`), (31 + n) * 1000],
    span('£14 per hour'),
    'DRIFT',
  ],
  'a count of something else': [
    { stock: 'int' },
    (n) => [span(`${3 + n} in stock`), 3 + n],
    span('Back in 3 weeks'),
    'DRIFT',
  ],
  'a count in the singular': [
    { answers: 'int' },
    (n) => [span(`${12 + n * 7} replies`), 12 + n * 7],
    span('1 reply'),
    1,
  ],
  'a count with the mark of a note': [{ stock: 'int' }, count, span('81<sup>1</sup>'), 81],
  'raised digits that may be a fraction': [{ length: 'number' }, count, span('12<sup>50</sup>'), 'DRIFT'],
  'a power of ten': [{ stock: 'int' }, count, span('10<sup>3</sup>'), 'DRIFT'],
  'a power of two': [{ stock: 'int' }, count, span('2<sup>8</sup>'), 'DRIFT'],
  'a bound': [{ stock: 'int' }, count, span('&lt; 5'), 'DRIFT', 'AMBIGUOUS'],
  'a number after a hidden key to sort by': [{ stock: 'int' }, count, span('<i style="display:none">0081</i>81'), 81],
  'a text beside a hidden hint': [{ town: 'string' }, town, span('Wells<b hidden>Copied!</b>'), 'Wells'],
  "a text after an icon's name": [{ town: 'string' }, town, span('<i class="material-icons">place</i>Wells'), 'Wells'],
  'a text whose last words are folded away': [
    { town: 'string' },
    town,
    span('Wells next <b hidden>the Sea</b>'),
    'Wells next the Sea',
  ],
  'a text that is folded within a word': [
    { town: 'string' },
    town,
    span('Wells ne<b hidden>xt the Sea</b>'),
    'Wells next the Sea',
  ],
  'an optional date whose label is reworded': [
    { 'day?': 'date' },
    (n) => [span(`Opens: 2024-03-1${n}`), `2024-03-1${n}`],
    span('Starts: 2024-05-06'),
    '2024-05-06',
    'DRIFT',
  ],
  'an optional number in another currency': [{ 'price?': 'number' }, price, span('¥3,400'), 'DRIFT'],
  'hidden text that the examples include': [
    { code: 'string' },
    (n) => [span(`${TOWNS[n]}<b hidden>-${n}0</b>`), `${TOWNS[n]}-${n}0`],
    span('Wells<b hidden>-90</b>'),
    'Wells-90',
  ],
  'a number in another currency': [{ price: 'number' }, price, span('¥3,400'), 'DRIFT'],
  'a price in cents': [{ price: 'number' }, price, span('99¢'), 'DRIFT'],
  'a discount in the place of a price': [{ price: 'number' }, price, span('20% off'), 'DRIFT'],
  'a saving in the place of a price': [{ price: 'number' }, price, span('Save $5'), 'DRIFT'],
  'a rate in the place of an optional price': [{ 'price?': 'number' }, price, span('$9/mo'), 'DRIFT'],
  'an amount in the brackets of a debit': [{ balance: 'number' }, price, span('($9.50)'), 'DRIFT'],
  'a price with a word that leaves it as it is': [{ price: 'number' }, price, span('Now $9.75'), 9.75],
  'a saving among savings': [{ saving: 'number' }, (n) => [span(`Save $${n + 2}`), n + 2], span('Save $50'), 50],
  'a number amid words, where counts are bare': [{ stock: 'int' }, count, span('Back in 3 weeks'), 'DRIFT'],
  'a percentage, where counts are bare': [{ 'stock?': 'int' }, count, span('50%'), 'DRIFT'],
  'a count with its name, where others are bare': [{ stock: 'int' }, count, span('12 left'), 12],
  'a score on another scale': [{ rating: 'number' }, score, span('8.1/10'), 'DRIFT'],
  'a score on the same scale, in words': [{ rating: 'number' }, score, span('3.5 out of 5'), 3.5],
  'a scale with no score': [{ rating: 'number' }, score, span('–/5'), 'DRIFT', 'INVALID_VALUE'],
  'a phone number with a further group': [
    { phone: 'string' },
    (n) => [span(`${TOWNS[n]} 555-496-010${n}`), `555-496-010${n}`],
    span('Wells 1-555-496-0999'),
    '1-555-496-0999',
    'DRIFT',
  ],
  'the price of several': [{ price: 'number' }, price, span('2 for $5'), 'DRIFT', 'AMBIGUOUS'],
  'an instalment': [{ price: 'money' }, money, span('4 payments of $5.00'), 'DRIFT'],
  'a count in the place of a price': [{ price: 'money' }, money, span('Only 3 left'), 'DRIFT'],
  'a year in the place of an optional price': [{ 'price?': 'money' }, money, span('Coming 2025'), 'DRIFT', null],
  'a count in the place of a price that is a number': [{ price: 'number' }, price, span('3 left'), 'DRIFT'],
  'a list that says it has more': [{ towns: 'string[]' }, towns, items('Wells', 'Ripon', '+3 more'), 'DRIFT'],
  'a list that offers to show the rest': [{ 'towns?': 'string[]' }, towns, items('Wells', 'Show all'), 'DRIFT'],
  'a time amid words, where times have words': [
    { minutes: 'int' },
    (n) => [span(`${20 + n} mins`), 20 + n],
    span('about 45 mins'),
    45,
  ],
  'a price with no sign': [{ price: 'number' }, price, span('9.75'), 9.75],
  'a date after another label': [
    { day: 'date' },
    (n) => [span(`Opens: 2024-03-1${n}`), `2024-03-1${n}`],
    span('Closed: 2024-05-06'),
    'DRIFT',
  ],
  'a town of several words': [
    { town: 'string' },
    (n) => [span(`${10_000 + n * 731} ${TOWNS[n]}`), TOWNS[n]],
    span('60311 Frankfurt am Main'),
    'DRIFT',
  ],
  'an image that is loaded lazily': [
    { image: 'url' },
    (n) => [`<img class="photo" src="/i/${n}.jpg">`, `${SITE}/i/${n}.jpg`],
    '<img class="photo" src="/blank.gif" data-src="/i/77.jpg">',
    `${SITE}/i/77.jpg`,
  ],
  'a text of two paragraphs': [
    { summary: 'string' },
    (n) => [
      `<div class="d"><p>A fine thing made in ${TOWNS[n]} by hand.</p></div>`,
      `A fine thing made in ${TOWNS[n]} by hand.`,
    ],
    '<div class="d"><p>The first part of it.</p><p>The second part of it.</p></div>',
    'The first part of it.\n\nThe second part of it.',
    'DRIFT',
  ],
  'a name with no link': [
    { 'owner?': 'string' },
    (n) => [`<span class="who"><a href="/u/${n}">${PEOPLE[n]}</a></span>`, PEOPLE[n]],
    '<span class="who">Guest user</span>',
    'Guest user',
    'DRIFT',
  ],
  'a name with no link, before another link': [
    { author: 'string' },
    (n) => [`<p class="m"><a href="/u/${n}">${PEOPLE[n]}</a> in <a href="/c/${n}">${TOWNS[n]}</a></p>`, PEOPLE[n]],
    '<p class="m">Anonymous in <a href="/c/1">Woodwork</a></p>',
    'DRIFT',
  ],
  'a link that is missing among others': [
    { 'file?': 'url' },
    (n) => [`<p><a href="/f/${n}.pdf">PDF</a> <a href="/f/${n}.doc">Word</a></p>`, `${SITE}/f/${n}.pdf`],
    '<p><a href="/f/77.doc">Word</a></p>',
    null,
    'DRIFT',
  ],
  'a note in the place of an e-mail address': [
    { 'email?': 'string' },
    (n) => [`<div class="c"><p>${TOWNS[n]}@mail.example</p><p>0113 496 010${n}</p></div>`, `${TOWNS[n]}@mail.example`],
    '<div class="c"><p>By appointment</p><p>0113 496 0999</p></div>',
    null,
    'DRIFT',
  ],
  'words in the place of a time': [
    { time: 'string' },
    (n) => [span(`${n + 1} May, ${n + 10}:30 – ${n + 12}:00`), `${n + 10}:30`],
    span('4 May, all day'),
    'DRIFT',
  ],
  'another badge of the same kind': [
    { featured: 'boolean' },
    (n) => [n % 2 ? span('Featured') : '', n % 2 === 1],
    span('Sold'),
    false,
  ],
  'other badges in the place of the one asked about': [
    { remote: 'boolean' },
    (n) => [span('Full time') + (n % 2 ? span('Remote') : ''), n % 2 === 1],
    span('Full time') + span('Senior'),
    false,
  ],
};

const SCOPES = {
  rows: (parts) =>
    rowsOf(
      page(parts.map((part, n) => `<div class="card"><h3>${NAMES[n] ?? 'Red Top'}</h3>${part}</div>`).join('')),
      '.card',
    ),
  pages: (parts) =>
    parts.map((part, n) => page(`<main><div class="box"><h1>${NAMES[n] ?? 'Red Top'}</h1>${part}</div></main>`)),
};

describe.each(Object.keys(SCOPES))('among %s that were all alike while it learned', (kind) => {
  it.each(Object.keys(CASES))('%s is read rightly or refused', (name) => {
    const [types, usual, unusual, ...allowed] = CASES[name];
    const field = Object.keys(types)[0].replace('?', '');
    const shown = NAMES.map((_, n) => usual(n));
    const scopes = SCOPES[kind]([...shown.map(([html]) => html), unusual]);
    const examples = [0, 1].map((n) => [scopes[n], { [field]: shown[n][1] }]);
    const { read } = learn(types, examples, scopes.slice(2, -1));
    const values = scopes
      .map((scope) => read(scope)[field])
      .map((value) => (value?.symbol ? value.symbol + value.amount : value));
    expect(values.slice(0, -1)).toEqual(shown.map(([, value]) => value));
    expect(allowed).toContain(values.at(-1));
  });
});

describe('a record that lacks a value', () => {
  const toy = (name, facts, more = '') =>
    page(`<main><div class="toy"><h1>${name}</h1><div class="buy">${facts}</div></div>${more}</main>`);
  const facts = (price, n) => `<span class="price">${price}</span><span class="rating">${3 + n / 10}</span>`;
  const learned = () => {
    const pages = NAMES.map((name, n) => toy(name, facts(`$${20 + n}.25`, n + 1)));
    return learn(
      { 'price?': 'number' },
      [0, 1].map((n) => [pages[n], { price: 20.25 + n }]),
      pages.slice(2),
    );
  };

  it("does not get a related record's", () => {
    const related = '<section class="related"><a href="/top">Red Top</a><span class="price">$9.99</span></section>';
    expect([null, 'DRIFT']).toContain(learned().read(toy('Iron Sundial', '', related)).price);
  });

  it('is not said to lack one that stands in a box called popular', () => {
    const popular = toy('Iron Sundial', `<div class="popular">${facts('$31.25', 5)}</div>`);
    expect([31.25, 'DRIFT']).toContain(learned().read(popular).price);
  });

  it('does not get the next number', () => {
    expect([null, 'DRIFT']).toContain(learned().read(toy('Iron Sundial', facts('Sold out', 5))).price);
  });
});

it("does not give a variant's price from a script against the one that is shown", () => {
  const toy = (name, prices, shown) =>
    page(
      `<h1>${name}</h1><b class="p">$${shown}0</b><script id="data" type="application/json">${JSON.stringify({ variants: prices.map((price) => ({ price })) })}</script>`,
    );
  const pages = NAMES.map((name, n) => toy(name, [20.5 + n, 31.5 + n], 20.5 + n));
  const { read } = learn(
    { price: 'number' },
    [0, 1].map((n) => [pages[n], { price: 20.5 + n }]),
    pages.slice(2),
  );
  expect([44.5, 'DRIFT']).toContain(read(toy('Iron Sundial', [12.5, 44.5], 44.5)).price);
});

it("does not take an example's own number in the list for the label of its value", () => {
  const marks = ['a.', 'b.', 'a.', 'b.', 'c.', 'a.', 'a.'];
  const cells = NAMES.map(
    (name, n) => `<tr><td>${marks[n]}</td><td>${name}</td><td><a href="/${n}.pdf">PDF</a></td></tr>`,
  );
  const rows = rowsOf(page(`<table>${cells.join('')}</table>`), 'tr');
  const { rules, read } = learn(
    { name: 'string' },
    [0, 1].map((n) => [rows[n], { name: NAMES[n] }]),
    rows.slice(2),
  );
  expect(rules.fields.name.neighbours).toBeUndefined();
  expect(rows.map((row) => read(row).name)).toEqual(NAMES);
});

it('takes "+1" in a reply for an item, and not for a sign of more', () => {
  const { read } = learn({ reactions: 'string[]' }, [
    [reply({ reactions: ['heart', 'eyes'] }), { reactions: ['heart', 'eyes'] }],
  ]);
  expect(read(reply({ reactions: ['laugh', '+1'] }))).toEqual({ reactions: ['laugh', '+1'] });
});

import { defineSource, entity, list, money, one, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { errorsOf, startGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { learn, page as pageOf } from './support.js';

const NAMES = ['Oak Kite', 'Tin Loom', 'Red Drum', 'Blue Flute', 'Clay Vase', 'Wool Rug', 'Iron Bell', 'Silk Fan'];
const MAKERS = ['Acme', 'Birch and Sons', 'Corvo', 'Dunmore', 'Elm Works', 'Fenwick', 'Gable', 'Holt'];
const TOWNS = ['Leeds', 'Porto', 'New Haven', 'Graz', 'Lyon', 'Turku', 'Cork', 'Basel'];
const NOTES = ['Ships flat', 'Made to order', '', 'Keep dry', '', 'Hand wash only', 'Heavy', ''];
const DAYS = ['13/01', '25/02', '03/04', '05/06', '11/12', '30/07', '01/02', '09/09'];

interface Case {
  type: z.ZodType;
  /** What follows the name of the thing with this number. */
  html: (at: number) => string;
  value: (at: number) => unknown;
  /** Which things are the examples. */
  taught?: number[];
  /** The things are rows of a table, and `html` gives cells. */
  header?: string;
  /** One example cannot show that an unmarked text is missing and has not moved, so it may be a doubt. */
  isOpen?: boolean;
}

const isEven = (at: number) => at % 2 === 0;
const price = (html: Case['html'], value: Case['value']): Case => ({ type: money(), html, value });
const sale = (old: string, now = 'price') =>
  price(
    (at) =>
      `<p>${at % 3 === 2 ? `<span class="${old}">$9${at}.00</span> <span class="${now}">` : '<span class="price">'}$1${at}.50</span></p>`,
    (at) => `1${at}.50`,
  );
const split = (write: (whole: string, cents: string) => string, wholes = ['1,260', '45', '7', '2,100']) =>
  price(
    (at) => `<p class="cost">${write(wholes[at % 4] as string, `7${at}`)}</p>`,
    (at) => `${wholes[at % 4]?.replace(/\D/g, '')}.7${at}`,
  );
const flag = (yes: string, no: string, taught = [0, 1]): Case => ({
  type: z.boolean(),
  header: '<th>Maker</th><th>Organic</th><th>Town</th>',
  html: (at) => `<td>${MAKERS[at]}</td><td>${isEven(at) ? yes : no}</td><td>${TOWNS[at]}</td>`,
  value: isEven,
  taught,
});
const day = (taught: number[], write = (text: string) => `<p class="added">${text}</p>`): Case => ({
  type: z.iso.date(),
  html: (at) => write(`${DAYS[at]}/2024`),
  value: (at) => `2024-${DAYS[at]?.split('/').reverse().join('-')}`,
  taught,
});
const note = (
  write: (text: string, at: number) => string,
  around: (note: string, at: number) => string,
  taught = [0, 1],
): Case => ({
  type: z.string().optional(),
  html: (at) => around(NOTES[at] ? write(NOTES[at], at) : '', at),
  value: (at) => NOTES[at] || null,
  taught,
});
const made = (at: number) => `<p class="maker">${MAKERS[at]}</p>`;
const OPTIONAL: Record<string, (taught: number[]) => Case> = {
  'a paragraph with a class': (taught) =>
    note(
      (text) => `<p class="remark">${text}</p>`,
      (html, at) => made(at) + html,
      taught,
    ),
  'a bare last paragraph': (taught) =>
    note(
      (text) => `<p>${text}</p>`,
      (html, at) => `<p>${MAKERS[at]}</p>${html}`,
      taught,
    ),
  'a bare paragraph after one with a class': (taught) =>
    note(
      (text) => `<p>${text}</p>`,
      (html, at) => made(at) + html,
      taught,
    ),
  'a bare paragraph before one with a class': (taught) =>
    note(
      (text) => `<p>${text}</p>`,
      (html, at) => html + made(at),
      taught,
    ),
  'the only paragraph': (taught) =>
    note(
      (text) => `<p>${text}</p>`,
      (html, at) => `<div>${MAKERS[at]}</div>${html}`,
      taught,
    ),
  'a bare badge': (taught) =>
    note(
      (text) => `<em>${text}</em>`,
      (html, at) => `<div>${html}</div>${made(at)}`,
      taught,
    ),
  'a last item': (taught) =>
    note(
      (text) => `<li>${text}</li>`,
      (html, at) => `<ul><li>${MAKERS[at]}</li><li>${TOWNS[at]}</li>${html}</ul>`,
      taught,
    ),
  'a row of facts': (taught) =>
    note(
      (text) => `<tr><td>Care</td><td>${text}</td></tr>`,
      (html, at) =>
        `<table><tr><td>Maker</td><td>${MAKERS[at]}</td></tr>${html}<tr><td>Town</td><td>${TOWNS[at]}</td></tr></table>`,
      taught,
    ),
};

const stream = (rows: string) =>
  `<script>(self.__next_f=self.__next_f||[]).push([0])</script>${[rows.slice(0, 90), rows.slice(90)]
    .map((part) => `<script>self.__next_f.push(${JSON.stringify([1, part]).replaceAll('<', '\\u003c')})</script>`)
    .join('')}`;
const flight = (rows: (at: number) => string, value: Case['value'], type: z.ZodType = z.string()): Case => ({
  type,
  html: (at) =>
    stream(
      `1:"$Sreact.fragment"\n4:I[231,["177","static/chunks/app.js"],"default"]\n:HL["/a.css","style"]\n${rows(at)}\n`,
    ),
  value,
  taught: [1],
});
const client = (props: object) => JSON.stringify(['$', '$L4', null, props]);
const story = (at: number) => `Made by ${MAKERS[at]} — in ${TOWNS[at]}.`;
const STATES: Record<string, Case> = {
  'a prop in the root row': flight(
    (at) => `0:{"P":null,"f":[["",${client({ thing: { maker: MAKERS[at] } })}]]}`,
    (at) => MAKERS[at],
  ),
  'a row that a prop refers to': flight(
    (at) => `5:${client({ thing: `$@${at + 10}` })}\n${at + 10}:{"maker":"${MAKERS[at]}"}`,
    (at) => MAKERS[at],
  ),
  'a text row': flight(
    (at) => `a:T${Buffer.byteLength(story(at)).toString(16)},${story(at)}5:${client({ story: '$a' })}`,
    story,
  ),
  'a price, whose dollar is doubled': flight(
    (at) => `5:${client({ price: `$$1${at}.50` })}`,
    (at) => `1${at}.50`,
    money(),
  ),
  'a date': flight(
    (at) => `5:${client({ added: `$D2024-03-1${at}T00:00:00.000Z` })}`,
    (at) => `2024-03-1${at}`,
    z.iso.date(),
  ),
  'an element that is not rendered yet': flight(
    (at) => `5:${client({ children: ['$', 'p', null, { className: 'maker', children: ['By ', MAKERS[at]] }] })}`,
    (at) => MAKERS[at],
  ),
  "Nuxt's data, under a key made from the address": {
    type: z.string(),
    html: (at) =>
      `<script type="application/json" id="__NUXT_DATA__" data-ssr="true">[["ShallowReactive",1],{"data":2},["ShallowReactive",3],{"thing-${at}":4},["null","maker",5],"${MAKERS[at]}"]</script>`,
    value: (at) => MAKERS[at],
    taught: [1],
  },
};

const CASES: Record<string, Case> = {
  'a price whose examples have no cents': price(
    (at) => `<p>$<b class="whole">4${at}</b><sup>${at < 2 ? '00' : '99'}</sup></p>`,
    (at) => `4${at}.${at < 2 ? '00' : '99'}`,
  ),
  'a bare paragraph before another, whose neighbour is not taken for it': note(
    (text) => `<p>${text}</p>`,
    (html, at) => `${html}<p>${TOWNS[at]}</p>`,
  ),
  'a span that follows the name in its line': note(
    (text) => `<span>${text}</span>`,
    (html, at) => `<div><b>${NAMES[at]}</b> ${html}</div>`,
    [0, 2],
  ),
  'text that follows the name in its line': note(
    (text) => text,
    (html, at) => `<div><b>${NAMES[at]}</b> ${html}</div>`,
    [0, 2],
  ),
  'a bare span before another, whose neighbour is not taken for it': note(
    (text) => `<span>${text}</span>`,
    (html, at) => `<div>${html} <span>${TOWNS[at]}</span></div>`,
  ),
  'a price beside "price old"': sale('price old'),
  'a price beside "price price--original"': sale('price price--original', 'price price--sale'),
  'a price beside "price is-previous"': sale('price is-previous'),
  'a price beside "price compare-at"': sale('price compare-at'),
  'a price beside "price regular" that is a sale': sale('price regular', 'price sale'),
  'a price with raised cents': split((whole, cents) => `$<b>${whole}</b><sup>${cents}</sup>`),
  'a price with raised cents, learned on small ones': split(
    (whole, cents) => `$<b>${whole}</b><sup>${cents}</sup>`,
    ['12', '45', '1,260', '3'],
  ),
  'a price with its cents in a span': split(
    (whole, cents) => `<span>$</span><span>${whole}</span><span class="cents">${cents}</span>`,
  ),
  'a price with raised cents before its sign': split(
    (whole, cents) => `${whole}<sup>${cents}</sup> €`,
    ['1.260', '45', '7', '2.100'],
  ),
  'a tick or a cross': flag('✓', '✗'),
  'a tick or a blank': flag('✓', ''),
  'a tick or a dash': flag('✔️', '–'),
  'a tick or a blank, learned on ticks': flag('✓', '', [0, 2]),
  'a mark of any kind or a blank': flag('●', ''),
  'one of two icons': flag('<i class="fa fa-check"></i>', '<i class="fa fa-times"></i>'),
  'an icon or a blank': flag('<svg class="icon"><use href="#leaf"></use></svg>', ''),
  'one of two pictures': flag('<img src="/i/1.png" alt="Yes">', '<img src="/i/0.png" alt="No">'),
  'a box that is ticked or not': flag('<input type="checkbox" checked disabled>', '<input type="checkbox" disabled>'),
  'a day-first date, from examples over the twelfth': day([0, 1]),
  'a day-first date, from examples of both sorts': day([0, 2]),
  'a day-first date among words': day([0, 1], (text) => `<p>Added ${text} by staff, 3 left</p>`),
  ...Object.fromEntries(
    Object.entries(OPTIONAL).flatMap(([name, make]) => [
      [`${name} that may be missing, from one example`, { ...make([0]), isOpen: /last|bare paragraph/.test(name) }],
      [`${name} that may be missing, from two`, make([0, 1])],
    ]),
  ),
  'a bare span after the name, that one example has': note(
    (text) => `<span>${text}</span>`,
    (html, at) => `${html}${made(at)}`,
    [0, 2],
  ),
  'bare text after the name, that one example has': note(
    (text) => text,
    (html, at) => `${html}${made(at)}`,
    [0, 2],
  ),
  'a bare span before another, that one example lacks': note(
    (text) => `<span>${text}</span>`,
    (html, at) => `<div>${html} <span>${TOWNS[at]}</span></div>`,
    [0, 2],
  ),
  'a bare span between others, that one example lacks': note(
    (text) => `<span>${text}</span>`,
    (html, at) => `<div><span>${MAKERS[at]}</span> ${html} <span>${TOWNS[at]}</span></div>`,
    [0, 2],
  ),
};

const page = (body: string) =>
  `<!doctype html><html lang="en"><title>Shop</title><nav><a href="/">Home</a></nav><main>${body}</main><footer>Since 1998</footer></html>`;

function asFacts(header: string, cells: string): string {
  const labels = header.match(/<th>.*?<\/th>/g) ?? [];
  return `<table>${cells
    .match(/<td>.*?<\/td>/g)
    ?.map((cell, at) => `<tr>${labels[at]}${cell}</tr>`)
    .join('')}</table>`;
}

/** Each thing's value, or the code of its error. */
async function answers({ type, html, value, taught = [0, 1], header }: Case, where: 'pages' | 'rows') {
  const rows = NAMES.map((name, at) =>
    header ? `<tr><td>${name}</td>${html(at)}</tr>` : `<div class="thing"><h3>${name}</h3>${html(at)}</div>`,
  ).join('');
  const details = NAMES.map((name, at) => [
    `/p/${at}`,
    page(`<article class="thing"><h1>${name}</h1>${header ? asFacts(header, html(at)) : html(at)}</article>`),
  ]);
  const { origin } = await startSite({
    '/things': page(
      header ? `<table><tr><th>Name</th>${header}</tr>${rows}</table>` : `<div class="things">${rows}</div>`,
    ),
    ...Object.fromEntries(details),
  });
  const items = taught.map((at) => ({ name: NAMES[at], it: value(at) }));
  const examples = where === 'pages' ? items.map((item, index) => ({ url: `/p/${taught[index]}`, ...item })) : [];
  const Thing = entity('Thing', {
    ...(where === 'rows' && { key: 'name' }),
    fields: { name: z.string(), it: type },
    examples,
  } as never);
  const queries =
    where === 'pages'
      ? { thing: one(Thing) }
      : { things: list(Thing, { url: '/things', examples: [{ items }] } as never) };
  const gateway = await startGateway({
    sources: [defineSource({ name: 'shop', origin, entities: [Thing], queries } as never)],
  });
  const field = /^\d+\.\d\d$/.test(String(value(0))) ? 'it { amount }' : 'it';
  const result = await gateway.query(
    where === 'pages'
      ? `{ shop { ${NAMES.map((_, at) => `t${at}: thing(url: "/p/${at}") { ${field} }`).join(' ')} } }`
      : `{ shop { things(first: 50) { nodes { ${field} } } } }`,
  );
  return NAMES.map((_, at) => {
    const thing = where === 'pages' ? result.data?.shop[`t${at}`] : result.data?.shop.things?.nodes[at];
    const error = errorsOf(result).find((each) => !thing || each.endsWith(`${at}.it`));
    return error?.split(' ')[0] ?? thing.it?.amount ?? thing.it;
  });
}

describe.each(['pages', 'rows'] as const)('on %s', (where) => {
  it.each(Object.entries(CASES))('reads %s', async (_, given) => {
    const wanted = NAMES.map((_, at) => given.value(at) ?? (given.isOpen ? expect.toBeOneOf([null, 'DRIFT']) : null));
    expect(await answers(given, where)).toEqual(wanted);
  });
});

it.each(Object.entries(STATES))("reads from a framework's payload %s", async (_, given) => {
  expect(await answers(given, 'pages')).toEqual(NAMES.map((_, at) => given.value(at)));
});

it('reads raised cents through a selector too', async () => {
  const { origin } = await startSite({ '/p': page('<p class="cost">$<b>45</b><sup>73</sup></p>') });
  const Thing = entity('Thing', { fields: { price: money() }, read: { price: '.cost' } });
  const sources = [defineSource({ name: 'shop', origin, entities: [Thing], queries: { thing: one(Thing) } })];
  const { data } = await (await startGateway({ sources })).query('{ shop { thing(url: "/p") { price { amount } } } }');
  expect(data.shop.thing.price.amount).toBe('45.73');
});

it('gives a regular price whether or not a lower one stands beside it', () => {
  const thing = (prices: string) => pageOf(`<main><h1>Kite</h1><p class="prices">${prices}</p></main>`);
  const { read } = learn({ regularPrice: 'money' }, [
    [thing('<b class="regular">$20.00</b>'), { regularPrice: '$20.00' }],
  ]);
  expect(read(thing('<b class="regular">$30.00</b> <i class="sale">$25.00</i>')).regularPrice.amount).toBe('30.00');
});

it.each([
  [
    'Next.js',
    stream(
      `0:{"f":[${client({ things: NAMES.map((_, at) => `$1${at}`) })}]}\n${NAMES.map((name, at) => `1${at}:${JSON.stringify({ name, price: `$$2${at}.50` })}\n`).join('')}`,
    ),
  ],
  [
    'Nuxt',
    `<script type="application/json" id="__NUXT_DATA__">${JSON.stringify([
      ['ShallowReactive', 1],
      { things: 2 },
      NAMES.map((_, at) => 3 + at * 3),
      ...NAMES.flatMap((name, at) => [{ name: 4 + at * 3, price: 5 + at * 3 }, name, `$2${at}.50`]),
    ])}</script>`,
  ],
])('reads rows that are only in the payload of %s', async (_, payload) => {
  const { origin } = await startSite({ '/things': page(`<h1>Things</h1>${payload}`) });
  const Thing = entity('Thing', { key: 'name', fields: { name: z.string(), price: money() } });
  const items = NAMES.slice(0, 2).map((name, at) => ({ name, price: `$2${at}.50` }));
  const queries = { things: list(Thing, { url: '/things', examples: [{ items }] }) };
  const gateway = await startGateway({ sources: [defineSource({ name: 'shop', origin, entities: [Thing], queries })] });
  const { data } = await gateway.query('{ shop { things(first: 50) { nodes { name price { amount } } } } }');
  expect(data.shop.things.nodes).toEqual(NAMES.map((name, at) => ({ name, price: { amount: `2${at}.50` } })));
});

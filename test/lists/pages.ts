import type { Field } from '../../src/contracts/field.js';
import type { ListReading } from '../../src/contracts/reading.js';
import { htmlSnapshot, type Snapshot } from '../../src/contracts/snapshot.js';

export const ORIGIN = 'https://shop.example';
const THINGS =
  'Kite Loom Easel Anvil Quill Flute Spade Torch Globe Harp Lathe Prism Sieve Vase Wagon Yoke Banjo Chisel'.split(' ');

export interface Item {
  name: string;
  path: string;
  price: string;
}

export const ITEMS: Item[] = THINGS.map((thing, index) => ({
  name: `${['Oak', 'Tin', 'Blue'][index % 3]} ${thing}`,
  path: `/p/${thing.toLowerCase()}`,
  price: `${11 + index * 7}.50`,
}));

export const FIELDS: Field[] = [
  { name: 'url', type: { kind: 'url' }, optional: false },
  { name: 'name', type: { kind: 'string' }, optional: false },
  { name: 'price', type: { kind: 'number' }, optional: false },
];

export const recordOf = ({ name, path, price }: Item) => ({ url: ORIGIN + path, name, price: Number(price) });

export const card = ({ name, path, price }: Item, classes = 'card', more = '') =>
  `<div class="${classes}"><img src="${path}.png"><h3><a href="${path}">${name}</a></h3><span class="price">€${price}</span>${more}</div>`;

export function html(main: string, aside = '') {
  return `<!doctype html><html lang="en"><head><title>Shop</title></head><body>
    <header><nav><ul><li><a href="/">Home</a></li><li><a href="/sale">Sale</a></li><li><a href="/about">About</a></li></ul></nav>
    <a href="/cart">0 items</a></header><main><h1>Things</h1>${main}</main><aside>${aside}</aside><footer>Open daily</footer></body></html>`;
}

export const page = (main: string, path = '/things', aside = '') => htmlSnapshot(ORIGIN + path, html(main, aside));

export const reply = (json: unknown, path = '/api/things'): Snapshot => ({
  ...htmlSnapshot(ORIGIN + path, JSON.stringify(json)),
  kind: 'json',
});

/** The rows' values; a field that failed shows its code. */
export function valuesIn(reading: ListReading) {
  if (reading.state === 'failed') return reading.failure.code;
  return reading.rows.map((row) =>
    Object.fromEntries(
      Object.entries(row).map(([name, field]) => [
        name,
        field.state === 'found' ? field.value : field.state === 'absent' ? null : field.failure.code,
      ]),
    ),
  );
}

import { defineSource, entity, list, money, one, z } from 'sitegraph';
import { type Route, startSite } from '../support/site.js';
import { card, html, ITEMS, type Item } from './pages.js';

export const STOCK = ITEMS.slice(0, 14);
export const makerOf = (item: Item) => (STOCK.indexOf(item) % 4 === 3 ? null : `Maker of ${item.name.split(' ')[1]}s`);

export function detail(item: Item, more = '') {
  const maker = makerOf(item) ? `<tr><th>Maker</th><td>${makerOf(item)}</td></tr>` : '';
  const specs = `<table><tr><th>Colour</th><td>Red</td></tr><tr><th>Weight</th><td>${item.name.length} kg</td></tr>${maker}</table>`;
  return html(
    `<article><h2 class="name">${item.name}</h2><p class="now">€${item.price}</p>${specs}${more}</article>`,
  ).replace('<h1>Things</h1>', '');
}

export const grid = (items: Item[]) => `<div class="things">${items.map((item) => card(item)).join('')}</div>`;

/** Fourteen things, five to a page. The last page leads back to the first. */
export function startShop(routes: Record<string, Route> = {}) {
  return startSite({
    '/things': ({ url }) => {
      const page = Number(url.searchParams.get('page') ?? 1);
      return html(`${grid(STOCK.slice(page * 5 - 5, page * 5))}<a href="/things?page=${(page % 3) + 1}">Weiter</a>`);
    },
    ...Object.fromEntries(STOCK.map((item) => [item.path, detail(item)])),
    ...routes,
  });
}

export const KITE = { url: '/p/kite', name: 'Oak Kite', price: '€11.50', maker: 'Maker of Kites' };
export const ROWS = [
  { url: '/p/kite', name: 'Oak Kite' },
  { url: '/p/loom', name: 'Tin Loom' },
];

export function shopSource(
  origin: string,
  { examples = [KITE] as object[], items = ROWS as object[], read = {} } = {},
) {
  const fields = { name: z.string(), price: money(), maker: z.string().optional() };
  const Thing = entity('Thing', { fields, examples: examples as never, read });
  return defineSource({
    name: 'shop',
    origin,
    entities: [Thing],
    queries: { thing: one(Thing), things: list(Thing, { url: '/things', examples: [{ items: items as never }] }) },
  });
}

export const sourceText = (origin: string, example: object = KITE) => `
import { defineSource, entity, list, money, one, z } from 'sitegraph';
const Thing = entity('Thing', {
  fields: { name: z.string(), price: money(), maker: z.string().optional() },
  examples: [${JSON.stringify(example)}],
});
export default defineSource({
  name: 'shop',
  origin: '${origin}',
  entities: [Thing],
  queries: { thing: one(Thing), things: list(Thing, { url: '/things', examples: [{ items: ${JSON.stringify(ROWS)} }] }) },
});`;

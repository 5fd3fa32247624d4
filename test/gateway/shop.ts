import { defineSource, entity, link, list, money, one, z } from 'sitegraph';
import { startSite } from '../support/site.js';

export const NAMES = ['Kite', 'Loom', 'Easel', 'Lantern', 'Compass'];

export const productPage = (name, price = '€9.50', more = '') =>
  `<html lang="en"><h1>${name}</h1><p class="price">${price}</p><a class="maker" href="/makers/acme">Acme</a>${more}`;

export const listPage = (names, next?) =>
  `<html lang="en"><h1>Products</h1><ul>${names.map((name) => `<li><a href="/products/${name.toLowerCase()}">${name}</a></li>`).join('')}</ul>
  ${next ? `<a rel="next" href="${next}">Next</a>` : ''}`;

/** A shop of five products on three pages, and its source. `product` and `source` add to their definitions. */
export async function startShop({ product = {}, source = {} } = {}) {
  const site = await startSite({
    '/products': listPage(NAMES.slice(0, 2), '?page=2'),
    '/products?page=2': listPage(NAMES.slice(2, 4), '?page=3'),
    '/products?page=3': listPage(NAMES.slice(4)),
    '/makers/acme': '<h1>Acme Works</h1>',
    ...Object.fromEntries(NAMES.map((name) => [`/products/${name.toLowerCase()}`, productPage(name)])),
  });
  const Maker = entity('Maker', {
    key: 'slug',
    url: '/makers/{slug}',
    fields: { slug: z.string(), name: z.string() },
    read: { name: 'h1' },
  });
  const Product = entity('Product', {
    key: 'slug',
    url: '/products/{slug}',
    fields: {
      slug: z.string(),
      name: z.string(),
      price: money(),
      note: z.string().optional(),
      tags: z.array(z.string()),
      maker: link('Maker'),
    },
    read: { name: 'h1', price: '.price', note: '.note', tags: '.tag', maker: 'a.maker@href' },
    ...product,
  });
  const definition = defineSource({
    name: 'shop',
    origin: site.origin,
    entities: [Maker, Product],
    queries: {
      product: one(Product),
      products: list(Product, {
        url: '/products',
        rows: 'ul > li',
        read: { slug: 'a@href', name: 'a' },
        next: 'a[rel=next]',
      }),
    },
    ...source,
  });
  return {
    ...site,
    options: { sources: [definition] },
    pages: () => site.requestedPaths().filter((path) => path !== '/robots.txt'),
  };
}

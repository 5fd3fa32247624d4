/** A list of products, as a page and as the source that reads it. */
export const PRODUCT_FIELDS = 'name maker town price stock added';

export function shopPage(rows: number, from = 0, scatter = (n: number): number => n): string {
  const row = (n: number): string =>
    `<li class="card"><h2>Product number ${n}</h2><p class="maker">Maker ${n % 7}</p><p class="town">Town ${n % 5}</p>` +
    `<p class="price">${scatter(n)}.50</p><p class="stock">${scatter(n * 3)}</p><time datetime="2024-03-1${n % 10}">March</time></li>`;
  return `<!doctype html><title>Products</title><h1>Products</h1><ul>${Array.from({ length: rows }, (_, at) => row(from + at)).join('\n')}</ul>`;
}

export function shopSource(origin: string, name = 'shop'): string {
  return `import { defineSource, entity, link, list, money, one, z } from 'sitegraph';

const Maker = entity('Maker', {
  key: 'slug',
  url: '/makers/{slug}',
  fields: { slug: z.string(), name: z.string(), founded: z.int().optional() },
  api: ({ slug }: { slug: string }, ctx) => ctx.json('/api/makers/' + encodeURIComponent(slug)),
});

const Product = entity('Product', {
  key: 'slug',
  url: '/products/{slug}',
  fields: { slug: z.string(), name: z.string(), price: money().optional(), tags: z.array(z.string()), maker: link('Maker').optional() },
  read: { name: 'h1', price: '.offer', tags: '.tags li', maker: 'a.maker@href' },
});

const Card = z.object({
  name: z.string(), maker: z.string(), town: z.string(), price: z.number(), stock: z.int(), added: z.iso.date(),
});

export default defineSource({
  name: '${name}',
  origin: '${origin}',
  ttl: '1h',
  entities: [Product, Maker],
  queries: {
    product: one(Product),
    maker: one(Maker),
    cards: list(Card, {
      url: '/cards',
      rows: '.card',
      read: { name: 'h2', maker: '.maker', town: '.town', price: '.price', stock: '.stock', added: 'time@datetime' },
    }),
  },
});`;
}

import { defineSource, entity, link, list, money, one, z } from 'sitegraph';

const Maker = entity('Maker', {
  key: 'slug',
  url: '/makers/{slug}',
  fields: { slug: z.string(), name: z.string(), town: z.string(), founded: z.int() },
  api: ({ slug }, ctx) => ctx.json(`/api/makers/${encodeURIComponent(slug)}`),
});

const Product = entity('Product', {
  key: 'slug',
  url: '/products/{slug}',
  fields: {
    slug: z.string(),
    name: z.string(),
    price: money().describe('What a buyer pays now'),
    listPrice: money().optional().describe('The price before a sale'),
    availability: z.enum(['In stock', 'Sold out']),
    grams: z.int().optional(),
    added: z.iso.date(),
    tags: z.array(z.string()),
    maker: link('Maker'),
  },
  read: {
    name: 'h1',
    price: '.price',
    listPrice: 'del',
    availability: '.stock',
    grams: { label: 'Weight' },
    added: 'time@datetime',
    tags: '.tags li',
    maker: { label: 'Maker', attr: 'href' },
  },
});

// A card shows these three, so only the other fields load a product's own page.
const cards = { rows: '.card', read: { slug: 'a@href', name: 'h2', price: '.price' }, next: 'a[rel=next]' };

export default defineSource({
  name: 'shop',
  description: 'The demo shop that `sitegraph serve --demo` starts.',
  origin: 'http://127.0.0.1:4100',
  entities: [Product, Maker],
  queries: {
    products: list(Product, { url: '/products', ...cards }),
    search: list(Product, { url: '/search?q={text}', input: { text: z.string() }, ...cards }),
    product: one(Product),
    maker: one(Maker),
  },
});

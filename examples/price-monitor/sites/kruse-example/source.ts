import { defineSource, entity, list, one } from 'sitegraph';
import { Product } from '../product.js';

const Item = entity('Item', {
  implements: Product,
  fields: Product.fields,
  examples: [
    { url: '/artikel.php?nr=4711', name: 'Kupferkessel 1,7 l', price: '66,65 €' },
    { url: '/artikel.php?nr=4750', name: 'Milchkännchen 600 ml', price: '17,10 €' },
  ],
});

export default defineSource({
  name: 'kruse',
  origin: 'https://kruse.example',
  locale: 'de',
  queries: {
    product: one(Item),
    products: list(Item, {
      url: '/liste.php',
      examples: [{ items: [{ name: 'Kaffeemühle Größe 2' }, { name: 'Gußeiserne Teekanne' }] }],
    }),
  },
});

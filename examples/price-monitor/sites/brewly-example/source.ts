import { defineSource, entity, list, one } from 'sitegraph';
import { Product } from '../product.js';

const Item = entity('Item', {
  implements: Product,
  fields: Product.fields,
  examples: [
    { url: '/p/4711', name: 'Copper Kettle 1.7 l', price: '€63.20' },
    { url: '/p/4750', name: 'Milk Jug 600 ml', price: '€13.65' },
  ],
});

export default defineSource({
  name: 'brewly',
  origin: 'https://brewly.example',
  queries: {
    product: one(Item),
    products: list(Item, {
      url: '/gear',
      examples: [{ items: [{ name: 'Burr Grinder No. 2' }, { name: 'Drip Scale' }] }],
    }),
  },
});

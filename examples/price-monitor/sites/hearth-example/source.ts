import { defineSource, entity, list, one } from 'sitegraph';
import { Product } from '../product.js';

const Item = entity('Item', {
  implements: Product,
  fields: Product.fields,
  examples: [
    { url: '/products/copper-kettle', name: 'Copper Kettle 1.7 l', price: '€64.50' },
    { url: '/products/milk-jug', name: 'Milk Jug 600 ml', price: '€14.95' },
  ],
});

export default defineSource({
  name: 'hearth',
  origin: 'https://hearth.example',
  queries: {
    product: one(Item),
    products: list(Item, {
      url: '/collections/all',
      examples: [{ items: [{ name: 'Burr Grinder No. 2' }, { name: 'Drip Scale' }] }],
    }),
  },
});

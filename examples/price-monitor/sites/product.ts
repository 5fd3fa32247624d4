import { defineInterface, money, z } from 'sitegraph';

export const Product = defineInterface('Product', { fields: { name: z.string(), price: money() } });

import { type Article, AVAILABILITIES, type Product, type Table, type Variant } from '../contracts/structured.js';
import { declared, objectType } from './builder.js';
import { MoneyType } from './common.js';

export const TableType = objectType<Table>(
  'Table',
  'A rectangular table: a cell that spans rows or columns repeats.',
  (t) => ({
    caption: t.exposeString('caption'),
    headers: t.exposeStringList('headers', {
      description: 'One for each column, or none. Stacked headers are joined with " / ".',
    }),
    rows: t.field({ type: t.listRef(t.listRef('String')), resolve: (table) => table.rows }),
    truncated: t.exposeBoolean('truncated', {
      nullable: false,
      description: 'Columns past the size limit were left out.',
    }),
  }),
);

const AvailabilityType = declared((builder) =>
  builder.enumType('Availability', {
    description: 'What can be ordered, ahead of time too, is in stock.',
    values: AVAILABILITIES,
  }),
);

const VariantType = objectType<Variant>('PageProductVariant', 'One size or colour of a product.', (t, builder) => ({
  name: t.exposeString('name'),
  sku: t.exposeString('sku'),
  url: t.expose('url', { type: 'URL' }),
  price: t.expose('price', { type: MoneyType(builder) }),
  listPrice: t.expose('listPrice', { type: MoneyType(builder) }),
  availability: t.expose('availability', { type: AvailabilityType(builder) }),
}));

export const PageProductType = objectType<Product>(
  'PageProduct',
  'The product that a page is about.',
  (t, builder) => ({
    name: t.exposeString('name'),
    description: t.exposeString('description'),
    brand: t.exposeString('brand'),
    price: t.expose('price', { type: MoneyType(builder), description: 'What a buyer pays now.' }),
    listPrice: t.expose('listPrice', {
      type: MoneyType(builder),
      description: 'The higher price that is struck through or recommended.',
    }),
    sku: t.exposeString('sku', { description: "The shop's own identifier." }),
    gtin: t.exposeString('gtin', { description: 'An EAN, UPC or ISBN-13 with a right check digit.' }),
    mpn: t.exposeString('mpn', { description: "The maker's part number." }),
    availability: t.expose('availability', { type: AvailabilityType(builder) }),
    variants: t.expose('variants', {
      type: [VariantType(builder)],
      description: 'None for a product that comes in one form.',
    }),
    images: t.expose('images', { type: ['URL'] }),
    rating: t.exposeFloat('rating', { description: "Out of 5, whatever the shop's own scale." }),
    reviewCount: t.exposeInt('reviewCount'),
  }),
);

const DATE = 'ISO 8601, no more exact than the page: a day, a time with no zone, or an instant in UTC.';

export const PageArticleType = objectType<Article>('PageArticle', 'The article that a page holds.', (t) => ({
  title: t.exposeString('title', { description: "The headline, without the site's name." }),
  description: t.exposeString('description'),
  authors: t.exposeStringList('authors'),
  publishedAt: t.exposeString('publishedAt', { description: DATE }),
  modifiedAt: t.exposeString('modifiedAt', { description: DATE }),
  language: t.exposeString('language', { description: 'A BCP 47 tag.' }),
  siteName: t.exposeString('siteName'),
  image: t.expose('image', { type: 'URL' }),
}));

import { describe, expect, it } from 'vitest';
import { htmlSnapshot } from '../../src/contracts/snapshot.js';
import { productOf } from '../../src/engine/views/product/index.js';

const data = (item) =>
  `<script type="application/ld+json">${JSON.stringify({ '@type': 'Product', name: 'Box Kite', ...item })}</script>`;
const product = (head, body, url = 'https://shop.example/p/box-kite') =>
  productOf(
    htmlSnapshot(
      url,
      `<html lang="en"><title>Box Kite | Shop</title>${head}<body><main><h1>Box Kite</h1>${body}</main>`,
    ),
  );
const offer = { price: 64.5, priceCurrency: 'USD', availability: 'https://schema.org/InStock' };
const head = `${data({ sku: 'K-1', brand: { name: 'Gale' }, image: '/k.jpg', offers: offer })}<meta property="product:price:amount" content="64.50">`;
const other =
  '<section><h2>You may also like</h2><a href="/p/string">String</a> <span class="price">$12</span></section>';
const buy = '<button>Add to cart</button>';

describe('a product', () => {
  it('has the price that its data and its page agree on, and the struck one as its list price', () => {
    expect(product(head, `<p><s>$80</s> <b>$64.50</b></p>${other}`)).toMatchObject({
      name: 'Box Kite',
      price: { amount: '64.50', currency: 'USD', symbol: '$' },
      listPrice: { amount: '80', currency: 'USD' },
      sku: 'K-1',
      brand: 'Gale',
      availability: 'IN_STOCK',
      images: ['https://shop.example/k.jpg'],
      warnings: [],
    });
  });

  it.each([
    '<p><s>$80</s> <b>$59</b></p>',
    '<p class="price"><del>$80</del> $59</p>',
    '<p><s>$64.50</s> <b>$59</b></p>',
    '<style>.a{text-decoration:line-through}</style><p><i class="a">$64.50</i> <i>$59</i></p>',
  ])('reports the conflict when the page shows %s', (shown) => {
    const { price, warnings } = product(head, shown + other);
    expect(price.amount).toBe('59');
    expect(warnings).toEqual([{ code: 'CONFLICT', field: 'price', message: expect.stringMatching(/59.*64\.5/) }]);
  });

  it.each([
    ['<p class="price"><del>$80</del> $64.50</p>', '80'],
    ['<p class="price"><span>$</span><span>64</span><sup>50</sup></p>', undefined],
    ['<p><i>$80</i> <i>-19%</i> <i>$64.50</i></p>', '80'],
    ['<p>Was $80.00, now $64.50</p>', '80.00'],
    ['<p class="price">Regular price $64.50</p>', undefined],
    ['<p class="price">64.50 – 70.00 €</p>', undefined],
    ['<p>Save $15.50</p><p>$64.50</p><p>Shipping: $4</p>', undefined],
    ['<p><span>RRP:</span> <span>$80</span></p><p class="price">$64.50</p><p>or $5.40 per month</p>', '80'],
  ])('is priced from %s alone', (shown, listPrice) => {
    const found = product('', shown + buy + other);
    expect([found.price.amount, found.listPrice?.amount, found.availability]).toEqual(['64.50', listPrice, 'IN_STOCK']);
  });

  it('takes no price from other products when it has none', () => {
    const found = product('', `<p class="stock">Sold out</p><p>SKU: K-1</p>${other}`);
    expect(found).toMatchObject({ price: null, sku: 'K-1', availability: 'OUT_OF_STOCK' });
  });

  it('is told from the related products in its data by its name', () => {
    const related = data({ name: 'String', sku: 'S-1', offers: { price: 12 } });
    expect(product(related + head, '')).toMatchObject({ sku: 'K-1', price: { amount: '64.5' } });
  });

  it('is the variant that the address names', () => {
    const offers = [1, 2].map((id) => ({
      price: id * 10,
      sku: `K-${id}`,
      url: `/p/box-kite?variant=${id}`,
      availability: id === 1 ? 'InStock' : 'OutOfStock',
    }));
    const found = product(data({ offers }), '', 'https://shop.example/p/box-kite?variant=2');
    expect(found).toMatchObject({ sku: 'K-2', price: { amount: '20' }, availability: 'OUT_OF_STOCK' });
  });

  it('reports stale availability, but not a size that is sold out', () => {
    expect(product(head, '<button disabled>Sold out</button>')).toMatchObject({
      availability: 'OUT_OF_STOCK',
      warnings: [{ field: 'availability' }],
    });
    expect(product(head, `<ul class="sizes"><li>XL sold out</ul>${buy}`)).toMatchObject({
      availability: 'IN_STOCK',
      warnings: [],
    });
  });

  it('reads labelled details, and refuses a bar code with a wrong check digit', () => {
    const details = (ean) =>
      `<p>$5</p>${buy}<table><tr><th>Brand<td>Gale<tr><th>Item no.<td>88-120<tr><th>EAN<td>${ean}</table>`;
    expect(product('', details('4006381333931'))).toMatchObject({
      brand: 'Gale',
      sku: '88-120',
      gtin: '4006381333931',
    });
    expect(product('', details('4006381333932')).gtin).toBeNull();
  });

  it.each([
    ['its buy form', '<input type="hidden" name="sku" value="K-7">', undefined, 'K-7'],
    [
      'its script',
      '<script>var state = {items: [{name: "String", sku: "S-1"}, {name: "Box Kite", sku: "K-8"}]}</script>',
      undefined,
      'K-8',
    ],
    ['its address', '', 'https://shop.example/box-kite-482913.html', '482913'],
  ])('takes its SKU from %s when nothing states one', (_, body, url, sku) => {
    expect(product('', `<p>$5</p>${buy}${body}`, url).sku).toBe(sku);
  });

  it('is found on a page whose data describes only the products that it suggests', () => {
    const suggested = ['Delta', 'Sled', 'Parafoil'].map((name) => data({ name, sku: 'X-9', offers: offer })).join('');
    expect(product(suggested, `<p class="price">$20</p><p>SKU: K-1</p>${buy}`)).toMatchObject({
      price: { amount: '20' },
      sku: 'K-1',
    });
  });

  it.each([
    ['<p class="price">1299 dram</p>', '1299'],
    ['<p class="price">$41.67 excl. VAT</p><p class="price">$50.00</p>', '50.00'],
    ['<p class="price">$40 plus shipping</p><p>$4 shipping</p>', '40'],
    ['<script>var state = {product: {name: "Box Kite", price: 64.5}}</script>', '64.5'],
  ])('reads the price in %s', (body, amount) => {
    expect(product('', `${body}<p>SKU: K-1</p>${buy}`).price.amount).toBe(amount);
  });

  it('takes a point before three digits for thousands, unless the language says otherwise', () => {
    const body = `<p class="price">$3.499</p><p>SKU: K-1</p>${buy}`;
    expect(productOf(htmlSnapshot('https://shop.example/p', `<h1>Box Kite</h1>${body}`)).price.amount).toBe('3499');
    expect(product('', body).price.amount).toBe('3.499');
  });

  it('is null on an article and on a list of products', () => {
    const names = ['Delta', 'Sled', 'Parafoil'];
    const tiles = names.map(
      (name) => `<li><a href="/p/${name}"><img src="${name}.jpg">${name}</a><b class="price">$9</b>${buy}`,
    );
    expect(product('', '<p>The first one cost $5.</p>')).toBeNull();
    expect(product('', `<ul>${tiles.join('')}</ul>`)).toBeNull();
    expect(product(names.map((name) => data({ name, offers: offer })).join(''), '')).toBeNull();
  });
});

describe('a plain page with no class names', () => {
  const conflict = (field) => [{ code: 'CONFLICT', field }];

  it.each(['Sold out', 'Sorry, this item is currently out of stock.'])('is believed when it says "%s"', (notice) => {
    expect(product(head, `<p>$64.50</p><p>${notice}</p>`)).toMatchObject({
      availability: 'OUT_OF_STOCK',
      warnings: conflict('availability'),
    });
  });

  it('keeps the currency that it shows', () => {
    expect(product(head, '<p>€64.50</p>')).toMatchObject({ price: { currency: 'EUR' }, warnings: conflict('price') });
  });

  it('warns of another SKU on show', () => {
    expect(product(head, '<p>$64.50</p><p>SKU: B-22</p>')).toMatchObject({ sku: 'K-1', warnings: conflict('sku') });
  });

  it("leaves out another product's data", () => {
    expect(product(data({ name: 'Garden Hose', sku: 'H-1', offers: offer }), `<p>$20</p>${buy}`)).toMatchObject({
      name: 'Box Kite',
      price: { amount: '20' },
      sku: null,
      warnings: conflict('name'),
    });
  });

  it('has the price that notes on tax and postage follow', () => {
    const body = `<p>UVP 29,99 €</p><p>19,99 € inkl. MwSt., zzgl. 4,90 € Versand</p>${buy}`;
    expect(product('', body)).toMatchObject({ price: { amount: '19.99' }, listPrice: { amount: '29.99' } });
  });

  it('reads a price that is written as a value object', () => {
    expect(product(data({ offers: { ...offer, price: { '@value': '20' } } }), '')?.price?.amount).toBe('20');
  });

  it('is no product when it lists several without pictures', () => {
    const tiles = [1, 2, 3].map((n) => `<div><h2><a href="/p/${n}">No. ${n}</a></h2><p>$${n}0</p>${buy}</div>`);
    expect(product('', tiles.join(''))).toBeNull();
  });
});

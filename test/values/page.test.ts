import { describe, expect, it } from 'vitest';
import { startGateway } from '../support/gateway.js';

async function select(selection, html) {
  const gateway = await startGateway();
  return gateway.query(
    `query ($html: String) { page(url: "https://shop.example/kite", html: $html) { ${selection} } }`,
    { html },
  );
}

const item = { '@type': 'Product', name: 'Kite', offers: { price: 64.5, priceCurrency: 'USD' } };
const shop = (price) =>
  `<script type="application/ld+json">${JSON.stringify(item)}</script><h1>Kite</h1><p><s>$80</s> <b>${price}</b></p>`;

describe("a page's structured views", () => {
  it('give a product and the metadata that it came from', async () => {
    const { data, extensions } = await select(
      'product { price { amount currency } listPrice { amount } availability } metadata',
      shop('$64.50'),
    );
    expect(data.page.product).toEqual({
      price: { amount: '64.50', currency: 'USD' },
      listPrice: { amount: '80' },
      availability: 'UNKNOWN',
    });
    expect(data.page.metadata.jsonLd).toEqual([item]);
    expect(extensions.warnings).toEqual([]);
  });

  it('put a conflict among the warnings of the reply', async () => {
    const { data, extensions } = await select('product { price { amount } }', shop('$59'));
    expect(data.page.product.price.amount).toBe('59');
    expect(extensions.warnings).toMatchObject([
      { code: 'CONFLICT', path: expect.arrayContaining(['page', 'product']) },
    ]);
  });

  it('give tables and an article, and null with no error for what the page is not', async () => {
    const html =
      '<h1>Winds</h1><p class="byline">By Ann Lee</p><table><tr><th>Day<th>Knots<tr><td>Monday<td>12</table>';
    const { data, errors } = await select('tables { headers rows } article { title authors } product { name }', html);
    expect(errors).toBeUndefined();
    expect(data.page).toEqual({
      tables: [{ headers: ['Day', 'Knots'], rows: [['Monday', '12']] }],
      article: { title: 'Winds', authors: ['Ann Lee'] },
      product: null,
    });
  });
});

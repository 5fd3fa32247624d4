import { scriptedModel } from 'sitegraph/testing';
import { expect, it } from 'vitest';
import { productPage, startShop } from '../gateway/shop.js';
import { errorsOf, startGateway } from '../support/gateway.js';

it("sends a row's page to the model for a field that the source gives no way to", async () => {
  const shop = await startShop({ product: { read: { name: 'h1' } } });
  shop.routes['/products/kite'] = productPage('Kite', '€9.50', '<p>Flies in light wind</p>');
  const document = '{ shop { products(first: 1) { nodes { note } } } }';
  const without = await (await startGateway(shop.options)).query(document);
  expect(errorsOf(without)).toEqual(['NOT_LEARNED shop.products.nodes.0.note']);

  const model = scriptedModel(() => ({ json: { note: 'Flies in light wind' } }));
  const { data } = await (await startGateway({ ...shop.options, model })).query(document);
  expect(data.shop.products.nodes).toEqual([{ note: 'Flies in light wind' }]);
});

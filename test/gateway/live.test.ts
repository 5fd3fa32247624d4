import { expect, it, vi } from 'vitest';
import { errorsOf, startGateway } from '../support/gateway.js';
import { listPage, productPage, startShop } from './shop.js';

const PRICE =
  'subscription { shop(everySeconds: 1) { product(slug: "kite") { price { amount } _provenance(fields: ["price"]) { fetchedAt } } } }';
const amountOf = ({ value }) => value.data.shop.product.price.amount;

it('sends a watched price at first and when it changes, and nothing for an outage or a new way to write it', async () => {
  const shop = await startShop();
  const replies = [
    productPage('Kite', '€30'),
    { status: 429, headers: { 'retry-after': '2' } },
    '',
    productPage('Kite', '€30.00'),
  ];
  const times = [];
  shop.routes['/products/kite'] = () => replies[times.push(Date.now()) - 1] ?? productPage('Kite', '€27');
  const events = await (await startGateway(shop.options)).subscribe(PRICE);

  expect([amountOf(await events.next()), amountOf(await events.next())]).toEqual(['30', '27']);
  expect(times).toHaveLength(5);
  expect(times[2] - times[1]).toBeGreaterThanOrEqual(1900);
  await events.return();
});

it('takes no list that an outage cut short for a change', async () => {
  const shop = await startShop();
  const gateway = await startGateway(shop.options);
  const events = await gateway.subscribe('subscription { shop(everySeconds: 1) { products { nodes { name } } } }');
  expect((await events.next()).value.data.shop.products.nodes).toHaveLength(5);

  shop.routes['/products?page=3'] = { status: 503 };
  const next = events.next();
  await vi.waitUntil(() => shop.visits.filter(({ response }) => response.statusCode === 503).length >= 2, {
    timeout: 30_000,
  });
  shop.routes['/products?page=3'] = listPage(['Compass', 'Teapot']);
  expect((await next).value.data.shop.products.nodes).toHaveLength(6);
  await events.return();
});

it('shares the polls of its subscribers, and refuses an interval of 0', async () => {
  const shop = await startShop();
  const gateway = await startGateway(shop.options);
  const subscribers = await Promise.all(Array.from({ length: 10 }, () => gateway.subscribe(PRICE)));
  await Promise.all(subscribers.map((events) => events.next()));
  shop.routes['/products/kite'] = productPage('Kite', '€2');
  expect(new Set((await Promise.all(subscribers.map((events) => events.next()))).map(amountOf))).toEqual(
    new Set(['2']),
  );
  expect(shop.hits('/products/kite')).toBeLessThanOrEqual(3);
  expect(errorsOf((await (await gateway.subscribe(PRICE.replace('1', '0'))).next()).value)).toEqual(['BAD_INPUT shop']);
});

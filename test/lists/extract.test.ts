import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { errorsOf, startGateway, tempFolder } from '../support/gateway.js';
import { html, type Item, ORIGIN } from './pages.js';
import { detail, grid, makerOf, STOCK, startShop } from './shop.js';

const EXTRACT = `query ($url: URL!, $html: String, $schema: JSON!, $examples: [PageExample!]) {
  page(url: $url, html: $html) { extract(schema: $schema, examples: $examples) {
    data provenance { field tier locator } failures { code field message }
  } } }`;
const object = (properties: object, required: string[] = []) => ({ type: 'object', properties, required });
const THING = object({ name: { type: 'string' }, price: { type: 'number' }, maker: { type: ['string', 'null'] } }, [
  'name',
  'price',
]);
const [KITE, LOOM, , ANVIL] = STOCK as [Item, Item, Item, Item];
const dataOf = (item: Item) => ({ name: item.name, price: Number(item.price), maker: makerOf(item) });
const exampleOf = (item: Item) => ({ url: ORIGIN + item.path, html: detail(item), data: dataOf(item) });

async function extract(page: string, schema: unknown, examples?: object[]) {
  const result = await (await startGateway()).query(EXTRACT, {
    url: `${ORIGIN}/p/other`,
    html: page,
    schema,
    examples,
  });
  return {
    ...result.data?.page?.extract,
    errors: errorsOf(result),
    message: result.errors?.[0]?.message,
    cost: result.extensions.cost,
  };
}
const codesOf = (failures: { code: string; field: string }[]) => failures.map(({ code, field }) => `${code} ${field}`);

describe('with examples', () => {
  it('reads a sibling page, fetching nothing when the HTML is given', async () => {
    const { data, failures, provenance, cost } = await extract(detail(LOOM), THING, [exampleOf(KITE)]);
    expect([data, failures, cost.fetches]).toEqual([dataOf(LOOM), [], 0]);
    expect(provenance[2]).toEqual({ field: 'maker', tier: 'HTML', locator: expect.stringMatching(/maker/i) });
  });

  it('gives null with no failure for an optional value that the page lacks', async () => {
    expect(await extract(detail(ANVIL), THING, [exampleOf(KITE)])).toMatchObject({ data: dataOf(ANVIL), failures: [] });
  });

  it('learns once for many pages, and keeps the recipe over a restart', async () => {
    const shop = await startShop();
    const data = tempFolder();
    const examples = [{ url: shop.origin + KITE.path, data: dataOf(KITE) }];
    for (const items of [STOCK.slice(1, 9), STOCK.slice(9)]) {
      const gateway = await startGateway({ data });
      const results = await Promise.all(
        items.map(({ path }) => gateway.query(EXTRACT, { url: shop.origin + path, schema: THING, examples })),
      );
      expect(results.map((result) => result.data.page.extract.data)).toEqual(items.map(dataOf));
      await gateway.shutdown();
    }
    expect(shop.hits(KITE.path)).toBe(1);
  });

  it('forgets what has not been used for 90 days, and keeps what has', async () => {
    const data = tempFolder();
    const askAfter = async (days: number, ...taught: Item[]) => {
      vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + days * 86_400_000, shouldAdvanceTime: true });
      const gateway = await startGateway({ data });
      for (const item of taught)
        await gateway.query(EXTRACT, { url: ORIGIN, html: detail(LOOM), schema: THING, examples: [exampleOf(item)] });
      await gateway.deps.background.flush();
      const kept = JSON.stringify(await gateway.deps.store.records.list('layers'));
      await gateway.shutdown();
      return [KITE, LOOM, ANVIL].filter(({ path }) => kept.includes(path));
    };
    onTestFinished(() => void vi.useRealTimers());
    expect(await askAfter(0, KITE, LOOM)).toEqual([KITE, LOOM]);
    await askAfter(60, LOOM);
    expect(await askAfter(60, ANVIL)).toEqual([LOOM, ANVIL]);
  });

  it('fails every field on a page of another kind', async () => {
    const { data, failures } = await extract(
      '<title>Sign in</title><h1>Sign in</h1><form><input type="password"></form>',
      THING,
      [exampleOf(KITE)],
    );
    expect(data).toEqual({ name: null, price: null, maker: null });
    expect(codesOf(failures)).toEqual(['DRIFT name', 'DRIFT price', 'DRIFT maker']);
  });

  it('fails only the field whose example is wrong', async () => {
    const { data, failures } = await extract(detail(LOOM), THING, [
      { ...exampleOf(KITE), data: { ...dataOf(KITE), maker: 'Maker of Kytes' } },
    ]);
    expect(data).toEqual({ ...dataOf(LOOM), maker: null });
    expect(failures).toEqual([
      { code: 'NOT_LEARNED', field: 'maker', message: expect.stringContaining('"Maker of Kites"') },
    ]);
  });

  it("fails a value that breaks the schema's own limits", async () => {
    const { failures } = await extract(detail(LOOM), object({ price: { type: 'number', maximum: 15 } }), [
      { ...exampleOf(KITE), data: { price: 11.5 } },
    ]);
    expect(codesOf(failures)).toEqual(['DRIFT price']);
  });

  it.each([1, 2])('reads all the rows of an array of which the example gives %i', async (given) => {
    const row = ({ name, price }: Item) => ({ name, price: Number(price) });
    const schema = {
      type: 'array',
      items: { $ref: '#/$defs/row' },
      $defs: { row: object({ name: { type: 'string' }, price: { type: 'number' } }) },
    };
    const examples = [
      { url: `${ORIGIN}/things`, html: html(grid(STOCK.slice(0, 6))), data: STOCK.slice(0, given).map(row) },
    ];
    expect(await extract(html(grid(STOCK.slice(6))), schema, examples)).toMatchObject({
      data: STOCK.slice(6).map(row),
      failures: [],
    });
  });

  it('renders the page when the examples were only on theirs once rendered', async () => {
    const late = (item: Item) =>
      detail(
        { ...item, price: '0.00' },
        `<p>${'Made by hand. '.repeat(40)}</p><script>document.querySelector('.now').textContent = '€' + atob('${btoa(item.price)}')</script>`,
      );
    const shop = await startShop({ [KITE.path]: late(KITE), [LOOM.path]: late(LOOM) });
    const examples = [{ url: shop.origin + KITE.path, data: dataOf(KITE) }];
    const { data } = await (await startGateway()).query(EXTRACT, {
      url: shop.origin + LOOM.path,
      schema: THING,
      examples,
    });
    expect(data.page.extract.data).toEqual(dataOf(LOOM));
  });
});

it('with no examples, matches labels and structured data, and fails the rest as NO_MODEL', async () => {
  const product =
    '<script type="application/ld+json">{"@type":"Product","name":"Oak Kite","offers":{"price":"11.50"}}</script>';
  const { data, failures } = await extract(detail(KITE, product), {
    ...THING,
    properties: { ...THING.properties, mood: { type: 'string' } },
  });
  expect(data).toEqual({ ...dataOf(KITE), mood: null });
  expect(codesOf(failures)).toEqual(['NO_MODEL mood']);
});

it.each([
  ['text', undefined, /is not an object/],
  [{ type: 'object' }, undefined, /has no properties/],
  [object({ a: { type: 'text' } }), undefined, /of a has the type "text"/],
  [object({ a: { $ref: '#' } }), undefined, /refers to itself/],
  [object({ a: { $ref: 'https://other.example/schema' } }), undefined, /not within it/],
  [object({ a: { type: 'string', pattern: '(' } }), undefined, /of a has a constraint/],
  [THING, [{ ...exampleOf(KITE), data: 'Oak Kite' }], /example 1 is not an object/],
  [THING, [{ ...exampleOf(KITE), data: { title: 'Oak Kite' } }], /only title, which the schema lacks/],
])('refuses the schema %j or its examples, and says why', async (schema, examples, why) => {
  expect(await extract(detail(KITE), schema, examples)).toMatchObject({
    errors: ['BAD_INPUT page.extract'],
    message: expect.stringMatching(why),
  });
});

import { defineSource, list, money, one, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { startGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';

async function ask(origin: string, item: ReturnType<typeof one | typeof list>, selection: string, settings = {}) {
  const gateway = await startGateway({
    sources: [defineSource({ name: 'shop', origin, queries: { item }, ...settings })],
  });
  const { data, errors, extensions } = await gateway.query(`{ shop { item ${selection} } }`);
  expect(errors).toBeUndefined();
  return { item: data.shop.item, warnings: extensions.warnings };
}

describe('a query on a rendered page', () => {
  it('gives a name, a price two shadow roots deep and the stock in a frame, and names the frame that failed', async () => {
    const site = await startSite({
      '/': `<h1>Kite</h1><x-card id="card"></x-card><iframe src="/stock"></iframe><iframe src="/reviews"></iframe>
        <form><input name="children"></form><script>
        card.attachShadow({ mode: 'open' }).appendChild(document.createElement('x-price'))
          .attachShadow({ mode: 'open' }).innerHTML = '<b class="price">€9.50</b>'</script>`,
      '/stock': '<p class="stock"></p><script>setTimeout(() => document.querySelector("p").append(7), 300)</script>',
      '/reviews': { status: 500, body: '<p class="stock">500</p>' },
    });
    const product = one(z.object({ name: z.string(), price: money(), stock: z.int() }), {
      url: '/',
      read: { name: 'h1', price: '.price', stock: '.stock' },
    });
    const { item, warnings } = await ask(site.origin, product, '{ name price { amount } stock }');
    expect(item).toEqual({ name: 'Kite', price: { amount: '9.50' }, stock: 7 });
    expect(warnings).toMatchObject([{ code: 'FRAME_UNREADABLE', message: expect.stringContaining('/reviews') }]);
  });

  it('gives all 500 rows of a list that keeps 20, once each and in order', async () => {
    const site = await startSite({
      '/': `<!doctype html><div id="box" style="height: 400px; overflow: auto"><div id="all" style="height: 15000px; box-sizing: border-box"></div></div>
        <script>(box.onscroll = () => {
          const first = Math.min(480, Math.floor(box.scrollTop / 30));
          all.style.paddingTop = first * 30 + 'px';
          all.innerHTML = Array.from({ length: 20 }, (_, n) => '<div class="row" style="height: 30px"><b>' + (first + n) + '</b></div>').join('');
        })()</script>`,
    });
    const rows = list(z.object({ n: z.int() }), { url: '/', rows: '.row', read: { n: 'b' } });
    const { item } = await ask(site.origin, rows, '(first: 1000) { nodes { n } end }');
    expect(item).toEqual({ nodes: Array.from({ length: 500 }, (_, n) => ({ n })), end: 'EXHAUSTED' });
  });

  it('does not take a part that loads only once seen for one that is not there', async () => {
    const site = await startSite({
      '/': `<h1 style="margin-bottom: 3000px">Kite</h1><div id="late">Reviews</div><script>
        new IntersectionObserver(([seen]) => { if (seen.isIntersecting) late.innerHTML = '<b>4</b>' }).observe(late)</script>`,
    });
    const product = one(z.object({ name: z.string(), stars: z.int().optional() }), {
      url: '/',
      render: true,
      read: { name: 'h1', stars: 'b' },
    });
    expect((await ask(site.origin, product, '{ stars }')).item).toEqual({ stars: 4 });
  });

  it("reads a time that a script wrote in the source's zone and language", async () => {
    const site = await startSite({
      '/': '<p></p><script>document.querySelector("p").append(new Date("2024-05-03T22:30Z").toLocaleString())</script>',
    });
    const event = one(z.object({ at: z.iso.datetime() }), { url: '/', read: { at: 'p' } });
    const { item } = await ask(site.origin, event, '{ at }', { locale: 'de-DE', timezone: 'Europe/Berlin' });
    expect(new Date(item.at).toISOString()).toBe('2024-05-03T22:30:00.000Z');
  });
});

import { defineSource, entity, one, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { startGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { euros, FIRST, fromExamples, handWritten, openShop, page, SECOND, shown, type Toy } from './shop.js';

const edited = (edit: (html: string, toy: Toy) => string) => ({
  ...FIRST,
  detail: (toy: Toy) => edit(FIRST.detail(toy), toy),
});

describe.each([
  ['hand-written selectors', handWritten],
  ['a learned recipe', fromExamples],
])('a record read by %s', (_, source) => {
  async function known() {
    const opened = await openShop(source as typeof handWritten);
    for (const toy of opened.shop.toys.slice(0, 3)) expect(await opened.toy(toy.slug)).toEqual(shown(toy));
    opened.site.visits.length = 0;
    return opened;
  }

  it('is repaired once after a redesign, and the repair serves pages that were never seen', async () => {
    const { shop, site, toy, revisions } = await known();
    shop.design = SECOND;
    expect(await toy('drum')).toEqual(shown(shop.toys[3]));
    site.visits.length = 0;
    for (const each of shop.toys) expect(await toy(each.slug)).toEqual(shown(each));
    expect(site.visits).toHaveLength(5);
    const [repair, ...others] = await revisions();
    expect(others).toEqual([]);
    expect(repair.diff.map(({ part }) => part)).toEqual(expect.arrayContaining(['price', 'maker', 'note']));
    expect(repair.evidence.join()).toMatch(/remembered value on \d of \d pages/);
  });

  it('makes one repair for many queries that arrive together', async () => {
    const { shop, toy, revisions } = await known();
    shop.design = SECOND;
    expect(await Promise.all(shop.toys.map(({ slug }) => toy(slug)))).toEqual(shop.toys.map(shown));
    expect(await revisions()).toHaveLength(1);
  });

  it('still reads the old design when the site goes back to it', async () => {
    const { shop, toy, revisions } = await known();
    for (const design of [SECOND, FIRST, SECOND]) {
      shop.design = design;
      for (const each of shop.toys) expect(await toy(each.slug)).toEqual(shown(each));
    }
    expect(await revisions()).toHaveLength(1);
  });

  it('gives the new price when the old one stays in its element, struck through', async () => {
    const { shop, toy } = await known();
    shop.design = edited((html, { price }) =>
      html.replace(
        /<span class="price">.*?<\/span>/,
        `<span class="price"><s>${euros(price)}</s></span> <b class="deal">${euros(price - 5)}</b>`,
      ),
    );
    for (const each of shop.toys) expect(await toy(each.slug)).toEqual(shown({ ...each, price: each.price - 5 }));
  });

  it("does not take the site's name for its own when that comes into its place", async () => {
    const { shop, toy } = await known();
    shop.design = edited((html, { name }) => html.replace(`>${name}</h1>`, `>Toy emporium</h1><h2>${name}</h2>`));
    expect(await toy('drum')).toEqual(shown(shop.toys[3]));
  });

  it('follows its label when two rows of a table change places', async () => {
    const { shop, toy } = await known();
    shop.design = edited((html) => html.replace(/(<tr>.*?<\/tr>)(<tr>.*?<\/tr>)/, '$2$1'));
    for (const each of shop.toys.toReversed()) expect(await toy(each.slug)).toEqual(shown(each));
  });

  it('finds an optional value whose element alone was renamed', async () => {
    const { shop, toy } = await known();
    shop.design = edited((html) => html.replace(/<p class="note">(.*?)<\/p>/, '<div class="remark">$1</div>'));
    expect(await toy('drum')).toEqual(shown(shop.toys[3]));
    expect(await toy('sled')).toEqual(shown(shop.toys[4]));
  });

  it('does not say that there is no value when it has moved and changed too', async () => {
    const { shop, toy } = await known();
    shop.design = edited((html) => html.replace(/<p class="note">.*?<\/p>/, '<div class="remark">Back in March</div>'));
    expect(await toy('drum')).toMatchObject({ name: 'Frame drum', note: null, errors: ['DRIFT'] });
  });

  it('takes an optional value that a page simply lacks for absent, with no further fetch', async () => {
    const { shop, site, toy } = await known();
    expect(await toy('sled')).toEqual(shown(shop.toys[4]));
    expect(site.requestedPaths()).toEqual(['/toys/sled']);
  });

  it('takes an optional value that was removed for absent', async () => {
    const { shop, toy, revisions } = await known();
    for (const each of shop.toys) each.note = undefined;
    expect(await toy('kite')).toEqual(shown(shop.toys[0]));
    expect(await revisions()).toEqual([]);
  });

  it.each([
    [
      'UPSTREAM',
      page('Down for maintenance', '<h1 class="name">Down for maintenance</h1><p>We are back at 10.00.</p>'),
    ],
    [
      'LOGIN_REQUIRED',
      page('Sign in', '<h1 class="name">Sign in</h1><form><input name="user"><input type="password"></form>'),
    ],
    ['UPSTREAM', { status: 503, body: 'Unavailable' }],
  ])('fails as %s, and repairs nothing, when every page is a notice', async (code, notice) => {
    const { site, toy, revisions } = await known();
    site.routes['*'] = notice;
    expect(await toy('kite')).toEqual({ errors: [code] });
    expect(new Set(site.requestedPaths())).toEqual(new Set(['/toys/kite']));
    expect([await revisions(), await revisions('PROPOSED')]).toEqual([[], []]);
  });

  it('looks once at a remembered page, and repairs nothing, when one page alone is odd', async () => {
    const { shop, site, toy, revisions } = await known();
    const odd = { slug: 'top', name: 'Spinning top', price: 4, maker: 'Fenwick', colour: 'Blue' };
    site.routes['/toys/top'] = page(odd.name, FIRST.detail(odd).replace(/<span class="price">.*?<\/span>/, ''));
    for (const _ of [1, 2])
      expect(await toy('top')).toMatchObject({ name: 'Spinning top', price: null, errors: ['DRIFT'] });
    expect(site.visits).toHaveLength(3);
    expect(await revisions()).toEqual([]);
    shop.design = SECOND;
    expect(await toy('drum')).toEqual(shown(shop.toys[3]));
  });
});

describe('hand-written selectors', () => {
  it('are repaired from the one page that is known', async () => {
    const { shop, toy } = await openShop(handWritten);
    await toy('kite');
    shop.design = edited((html) =>
      html.replace('class="name"', 'class="heading"').replace('class="price"', 'class="cost"'),
    );
    expect(await toy('loom')).toEqual(shown(shop.toys[1]));
  });

  it("do not take a related item's price that alone still has the class", async () => {
    const { shop, toy } = await openShop(handWritten);
    for (const { slug } of shop.toys.slice(0, 3)) await toy(slug);
    const related =
      '<aside class="related"><ul class="also"><li class="tip">Yo-yo <span class="price">€3.00</span></li></ul></aside>';
    shop.design = edited((html) => html.replace('class="price"', 'class="cost"') + related);
    const { price, errors } = await toy('drum');
    expect([price, errors]).toEqual([null, ['DRIFT']]);
  });

  it('are read by the labels of a kept page when no remembered page is left', async () => {
    const { shop, toy } = await openShop(handWritten);
    await toy('kite');
    shop.toys.shift();
    shop.design = edited((html) => html.replace('class="specs"', 'class="facts"'));
    expect(await toy('loom')).toEqual(shown(shop.toys[0]));
  });

  it('send one change through an outage, and relearn nothing', async () => {
    const { shop, site, gateway, revisions } = await openShop(handWritten);
    const at = (price: number) => page('Box kite', FIRST.detail({ ...shop.toys[0], price }));
    const answers = [at(30), { status: 429, headers: { 'retry-after': '1' } }, '', at(30), at(27)];
    const times: number[] = [];
    site.routes['/toys/kite'] = () => answers[Math.min(times.push(Date.now()), answers.length) - 1];
    const prices = [];
    for await (const { data } of await gateway.subscribe(
      'subscription { shop(everySeconds: 1) { toy(slug: "kite") { price { amount } } } }',
    )) {
      if (prices.push(Number(data.shop.toy.price.amount)) === 2) break;
    }
    expect(prices).toEqual([30, 27]);
    expect(times[2] - times[1]).toBeGreaterThanOrEqual(990);
    expect([await revisions(), await revisions('PROPOSED')]).toEqual([[], []]);
  });
});

it('stops looking into odd pages on a site whose pages all differ, and still repairs a redesign', async () => {
  const { shop, site, toy, revisions } = await openShop(handWritten);
  const word = (n: number) => [...String(n)].map((digit) => 'abcdefghij'[digit]).join('');
  const [kite] = shop.toys;
  shop.toys = Array.from({ length: 40 }, (_, n) => ({
    ...kite,
    slug: `${word(n)}-toy`,
    name: `Toy ${word(n)}`,
    price: 20 + n,
    note: n % 3 ? undefined : `Note ${word(n)}`,
  }));
  shop.design = edited(
    (html, { slug }) =>
      `<div class="${slug}"><div id="${slug}"><div class="in-${slug}">${html}<p class="by-${slug}">Seller's words</p></div></div></div>`,
  );
  for (const each of shop.toys) expect(await toy(each.slug)).toEqual(shown(each));
  expect(site.visits.length).toBeLessThan(shop.toys.length + 12);
  expect(await revisions()).toEqual([]);

  shop.design = SECOND;
  for (const each of shop.toys.slice(30)) expect(await toy(each.slug)).toEqual(shown(each));
});

it('asks about a count that has changed in one of two tied places, and is not repaired to the one that kept it', async () => {
  const topic = (name, first, second) => `<main><h1>${name}</h1><p><b>${first}</b> <i>${second}</i></p></main>`;
  const site = await startSite({
    '/a': topic('Hinges', 14, 14),
    '/b': topic('Glue', 27, 27),
    '/c': topic('Oak', 39, 39),
  });
  const examples = [
    { id: 'a', name: 'Hinges', views: 14 },
    { id: 'b', name: 'Glue', views: 27 },
  ];
  const Topic = entity('Topic', {
    key: 'id',
    url: '/{id}',
    fields: { id: z.string(), name: z.string(), views: z.int() },
    examples,
  });
  const gateway = await startGateway({
    sources: [defineSource({ name: 'forum', origin: site.origin, queries: { topic: one(Topic) } })],
  });
  const ask = () => gateway.query('{ forum(policy: { maxAgeSeconds: 0 }) { topic(id: "c") { views } } }');
  expect((await ask()).data.forum.topic.views).toBe(39);
  site.routes['/c'] = topic('Oak', 39, 52);
  expect((await ask()).errors).toMatchObject([{ extensions: { code: 'DRIFT', doubt: expect.any(String) } }]);
  expect((await gateway.query('{ revisions(status: ACTIVE) { id } }')).data.revisions).toEqual([]);
});

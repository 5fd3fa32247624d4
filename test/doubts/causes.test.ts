import { defineSource, entity, list, one, z } from 'sitegraph';
import { describe, expect, it } from 'vitest';
import { errorsOf, runCli, startGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';

async function start(routes, queries) {
  const site = await startSite(routes);
  return {
    site,
    gateway: await startGateway({ sources: [defineSource({ name: 'shop', origin: site.origin, queries })] }),
  };
}

const toy = (example = { name: 'Oak kite' }) =>
  one(entity('Toy', { fields: { name: z.string() }, examples: [{ url: '/toys/1', ...example }] }));
const toys = list(z.object({ name: z.string(), status: z.string() }), {
  url: '/toys/1',
  examples: [
    {
      items: [
        { name: 'Oak kite', status: 'Running' },
        { name: 'Ash loom', status: 'Running' },
      ],
    },
  ],
});
const TOY = '{ shop { toy(url: "/toys/1") { name } } }';
const TOYS = '{ shop { toys { nodes { name status } } } }';

const LOGIN =
  '<title>Members</title><form method="post"><input name="user"><input type="password" name="pass"><button>Go</button></form>';
const FORM =
  '<nav><a href="/">Home</a></nav><h1>Find a toy</h1><form method="post"><input name="q"><button>Search</button></form>';
const LOADING = '<div id="app">Loading…</div><script>window.started = true</script>';

describe('an example that is not on its page', () => {
  it.each([
    ['a login', LOGIN, 'LOGIN_REQUIRED', /shows a login form/],
    ['an unsent form', FORM, 'NOT_LEARNED', /shows a form that has not been sent/],
    ['still loading', LOADING, 'NOT_LEARNED', /still said that it was loading/],
    ['an empty table', '<h1>Toys</h1><table><tr><th>Name</table>', 'NOT_LEARNED', /a table with no rows/],
    ['a notice', '<h1>Down for maintenance</h1>', 'UPSTREAM', /shows a notice/],
    ['gone', { status: 302, headers: { location: '/' } }, 'NOT_LEARNED', /now leads to/],
  ])('is not blamed when the page is %s', async (_, page, code, cause) => {
    const { gateway } = await start(
      { '/toys/1': page, '/toys/2': '<h1>Ash loom</h1>', '/': '<h1>Shop</h1>' },
      { toy: toy(), toys },
    );
    for (const { errors } of await Promise.all([TOY.replace('/1', '/2'), TOYS].map((query) => gateway.query(query)))) {
      expect([errors[0].extensions.code, errors[0].message]).toEqual([code, expect.stringMatching(cause)]);
      expect(errors[0].message).not.toContain('Correct the example');
    }
  });

  it('is not blamed by add for a login, nor when the browser could not be tried', async () => {
    const page = `<h1>Toys</h1><p>${'A shop of wooden toys. '.repeat(20)}</p><script src="/app.js"></script>`;
    const { site, gateway } = await start({ '/toys/1': page, '/account': LOGIN }, { toy: toy() });
    const { errors } = await gateway.query(TOY.replace('shop', 'shop(policy: { maxTier: HTML })'));
    const { stderr } = await runCli(['add', `${site.origin}/account`, '--example', 'name=Oak kite']);
    expect([errors[0].message, stderr]).toEqual([
      expect.stringContaining('scripts may add'),
      expect.stringContaining('login form'),
    ]);
    expect(errors[0].message + stderr).not.toContain('Correct the example');
  });

  it('is blamed when it is at fault, with its path once and no escapes', async () => {
    const page = `<header><form><input name="q"></form></header><h1>The "Oak" kite</h1>`;
    const { site, gateway } = await start({ '/toys/1': page }, { toy: toy({ name: 'The "Oak" kyte' }), toys });
    expect((await gateway.query(TOY)).errors[0].message).toBe(
      `shop.Toy.name: "The "Oak" kyte" is not on ${site.origin}/toys/1. The closest text is "The "Oak" kite" in h1. Correct the example, so that it is what the page shows.`,
    );
    expect((await gateway.query(TOYS)).errors[0].message).toMatch(/^shop\.toys\.name: "Oak kite" is not on/);
  });

  it.each(['dialog', 'section'])('teaches no rows from a %s that has one of its words', async (tag) => {
    const asks = ['Pause all running toys?', 'End all running toys?', 'Start again?'].map(
      (text) => `<${tag} class="ask"><h3>Sure</h3><p>${text}</p></${tag}>`,
    );
    const { gateway } = await start({ '/toys/1': `<h1>Toys</h1><table></table><div>${asks.join('')}</div>` }, { toys });
    const result = await gateway.query(TOYS);
    expect([result.data.shop.toys, errorsOf(result)]).toEqual([null, ['NOT_LEARNED shop.toys']]);
  });

  it('is learned in the browser when only parts of it are on the static page', async () => {
    const reviews = (name) => [
      { author: 'Bea', text: `The ${name} flies well.` },
      { author: 'Cal', text: `My ${name} came late.` },
    ];
    const page = (name) => `<main><h1>${name}</h1><p>${'Made by hand from seasoned wood. '.repeat(10)}</p>
      <p>Reviewed by <span>Cal</span> and <span>Bea</span></p><div id="reviews"></div></main>
      <script>fetch('/reviews/${name}').then((reply) => reply.text()).then((html) => { reviews.innerHTML = html; })</script>`;
    const fields = { reviews: z.array(z.object({ author: z.string(), text: z.string() })) };
    const { gateway } = await start(
      {
        '/toys/1': page('kite'),
        '/toys/2': page('loom'),
        '*': ({ url }) =>
          reviews(url.pathname.slice(9))
            .map(({ author, text }) => `<div class="review"><b>${author}</b><p>${text}</p></div>`)
            .join(''),
      },
      {
        toy: one(
          entity('Toy', {
            fields: { name: z.string(), ...fields },
            examples: [{ url: '/toys/1', name: 'kite', reviews: reviews('kite') }],
          }),
        ),
      },
    );
    const { data } = await gateway.query('{ shop { toy(url: "/toys/2") { reviews { author text } } } }');
    expect(data.shop.toy.reviews).toEqual(reviews('loom'));
  });
});

describe('a record whose address leads elsewhere', () => {
  const to = (location) => ({ status: 302, headers: { location } });
  async function startShop() {
    const Toy = entity('Toy', {
      key: 'id',
      url: '/toys/{id}',
      ttl: 0,
      fields: { id: z.int(), name: z.string() },
      examples: [
        { id: 1, name: 'Oak kite' },
        { id: 2, name: 'Ash loom' },
      ],
    });
    const routes = {
      '/toys/1': '<h1>Oak kite</h1>',
      '/toys/2': '<h1>Ash loom</h1>',
      '/toys/': '<h1>All toys</h1>',
      '/': '<h1>Shop</h1>',
      '/catalogue': '<h1>Catalogue</h1>',
    };
    const all = list(Toy, { url: '/catalogue', rows: 'li', read: { id: 'a@href' } });
    const { site, gateway } = await start(routes, { toy: one(Toy), all });
    return { site, read: (id) => gateway.query(`{ shop { toy(id: ${id}) { name } } }`) };
  }

  it.each(['/toys/', '/toys/?gone=1', '/', '/catalogue'])(
    'is null with no error when it leads to %s',
    async (location) => {
      const { site, read } = await startShop();
      site.routes['/toys/3'] = to(location);
      const { data, errors } = await read(3);
      expect([data.shop.toy, errors]).toEqual([null, undefined]);
    },
  );

  it('is followed when it has moved, and is no null when every record leads away', async () => {
    const { site, read } = await startShop();
    site.routes['/toys/3'] = to('/toys/2');
    expect((await read(3)).data.shop.toy).toEqual({ name: 'Ash loom' });
    for (const id of [1, 2, 3]) site.routes[`/toys/${id}`] = to('/');
    expect(errorsOf(await read(1))).toEqual(['DRIFT shop.toy']);
  });
});

describe('a list with rows, read and examples, and no next', () => {
  const names = ['Kite', 'Loom', 'Easel', 'Abacus', 'Drum'];
  const rows = (page) =>
    `<ul>${names
      .slice(page * 2 - 2, page * 2)
      .map((name) => `<li class="toy"><b>${name}</b></li>`)
      .join('')}</ul>`;
  it.each([
    ['a link', (page) => `<a rel="next" href="/toys?page=${page + 1}">Next</a>`],
    ['an address for a script', (page) => `<button hx-get="/toys?page=${page + 1}">Load more</button>`],
  ])('goes on by %s', async (_, pager) => {
    const route = ({ url }) => {
      const page = Number(url.searchParams.get('page') ?? 1);
      return rows(page) + (page < 3 ? pager(page) : '');
    };
    const written = {
      url: '/toys',
      rows: 'li.toy',
      read: { name: 'b' },
      examples: [{ items: [{ name: 'Kite' }, { name: 'Loom' }] }],
    };
    const { gateway } = await start({ '/toys': route }, { toys: list(z.object({ name: z.string() }), written) });
    const { data } = await gateway.query('{ shop { toys { nodes { name } end } } }');
    expect(data.shop.toys).toEqual({ nodes: names.map((name) => ({ name })), end: 'EXHAUSTED' });
  });
});

import { defineSource, entity, list, one, z } from 'sitegraph';
import { startSite, type Visit } from '../support/site.js';

const NAMES = ['Box kite', 'Table loom', 'Field easel', 'Frame drum', 'Bentwood sled', 'Spinning top', 'Tin whistle'];

export const stock = () =>
  NAMES.map((title, index) => ({
    slug: title.split(' ')[1],
    title,
    pieces: 12 + index * 7,
    ...(index % 3 !== 2 && { remark: `Carved in workshop ${'ABCDEFG'[index]}` }),
  }));

/** A page that shows nothing until `script` has filled `#app`. */
export const shell = (script: string) =>
  `<!doctype html><title>Toys</title><div id="app"></div><script type="module">
    const app = document.querySelector('#app');
    const slug = location.pathname.split('/').pop();
    const detail = (toy) => { app.innerHTML = '<article class="toy"><h1>' + toy.title + '</h1><p class="pieces">' + toy.pieces + '</p>' + (toy.remark ?? toy.aside ? '<p class="remark">' + (toy.remark ?? toy.aside) + '</p>' : '') + '</article>'; };
    const rows = (toys) => toys.map((toy) => '<li class="row"><a href="/toys/' + toy.slug + '">' + toy.title + '</a> <b>' + toy.pieces + '</b></li>').join('');
    ${script}</script>`;

const fields = { slug: z.string(), title: z.string(), pieces: z.int(), remark: z.string().optional() };

export function handWritten(origin: string, listed: object = { url: '/toys' }) {
  const Toy = entity('Toy', {
    key: 'slug',
    url: '/toys/{slug}',
    fields,
    read: { title: 'h1', pieces: '.pieces', remark: '.remark' },
  });
  const toys = list(Toy, {
    url: '/toys',
    rows: 'li.row',
    read: { slug: 'a@href', title: 'a', pieces: 'b' },
    next: 'button',
    ...listed,
  });
  return defineSource({ name: 'app', origin, entities: [Toy], queries: { toy: one(Toy), toys } });
}

export async function startApp() {
  const toys = stock();
  const toyAt = ({ url }: Visit) => toys.find(({ slug }) => url.pathname.endsWith(`/${slug}`));
  const api = (visit: Visit) =>
    toyAt(visit) ? { json: { data: toyAt(visit), meta: { region: 'eu' } } } : { status: 404, json: {} };
  const app = {
    toys,
    api,
    page: shell(`detail((await (await fetch('/api/toys/' + slug + '?_=' + Date.now())).json()).data)`),
  };
  const site = await startSite({
    '*': (visit) => (visit.url.pathname.startsWith('/api/') ? app.api(visit) : app.page),
  });
  return Object.assign(app, { site });
}

export function askerOf(gateway) {
  const ask = (selection: string, args = '') =>
    gateway.query(`{ app(policy: { maxAgeSeconds: 0 } ${args}) { ${selection} } }`);
  return {
    ask,
    async toy(slug: string, args = '') {
      const { data, errors, extensions } = await ask(
        `toy(slug: "${slug}") { title pieces remark _provenance(fields: ["title"]) { tier } }`,
        args,
      );
      const { _provenance, ...toy } = data.app.toy ?? {};
      return { ...toy, tier: _provenance?.[0].tier, pages: extensions.cost.browserPages, ...(errors && { errors }) };
    },
    async toys(args = 'first: 20') {
      const { data, errors, extensions } = await ask(`toys(${args}) { nodes { title } end }`);
      return {
        titles: data.app.toys?.nodes.map(({ title }) => title),
        pages: extensions.cost.browserPages,
        ...(errors && { errors }),
      };
    },
  };
}

export const byApi = ({ slug: _, ...toy }, pages = 0) => ({ remark: null, ...toy, tier: 'API', pages });

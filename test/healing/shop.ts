import { defineSource, entity, type Gateway, list, money, one, z } from 'sitegraph';
import { startGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';

export interface Toy {
  slug: string;
  name: string;
  price: number;
  maker: string;
  colour: string;
  note?: string;
}

export const stock = (): Toy[] => [
  { slug: 'kite', name: 'Box kite', price: 30, maker: 'Aldergrove', colour: 'Crimson', note: 'Ships rolled up' },
  { slug: 'loom', name: 'Table loom', price: 64.5, maker: 'Birchwater', colour: 'Natural', note: 'Needs assembly' },
  { slug: 'easel', name: 'Field easel', price: 48, maker: 'Cottonmouth', colour: 'Walnut' },
  { slug: 'drum', name: 'Frame drum', price: 22, maker: 'Dunmore & Sons', colour: 'Ivory', note: 'Tuned by hand' },
  { slug: 'sled', name: 'Bentwood sled', price: 115, maker: 'Eastholm', colour: 'Forest green' },
];

export const euros = (amount: number) => `€${amount.toFixed(2)}`;

export const page = (title: string, body: string) =>
  `<!doctype html><html lang="en"><head><title>${title} | Toy shop</title></head><body>
   <nav><a href="/">Home</a> <a href="/about">About us</a></nav><main>${body}</main>
   <footer><p>Made with care since 1987. Orders leave our workshop within two working days.</p></footer></body></html>`;

export interface Design {
  detail(toy: Toy): string;
  rows(toys: Toy[]): string;
  next(href: string): string;
}

export const FIRST: Design = {
  detail: (
    toy,
  ) => `<article class="product"><h1 class="name">${toy.name}</h1><span class="price">${euros(toy.price)}</span>
    <table class="specs"><tr><th>Maker</th><td>${toy.maker}</td></tr><tr><th>Colour</th><td>${toy.colour}</td></tr></table>
    ${toy.note ? `<p class="note">${toy.note}</p>` : ''}</article>`,
  rows: (toys) =>
    `<ul class="cards">${toys
      .map(
        (toy) => `<li class="card"><a class="name" href="/toys/${toy.slug}">${toy.name}</a>
          <span class="price">${euros(toy.price)}</span> <span class="maker">${toy.maker}</span></li>`,
      )
      .join('')}</ul>`,
  next: (href) => `<a class="older" href="${href}">Next page</a>`,
};

export const SECOND: Design = {
  detail: (toy) => `<div class="x1"><div class="x2"><h2 class="x3">${toy.name}</h2></div>
    <dl class="x4"><dt>Shade</dt><dd>${toy.colour}</dd><dt>Made by</dt><dd>${toy.maker}</dd></dl>
    <div class="x5"><b class="qa">${euros(toy.price)}</b></div>${toy.note ? `<em class="zk">${toy.note}</em>` : ''}</div>`,
  rows: (toys) => {
    const tiles = toys.map(
      (toy) => `<div class="tl"><div class="wr"><a class="hd" href="/toys/${toy.slug}">${toy.name}</a>
        <i class="by">${toy.maker}</i> <b class="am">${euros(toy.price)}</b></div></div>`,
    );
    const advert = `<div class="tl"><div class="wr"><small>Sponsored</small><a class="hd" href="/toys/robot">Tin robot</a>
      <i class="by">Megatoys</i> <b class="am">€9.99</b></div></div>`;
    return `<section class="gr">${tiles.toSpliced(2, 0, advert).join('')}</section>`;
  },
  next: (href) => `<a class="pg" href="${href}">Next page</a>`,
};

const fields = {
  slug: z.string(),
  name: z.string(),
  price: money(),
  maker: z.string(),
  colour: z.string(),
  note: z.string().optional(),
};

export function handWritten(origin: string) {
  const read = {
    name: 'h1.name',
    price: '.price',
    maker: '.specs tr:nth-child(1) td',
    colour: '.specs tr:nth-child(2) td',
    note: '.note',
  };
  const Toy = entity('Toy', { key: 'slug', url: '/toys/{slug}', fields, read });
  const rows = {
    rows: 'li.card',
    read: { slug: 'a@href', name: 'a.name', price: '.price', maker: '.maker' },
    next: 'a.older',
  };
  return defineSource({
    name: 'shop',
    origin,
    entities: [Toy],
    queries: { toy: one(Toy), toys: list(Toy, { url: '/toys', ...rows }) },
  });
}

export function fromExamples(origin: string) {
  const [kite, loom] = stock() as [Toy, Toy];
  const Toy = entity('Toy', {
    key: 'slug',
    url: '/toys/{slug}',
    fields,
    examples: [{ ...kite, price: euros(kite.price) }],
  });
  const items = [kite, loom].map(({ slug, name, price, maker }) => ({ slug, name, price: euros(price), maker }));
  return defineSource({
    name: 'shop',
    origin,
    entities: [Toy],
    queries: { toy: one(Toy), toys: list(Toy, { url: '/toys', examples: [{ items }] }) },
  });
}

/** A shop whose design, stock and page size a test may change as it goes. */
export async function startShop() {
  const shop = { design: FIRST, toys: stock(), perPage: 10 };
  const site = await startSite({
    '/toys': ({ url }) => {
      const at = Number(url.searchParams.get('page') ?? 1);
      const next = at * shop.perPage < shop.toys.length ? shop.design.next(`/toys?page=${at + 1}`) : '';
      return page('All toys', shop.design.rows(shop.toys.slice((at - 1) * shop.perPage, at * shop.perPage)) + next);
    },
    '*': ({ url }) => {
      const toy = shop.toys.find(({ slug }) => url.pathname === `/toys/${slug}`);
      return toy ? page(toy.name, shop.design.detail(toy)) : { status: 404 };
    },
  });
  return Object.assign(shop, { site });
}

export async function openShop(source: typeof handWritten) {
  const shop = await startShop();
  const gateway = await startGateway({ sources: [source(shop.site.origin) as never] });
  return { shop, site: shop.site, gateway, ...askerOf(gateway) };
}

export function askerOf(gateway: Gateway) {
  const ask = (selection: string) => gateway.query(`{ shop(policy: { maxAgeSeconds: 0 }) { ${selection} } }`);
  const flat = (toy) => toy && { ...toy, price: toy.price && Number(toy.price.amount) };
  const codesOf = (result) => (result.errors ?? []).map(({ extensions }) => extensions.code);
  return {
    ask,
    async toy(slug: string) {
      const result = await ask(`toy(slug: "${slug}") { name price { amount } maker colour note }`);
      return { ...flat(result.data.shop.toy), errors: codesOf(result) };
    },
    async toys() {
      const result = await ask('toys { nodes { slug name price { amount } maker } }');
      return { rows: result.data.shop.toys?.nodes.map(flat), errors: codesOf(result) };
    },
    revisions: async (status = 'ACTIVE') =>
      (
        await gateway.query(
          `{ revisions(status: ${status}) { id operation cause diff { part before after } evidence } }`,
        )
      ).data.revisions,
  };
}

export const shown = ({ slug: _, note, ...toy }: Toy) => ({ ...toy, note: note ?? null, errors: [] });
export const listed = (toys: Toy[]) => ({
  rows: toys.map(({ slug, name, price, maker }) => ({ slug, name, price, maker })),
  errors: [],
});

// A modern shop with JSON-LD. Its pages also show old prices, instalments and other products' prices.
import { othersThan, stock } from './stock.mjs';

export const goods = stock(0);
const PAGE_SIZE = 5;
const euros = (cents) => `€${(cents / 100).toLocaleString('en-IE', { minimumFractionDigits: 2 })}`;
const prices = ({ cents, was }) =>
  `<div class="price">${was ? `<s class="money">${euros(was)}</s> ` : ''}<span class="money">${euros(cents)}</span></div>`;
const card = (good) => `<li class="grid__item"><div class="card">${good.was ? '<span class="badge">Sale</span>' : ''}
  <a href="/products/${good.slug}"><img src="/cdn/${good.id}.jpg" alt=""></a>
  <h3 class="card__heading"><a href="/products/${good.slug}">${good.name}</a></h3>${prices(good)}
  <button>Quick add</button></div></li>`;
const linkedData = ({ name, id, cents }) => ({
  '@type': 'Product',
  name,
  sku: `HH-${id}`,
  offers: { '@type': 'Offer', price: (cents / 100).toFixed(2), priceCurrency: 'EUR' },
});

const layout = (title, main, graph = []) => `<!doctype html><html lang="en-IE"><meta charset="utf-8">
<title>${title} – Hearth &amp; Home</title>
<script type="application/ld+json">${JSON.stringify({
  '@context': 'https://schema.org',
  '@graph': [{ '@type': 'Organization', name: 'Hearth & Home' }, ...graph],
})}</script>
<div class="announcement">Free delivery over <span class="money">€50.00</span></div>
<header><a href="/">Hearth &amp; Home</a><nav><ul><li><a href="/collections/all">Shop</a>
  <ul class="mega"><li><a href="/products/${goods[0].slug}">${goods[0].name}</a><li><a href="/pages/gifts">Gifts under €30</a></ul>
  <li><a href="/pages/about">Our story</a><li><a href="/cart">Basket <span class="money">€0.00</span></a></ul></nav></header>
<main>${main}</main>
<footer><p>Join our list and get €10.00 off.<p>© Hearth &amp; Home</footer>`;

function productPage(good) {
  const related = othersThan(good, goods);
  const main = `<nav class="breadcrumbs"><a href="/">Home</a> / <a href="/collections/all">Shop</a> / ${good.name}</nav>
    <section class="product"><h1>${good.name}</h1>${prices(good)}
    <p>Or 3 payments of <span class="money">${euros(Math.round(good.cents / 3))}</span><button>Add to basket</button></section>
    <section><h2>You may also like</h2><ul class="grid">${related.map(card).join('')}</ul></section>`;
  return layout(good.name, main, [{ ...linkedData(good), isRelatedTo: related.map(linkedData) }]);
}

function listPage(page) {
  const shown = goods.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  const next = page * PAGE_SIZE < goods.length ? `<a href="?page=${page + 1}" aria-label="Next page">›</a>` : '';
  return layout(
    'Shop',
    `<h1>Everything</h1><ul class="grid">${shown.map(card).join('')}</ul><nav class="pagination">${page} ${next}</nav>
    <aside><h2>Staff pick</h2><ul class="grid">${card(goods[6])}</ul></aside>`,
  );
}

export function reply({ pathname, searchParams }) {
  if (pathname === '/collections/all') return { body: listPage(Number(searchParams.get('page') ?? 1)) };
  const good = goods.find(({ slug }) => pathname === `/products/${slug}`);
  return good && { body: productPage(good) };
}
